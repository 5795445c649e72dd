// SPDX-License-Identifier: MIT
/* Build a map: turn spans, in the order of time, into segments. */
#include "common/array.h"
#include "common/macros.h"
#include "map.h"

/* The two samples and the result are each rounded down by up to 1 ns. */
#define ROUNDING_NS 3

/* The slope of a span that is shorter than this is lost in that rounding. */
#define MEASURABLE_NS 10000

/*
 * The kernel stamps events while its timekeeping is suspended, but only on its
 * way into sleep and out of it. Each way is taken to last at most this long.
 */
#define SUSPEND_WORK_NS (10 * NSEC_PER_SEC)

static bool knows(const struct map *map, const struct span *span, int axis)
{
	if (!(span->axes & AXIS_BIT(axis)))
		return false;
	return axis != AXIS_CYCLES || !map->tsc_only ||
	       span->line->counter == RAWCLOCK_COUNTER_TSC;
}

static bool fits(wide_t value)
{
	return value >= INT64_MIN && value <= INT64_MAX;
}

void segments_push(struct segments *list, wide_t low, wide_t high,
		   struct segment segment)
{
	segment.low = (int64_t)wide_clamp(low, INT64_MIN, INT64_MAX);
	segment.high = (int64_t)wide_clamp(high, INT64_MIN, INT64_MAX);
	if (segment.low < segment.high &&
	    ARRAY_APPEND(list->items, list->count, segment))
		list->failed = true;
}

static void push_refusal(struct segments *list, wide_t low, wide_t high,
			 enum timeline_refusal refusal)
{
	segments_push(list, low, high, (struct segment){ .refusal = refusal });
}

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

/* The slew cancels out if both axes follow NTP, or neither does. */
static bool is_bent(const struct map *map)
{
	return !(AXIS_BIT(map->from) & AXES_SLEWED) !=
	       !(AXIS_BIT(map->to) & AXES_SLEWED);
}

static void set_bound(struct segment *segment, const struct map *map,
		      const struct span *span)
{
	wide_t step = map->to == RAWCLOCK_REALTIME ? span->early_step : 0;
	const struct bound parts[] = {
		span->own[map->from],
		span->own[map->to],
		is_bent(map) ? span->slew : (struct bound){ 0 },
		{ wide_abs(step), DOUBT_STEP_ORDER },
	};
	wide_t sum = 0, widest = 0;

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		sum += parts[i].ns;
		if (parts[i].ns > widest) {
			widest = parts[i].ns;
			segment->doubt = parts[i].doubt;
		}
	}
	segment->bound = (uint32_t)wide_min(sum ? sum + ROUNDING_NS : 0,
					    SEGMENT_UNBOUNDED);
}

static wide_t cycles_at(const struct span *span, wide_t raw)
{
	return rawclock_line_to_cycles(span->line, (uint64_t)wide_max(raw, 0));
}

static bool is_last_line(const struct map *map,
			 const struct rawclock_line *line)
{
	return map->line_count &&
	       map->lines[map->line_count - 1].generation == line->generation;
}

/*
 * Add a segment between cycles and raw. Neighbours with the same line are merged,
 * so that a whole generation takes a single look-up.
 */
static void add_line(struct map *map, const struct span *span, wide_t low,
		     wide_t high, struct segment segment)
{
	struct segments *shown = &map->shown;
	struct segment *last;

	if (!is_last_line(map, span->line) &&
	    ARRAY_APPEND(map->lines, map->line_count, *span->line)) {
		shown->failed = true;
		return;
	}
	segment.to_low = (int64_t)map->line_count - 1;

	if (map->to == AXIS_CYCLES) {
		/* Leave out times whose counter value is negative or too big. */
		if (!cycles_at(span, low))
			low = (int64_t)rawclock_line_to_ns(span->line, 0);
		if (!fits(cycles_at(span, high)))
			return;
	}
	last = shown->count ? &shown->items[shown->count - 1] : NULL;
	if (last && !last->refusal && last->high == low && fits(high) &&
	    high > low && last->to_low == segment.to_low &&
	    last->bound == segment.bound && last->doubt == segment.doubt)
		last->high = (int64_t)high;
	else
		segments_push(shown, low, high, segment);
}

