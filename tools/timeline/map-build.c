// SPDX-License-Identifier: MIT
/* Build a map: turn spans, in the order of time, into segments. */
#include "common/array.h"
#include "common/macros.h"
#include "map-build.h"

/* The two samples and the result are each rounded down by up to 1 ns. */
#define ROUNDING_NS 3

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

static void set_bound(struct segment *segment, const struct map *map,
		      const struct span *span)
{
	wide_t step = map->to == RAWCLOCK_REALTIME ? span->early_step : 0;
	struct bound slew = { wide_max(span->slew.ns, map->last.spill),
			      span->slew.doubt };
	const struct bound parts[] = {
		span->own[map->from],
		span->own[map->to],
		is_bent(map) ? slew : (struct bound){ 0 },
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

void map_add_shown(struct map *map, const struct span *span, wide_t low,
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

static void note_gain(struct map *map, const struct span *span)
{
	wide_t run = span->end[map->from] - span->start[map->from];
	wide_t extra = span->end[map->to] - span->start[map->to] - run;

	if (run <= 0)
		return;
	extra = wide_clamp(extra - ROUNDING_NS, 0, run / 3) << MAP_GAIN_SHIFT;
	if (extra > map->gain * run)
		map->gain = extra / run + 1;
}

static void add_unknown(struct map *map, const struct span *span)
{
	if (AXIS_BIT(map->from) & AXES_STEPPED)
		add_maybe_shown(map, span);
	if (map->hole != TIMELINE_SUSPENDED)
		map->hole = TIMELINE_UNRESOLVED;
	map->last.has_from = false;
	map->last.has_to = false;
	map->last.slew = span->slew.ns;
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
	overlap = map->started ? map_add_joint(map, span, low) : 0;
	if (overlap) {
		struct span trimmed = *span;

		trimmed.own[map->from].ns += overlap;
		map_add_shown(map, &trimmed, low + overlap, high);
	} else {
		map_add_shown(map, span, low, high);
	}
	if (is_bent(map) && knows(map, span, map->to))
		note_gain(map, span);
	map_end_span(map, span, low, wide_max(high, low + overlap));
}
