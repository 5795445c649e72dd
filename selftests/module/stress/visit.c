// SPDX-License-Identifier: GPL-2.0-only
/* One short use of the page, and what the tests ask about the module. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <unistd.h>

#include "stress.h"

void *shared_alloc(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		exit(!fail("no shared memory: %m"));
	return memory;
}

void progress(long done, long total)
{
	if (total >= 10 && done % (total / 10) == 0)
		note("%ld of %ld", done, total);
}

bool wait_for_count(const atomic_long *counter, long goal)
{
	uint64_t deadline = 0;
	long seen = *counter;

	while (seen < goal) {
		if (!keep_waiting(&deadline))
			return fail("stuck at %ld of %ld", seen, goal);
		if (*counter != seen)
			deadline = 0;
		seen = *counter;
	}
	return true;
}

long module_users(void)
{
	char text[16];

	read_text("/sys/module/rawclock/refcnt", text, sizeof(text));
	return *text ? strtol(text, NULL, 10) : -1;
}

bool wait_for_users(long users)
{
	uint64_t deadline = 0;

	while (module_users() != users)
		if (!keep_waiting(&deadline))
			return fail("the module has %ld users, not %ld",
				    module_users(), users);
	return true;
}

bool module_is_gone(void)
{
	char text[4096];

	if (module_is_loaded("rawclock"))
		return fail("the module is still there");
	if (strstr(read_text("/proc/misc", text, sizeof(text)), "rawclock") ||
	    !access(RAWCLOCK_DEV_PATH, F_OK))
		return fail("the device is still there");
	read_text("/proc/filesystems", text, sizeof(text));
	return !strstr(text, "rawclockfs") ||
	       fail("the filesystem type is still there");
}

long log_count(int log, const char *phrase)
{
	char record[8192];
	long count = 0;
	ssize_t got;

	/* EPIPE says that messages were lost, and more follow. */
	while ((got = read(log, record, sizeof(record))) > 0 || errno == EPIPE)
		count += got > 0 && memmem(record, got, phrase, strlen(phrase));
	return count;
}

bool is_a_shortage(int error)
{
	return error == ENOMEM || error == EFAULT;
}

static enum visit read_and_poll(int fd, const struct rawclock_page *live)
{
	struct pollfd pollfd = { .fd = fd, .events = POLLIN };
	uint64_t before = kernel_ns(CLOCK_MONOTONIC_RAW);
	struct rawclock_page copy;
	ssize_t got = pread(fd, &copy, sizeof(copy), 0);
	uint64_t after = kernel_ns(CLOCK_MONOTONIC_RAW);

	if (got < 0 || poll(&pollfd, 1, 0) < 0)
		return VISIT_REFUSED;
	if (got != sizeof(copy) || live->header.magic != RAWCLOCK_MAGIC ||
	    memcmp(live->header.id, copy.header.id, sizeof(copy.header.id)) ||
	    pollfd.revents & ~POLLIN) {
		note("read gives %zd bytes, poll %#x; or the mapping is not this file's",
		     got, pollfd.revents);
		return VISIT_WRONG;
	}
	if (copy.line.mode == RAWCLOCK_STATE_DISABLED ||
	    in_order("read", before, copy.snapshot.raw, after))
		return VISIT_DONE;
	return VISIT_WRONG;
}

enum visit visit_file(int fd)
{
	struct rawclock_page *live;
	enum visit result;

	live = mmap(NULL, sizeof(*live), PROT_READ, MAP_SHARED, fd, 0);
	if (live == MAP_FAILED)
		return VISIT_REFUSED;
	result = read_and_poll(fd, live);
	munmap(live, sizeof(*live));
	return result;
}

enum visit visit_path(const char *path)
{
	int fd = open(path, O_RDONLY);
	enum visit result;

	if (fd < 0)
		return VISIT_REFUSED;
	result = visit_file(fd);
	close(fd);
	return result;
}

enum visit visit_mount(const char *dir)
{
	char path[PATH_MAX];
	enum visit result;
	int error;

	if (mount("none", dir, "rawclockfs", 0, NULL))
		return VISIT_REFUSED;
	snprintf(path, sizeof(path), "%s/page", dir);
	result = visit_path(path);
	error = errno;
	while (umount(dir)) {
		if (!is_a_shortage(errno)) {
			note("cannot unmount %s: %m", dir);
			return VISIT_WRONG;
		}
	}
	errno = error;
	return result;
}