/* During @span, the clock showed the values from @low up to @high. */
static void add_shown(struct map *map, const struct span *span, wide_t low,
		      wide_t high)
{
	struct segment segment = { 0 };

	if (!knows(map, span, map->to)) {
		push_refusal(&map->shown, low, high, TIMELINE_UNRESOLVED);
		return;
	}
	set_bound(&segment, map, span);
	if (map->from == AXIS_CYCLES || map->to == AXIS_CYCLES) {
		add_line(map, span, low, high, segment);
	} else if (fits(low) && fits(high) && fits(span->start[map->to]) &&
		   fits(span->end[map->to])) {
		segment.to_low = (int64_t)span->start[map->to];
		segment.to_high =
			(int64_t)wide_max(span->end[map->to], segment.to_low);
		segments_push(&map->shown, low, high, segment);
	}
}

/*
 * The clock was stepped at an unknown time in @span. It may have shown any value
 * that the offset before or the offset after would give, so refuse those.
 */
static void add_maybe_shown(struct map *map, const struct span *span)
{
	wide_t length =
		span->end[RAWCLOCK_MONOTONIC] - span->start[RAWCLOCK_MONOTONIC];
	wide_t a = span->start[map->from], b = span->end[map->from] - length;
	wide_t low = wide_min(a, b), high = wide_max(a, b);

	push_refusal(&map->shown, low, wide_min(low + length, high),
		     TIMELINE_UNRESOLVED);
	push_refusal(&map->shown, high, high + length, TIMELINE_UNRESOLVED);
}

/* If boottime has gained on monotonic, a gap before @span is a suspend. */
static void note_sleep(struct map *map, const struct span *span)
{
	wide_t asleep;

	if (!(span->axes & AXIS_BIT(RAWCLOCK_BOOTTIME)))
		return;
	asleep = span->start[RAWCLOCK_BOOTTIME] -
		 span->start[RAWCLOCK_MONOTONIC];
	if (asleep > map->asleep)
		map->hole = TIMELINE_SUSPENDED;
	map->asleep = asleep;
}

/* How far the true value of @from may be from the one that @span gives. */
static wide_t reach_of(const struct map *map, const struct span *span)
{
	wide_t ns = span->own[map->from].ns;

	if (is_bent(map) && AXIS_BIT(map->from) & AXES_SLEWED)
		ns += span->slew.ns;
	/* Values that have no bound get their warning in any case. */
	return ns < SEGMENT_UNBOUNDED ? ns + ns / 3 : SCHED_JOINT_NS;
}

/*
 * A scheduler clock runs on from @map->edge to @low while raw stands still, as it
 * does in a suspend or a switch of the clocksource. Spread the values in between
 * over the @jump that the other axis makes.
 */
static void add_bridge(struct map *map, const struct span *span, wide_t low,
		       wide_t jump, struct bound doubt)
{
	wide_t gap = low - map->edge, to = span->start[map->to];
	wide_t way = gap > 2 * SUSPEND_WORK_NS ? SUSPEND_WORK_NS : gap;
	wide_t part = wide_share(jump, way, gap);
	struct span bridge = *span;

	if (!map->had_to)
		bridge.axes &= ~AXIS_BIT(map->to);
	doubt.ns += span->own[map->to].ns + map->reach;
	bridge.own[map->to] = doubt;

	bridge.start[map->to] = to - jump;
	bridge.end[map->to] = to - jump + part;
	add_shown(map, &bridge, map->edge, map->edge + way);
	if (way == gap)
		return;
	push_refusal(&map->holes, map->edge + way, low - way, map->hole);
	bridge.start[map->to] = to - part;
	bridge.end[map->to] = to;
	add_shown(map, &bridge, low - way, low);
}

/*
 * Deal with what lies between the previous span and @span, in which @from starts
 * at @low. Returns how many of the first values of @span the previous one has
 * taken already; see SCHED_JOINT_NS.
 */
