// SPDX-License-Identifier: MIT
/* Turn the kernel's timestamps into bounds on raw time. */
#include <sys/param.h>
#include <time.h>

#include "common/domain.h"
#include "mark.h"

/* The first try warms the caches. */
#define MARK_TRIES 2

/* Both clocks are rounded down to a nanosecond, at the stamp and at the mark. */
#define ROUNDING_NS 2

/* A slew that turns round between two marks is taken to be below 1 in this. */
#define TURN_SHARE 1024

static bool read_clocks(const struct rawclock *clock, struct clock_mark *mark)
{
	uint64_t before, after;
	struct timespec now;

	if (rawclock_gettime(clock, RAWCLOCK_RAW, &before) ||
	    clock_gettime(CLOCK_REALTIME, &now) ||
	    rawclock_gettime(clock, RAWCLOCK_RAW, &after))
		return false;
	if (!mark->after ||
	    (int64_t)(after - before) < mark->after - mark->before) {
		mark->before = (int64_t)before;
		mark->realtime = now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
		mark->after = (int64_t)after;
	}
	return true;
}

const struct clock_mark *mark_now(struct mark_history *history)
{
	struct clock_mark mark = { 0 }, *slot;
	struct rawclock_line line;

	if (rawclock_line_get(history->clock, &line))
		return NULL;
	for (int i = 0; i < MARK_TRIES; i++)
		if (!read_clocks(history->clock, &mark))
			return NULL;
	if (!rawclock_line_is_current(history->clock, &line))
		return NULL;
	mark.generation = line.generation;
	slot = &history->ring[history->count++ % MARKS];
	*slot = mark;
	return slot;
}

static bool is_between(const struct clock_mark *first, int64_t stamp,
		       const struct clock_mark *last)
{
	return first->generation == last->generation &&
	       first->realtime <= stamp && stamp <= last->realtime;
}

static int64_t margin(int64_t since, int64_t until)
{
	return MIN(since, until) / TURN_SHARE + ROUNDING_NS;
}

int64_t mark_departure(const struct clock_mark *first, int64_t stamp,
		       const struct clock_mark *last)
{
	int64_t since = stamp - first->realtime, until = last->realtime - stamp;
	int64_t raw;

	if (!is_between(first, stamp, last))
		return first->after;
	raw = MIN(first->before + since, last->before - until);
	return MAX(raw - margin(since, until), first->after);
}

/*
 * A step back can make a mark seem older than the stamp when it is not. The result
 * is then too late by that step, which is the safe side.
 */
int64_t mark_arrival(const struct mark_history *history, int64_t stamp)
{
	const struct clock_mark *last =
		&history->ring[(history->count - 1) % MARKS];

	for (uint64_t age = 2; stamp && age <= MIN(history->count, MARKS);
	     age++) {
		const struct clock_mark *first =
			&history->ring[(history->count - age) % MARKS];
		int64_t since = stamp - first->realtime;
		int64_t until = last->realtime - stamp, raw;

		if (!is_between(first, stamp, last))
			continue;
		raw = MAX(first->after + since, last->after - until);
		return MIN(raw + margin(since, until), last->after);
	}
	return last->after;
}
