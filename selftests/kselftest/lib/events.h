/* SPDX-License-Identifier: GPL-2.0-only */
/* Watch one change of the clocks in every way that a program can. */
#ifndef RAWCLOCK_TEST_EVENTS_H
#define RAWCLOCK_TEST_EVENTS_H

#include <pthread.h>
#include <stdatomic.h>

#include "util.h"

/* Each kind is also all that the kinds before it are. */
enum change {
	CHANGE_NOTHING,
	CHANGE_SLOPE,
	CHANGE_STEP,
	CHANGE_GENERATION,
};

/* A thread that sleeps with no time limit, so that only a wakeup ends it. */
struct sleeper {
	pthread_t thread;
	atomic_int tid;
	int result;
};

struct watch {
	const struct rawclock *clock;
	struct rawclock_snapshot before, after;
	struct rawclock_line line;
	int fd;
	struct sleeper poller, waiter;
};

/* On return, one thread sleeps in poll() and one in rawclock_wait(). */
bool watch_start(struct watch *watch, const struct rawclock *clock);

/* The counts, the generation and both sleepers show @change and no more. */
bool watch_saw(struct watch *watch, enum change change);

#endif /* RAWCLOCK_TEST_EVENTS_H */