static wide_t add_joint(struct map *map, const struct span *span, wide_t low)
{
	bool runs_on = map->adjacent && AXIS_BIT(map->from) & AXES_SCHED;
	wide_t gap = runs_on ? low - map->edge : 0;
	wide_t overlap = gap < 0 && gap > -SCHED_JOINT_NS ? -gap : 0;
	wide_t reach = wide_max(map->reach, reach_of(map, span)), jump = 0;
	struct bound doubt = { .doubt = DOUBT_JUMP };

	if (map->had_to && map->to != AXIS_CYCLES && knows(map, span, map->to))
		jump = span->start[map->to] - map->to_edge;
	/* As much of the jump as the gap accounts for is not in doubt. */
	doubt.ns = wide_min(wide_abs(jump), wide_abs(jump - gap)) + overlap;
	push_blur(map, map->edge - overlap - reach, map->edge + reach, doubt);
	push_blur(map, low - reach, low + reach, doubt);

	if (gap > 0)
		add_bridge(map, span, low, jump, doubt);
	else
		push_refusal(&map->holes, map->edge, low, map->hole);
	return overlap;
}

/* Blur the values outside @span that the clock may have shown during it. */
static void add_strays(struct map *map, const struct span *span, wide_t low,
		       wide_t high)
{
	wide_t step = span->early_step;

	/* When a reader gets a new slope late, the slewed clocks jump. */
	if (is_bent(map) && span->slew.doubt == DOUBT_UPDATE)
		push_blur(map, high, high + reach_of(map, span), span->slew);
	if (map->from == RAWCLOCK_REALTIME && step) {
		push_blur(map, low + step, high + step,
			  (struct bound){ wide_abs(step), DOUBT_STEP_ORDER });
		map->hole = TIMELINE_UNRESOLVED;
	}
}

static void note_gain(struct map *map, const struct span *span)
{
	wide_t run = span->end[map->from] - span->start[map->from];
	wide_t extra = span->end[map->to] - span->start[map->to] - run;

	if (run < MEASURABLE_NS)
		return;
	extra = wide_clamp(extra, 0, run / 3) << MAP_GAIN_SHIFT;
	if (extra > map->gain * run)
		map->gain = extra / run + 1;
}

/* Remember how @span ends, for the joint with the next one. */
static void note_end(struct map *map, const struct span *span, wide_t high)
{
	map->started = true;
	map->adjacent = true;
	map->hole = TIMELINE_SKIPPED;
	map->edge = high;
	map->reach = reach_of(map, span);
	map->had_to = knows(map, span, map->to);
	if (!map->had_to || map->to == AXIS_CYCLES)
		return;
	map->to_edge = span->end[map->to];
	if (is_bent(map))
		note_gain(map, span);
}

static void add_unknown(struct map *map, const struct span *span)
{
	if (AXIS_BIT(map->from) & AXES_STEPPED)
		add_maybe_shown(map, span);
	if (map->hole != TIMELINE_SUSPENDED)
		map->hole = TIMELINE_UNRESOLVED;
	map->adjacent = false;
	map->had_to = false;
}

void map_add(struct map *map, const struct span *span)
{
	bool cycles = map->from == AXIS_CYCLES;
	wide_t low, high, overlap;

	note_sleep(map, span);
	if (!knows(map, span, map->from)) {
		add_unknown(map, span);
		return;
	}
	low = cycles ? cycles_at(span, span->start[RAWCLOCK_RAW]) :
		       span->start[map->from];
	high = cycles ? cycles_at(span, span->end[RAWCLOCK_RAW]) :
			span->end[map->from];
	overlap = map->started ? add_joint(map, span, low) : 0;
	if (overlap) {
		struct span trimmed = *span;

		trimmed.own[map->from].ns += overlap;
		add_shown(map, &trimmed, low + overlap, high);
	} else {
		add_shown(map, span, low, high);
	}
	note_end(map, span, wide_max(high, low + overlap));
	add_strays(map, span, low, high);
}
