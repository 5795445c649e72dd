// SPDX-License-Identifier: MIT
/* The spans that a single sample gives: sure back to its latest event. */
#include "span.h"

#define SCHED_DRIFT_PER 1000000
#define FUTURE_NS (NSEC_PER_SEC * 3600 * 24 * 365 * 10)

struct bound sched_bound(const struct rawclock_snapshot *snapshot, wide_t ns)
{
	if (snapshot->sched_error == RAWCLOCK_UNBOUNDED)
		return BOUND_NONE(DOUBT_SCHED);
	ns = wide_abs(ns) / SCHED_DRIFT_PER;
	return (struct bound){ snapshot->sched_error + ns,
			       ns > snapshot->sched_error ? DOUBT_DISTANCE :
							    DOUBT_SCHED };
}

void span_near(struct span *span, const struct sample *sample, wide_t from,
	       wide_t to)
{
	const struct rawclock_snapshot *snapshot = &sample->snapshot;
	wide_t reach;

	from -= snapshot->ns[RAWCLOCK_RAW];
	to -= snapshot->ns[RAWCLOCK_RAW];
	reach = wide_max(wide_abs(from), wide_abs(to));

	*span = (struct span){ .axes = AXES_HOST,
			       .line = &sample->line,
			       .clocksource = sample->clocksource };
	for (int axis = 0; axis < DOMAIN_COUNT; axis++) {
		span->start[axis] = snapshot->ns[axis] + from;
		span->end[axis] = snapshot->ns[axis] + to;
		if (AXIS_BIT(axis) & AXES_SLEWED) {
			span->start[axis] += slew_over(snapshot, from);
			span->end[axis] += slew_over(snapshot, to);
		} else if (AXIS_BIT(axis) & AXES_SCHED) {
			span->own[axis] = sched_bound(snapshot, reach);
		}
	}
	span->slew.ns = dither_over(&sample->line, reach);
	if (snapshot->flags & RAWCLOCK_SNAPSHOT_INEXACT)
		span->slew = BOUND_NONE(DOUBT_FAULT);
}

static void doubt_axes(struct span *span, unsigned int axes, enum doubt doubt)
{
	for (int axis = 0; axis < AXIS_COUNT; axis++)
		if (axes & AXIS_BIT(axis))
			span->own[axis] = BOUND_NONE(doubt);
}

static void doubt_past(struct span *span, const struct sample *now)
{
	const struct rawclock_snapshot *snapshot = &now->snapshot;
	wide_t raw = span->start[RAWCLOCK_RAW];
	bool slept = offset_of(snapshot, RAWCLOCK_BOOTTIME, RAWCLOCK_MONOTONIC);

	if (raw < snapshot->event_raw)
		span->slew = BOUND_NONE(DOUBT_PAST);
	if (raw < snapshot->step_raw)
		doubt_axes(span, slept ? AXES_STEPPED : AXES_WALL, DOUBT_PAST);
	if (raw < now->line.ns)
		doubt_axes(span, AXES_SCHED | AXIS_BIT(AXIS_CYCLES),
			   DOUBT_PAST);
}

/* Spans halve towards the sample, as their bounds do. */
static wide_t next_cut(const struct sample *now, wide_t after)
{
	const wide_t events[] = { now->line.ns, now->snapshot.step_raw,
				  now->snapshot.event_raw };
	wide_t cut = now->snapshot.ns[RAWCLOCK_RAW] + 1;

	if (cut - after > NSEC_PER_SEC / 8)
		cut = after + (cut - after) / 2;
	for (size_t i = 0; i < sizeof(events) / sizeof(*events); i++)
		if (events[i] > after)
			cut = wide_min(cut, events[i]);
	return cut;
}

void spans_of_live(const struct sample *now, const struct span_sink *sink)
{
	struct span span;
	wide_t from = 0;

	for (wide_t to; from <= now->snapshot.ns[RAWCLOCK_RAW]; from = to) {
		to = next_cut(now, from);
		span_near(&span, now, from, to);
		doubt_past(&span, now);
		sink->take(sink->context, &span);
	}
	span_near(&span, now, from, from + FUTURE_NS);
	doubt_axes(&span, AXES_HOST, DOUBT_FUTURE);
	span.slew = BOUND_NONE(DOUBT_FUTURE);
	sink->take(sink->context, &span);
}
