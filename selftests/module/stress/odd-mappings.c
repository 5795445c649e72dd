// SPDX-License-Identifier: GPL-2.0-only
/* mmap() with every awkward length, offset and flag, and what may follow it. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "stress.h"

#define FILE_SIZE RAWCLOCK_X86_FILE_SIZE
#define PAGE ((long)RAWCLOCK_BLOCK_SIZE)

/* From here on, advice injects memory errors. */
#define MAX_ADVICE MADV_HWPOISON

static const long lengths[] = { 1, PAGE + 1, FILE_SIZE, 2 << 20, 1L << 30 };

/* Two are offset zero to an index of 32 bits. */
static const long offsets[] = {
	0, PAGE, 2 * PAGE, FILE_SIZE, 1L << 32, PAGE << 32, 1L << 62,
};

static const int flags[] = {
	MAP_SHARED,
	MAP_PRIVATE,
	MAP_SHARED_VALIDATE,
	MAP_SHARED | MAP_POPULATE,
	MAP_PRIVATE | MAP_POPULATE | MAP_NONBLOCK,
	MAP_SHARED | MAP_LOCKED,
	MAP_PRIVATE | MAP_NORESERVE | MAP_STACK,
};

static sigjmp_buf escape;

static void on_bus_error(int signo)
{
	siglongjmp(escape, 1);
}

/* The page at @at is the one at @offset of the file, or a bus error past it. */
static bool shows(const void *at, long offset)
{
	uint64_t word;

	if (sigsetjmp(escape, 1))
		return offset >= FILE_SIZE || fail("SIGBUS at %ld", offset);
	word = *(const volatile uint64_t *)at;
	if (offset >= FILE_SIZE || (word == RAWCLOCK_MAGIC) != !offset)
		return fail("offset %ld holds %#" PRIx64, offset, word);
	return true;
}

static bool maps(int fd, long length, long offset, int flag)
{
	char *at = mmap(NULL, length, PROT_READ, flag, fd, offset);
	long last = (length - 1) / PAGE * PAGE;

	if (at == MAP_FAILED || !shows(at, offset) ||
	    !shows(at + last, offset + last))
		return fail("%ld bytes at %ld, flags %#x", length, offset,
			    flag);
	if (!mprotect(at, length, PROT_READ | PROT_WRITE))
		return fail("flags %#x: it can be made writable", flag);
	return !munmap(at, length);
}

static bool maps_every_way(int fd)
{
	for (size_t i = 0; i < ARRAY_SIZE(lengths); i++)
		for (size_t j = 0; j < ARRAY_SIZE(offsets); j++)
			for (size_t k = 0; k < ARRAY_SIZE(flags); k++)
				if (!maps(fd, lengths[i], offsets[j], flags[k]))
					return false;
	return true;
}

static bool refuses_nonsense(int fd)
{
	static const struct {
		long length, offset;
		int protection, flags;
	} cases[] = {
		{ 0, 0, PROT_READ, MAP_SHARED },
		{ LONG_MAX, 0, PROT_READ, MAP_SHARED },
		{ PAGE, 1, PROT_READ, MAP_SHARED },
		{ 2 * PAGE, -PAGE, PROT_READ, MAP_SHARED },
		{ PAGE, 0, PROT_WRITE, MAP_SHARED },
		{ PAGE, 0, PROT_WRITE, MAP_PRIVATE | MAP_POPULATE },
		{ PAGE, 0, PROT_READ, MAP_PRIVATE | MAP_GROWSDOWN },
		{ PAGE, 0, PROT_READ, MAP_SHARED | MAP_HUGETLB },
		{ PAGE, 0, PROT_READ, MAP_SHARED_VALIDATE | MAP_SYNC },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		if (mmap(NULL, cases[i].length, cases[i].protection,
			 cases[i].flags, fd, cases[i].offset) != MAP_FAILED)
			return fail("nonsense %zu is mapped", i);
	return true;
}

/* Whether the kernel takes the advice or not, the page stays. */
static bool survives_advice(char *at)
{
	for (int advice = 0; advice < MAX_ADVICE; advice++) {
		madvise(at, FILE_SIZE, advice);
		if (!shows(at, 0))
			return fail("after advice %d", advice);
	}
	if (mlock(at, FILE_SIZE) || munlock(at, FILE_SIZE) ||
	    mprotect(at, PAGE, PROT_NONE) || mprotect(at, PAGE, PROT_READ))
		return fail("cannot lock or hide the mapping: %m");
	return shows(at, 0);
}

/* Each piece of a split mapping keeps its offset, wherever it goes. */
static bool survives_splitting(char *at)
{
	char *to = shared_alloc(2 * PAGE);

	if (mremap(at, FILE_SIZE, 2L * FILE_SIZE, MREMAP_MAYMOVE) != MAP_FAILED)
		return fail("a mapping can grow");
	for (long i = 0; i < 2; i++) {
		char *piece = to + (1 - i) * PAGE;

		if (mremap(at + i * PAGE, PAGE, PAGE,
			   MREMAP_MAYMOVE | MREMAP_FIXED, piece) != piece)
			return fail("cannot move a piece: %m");
		madvise(piece, PAGE, MADV_DONTNEED);
		if (!shows(piece, i * PAGE))
			return false;
	}
	return !munmap(to, 2 * PAGE) && !munmap(at + 2 * PAGE, PAGE);
}

bool stress_odd_mappings(const char *door, long unused)
{
	long users = module_users();
	int fd = open(door, O_RDONLY);
	char *at = mmap(NULL, FILE_SIZE, PROT_READ, MAP_SHARED, fd, 0);

	if (at == MAP_FAILED)
		return fail("mmap: %m");
	signal(SIGBUS, on_bus_error);
	return maps_every_way(fd) && refuses_nonsense(fd) && !close(fd) &&
	       survives_advice(at) && survives_splitting(at) &&
	       wait_for_users(users);
}
