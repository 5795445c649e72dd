// SPDX-License-Identifier: MIT
/* Finish a map: sort its segments by value, and find those that overlap. */
#include <stdlib.h>

#include "map-build.h"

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

/* Blurs that overlap become one, which has the wider bound. */
static void merge_blurs(struct segments *blurs)
{
	size_t kept = 0;

	sort(blurs);
	for (size_t i = 0; i < blurs->count; i++) {
		struct segment blur = blurs->items[i], *last;

		if (!kept || blur.low >= blurs->items[kept - 1].high) {
			blurs->items[kept++] = blur;
			continue;
		}
		last = &blurs->items[kept - 1];
		if (blur.high > last->high)
			last->high = blur.high;
		if (blur.bound > last->bound) {
			last->bound = blur.bound;
			last->doubt = blur.doubt;
		}
	}
	blurs->count = kept;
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
	merge_blurs(&map->blurs);
	if (shown->failed || map->twice.failed || map->holes.failed ||
	    map->blurs.failed)
		return -1;
	return 0;
}

void map_clear(struct map *map)
{
	free(map->shown.items);
	free(map->twice.items);
	free(map->holes.items);
	free(map->blurs.items);
	free(map->lines);
	*map = (struct map){ .from = map->from,
			     .to = map->to,
			     .tsc_only = map->tsc_only };
}
