// SPDX-License-Identifier: MIT
/* Sleep until the event count moves. poll() is a hint; the count decides. */
#include <errno.h>
#include <poll.h>
#include <time.h>

#include "handle.h"
#include "sys.h"

#define NSEC_PER_MSEC 1000000L

/* How often to look where poll() is no help, as under gVisor. */
#define NAP_NS (5 * NSEC_PER_MSEC)

static int64_t monotonic_ns(void)
{
	/* Not libc's: a preload that fakes time must not stretch a timeout. */
	return (int64_t)sys_clock_ns(CLOCK_MONOTONIC);
}

/* Sleep for @ns, or until @fd is readable if it is not negative. */
static long sleep_on(int fd, int64_t ns)
{
	struct timespec timeout = { ns / NSEC_PER_SEC, ns % NSEC_PER_SEC };
	struct pollfd pollfd = { .fd = fd, .events = POLLIN };

	return sys_call(SYS_ppoll, (long)&pollfd, 1, (long)&timeout, 0, 0);
}

static int wait_on(const struct rawclock *clock, int fd, uint64_t events,
		   int64_t deadline)
{
	while (RAWCLOCK_LOAD(clock->page->snapshot.events) == events) {
		int64_t left = deadline - monotonic_ns();
		long ready;

		if (left <= 0)
			return -ETIMEDOUT;
		ready = sleep_on(fd, fd < 0 && left > NAP_NS ? NAP_NS : left);
		if (ready < 0)
			return (int)ready;
		/* If the count has not moved now, this file is always ready. */
		if (ready)
			fd = -1;
	}
	return 0;
}

int rawclock_wait(const struct rawclock *clock, uint64_t events, int timeout_ms)
{
	int64_t deadline = INT64_MAX;
	int err, fd;

	if (!rawclock_has_clock(clock))
		return -EOPNOTSUPP;
	if (timeout_ms >= 0)
		deadline = monotonic_ns() + timeout_ms * NSEC_PER_MSEC;

	/* A read() by any thread would take the wakeup of the handle's file. */
	fd = sys_open(clock->path);
	err = wait_on(clock, fd, events, deadline);
	if (fd >= 0)
		sys_close(fd);
	return err;
}
