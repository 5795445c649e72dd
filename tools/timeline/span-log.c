// SPDX-License-Identifier: MIT
/*
 * The spans of a clock log.
 *
 * Each interval between two samples is cut at every event whose time is known:
 * the knees that curve.c finds, the birth of a generation, and the latest step.
 * Raw is the base. In each piece, monotonic comes from the curve, and the stepped
 * clocks are monotonic plus the offset of the sample on that side of the step.
 *
 *	sample a         knee          latest step          sample b
 *	    |--------------|----------------|-------------------|----> raw
 *	    |    span 1    |     span 2     |      span 3       |
 *	    |<------- offsets of a -------->|<-- offsets of b ->|
 *
 * The log dates only the latest step of an interval. If there were others, the
 * wall clock before that step is unknown, and those spans lack its axis:
 *
 *	sample a   (a step, somewhere)  latest step         sample b
 *	    |-------------------------------|-------------------|----> raw
 *	    |<----- realtime unknown ------>|<-- offsets of b ->|
 *
 * A step of TAI alone leaves realtime as it is. So if one of two steps is of that
 * kind, realtime was stepped at most once; see set_beside_tai().
 *
 * The perf and ftrace clocks do not follow NTP, and have no events of their own.
 * They run straight from one sample to the next, unless a generation begins.
 */
#include "curve.h"
#include "history.h"

/*
 * Realtime, where there was one step besides one of TAI alone. That step is the
 * birth, if there is one. Otherwise it may be either of the two, and the log dates
 * only the later. We place it there, and mark the time before as doubtful.
 */
static void set_beside_tai(struct span *span, const struct interval *in)
{
	const int axis = RAWCLOCK_REALTIME;
	wide_t a = offset_of(&in->a->snapshot, axis, RAWCLOCK_MONOTONIC);
	wide_t b = offset_of(&in->b->snapshot, axis, RAWCLOCK_MONOTONIC);

	if (span->start[RAWCLOCK_RAW] >=
	    (in->broken ? in->birth : in->last_step))
		a = b;
	if (!in->broken)
		span->early_step = b - a;
	span->start[axis] = span->start[RAWCLOCK_MONOTONIC] + a;
	span->end[axis] = span->end[RAWCLOCK_MONOTONIC] + a;
}

/* Boottime, realtime and TAI are monotonic plus an offset that steps. */
static void set_stepped(struct span *span, const struct interval *in, int axis)
{
	wide_t a = offset_of(&in->a->snapshot, axis, RAWCLOCK_MONOTONIC);
	wide_t b = offset_of(&in->b->snapshot, axis, RAWCLOCK_MONOTONIC);
	wide_t raw = span->start[RAWCLOCK_RAW];
	wide_t first_step = in->broken ? in->birth : in->last_step;

	if (in->tai_pair && axis == RAWCLOCK_REALTIME) {
		set_beside_tai(span, in);
		return;
	}
	if (in->steps && raw >= in->last_step)
		a = b;
	else if (!in->hidden_steps && raw < first_step)
		b = a;
	else if (a != b || (in->steps && AXIS_BIT(axis) & AXES_WALL))
		/* A wall clock may have been set away and back in between. */
		span->axes &= ~AXIS_BIT(axis);
	span->start[axis] = span->start[RAWCLOCK_MONOTONIC] + a;
	span->end[axis] = span->end[RAWCLOCK_MONOTONIC] + b;
}

/* Within one generation, a scheduler clock runs straight between the samples. */
static void set_sched_straight(struct span *span, const struct interval *in,
			       int axis)
{
	const struct rawclock_snapshot *x = &in->a->snapshot;
	const struct rawclock_snapshot *y = &in->b->snapshot;
	wide_t from = span->start[RAWCLOCK_RAW], to = span->end[RAWCLOCK_RAW];
	wide_t lead = offset_of(x, axis, RAWCLOCK_RAW);
	wide_t gain = offset_of(y, axis, RAWCLOCK_RAW) - lead;
	wide_t length = in->to - in->from;
	bool steady = x->sched_generation == y->sched_generation;

	span->start[axis] =
		from + lead + wide_share(gain, from - in->from, length);
	span->end[axis] = to + lead + wide_share(gain, to - in->from, length);
	span->own[axis] = sched_bound(
		domain_error(x, axis) > domain_error(y, axis) ? x : y, axis,
		steady ? 0 : length);
	/* The clock may have made its whole gain in one jump, at any time. */
	if (!steady)
		span->own[axis].ns += wide_abs(gain);
	/* If it went back, a straight course between the samples is wrong. */
	if (gain + length < -SCHED_JOINT_NS)
		span->axes &= ~AXIS_BIT(axis);
	span->axes &= ~(absent_in(x) | absent_in(y));
}

/*
 * A scheduler clock may jump when a generation begins. Before the birth it keeps
 * the earlier sample's offset from raw, and after it the later sample's.
 */
