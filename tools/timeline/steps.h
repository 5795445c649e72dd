/* SPDX-License-Identifier: MIT */
/*
 * The steps of the wall clock in a clock log. They cut the log into stretches, and
 * within each of those realtime is boottime plus a constant, its lead.
 *
 * Wall time with its steps taken out is boottime plus the lead of the last stretch.
 */
#ifndef TIMELINE_STEPS_H
#define TIMELINE_STEPS_H

#include "history.h"
#include "input/scope.h"

/* Realtime has run from @first to @last, and was @lead ahead of boottime. */
struct stretch {
	int64_t first;
	int64_t last;
	int64_t lead;
};

/* The stretches, in the order of time. There was no step unless there are two. */
struct steps {
	struct stretch *all;
	size_t count;
};

/* Fill in @steps, which starts as zeros. Returns 0, or -1 if memory runs out. */
int steps_find(struct steps *steps, const struct history *log);

/* The steps of a boot that history_share() has seen. @log may be NULL. */
const struct steps *history_steps(const struct history *log);

/*
 * Take the steps out of a *@realtime that lies before or after the log. Returns false
 * if it is neither.
 */
bool steps_extend(const struct steps *steps, int64_t *realtime);

/* The least and the greatest realtime of @steps, which must have a stretch. */
struct scope_range steps_range(const struct steps *steps);

/* The sum of the sizes of the steps between two values of realtime. */
uint64_t steps_between(const struct steps *steps, int64_t first, int64_t last);

#endif /* TIMELINE_STEPS_H */
