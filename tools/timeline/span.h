/* SPDX-License-Identifier: MIT */
/*
 * A span is a stretch of time within which every axis is a linear function of
 * every other. A clock log, a Go trace and the live page each become a sequence
 * of spans, in the order of time. These events lie between two spans:
 *
 *  - a knee, where NTP changes the rate of the slewed clocks;
 *  - a step, where a clock jumps;
 *  - the birth of a new generation.
 */
#ifndef TIMELINE_SPAN_H
#define TIMELINE_SPAN_H

#include "clocklog/payload.h"
#include "axis.h"
#include "timeline.h"
#include "wide.h"

/*
 * The scheduler clock is only estimated, so it may seem to go back from one span
 * to the next. If by less than this, it is taken to have run on.
 */
#define SCHED_JOINT_NS 1000000

/* The main cause of an error bound. timeline.c has a sentence for each. */
enum doubt {
	DOUBT_DISTANCE,
	DOUBT_SLOPES,
	DOUBT_UPDATE,
	DOUBT_POLL,
	DOUBT_JUMP,
	DOUBT_STEP_ORDER,
	DOUBT_SERVICE,
	DOUBT_REFERENCE,
	DOUBT_SCHED,
	DOUBT_FAULT,
	DOUBT_PAST,
	DOUBT_FUTURE,
	DOUBT_GO_TICKS,
	DOUBT_GO_WALL,
	DOUBT_NSYS,
};

/* A limit on an error, in either direction, and its main cause. */
struct bound {
	wide_t ns;
	enum doubt doubt;
};

#define BOUND_NONE(doubt) ((struct bound){ TIMELINE_UNBOUNDED, doubt })

/**
 * struct span - a stretch of time
 * @start: the value of each axis at the first moment; @line gives the cycles
 * @end: the value of each axis at the first moment after the span
 * @own: how far each axis may stray from its straight course between the two
 * @slew: how much further the slewed axes, together, may stray from the others
 * @early_step: realtime is stepped by this much after the span, but may have
 *	been stepped during it or before it
 * @axes: the axes that are known here. A stepped clock that is not known still
 *	has a guess in @start and @end.
 * @line: the line of the generation, if @axes has AXIS_CYCLES
 * @clocksource: the name of the counter, under the same condition
 */
struct span {
	wide_t start[AXIS_CYCLES];
	wide_t end[AXIS_CYCLES];
	struct bound own[AXIS_COUNT];
	struct bound slew;
	wide_t early_step;
	unsigned int axes;
	const struct rawclock_line *line;
	const char *clocksource;
};

/* Receives spans. A span, and what it points to, lasts only for the call. */
struct span_sink {
	void (*take)(void *context, const struct span *span);
	void *context;
};

/* How far @axis is ahead of @base in @snapshot. */
static inline wide_t offset_of(const struct rawclock_snapshot *snapshot,
			       int axis, int base)
{
	return (wide_t)snapshot->ns[axis] - snapshot->ns[base];
}

/* The axes that the publisher of @snapshot was not allowed to read. */
static inline unsigned int absent_in(const struct rawclock_snapshot *snapshot)
{
	unsigned int axes = 0;

	if (snapshot->flags & RAWCLOCK_SNAPSHOT_NO_PERF)
		axes |= AXIS_BIT(RAWCLOCK_PERF);
	if (snapshot->flags & RAWCLOCK_SNAPSHOT_NO_FTRACE)
		axes |= AXIS_BIT(RAWCLOCK_FTRACE);
	return axes;
}

/* What the slewed clocks gain on raw in @ns, at the slope of @snapshot. */
wide_t slew_over(const struct rawclock_snapshot *snapshot, wide_t ns);

/*
 * The most that they gain or lose in @ns by dither: the kernel reaches NTP's
 * frequency by moving its multiplier up and down by one, and no event tells of
 * that.
 */
wide_t dither_over(const struct rawclock_line *line, wide_t ns);

/* The bound of the perf or the ftrace clock, @ns away from @snapshot. */
struct bound sched_bound(const struct rawclock_snapshot *snapshot, int axis,
			 wide_t ns);

/* The span from raw time @from to @to, if nothing changes around @sample. */
void span_near(struct span *span, const struct sample *sample, wide_t from,
	       wide_t to);

#endif /* TIMELINE_SPAN_H */
