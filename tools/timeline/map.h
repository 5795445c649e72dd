/* SPDX-License-Identifier: MIT */
/*
 * A map converts values of one axis into values of another. Spans are in the
 * order of time, but a clock that is stepped repeats some values and skips
 * others. A map therefore holds segments: ranges of values, sorted for look-up,
 * each of which either converts by one formula or is refused for one reason.
 */
#ifndef MAP_H
#define MAP_H

#include "span.h"

/* A segment's bound saturates here, at about four seconds. */
#define SEGMENT_UNBOUNDED UINT32_MAX

#define MAP_GAIN_SHIFT 16

/**
 * struct segment - the values from @low up to, but not including, @high
 * @low: the first value
 * @high: one more than the last
 * @to_low: what @low becomes; with cycles, the index of the line
 * @to_high: what @high would become
 * @bound: the error bound of the results, in nanoseconds
 * @doubt: the cause of that bound, as an enum doubt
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
	bool failed; /* a segment was lost for lack of memory */
};

/**
 * struct map_edge - the end of a span, as a map that is being built remembers it
 * @has_from: no span that lacks the map's first axis has come since
 * @has_to: that holds, and the span knows the second axis too
 * @from: the value of the first axis
 * @to: the value of the second
 * @own: the span's own bound of the first axis
 * @slew: its bound of the slew
 * @spill: the least bound of the slew that the next span must have
 * @overshoot: how far beyond @from a reader with an old slope may have been
 */
struct map_edge {
	bool has_from, has_to;
	wide_t from, to;
	wide_t own, slew, spill, overshoot;
};

/**
 * struct map - how one axis becomes another; cycles pair only with raw
 * @from: the axis of the values. The caller sets the first three members, and
 *	zeroes the rest.
 * @to: the axis of the results
 * @tsc_only: cycles are known only while the counter is the TSC
 * @started: there has been a span that knows @from
 * @hole: the refusal for a gap between @last and the next span
 * @last: the end of the latest span that knows @from
 * @gain: how much faster than @from the axis @to runs at most, times 2^16
 * @asleep: the total time in suspend, by the latest span that knows it
 * @shown: the values that the clock showed; once finished, by ascending @high
 * @twice: the values that it showed more than once; disjoint and ascending
 * @holes: the values that it jumped over, and why
 * @blurs: values that may belong to the other side of a jump. Each has a bound to
 *	add to that of the value's segment. Once finished, disjoint and ascending.
 * @lines: the lines of the generations
 * @line_count: how many there are
 */
struct map {
	int from, to;
	bool tsc_only;
	bool started;
	enum timeline_refusal hole;
	struct map_edge last;
	wide_t gain, asleep;
	struct segments shown, twice, holes, blurs;
	struct rawclock_line *lines;
	size_t line_count;
};

/**
 * struct formula - converts a range of values with no look-up
 * @low: the first value
 * @size: how many there are
 * @origin: the value that becomes @base
 * @base: the result at @origin
 * @whole: the slope's integer part
 * @fraction: the rest of it, times 2^64
 * @phase: the fraction of a result at @origin, times 2^64
 * @inverse: if not NULL, the formula is this line's, from raw to cycles
 */
struct formula {
	int64_t low;
	uint64_t size;
	uint64_t origin, base;
	uint64_t whole, fraction, phase;
	const struct rawclock_line *inverse;
};

/* Add the next span, in the order of time. */
void map_add(struct map *map, const struct span *span);

/* Sort the map. Returns 0, or -1 if memory ran out here or in map_add(). */
int map_finish(struct map *map);

/* Free and forget all that was added. */
void map_clear(struct map *map);

/*
 * The segment that holds @value. If it converts, set @formula around @value.
 * For TIMELINE_OUTSIDE the segment's range is that of the whole map.
 */
struct segment map_find(const struct map *map, int64_t value,
			struct formula *formula);

/* As timeline_bend(), for those of the values that @map converts. */
uint64_t map_bend(const struct map *map, int64_t first, int64_t last);

/*
 * What an error of @ns can grow to on its way through @map. A bound is known on
 * one axis, and under a slew the other axis may run up to a third faster.
 */
static inline uint64_t map_stretch(const struct map *map, uint64_t ns)
{
	return ns + (uint64_t)(ns * map->gain >> MAP_GAIN_SHIFT);
}

static inline bool formula_holds(const struct formula *formula, int64_t value)
{
	return (uint64_t)value - (uint64_t)formula->low < formula->size;
}

static inline int64_t formula_apply(const struct formula *formula,
				    int64_t value)
{
	uint64_t delta = (uint64_t)value - formula->origin;
	__uint128_t part;

	if (formula->inverse)
		return (int64_t)rawclock_line_to_cycles(formula->inverse,
							value);
	part = (__uint128_t)delta * formula->fraction + formula->phase;
	return (int64_t)(formula->base + delta * formula->whole +
			 (uint64_t)(part >> 64));
}

#endif /* MAP_H */
