/* SPDX-License-Identifier: MIT */
/* A map from one axis to another, built from spans and sorted for look-up. */
#ifndef MAP_H
#define MAP_H

#include "span.h"

/* A segment's bound saturates here, at about four seconds. */
#define SEGMENT_UNBOUNDED UINT32_MAX

/**
 * struct segment - the values from @low up to, but not including, @high
 * @low: the first value
 * @high: one more than the last
 * @to_low: what @low becomes; with cycles, the index of the line
 * @to_high: what @high would become
 * @bound: in nanoseconds
 * @doubt: its cause
 * @refusal: why these values do not convert, or TIMELINE_OK
 */
struct segment {
	int64_t low, high;
	int64_t to_low, to_high;
	uint32_t bound;
	uint8_t doubt;
	uint8_t refusal;
};

struct segments {
	struct segment *items;
	size_t count;
};

/**
 * struct map - how one axis becomes another; cycles pair only with raw
 * @from: set by the caller, who zeroes the rest
 * @to: likewise
 * @tsc_only: likewise; of all counters, only the TSC's cycles count
 * @started: there has been a span that knows @from
 * @hole: what a gap after @edge would be
 * @edge: where the latest such span has left it
 * @asleep: the time spent in suspend, by the latest span that knows it
 * @shown: what the clock showed; once finished, by ascending @high
 * @twice: what it showed more than once; disjoint and ascending
 * @holes: what it jumped over, and why
 * @lines: the lines of the generations
 * @line_count: how many there are
 */
struct map {
	int from, to;
	bool tsc_only;
	bool started;
	enum timeline_refusal hole;
	wide_t edge, asleep;
	struct segments shown, twice, holes;
	struct rawclock_line *lines;
	size_t line_count;
};

/**
 * struct window - values that all convert by one formula, with no look-up
 * @low: the first
 * @size: how many there are
 * @origin: the value that becomes @base
 * @base: the result at @origin
 * @whole: the slope's integer part
 * @fraction: the rest of it, times 2^64
 * @phase: the fraction of a result at @origin, times 2^64
 * @inverse: if not NULL, the formula is this line's, from raw to cycles
 */
struct window {
	int64_t low;
	uint64_t size;
	uint64_t origin, base;
	uint64_t whole, fraction, phase;
	const struct rawclock_line *inverse;
};

void map_add(struct map *map, const struct span *span);
void map_finish(struct map *map);

/* Free and forget all that was added. */
void map_clear(struct map *map);

/*
 * The segment that holds @value. If it converts, set @window around @value.
 * For TIMELINE_OUTSIDE the segment's range is that of the whole map.
 */
struct segment map_find(const struct map *map, int64_t value,
			struct window *window);

static inline bool window_holds(const struct window *window, int64_t value)
{
	return (uint64_t)value - (uint64_t)window->low < window->size;
}

static inline int64_t window_apply(const struct window *window, int64_t value)
{
	uint64_t delta = (uint64_t)value - window->origin;
	__uint128_t part;

	if (window->inverse)
		return (int64_t)rawclock_line_to_cycles(window->inverse, value);
	part = (__uint128_t)delta * window->fraction + window->phase;
	return (int64_t)(window->base + delta * window->whole +
			 (uint64_t)(part >> 64));
}

#endif /* MAP_H */
