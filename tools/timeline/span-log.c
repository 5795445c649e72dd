// SPDX-License-Identifier: MIT
/* The spans of a clock log: cut each interval at its knees and steps. */
#include <inttypes.h>

#include "common/cli.h"
#include "interval.h"

/* A line's anchor is at most a tick older than the update that brought it. */
#define BIRTH_SLACK_NS 20000000

struct walk {
	struct infile *in;
	const struct span_sink *sink;
	struct sample last;
	bool warned;
};

static void interval_init(struct interval *in, const struct sample *a,
			  const struct sample *b)
{
	const struct rawclock_snapshot *x = &a->snapshot, *y = &b->snapshot;
	wide_t from = x->ns[RAWCLOCK_RAW], to = y->ns[RAWCLOCK_RAW];
	bool broken = x->generation != y->generation;
	wide_t steps = wide_max(y->steps - x->steps, broken);
	wide_t events = wide_max(y->events - x->events, steps);

	*in = (struct interval){
		.a = a,
		.b = b,
		.from = from,
		.to = to,
		.broken = broken,
		.birth = broken ? wide_clamp(b->line.ns, from, to) : from,
		.last_step = steps ? wide_clamp(y->step_raw, from, to) : from,
		.steps = steps,
		.hidden_steps = steps ? steps - 1 : 0,
		.slopes = events - steps,
	};
	if (broken && (steps == 1 || in->last_step < in->birth))
		in->last_step = in->birth;
	else if (broken && in->last_step > in->birth + BIRTH_SLACK_NS)
		in->hidden_steps--; /* the line dates one of the earlier steps */

	in->last_event = in->last_step;
	if (in->slopes && y->event_raw != y->step_raw)
		in->last_event = wide_clamp(y->event_raw, in->last_step, to);
}

/* Boottime, realtime and TAI are monotonic plus an offset that steps. */
static void set_stepped(struct span *span, const struct interval *in, int axis)
{
	wide_t a = offset_of(&in->a->snapshot, axis, RAWCLOCK_MONOTONIC);
	wide_t b = offset_of(&in->b->snapshot, axis, RAWCLOCK_MONOTONIC);
	wide_t raw = span->start[RAWCLOCK_RAW];
	wide_t first_step = in->broken ? in->birth : in->last_step;

	if (in->steps && raw >= in->last_step)
		a = b;
	else if (!in->hidden_steps && raw < first_step)
		b = a;
	else if (a != b || (in->steps && AXIS_BIT(axis) & AXES_WALL))
		/* Equal ends prove nothing for a clock that can be set back. */
		span->axes &= ~AXIS_BIT(axis);
	span->start[axis] = span->start[RAWCLOCK_MONOTONIC] + a;
	span->end[axis] = span->end[RAWCLOCK_MONOTONIC] + b;
}

/* One chord from sample to sample. */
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

	span->start[axis] = from + lead + share(gain, from - in->from, length);
	span->end[axis] = to + lead + share(gain, to - in->from, length);
	span->own[axis] = sched_bound(x->sched_error > y->sched_error ? x : y,
				      steady ? 0 : length);
	/* It may have jumped, at any time. */
	if (!steady)
		span->own[axis].ns += wide_abs(gain);
	if (gain + length < -SCHED_JOINT_NS)
		span->axes &= ~AXIS_BIT(axis);
}

/* A new generation: each side follows its own sample, at raw's slope. */
static void set_sched_broken(struct span *span, const struct interval *in,
			     int axis)
{
	bool before = span->start[RAWCLOCK_RAW] < in->birth;
	const struct sample *near = before ? in->a : in->b;
	wide_t lead = offset_of(&near->snapshot, axis, RAWCLOCK_RAW);

	span->start[axis] = span->start[RAWCLOCK_RAW] + lead;
	span->end[axis] = span->end[RAWCLOCK_RAW] + lead;
	span->own[axis] =
		sched_bound(&near->snapshot,
			    before ? in->birth - in->from : in->to - in->birth);
	if (before && in->hidden_steps)
		span->axes &= ~AXIS_BIT(axis);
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
	if (from < in->birth && in->hidden_steps)
		span->axes &= ~AXIS_BIT(AXIS_CYCLES);

	/* A faulted module counts no events. */
	if (in->b->snapshot.flags & RAWCLOCK_SNAPSHOT_INEXACT)
		span->slew = BOUND_NONE(DOUBT_FAULT);
}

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

static void take_sample(void *context, const struct sample *last,
			const struct sample *next)
{
	struct walk *walk = context;
	struct interval in;

	walk->last = *next;
	if (!last) {
		emit_point(walk->sink, next, 0);
		return;
	}
	interval_init(&in, last, next);
	if (in.hidden_steps && !walk->warned && !walk->in->quiet) {
		cli_warn(
			"warning: %s: byte %" PRIu64 ": %" PRIu64
			" steps since the snapshot before, more than the log resolves; what the clocks showed between them is unknown",
			walk->in->name, next->offset, (uint64_t)in.steps);
		walk->warned = true;
	}
	cut_interval(&in, walk->sink);
}

int spans_of_log(struct infile *in, const struct span_sink *sink)
{
	struct walk walk = { .in = in, .sink = sink };

	if (log_read(in, take_sample, &walk))
		return -1;
	emit_point(sink, &walk.last, 1);
	return 0;
}
