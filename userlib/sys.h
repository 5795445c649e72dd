/* SPDX-License-Identifier: MIT */
/*
 * System calls without libc, for the code that the library and the shim share.
 *
 * libc's wrappers are cancellation points, set errno, and are interposed by
 * profilers whose hooks read the clock again. These return -errno instead.
 */
#ifndef RAWCLOCK_SYS_H
#define RAWCLOCK_SYS_H

#include <fcntl.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>

#define NSEC_PER_SEC 1000000000L

static inline long sys_call(long nr, long a, long b, long c, long d, long e)
{
#ifdef __x86_64__
	register long r10 __asm__("r10") = d;
	register long r8 __asm__("r8") = e;
	register long r9 __asm__("r9") = 0;

	__asm__ volatile("syscall"
			 : "+a"(nr)
			 : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
			 : "rcx", "r11", "memory");
	return nr;
#else
	register long x8 __asm__("x8") = nr;
	register long x0 __asm__("x0") = a;
	register long x1 __asm__("x1") = b;
	register long x2 __asm__("x2") = c;
	register long x3 __asm__("x3") = d;
	register long x4 __asm__("x4") = e;
	register long x5 __asm__("x5") = 0;

	__asm__ volatile("svc 0"
			 : "+r"(x0)
			 : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
			 : "memory");
	return x0;
#endif
}

/* Static analysis cannot see the kernel write to @buf. */
#ifdef __clang_analyzer__
void sys_filled(void *buf);
#else
#define sys_filled(buf) ((void)0)
#endif

/* Whatever @path turns out to be, this neither blocks nor takes a terminal. */
static inline int sys_open(const char *path)
{
	return (int)sys_call(SYS_openat, AT_FDCWD, (long)path,
			     O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0,
			     0);
}

static inline void sys_close(int fd)
{
	sys_call(SYS_close, fd, 0, 0, 0, 0);
}

/* On 64-bit systems libc's struct stat is the kernel's. */
static inline long sys_fstat(int fd, struct stat *file)
{
	long err = sys_call(SYS_fstat, fd, (long)file, 0, 0, 0);

	sys_filled(file);
	return err;
}

static inline long sys_stat(const char *path, struct stat *file, int flags)
{
	long err = sys_call(SYS_newfstatat, AT_FDCWD, (long)path, (long)file,
			    flags, 0);

	sys_filled(file);
	return err;
}

/* One of this process's own clocks, whatever a preload makes of libc's call. */
static inline uint64_t sys_clock_ns(clockid_t id)
{
	struct timespec now = { 0 };

	sys_call(SYS_clock_gettime, id, (long)&now, 0, 0, 0);
	return (uint64_t)now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

static inline long sys_pread(int fd, void *buf, size_t size, long offset)
{
	long got = sys_call(SYS_pread64, fd, (long)buf, (long)size, offset, 0);

	sys_filled(buf);
	return got;
}

#endif /* RAWCLOCK_SYS_H */
