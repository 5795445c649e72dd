// SPDX-License-Identifier: MIT
/* The spans of a Go trace, which run from one clock snapshot to the next. */
#include "history.h"

/* The runtime reads realtime and monotonic in turn, about this far apart. */
#define READ_SKEW_NS 100

/* If their offset changes by more than this, the wall clock was stepped. */
#define STEP_NS 1000000

/* Whether a tick is exactly GO_TICK_NS of the monotonic clock. */
static bool ticks_are_nanotime(const struct go_trace *trace)
{
	for (size_t i = 0; i < trace->count; i++)
		if (trace->partitions[i].frequency != GO_NANOTIME_FREQUENCY)
			return false;
	return true;
}

unsigned int axes_of_go(const struct go_trace *trace)
{
	unsigned int axes = AXIS_BIT(AXIS_GO);

	if (trace->version >= GO_SNAPSHOTS_SINCE)
		axes |= AXIS_BIT(RAWCLOCK_REALTIME);
	if (trace->version >= GO_SNAPSHOTS_SINCE || ticks_are_nanotime(trace))
		axes |= AXIS_BIT(RAWCLOCK_MONOTONIC);
	return axes;
}

/* Set the clocks at @ticks, by the snapshot of @near. */
static void set_point(wide_t *point, const struct go_partition *near,
		      wide_t ticks, bool nanotime)
{
	wide_t monotonic = ticks * GO_TICK_NS;

	if (!nanotime)
		monotonic = near->monotonic + (ticks - near->ticks) *
						      NSEC_PER_SEC /
						      near->frequency;
	point[AXIS_GO] = ticks;
	point[RAWCLOCK_MONOTONIC] = monotonic;
	point[RAWCLOCK_REALTIME] = monotonic + near->realtime - near->monotonic;
}

static void set_wall_bound(struct span *span, const struct go_partition *a,
			   const struct go_partition *b)
{
	wide_t change = wide_abs(((wide_t)b->realtime - b->monotonic) -
				 ((wide_t)a->realtime - a->monotonic));

	span->own[RAWCLOCK_REALTIME] =
		(struct bound){ READ_SKEW_NS + change, DOUBT_GO_WALL };
	if (change > STEP_NS)
		span->axes &= ~AXIS_BIT(RAWCLOCK_REALTIME);
}

void spans_of_go(const struct go_trace *trace, const struct span_sink *sink)
{
	const struct go_partition *all = trace->partitions;
	bool nanotime = ticks_are_nanotime(trace);
	unsigned int axes = axes_of_go(trace);
	wide_t from = all->first, last = 0;

	for (size_t i = 0; i < trace->count; i++) {
		from = wide_min(from, all[i].first);
		last = wide_max(last, all[i].last);
	}
	/* The first and the last span have a snapshot at one end only. */
	for (size_t i = 0; i <= trace->count; i++) {
		const struct go_partition *a = &all[i ? i - 1 : 0];
		const struct go_partition *b = i < trace->count ? &all[i] : a;
		wide_t to = i < trace->count ? wide_max(b->ticks, from) :
					       last + 1;
		struct span span = { .axes = axes };

		set_point(span.start, a, from, nanotime);
		set_point(span.end, b, to, nanotime);
		span.own[AXIS_GO] =
			nanotime ?
				(struct bound){ GO_TICK_NS, DOUBT_DISTANCE } :
				BOUND_NONE(DOUBT_GO_TICKS);
		set_wall_bound(&span, a, b);
		sink->take(sink->context, &span);
		from = to;
	}
}
