// SPDX-License-Identifier: GPL-2.0-only
/*
 * A preload for the front of the list. It passes clock_gettime() on, and for
 * each RAW call appends the result and the caller's file to $WITNESS_LOG.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* By bare system calls: a profiler hooks libc's, and reads the clock there. */
static void note(const struct timespec *time, void *caller)
{
	Dl_info object = { .dli_fname = "?" };
	char line[4096];
	int length;
	long fd;

	dladdr(caller, &object);
	length = snprintf(line, sizeof(line), "%ld %.4000s\n",
			  time->tv_sec * 1000000000L + time->tv_nsec,
			  object.dli_fname);
	fd = syscall(SYS_openat, AT_FDCWD, getenv("WITNESS_LOG"),
		     O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
	syscall(SYS_write, fd, line, length);
	syscall(SYS_close, fd);
}

int clock_gettime(clockid_t id, struct timespec *time)
{
	static typeof(clock_gettime) *next;
	int result;

	if (!next)
		next = dlsym(RTLD_NEXT, "clock_gettime");
	result = next(id, time);
	if (id == CLOCK_MONOTONIC_RAW && !result)
		note(time, __builtin_return_address(0));
	return result;
}
