// SPDX-License-Identifier: MIT
/*
 * The spans of the live page, from boot to the far future. They all extend one
 * sample. That is sound back to the latest event, whose time the sample holds.
 * Earlier times, and times after the sample, convert with no error bound.
 */
#include "common/macros.h"
#include "history.h"

#define FUTURE_NS (NSEC_PER_SEC * 3600 * 24 * 365 * 10)

static void doubt_axes(struct span *span, unsigned int axes, enum doubt doubt)
{
	for (int axis = 0; axis < AXIS_COUNT; axis++)
		if (axes & AXIS_BIT(axis))
			span->own[axis] = BOUND_NONE(doubt);
}

/* An axis that may have changed its course since @span has no bound there. */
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

/*
 * Where the span that starts at @after ends. A bound grows with the distance
 * from the sample, and a span has only one. So each span covers half of the
 * remaining distance, and recent times get a tight bound.
 */
static wide_t next_cut(const struct sample *now, wide_t after)
{
	const wide_t events[] = { now->line.ns, now->snapshot.step_raw,
				  now->snapshot.event_raw };
	wide_t cut = now->snapshot.ns[RAWCLOCK_RAW] + 1;

	if (cut - after > NSEC_PER_SEC / 8)
		cut = after + (cut - after) / 2;
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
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
