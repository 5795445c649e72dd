/* SPDX-License-Identifier: MIT */
/* What happened between two samples, and how that bent the slewed clocks. */
#ifndef INTERVAL_H
#define INTERVAL_H

#include "span.h"

/**
 * struct interval - two samples, and what their event counts tell
 * @a: the earlier
 * @b: the later
 * @from: the raw time of @a; the other times are raw too, and up to @to
 * @to: the raw time of @b
 * @broken: @b has a new generation
 * @birth: when that began
 * @last_step: the latest step or new generation, or @from
 * @last_event: the latest event of any kind, or @from
 * @steps: how many steps and new generations there were
 * @hidden_steps: how many of them came at an unknown time
 * @slopes: how many changes of slope there were
 */
struct interval {
	const struct sample *a, *b;
	wide_t from, to;
	bool broken;
	wide_t birth, last_step, last_event;
	wide_t steps, hidden_steps, slopes;
};

#define CURVE_POINTS 4

/* Monotonic's lead over raw: straight from each point to the next. */
struct curve {
	struct {
		wide_t raw, lead;
		struct bound bound; /* up to the next point */
	} points[CURVE_POINTS];
	int count;
};

void curve_fit(struct curve *curve, const struct interval *interval);

/* The lead at @raw, and the bound just after it if @bound is not NULL. */
wide_t curve_at(const struct curve *curve, wide_t raw, struct bound *bound);

/* @total * @part / @whole, where @part is at most @whole, which may be 0. */
static inline wide_t share(wide_t total, wide_t part, wide_t whole)
{
	return whole ? wide_clamp(total, INT64_MIN, INT64_MAX) * part / whole :
		       0;
}

#endif /* INTERVAL_H */
