// SPDX-License-Identifier: MIT
/* Extend a single sample to the time around it. */
#include "span.h"

/* The scheduler clock is taken to drift from raw by 1 ns in this many. */
#define SCHED_DRIFT_PER 1000000

struct bound sched_bound(const struct rawclock_snapshot *snapshot, int axis,
			 wide_t ns)
{
	uint32_t error = domain_error(snapshot, axis);

	if (error == RAWCLOCK_UNBOUNDED)
		return BOUND_NONE(DOUBT_SCHED);
	ns = wide_abs(ns) / SCHED_DRIFT_PER;
	return (struct bound){ error + ns,
			       ns > error ? DOUBT_DISTANCE : DOUBT_SCHED };
}

void span_near(struct span *span, const struct sample *sample, wide_t from,
	       wide_t to)
{
	const struct rawclock_snapshot *snapshot = &sample->snapshot;
	wide_t reach;

	from -= snapshot->ns[RAWCLOCK_RAW];
	to -= snapshot->ns[RAWCLOCK_RAW];
	reach = wide_max(wide_abs(from), wide_abs(to));

	*span = (struct span){ .axes = AXES_HOST & ~absent_in(snapshot),
			       .line = &sample->line,
			       .clocksource = sample->clocksource };
	for (int axis = 0; axis < DOMAIN_COUNT; axis++) {
		span->start[axis] = snapshot->ns[axis] + from;
		span->end[axis] = snapshot->ns[axis] + to;
		if (AXIS_BIT(axis) & AXES_SLEWED) {
			span->start[axis] += slew_over(snapshot, from);
			span->end[axis] += slew_over(snapshot, to);
		} else if (AXIS_BIT(axis) & AXES_SCHED) {
			span->own[axis] = sched_bound(snapshot, axis, reach);
		}
	}
	span->slew.ns = dither_over(&sample->line, reach);
	if (snapshot->flags & RAWCLOCK_SNAPSHOT_INEXACT)
		span->slew = BOUND_NONE(DOUBT_FAULT);
}
