// SPDX-License-Identifier: MIT
/* Look a value up in a map, and prepare the formula for its neighbours. */
#include "map.h"

/* The index of the first segment that ends after @value, or the count. */
static size_t search(const struct segments *list, int64_t value)
{
	size_t low = 0, high = list->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (list->items[middle].high > value)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

static bool holds(const struct segments *list, size_t i, int64_t value)
{
	return i < list->count && list->items[i].low <= value &&
	       value < list->items[i].high;
}

/* Tell why the clock never showed @value. */
static struct segment explain_gap(const struct map *map, int64_t value)
{
	struct segment gap = { .refusal = TIMELINE_OUTSIDE };

	if (map->shown.count) {
		gap.low = map->shown.items[0].low;
		gap.high = map->shown.items[map->shown.count - 1].high;
	}
	/* If the clock jumped over @value more than once, name a suspend first. */
	for (size_t i = 0; i < map->holes.count; i++)
		if (holds(&map->holes, i, value) &&
		    gap.refusal != TIMELINE_SUSPENDED)
			gap = map->holes.items[i];
	return gap;
}

static void set_chord(struct formula *formula, const struct segment *segment)
{
	uint64_t run = (uint64_t)segment->high - (uint64_t)segment->low;
	uint64_t rise = (uint64_t)segment->to_high - (uint64_t)segment->to_low;

	formula->origin = segment->low;
	formula->base = segment->to_low;
	formula->whole = rise / run;
	formula->fraction =
		(uint64_t)(((unsigned __int128)(rise % run) << 64) / run);
}

static void set_line(struct formula *formula, const struct rawclock_line *line)
{
	struct rawclock_fold fold;

	rawclock_fold_line(&fold, line->cycles, line->ns, line->frac,
			   line->mult, line->shift);
	formula->base = fold.ns;
	formula->whole = fold.rate >> 32;
	formula->fraction = fold.rate << 32;
	formula->phase = (uint64_t)fold.frac << 32;
}

/*
 * Find the segment of @list that holds @value, or NULL. Narrow @range to values
 * for which the answer is the same.
 */
static const struct segment *narrow(const struct segments *list, int64_t value,
				    struct segment *range)
{
	size_t i = search(list, value);
	bool inside = holds(list, i, value);
	int64_t low = i ? list->items[i - 1].high : INT64_MIN;
	int64_t high = i < list->count ? list->items[i].low : INT64_MAX;

	if (inside) {
		low = list->items[i].low;
		high = list->items[i].high;
	}
	range->low = (int64_t)wide_max(range->low, low);
	range->high = (int64_t)wide_min(range->high, high);
	return inside ? &list->items[i] : NULL;
}

static void add_blur(struct segment *segment, const struct segment *blur)
{
	if (blur->bound > segment->bound)
		segment->doubt = blur->doubt;
	segment->bound = (uint32_t)wide_min(
		(wide_t)segment->bound + blur->bound, SEGMENT_UNBOUNDED);
}

struct segment map_find(const struct map *map, int64_t value,
			struct formula *formula)
{
	size_t i = search(&map->shown, value);
	const struct segment *twice, *blur;
	struct segment segment, range;

	/* A value that was shown twice is still in one of the shown segments. */
	if (!holds(&map->shown, i, value))
		return explain_gap(map, value);
	segment = map->shown.items[i];
	range = segment;
	twice = narrow(&map->twice, value, &range);
	if (twice)
		return *twice;
	if (segment.refusal)
		return segment;
	blur = narrow(&map->blurs, value, &range);
	if (blur)
		add_blur(&segment, blur);
	*formula = (struct formula){
		.low = range.low,
		.size = (uint64_t)range.high - (uint64_t)range.low,
	};

	if (map->from == AXIS_CYCLES)
		set_line(formula, &map->lines[segment.to_low]);
	else if (map->to == AXIS_CYCLES)
		formula->inverse = &map->lines[segment.to_low];
	else
		set_chord(formula, &segment);
	return segment;
}

/* How far the result of @value, in @segment or at its nearer end, is ahead of it. */
static wide_t lead_in(const struct segment *segment, wide_t value)
{
	wide_t run = (wide_t)segment->high - segment->low;

	return (wide_t)segment->to_low - segment->low +
	       wide_share((wide_t)segment->to_high - segment->to_low - run,
			  wide_clamp(value - segment->low, 0, run), run);
}

uint64_t map_bend(const struct map *map, int64_t first, int64_t last)
{
	const struct segment *at =
		map->shown.items + search(&map->shown, first);
	const struct segment *end =
		map->shown.items + search(&map->shown, last);
	wide_t length = (wide_t)last - first, start, gain, most = 0;

	end -= end > at && end == map->shown.items + map->shown.count;
	while (at < end && at->refusal)
		at++;
	while (at < end && end->refusal)
		end--;
	if (at >= end)
		return 0;
	start = lead_in(at, first);
	gain = lead_in(end, last) - start;
	for (; at < end; at++)
		if (!at->refusal)
			most = wide_max(
				most,
				wide_abs(lead_in(at, at->high) - start -
					 wide_share(gain,
						    (wide_t)at->high - first,
						    length)));
	return (uint64_t)wide_min(most, INT64_MAX);
}
