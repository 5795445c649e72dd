// SPDX-License-Identifier: MIT
/*
 * The joints between the spans of a map.
 *
 * An event is dated in raw time, so its place on another axis is known only to
 * within that axis's error, which we call the reach. A value within reach of a
 * joint may belong to the span on the other side. If the result jumps at the
 * joint, such a value gets the size of the jump added to its bound: it is blurred.
 *
 *	to                 ______
 *	 ^                |
 *	 |                | jump
 *	 |       _________|
 *	 +------------[---+---]------> from
 *	              blurred
 */
#include "map-build.h"

/*
 * The kernel stamps events while its timekeeping is suspended, but only on its
 * way into sleep and out of it. Each way is taken to last at most this long.
 */
#define SUSPEND_WORK_NS (10 * NSEC_PER_SEC)

/* The clocks that count the sleep also run on, but only while the counter stops. */
#define SUSPEND_STOP_NS 10000000
#define AXES_SLEEPLESS (AXIS_BIT(RAWCLOCK_BOOTTIME) | AXIS_BIT(RAWCLOCK_TAI))

/* A bound this small is passed on to the whole next span, which saves a blur. */
#define SPILL_NS 400

static void push_blur(struct map *map, wide_t low, wide_t high,
		      struct bound bound)
{
	struct segment blur = {
		.bound = (uint32_t)wide_min(bound.ns, SEGMENT_UNBOUNDED),
		.doubt = bound.doubt,
	};

	if (bound.ns)
		segments_push(&map->blurs, low, high, blur);
}

/* The reach of @from, if its own error is @own and that of the slew is @slew. */
static wide_t reach_of(const struct map *map, wide_t own, wide_t slew)
{
	wide_t ns = own + (AXIS_BIT(map->from) & AXES_SLEWED ? slew : 0);

	/* A Go trace dates its snapshots in its own ticks. */
	if (map->from == AXIS_GO)
		return 0;
	/* An axis that has no bound gets its warning in any case. */
	return ns < SEGMENT_UNBOUNDED ? ns + ns / 3 : SCHED_JOINT_NS;
}

/*
 * A scheduler clock runs on up to @low while raw stands still, as it does in a
 * suspend or a switch of the clocksource. Spread the values in between over the
 * @jump that the other axis makes.
 */
static void add_bridge(struct map *map, const struct span *span, wide_t low,
		       wide_t jump, struct bound doubt)
{
	wide_t edge = map->last.from, gap = low - edge;
	wide_t most = AXIS_BIT(map->from) & AXES_SCHED ? SUSPEND_WORK_NS :
							 SUSPEND_STOP_NS;
	wide_t way = gap > 2 * most ? most : gap;
	wide_t part = wide_share(jump, way, gap), to = span->start[map->to];
	struct span bridge = *span;

	if (!map->last.has_to)
		bridge.axes &= ~AXIS_BIT(map->to);
	bridge.own[map->from].ns =
		wide_max(span->own[map->from].ns, map->last.own);
	doubt.ns += span->own[map->to].ns;
	bridge.own[map->to] = doubt;

	bridge.start[map->to] = to - jump;
	bridge.end[map->to] = to - jump + part;
	map_add_shown(map, &bridge, edge, edge + way);
	if (way == gap)
		return;
	push_refusal(&map->holes, edge + way, low - way, map->hole);
	bridge.start[map->to] = to - part;
	bridge.end[map->to] = to;
	map_add_shown(map, &bridge, low - way, low);
}

wide_t map_add_joint(struct map *map, const struct span *span, wide_t low)
{
	const struct map_edge *last = &map->last;
	bool runs_on = last->has_from && AXIS_BIT(map->from) & AXES_SCHED;
	bool slept = last->has_from && map->hole == TIMELINE_SUSPENDED &&
		     AXIS_BIT(map->from) & AXES_SLEEPLESS;
	bool has_to = knows(map, span, map->to);
	wide_t gap = low - last->from, jump = 0, overlap = 0;
	/* The slewed clocks are continuous, so both spans' bounds hold here. */
	wide_t reach = reach_of(map,
				wide_max(last->own, span->own[map->from].ns),
				wide_min(last->slew, span->slew.ns));
	struct bound doubt = { .doubt = DOUBT_JUMP };

	reach = wide_max(reach, last->overshoot);
	if (last->has_to && has_to && map->to != AXIS_CYCLES)
		jump = span->start[map->to] - last->to;
	/* As much of the jump as the gap accounts for is not in doubt. */
	doubt.ns = wide_abs(jump - gap);
	if (runs_on && gap > 0)
		doubt.ns = wide_min(doubt.ns, wide_abs(jump));
	else if (runs_on && gap > -SCHED_JOINT_NS)
		overlap = -gap;
	if (last->has_to != has_to)
		doubt = BOUND_NONE(DOUBT_JUMP);

	if (runs_on || !last->has_from || gap < reach) {
		push_blur(map, last->from - overlap - reach, last->from + reach,
			  doubt);
		push_blur(map, low - reach, low + reach, doubt);
	}
	if (slept && last->has_to == has_to)
		doubt.ns = wide_min(doubt.ns, SUSPEND_STOP_NS);
	if ((runs_on || slept) && gap > 0)
		add_bridge(map, span, low, jump, doubt);
	else
		push_refusal(&map->holes, last->from, low, map->hole);
	return overlap;
}

/*
 * A reader that gets a new slope late can see a value that belongs to the start
 * of the next span; see curve.c. So the bound of @span holds a little beyond it.
 */
static void spill_over(struct map *map, const struct span *span)
{
	struct map_edge *last = &map->last;
	struct bound slew = span->slew;

	if (!is_bent(map) || map->from == RAWCLOCK_RAW ||
	    (slew.doubt != DOUBT_DISTANCE && slew.doubt != DOUBT_UPDATE))
		return;
	if (slew.ns <= SPILL_NS)
		last->spill = slew.ns;
	else
		push_blur(map, last->from,
			  last->from + reach_of(map, last->own, slew.ns), slew);
}

/* Blur the values that realtime showed in @span if its step came early. */
static void allow_early_step(struct map *map, const struct span *span,
			     wide_t low, wide_t high)
{
	wide_t step = span->early_step, reach = reach_of(map, 0, span->slew.ns);
	struct bound doubt = { wide_abs(step), DOUBT_STEP_ORDER };

	push_blur(map, low + step, high + step + reach,
		  map->last.has_to ? doubt : BOUND_NONE(DOUBT_STEP_ORDER));
	map->hole = TIMELINE_UNRESOLVED;
}

void map_end_span(struct map *map, const struct span *span, wide_t low,
		  wide_t high)
{
	wide_t overshoot = map->last.overshoot - (high - low);

	if (span->slew.doubt == DOUBT_UPDATE)
		overshoot =
			wide_max(overshoot, reach_of(map, 0, span->slew.ns));
	map->started = true;
	map->last = (struct map_edge){
		.has_from = true,
		.has_to = knows(map, span, map->to),
		.from = high,
		.to = map->to == AXIS_CYCLES ? 0 : span->end[map->to],
		.own = span->own[map->from].ns,
		.slew = span->slew.ns,
		.overshoot = overshoot,
	};
	spill_over(map, span);
	map->hole = TIMELINE_SKIPPED;
	if (map->from == RAWCLOCK_REALTIME && span->early_step)
		allow_early_step(map, span, low, high);
}
