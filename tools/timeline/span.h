/* SPDX-License-Identifier: MIT */
/*
 * The time model. A clock log, a Go trace or the live page becomes a sequence
 * of spans, in the order of time. Within one span every clock is a straight
 * line; knees, steps and new generations lie between two spans.
 */
#ifndef SPAN_H
#define SPAN_H

#include "common/domain.h"
#include "formats/go.h"
#include "formats/log.h"
#include "timeline.h"

/* Holds any sum of times from a file, however absurd. */
typedef __int128 wide_t;

/* An axis is an enum rawclock_domain, or one of these. */
enum {
	AXIS_GO = DOMAIN_COUNT,
	AXIS_NSYS,
	AXIS_CYCLES,
	AXIS_COUNT,
};

#define AXIS_BIT(axis) (1U << (axis))
#define AXES_WALL (AXIS_BIT(RAWCLOCK_REALTIME) | AXIS_BIT(RAWCLOCK_TAI))
#define AXES_STEPPED (AXES_WALL | AXIS_BIT(RAWCLOCK_BOOTTIME))
#define AXES_SCHED (AXIS_BIT(RAWCLOCK_PERF) | AXIS_BIT(RAWCLOCK_FTRACE))
#define AXES_HOST ((AXIS_BIT(DOMAIN_COUNT) - 1) | AXIS_BIT(AXIS_CYCLES))

/* Those that NTP bends. Within a span they keep their distance exactly. */
#define AXES_SLEWED                                                        \
	(AXES_STEPPED | AXIS_BIT(RAWCLOCK_MONOTONIC) | AXIS_BIT(AXIS_GO) | \
	 AXIS_BIT(AXIS_NSYS))

/* Raw loses a little at a switch; a scheduler clock that moves more jumped. */
#define SCHED_JOINT_NS 1000000

/* The main cause of an error bound. */
enum doubt {
	DOUBT_DISTANCE,
	DOUBT_SLOPES,
	DOUBT_SCHED,
	DOUBT_FAULT,
	DOUBT_PAST,
	DOUBT_FUTURE,
	DOUBT_GO_TICKS,
	DOUBT_GO_WALL,
	DOUBT_NSYS,
};

struct bound {
	wide_t ns;
	enum doubt doubt;
};

#define BOUND_NONE(doubt) ((struct bound){ TIMELINE_UNBOUNDED, doubt })

/**
 * struct span - a stretch of time
 * @start: each axis at its first moment; not cycles, which @line gives
 * @end: each axis at the first moment after it
 * @own: how far each axis may be from that line
 * @slew: how far, beyond that, the slewed axes may be from the others
 * @axes: those that are known here; the wall clocks are a guess otherwise
 * @line: the line, with AXIS_CYCLES
 * @clocksource: the name of its counter, likewise
 */
struct span {
	wide_t start[AXIS_CYCLES];
	wide_t end[AXIS_CYCLES];
	struct bound own[AXIS_COUNT];
	struct bound slew;
	unsigned int axes;
	const struct rawclock_line *line;
	const char *clocksource;
};

struct span_sink {
	void (*take)(void *context, const struct span *span);
	void *context;
};

static inline wide_t wide_abs(wide_t value)
{
	return value < 0 ? -value : value;
}

static inline wide_t wide_min(wide_t a, wide_t b)
{
	return a < b ? a : b;
}

static inline wide_t wide_max(wide_t a, wide_t b)
{
	return a > b ? a : b;
}

static inline wide_t wide_clamp(wide_t value, wide_t low, wide_t high)
{
	return wide_min(wide_max(value, low), high);
}

/* How far @axis is ahead of @base in @snapshot. */
static inline wide_t offset_of(const struct rawclock_snapshot *snapshot,
			       int axis, int base)
{
	return (wide_t)snapshot->ns[axis] - snapshot->ns[base];
}

/* What the slewed clocks gain on raw in @ns, at the slope of @snapshot. */
wide_t slew_over(const struct rawclock_snapshot *snapshot, wide_t ns);

/* The same for the kernel's dither: one unit of its multiplier. */
wide_t dither_over(const struct rawclock_line *line, wide_t ns);

/* The bound of the perf and ftrace clocks, @ns away from @snapshot. */
struct bound sched_bound(const struct rawclock_snapshot *snapshot, wide_t ns);

/* The span from raw time @from to @to, if nothing changes around @sample. */
void span_near(struct span *span, const struct sample *sample, wide_t from,
	       wide_t to);

/* The spans of a whole log. 0, or -1 after a message. */
int spans_of_log(struct infile *in, const struct span_sink *sink);

/* The spans from boot to the far future, as one sample suggests them. */
void spans_of_live(const struct sample *now, const struct span_sink *sink);

/* The axes that a Go trace has, and its spans. */
unsigned int axes_of_go(const struct go_trace *trace);
void spans_of_go(const struct go_trace *trace, const struct span_sink *sink);

#endif /* SPAN_H */
