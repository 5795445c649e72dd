/* SPDX-License-Identifier: MIT */
/* A closer fold for the perf clock than the writer's tracker makes. */
#ifndef PUBLISHER_PERF_CLOCK_H
#define PUBLISHER_PERF_CLOCK_H

#include "probe.h"

/**
 * struct perf_clock - what is known of the perf clock; starts as all zeros
 * @base: a fold that runs a little slower than the clock; its rate is 0 if unset
 * @least: the clock is at least this far ahead of @base
 * @most: and was at most this far ahead at the counter value @cycles
 * @cycles: see @most
 * @lead: how far the offered fold is ahead of @base
 * @first: the clock at the first bracket
 * @step: the clock's resolution, as far as the brackets have shown
 * @distrust: how many polls to offer nothing, because the clock has jumped
 */
struct perf_clock {
	struct rawclock_fold base;
	int64_t least;
	int64_t most;
	uint64_t cycles;
	int64_t lead;
	uint64_t first;
	int64_t step;
	uint32_t distrust;
};

/*
 * Set the members of @polled that concern the perf clock, for a poll that has read
 * the line @raw on @counter. With @anew, that is another line than the last poll's.
 */
void perf_clock_follow(struct perf_clock *clock, struct perf_probe *probe,
		       const struct counter *counter,
		       const struct rawclock_base *raw, bool anew,
		       struct rawclock_polled *polled);

#endif /* PUBLISHER_PERF_CLOCK_H */
