/* SPDX-License-Identifier: MIT */
/*
 * An interval is the time between two consecutive samples of a clock log. A
 * sample counts all events and all steps, but dates only the latest of each. The
 * line of a new generation dates one more: that generation's birth.
 */
#ifndef TIMELINE_INTERVAL_H
#define TIMELINE_INTERVAL_H

#include "span.h"

/**
 * struct interval - two samples, and what they tell of the events between them
 * @a: the earlier sample
 * @b: the later sample
 * @from: the raw time of @a
 * @to: the raw time of @b. The times below are raw too, and lie from @from to @to.
 * @broken: @b belongs to a new generation
 * @polled: @b comes from polling, so its events may be earlier than it says
 * @tai_pair: there were two steps, and one of them moved TAI alone
 * @birth: when that generation began, or @from
 * @last_step: the latest step or new generation, or @from
 * @last_event: the latest event of any kind, or @from
 * @steps: how many steps and new generations there were
 * @hidden_steps: how many of them came at an unknown time
 * @slopes: how many changes of slope there were
 */
struct interval {
	const struct sample *a, *b;
	wide_t from, to;
	bool broken, polled, tai_pair;
	wide_t birth, last_step, last_event;
	wide_t steps, hidden_steps, slopes;
};

void interval_init(struct interval *in, const struct sample *a,
		   const struct sample *b);

#endif /* TIMELINE_INTERVAL_H */