static void set_sched_broken(struct span *span, const struct interval *in,
			     int axis)
{
	bool before = span->start[RAWCLOCK_RAW] < in->birth;
	const struct sample *near = before ? in->a : in->b;
	wide_t lead = offset_of(&near->snapshot, axis, RAWCLOCK_RAW);

	span->start[axis] = span->start[RAWCLOCK_RAW] + lead;
	span->end[axis] = span->end[RAWCLOCK_RAW] + lead;
	span->own[axis] =
		sched_bound(&near->snapshot, axis,
			    before ? in->birth - in->from : in->to - in->birth);
	if (before && in->hidden_steps)
		span->axes &= ~AXIS_BIT(axis);
	span->axes &= ~absent_in(&near->snapshot);
}

static void make_span(struct span *span, const struct interval *in,
		      const struct curve *curve, wide_t from, wide_t to)
{
	const struct sample *near = from < in->birth ? in->a : in->b;

	*span = (struct span){ .axes = AXES_HOST };
	span->start[RAWCLOCK_RAW] = from;
	span->end[RAWCLOCK_RAW] = to;
	span->start[RAWCLOCK_MONOTONIC] =
		from + curve_at(curve, from, &span->slew);
	span->end[RAWCLOCK_MONOTONIC] = to + curve_at(curve, to, NULL);

	for (int axis = RAWCLOCK_BOOTTIME; axis <= RAWCLOCK_TAI; axis++)
		set_stepped(span, in, axis);
	for (int axis = RAWCLOCK_PERF; axis <= RAWCLOCK_FTRACE; axis++)
		(in->broken ? set_sched_broken : set_sched_straight)(span, in,
								     axis);

	span->line = &near->line;
	span->clocksource = near->clocksource;
	/* A hidden step may be a whole generation, whose line the log lacks. */
	if (from < in->birth && in->hidden_steps)
		span->axes &= ~AXIS_BIT(AXIS_CYCLES);

	/* A faulted module counts no events. */
	if (in->b->snapshot.flags & RAWCLOCK_SNAPSHOT_INEXACT)
		span->slew = BOUND_NONE(DOUBT_FAULT);
}

/* The first event after the raw time @after, or the end of the interval. */
static wide_t next_cut(const struct interval *in, const struct curve *curve,
		       wide_t after)
{
	wide_t cut = in->to;

	for (int i = 0; i < curve->count; i++)
		if (curve->points[i].raw > after)
			cut = wide_min(cut, curve->points[i].raw);
	if (in->birth > after)
		cut = wide_min(cut, in->birth);
	if (in->last_step > after)
		cut = wide_min(cut, in->last_step);
	return cut;
}

static void cut_interval(const struct interval *in,
			 const struct span_sink *sink)
{
	struct curve curve;
	struct span span;

	curve_fit(&curve, in);
	for (wide_t from = in->from, to; from < in->to; from = to) {
		to = next_cut(in, &curve, from);
		make_span(&span, in, &curve, from, to);
		sink->take(sink->context, &span);
	}
}

/* Emit the first @length nanoseconds from @sample on. */
static void emit_point(const struct span_sink *sink,
		       const struct sample *sample, int length)
{
	wide_t raw = sample->snapshot.ns[RAWCLOCK_RAW];
	struct span span;

	span_near(&span, sample, raw, raw + length);
	sink->take(sink->context, &span);
}

/* Two pages do not share their event counts, so only raw is known in between. */
static void emit_gap(const struct span_sink *sink, const struct sample *last,
		     const struct sample *next)
{
	struct span span;

	emit_point(sink, last, 1);
	span_near(&span, last, (wide_t)last->snapshot.ns[RAWCLOCK_RAW] + 1,
		  next->snapshot.ns[RAWCLOCK_RAW]);
	span.axes = AXIS_BIT(RAWCLOCK_RAW);
	sink->take(sink->context, &span);
	emit_point(sink, next, 0);
}

void spans_between(const struct sample *last, const struct sample *next,
		   const struct span_sink *sink)
{
	struct interval in;

	if (!last) {
		/* This empty span has the clocks before any step at that instant. */
		emit_point(sink, next, 0);
	} else if (!next) {
		/* A span excludes its end, so the last sample needs its own. */
		emit_point(sink, last, 1);
	} else if (!is_same_page(last, next)) {
		emit_gap(sink, last, next);
	} else {
		interval_init(&in, last, next);
		cut_interval(&in, sink);
	}
}

void spans_of_log(const struct sample_store *samples,
		  const struct span_sink *sink)
{
	struct sample pair[2], *last = NULL, *next = pair;
	struct sample_cursor cursor;

	sample_cursor_init(&cursor, samples);
	while (sample_cursor_next(&cursor, next)) {
		spans_between(last, next, sink);
		last = next;
		next = &pair[next == pair];
	}
	if (last)
		spans_between(last, NULL, sink);
}
