// SPDX-License-Identifier: GPL-2.0-only
/* read() with every awkward length, offset, buffer and open flag. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/uio.h>
#include <unistd.h>

#include "stress.h"

#define FILE_SIZE RAWCLOCK_X86_FILE_SIZE
#define BLOCK RAWCLOCK_BLOCK_SIZE
#define USED ((long)sizeof(struct rawclock_page))
#define UNTOUCHED 0xa5

static const long edges[] = {
	0,
	1,
	7,
	31,
	32,
	33,
	127,
	USED - 1,
	USED,
	USED + 1,
	BLOCK - 1,
	BLOCK,
	BLOCK + 1,
	BLOCK + 33,
	2L * BLOCK - 1,
	2L * BLOCK,
	FILE_SIZE - 1,
	FILE_SIZE,
	FILE_SIZE + 1,
};

static unsigned char buffer[FILE_SIZE + 2];
static unsigned char first_copy[FILE_SIZE];

#define AT(field) ((long)offsetof(struct rawclock_page, field))

/* The length asked for, the scheduler line and the snapshot. */
static bool varies(long offset)
{
	return (offset >= AT(header.asked) && offset < AT(header.reserved)) ||
	       (offset >= AT(sched) && offset < USED);
}

static bool reads_slice(int fd, long offset, long length)
{
	long expected = MAX(0, MIN(length, FILE_SIZE - offset));
	ssize_t got;

	memset(buffer, UNTOUCHED, sizeof(buffer));
	got = pread(fd, buffer, length, offset);
	if (got != expected || buffer[got] != UNTOUCHED)
		return fail("%ld bytes at %ld: got %zd", length, offset, got);
	for (long i = 0; i < got; i++)
		if (!varies(offset + i) && buffer[i] != first_copy[offset + i])
			return fail("%ld bytes at %ld: byte %ld differs",
				    length, offset, i);
	return true;
}

static bool reads_every_slice(int fd)
{
	if (pread(fd, first_copy, FILE_SIZE, 0) != FILE_SIZE)
		return fail("cannot read the whole file: %m");
	for (long i = USED; i < BLOCK; i++)
		if (first_copy[i])
			return fail("byte %ld of the block is not zero", i);
	for (size_t i = 0; i < ARRAY_SIZE(edges); i++)
		for (size_t j = 0; j < ARRAY_SIZE(edges); j++)
			if (!reads_slice(fd, edges[i], edges[j]))
				return false;
	return reads_slice(fd, 1L << 32, 1) && reads_slice(fd, LONG_MAX - 1, 1);
}

/* However it is scattered, one call gives one consistent copy. */
static bool reads_byte_by_byte(int fd)
{
	struct rawclock_page copy;
	struct iovec bytes[USED];
	uint64_t raw;

	for (long i = 0; i < USED; i++)
		bytes[i] = (struct iovec){ (char *)&copy + i, 1 };
	if (preadv(fd, bytes, USED, 0) != USED)
		return fail("preadv: %m");
	raw = rawclock_fold_at(&copy.line.fold, copy.snapshot.cycles);
	return in_order("a scattered copy", raw, copy.snapshot.raw, raw);
}

/* The buffer ends in an unmapped page, @room bytes on. */
static bool stops_at_holes(int fd)
{
	char *hole = shared_alloc(FILE_SIZE + BLOCK) + FILE_SIZE;

	munmap(hole, BLOCK);
	for (size_t i = 0; edges[i] < FILE_SIZE; i++) {
		long room = edges[i];
		ssize_t got = pread(fd, hole - room, FILE_SIZE, 0);

		if (got < 0 ? errno != EFAULT : !got || got > room)
			return fail("with room for %ld: got %zd", room, got);
	}
	return true;
}

static bool refused(const char *what, long result, int error)
{
	return (result == -1 && errno == error) ||
	       fail("%s gives %ld: %m", what, result);
}

static bool refuses_nonsense(int fd)
{
	void *live = mmap(NULL, BLOCK, PROT_READ, MAP_SHARED, fd, 0);

	return refused("a read into the page", pread(fd, live, 8, 0), EFAULT) &&
	       refused("offset -1", pread(fd, buffer, 1, -1), EINVAL) &&
	       refused("overflow", pread(fd, buffer, 2, LONG_MAX), EINVAL) &&
	       refused("seek to -1", lseek(fd, -1, SEEK_SET), EINVAL) &&
	       refused("a far seek", lseek(fd, LONG_MAX, SEEK_END), EINVAL) &&
	       refused("whence 99", lseek(fd, 0, 99), EINVAL) &&
	       refused("ioctl", ioctl(fd, TCGETS, buffer), ENOTTY) &&
	       refused("fsync", fsync(fd), EINVAL);
}

/* Each flag is either refused or harmless. */
static bool survives_open_flags(const char *door)
{
	for (int bit = 0; bit < 31; bit++) {
		int flag = 1 << bit, fd = open(door, flag, 0);

		if (fd < 0)
			continue;
		if (flag & O_ACCMODE)
			return fail("it opens for writing");
		if (flag != O_PATH && (visit_file(fd) != VISIT_DONE ||
				       !reads_slice(fd, 1, BLOCK)))
			return fail("after open flag %#x: %m", flag);
		close(fd);
	}
	return true;
}

bool stress_odd_reads(const char *door, long unused)
{
	int fd = open(door, O_RDONLY);

	return reads_every_slice(fd) && reads_byte_by_byte(fd) &&
	       stops_at_holes(fd) && refuses_nonsense(fd) &&
	       survives_open_flags(door);
}
