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

static void set_chord(struct window *window, const struct segment *segment)
{
	uint64_t run = (uint64_t)segment->high - (uint64_t)segment->low;
	uint64_t rise = (uint64_t)segment->to_high - (uint64_t)segment->to_low;

	window->origin = segment->low;
	window->base = segment->to_low;
	window->whole = rise / run;
	window->fraction =
		(uint64_t)(((unsigned __int128)(rise % run) << 64) / run);
}

static void set_line(struct window *window, const struct rawclock_line *line)
{
	struct rawclock_fold fold;

	rawclock_fold_line(&fold, line->cycles, line->ns, line->frac,
			   line->mult, line->shift);
	window->base = fold.ns;
	window->whole = fold.rate >> 32;
	window->fraction = fold.rate << 32;
	window->phase = (uint64_t)fold.frac << 32;
}

struct segment map_find(const struct map *map, int64_t value,
			struct window *window)
{
	const struct segments *twice = &map->twice;
	size_t next = search(twice, value), i = search(&map->shown, value);
	struct segment segment;
	int64_t low, high;

	if (holds(twice, next, value))
		return twice->items[next];
	if (!holds(&map->shown, i, value))
		return explain_gap(map, value);
	segment = map->shown.items[i];
	if (segment.refusal)
		return segment;

	/* The window must not reach into an ambiguous range on either side. */
	low = segment.low;
	high = segment.high;
	if (next && twice->items[next - 1].high > low)
		low = twice->items[next - 1].high;
	if (next < twice->count && twice->items[next].low < high)
		high = twice->items[next].low;
	*window = (struct window){ .low = low,
				   .size = (uint64_t)high - (uint64_t)low };

	if (map->from == AXIS_CYCLES)
		set_line(window, &map->lines[segment.to_low]);
	else if (map->to == AXIS_CYCLES)
		window->inverse = &map->lines[segment.to_low];
	else
		set_chord(window, &segment);
	return segment;
}
