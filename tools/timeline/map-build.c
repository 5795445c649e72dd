// SPDX-License-Identifier: MIT
/* Build a map: turn spans, in the order of time, into segments sorted by value. */
#include "common/array.h"
#include "common/macros.h"
#include "map.h"

/* The two samples and the result are each rounded down by up to 1 ns. */
#define ROUNDING_NS 3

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

static void push(struct segments *list, wide_t low, wide_t high,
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
	push(list, low, high, (struct segment){ .refusal = refusal });
}

static void set_bound(struct segment *segment, const struct map *map,
		      const struct span *span)
{
	/* The slew cancels out if both axes follow NTP, or neither does. */
	bool bent = !(AXIS_BIT(map->from) & AXES_SLEWED) !=
		    !(AXIS_BIT(map->to) & AXES_SLEWED);
	const struct bound parts[] = {
		span->own[map->from],
		span->own[map->to],
		bent ? span->slew : (struct bound){ 0 },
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
		push(shown, low, high, segment);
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
		push(&map->shown, low, high, segment);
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

/* Whether a scheduler clock ran on from the previous span; see SCHED_JOINT_NS. */
static bool runs_on(const struct map *map, wide_t low)
{
	return AXIS_BIT(map->from) & AXES_SCHED &&
	       map->hole == TIMELINE_SKIPPED && low != map->edge &&
	       wide_abs(low - map->edge) < SCHED_JOINT_NS;
}

/* Join @span to the previous one, by bridging a gap or trimming an overlap. */
static void add_joined(struct map *map, const struct span *span, wide_t low,
		       wide_t high)
{
	struct span joint = *span;

	joint.own[map->from].ns += wide_abs(low - map->edge);
	if (low < map->edge) {
		add_shown(map, &joint, map->edge, high);
	} else {
		joint.end[map->to] = joint.start[map->to];
		add_shown(map, &joint, map->edge, low);
		add_shown(map, span, low, high);
	}
	map->edge = wide_max(map->edge, high);
}

void map_add(struct map *map, const struct span *span)
{
	bool cycles = map->from == AXIS_CYCLES;
	wide_t low, high;

	note_sleep(map, span);
	if (!knows(map, span, map->from)) {
		if (AXIS_BIT(map->from) & AXES_STEPPED)
			add_maybe_shown(map, span);
		if (map->hole != TIMELINE_SUSPENDED)
			map->hole = TIMELINE_UNRESOLVED;
		return;
	}
	low = cycles ? cycles_at(span, span->start[RAWCLOCK_RAW]) :
		       span->start[map->from];
	high = cycles ? cycles_at(span, span->end[RAWCLOCK_RAW]) :
			span->end[map->from];
	if (map->started && runs_on(map, low)) {
		add_joined(map, span, low, high);
		return;
	}
	if (map->started)
		push_refusal(&map->holes, map->edge, low, map->hole);
	map->started = true;
	map->edge = high;
	map->hole = TIMELINE_SKIPPED;
	add_shown(map, span, low, high);
}

static int by_low(const void *a, const void *b)
{
	int64_t x = ((const struct segment *)a)->low;
	int64_t y = ((const struct segment *)b)->low;

	return (x > y) - (x < y);
}

static void sort(struct segments *list)
{
	/* Most lists are sorted already, and qsort() would double the memory. */
	for (size_t i = 1; i < list->count; i++) {
		if (list->items[i].low < list->items[i - 1].low) {
			qsort(list->items, list->count, sizeof(*list->items),
			      by_low);
			return;
		}
	}
}

static void add_twice(struct segments *twice, int64_t low, int64_t high)
{
	struct segment *last = twice->count ? &twice->items[twice->count - 1] :
					      NULL;

	if (!last || low > last->high)
		push_refusal(twice, low, high, TIMELINE_AMBIGUOUS);
	else if (high > last->high)
		last->high = high;
}

int map_finish(struct map *map)
{
	struct segments *shown = &map->shown;
	int64_t reach = INT64_MIN;
	size_t kept = 0;

	sort(shown);
	/* Note where segments overlap, and drop any that lies inside another. */
	for (size_t i = 0; i < shown->count; i++) {
		struct segment segment = shown->items[i];

		if (segment.low < reach)
			add_twice(&map->twice, segment.low,
				  (int64_t)wide_min(segment.high, reach));
		if (segment.high > reach) {
			reach = segment.high;
			shown->items[kept++] = segment;
		}
	}
	shown->count = kept;
	return shown->failed || map->twice.failed || map->holes.failed ? -1 : 0;
}

void map_clear(struct map *map)
{
	free(map->shown.items);
	free(map->twice.items);
	free(map->holes.items);
	free(map->lines);
	*map = (struct map){ .from = map->from,
			     .to = map->to,
			     .tsc_only = map->tsc_only };
}
