// SPDX-License-Identifier: MIT
/* Sum up what a route can convert, for the importer of its input. */
#include <stdio.h>

#include "origin.h"
#include "route.h"

#define DAY_NS 86400000000000

/* Add the values from @first to @last, joining them to a range if one is near. */
static void cover(struct clock_scope *scope, wide_t first, wide_t last)
{
	struct scope_range *range = scope->ranges;

	if (first > last || first < INT64_MIN || last > INT64_MAX)
		return;
	while (range < scope->ranges + scope->count &&
	       (first - range->last > DAY_NS || range->first - last > DAY_NS))
		range++;
	if (range == scope->ranges + SCOPE_MAX_RANGES) {
		range--;
	} else if (range == scope->ranges + scope->count) {
		*range = (struct scope_range){ first, last };
		scope->count++;
	}
	if (first < range->first)
		range->first = (int64_t)first;
	if (last > range->last)
		range->last = (int64_t)last;
}

struct span_walk {
	struct clock_scope *scope;
	int axis;
};

static void cover_span(void *context, const struct span *span)
{
	const struct span_walk *walk = context;

	if (span->axes & AXIS_BIT(walk->axis))
		cover(walk->scope, span->start[walk->axis],
		      span->end[walk->axis] - 1);
}

static void cover_log(struct clock_scope *scope, const struct history *log,
		      int axis)
{
	struct shared_maps own = { .lock = PTHREAD_MUTEX_INITIALIZER };
	struct shared_maps *shared = log->shared ?: &own;
	struct clock_scope *known = &shared->scopes[axis];

	pthread_mutex_lock(&shared->lock);
	if (!known->count)
		history_walk(log, &(struct span_sink){
					  cover_span,
					  &(struct span_walk){ known, axis } });
	for (int i = 0; i < known->count; i++)
		cover(scope, known->ranges[i].first, known->ranges[i].last);
	pthread_mutex_unlock(&shared->lock);
}

/* Segments that lie within a day have no gap that counts, so take many at once. */
static void cover_map(struct clock_scope *scope, const struct map *map)
{
	const struct segment *at = map->shown.items;

	for (size_t left = map->shown.count, some; left; left -= some) {
		for (some = left;
		     some > 1 && (wide_t)at[some - 1].high - at->low > DAY_NS;)
			some /= 2;
		cover(scope, at->low, (wide_t)at[some - 1].high - 1);
		at += some;
	}
}

static bool is_never_tsc(const struct history *clocks)
{
	const struct sample_store *store = &clocks->samples;

	if (clocks->kind == HISTORY_LIVE)
		return clocks->now.line.counter != RAWCLOCK_COUNTER_TSC;
	for (size_t i = 0; i < store->base_count; i++)
		if (store->bases[i].line.counter == RAWCLOCK_COUNTER_TSC)
			return false;
	return store->base_count;
}

/* An input may be from a time namespace, whose clocks are not yet undone. */
static void cover_namespaces(struct clock_scope *scope,
			     const struct log_origin *origin, int axis)
{
	struct scope_range own = *scope->ranges;

	for (size_t i = 0; scope->count && i < origin->namespace_count; i++) {
		wide_t shift = namespace_shift(&origin->namespaces[i], axis);

		cover(scope, own.first + shift, own.last + shift);
	}
}

/* The boots of a folder come from the latest back, and the latest zones are kept. */
static void add_zones(struct clock_scope *scope,
		      const struct log_origin *origin)
{
	for (size_t i = origin->zone_count; i--;) {
		const struct log_zone *zone = &origin->zones[i];

		if (!scope->zone_count ||
		    scope->zones->offset != zone->offset) {
			if (scope->zone_count == SCOPE_MAX_ZONES)
				return;
			memmove(scope->zones + 1, scope->zones,
				scope->zone_count++ * sizeof(*scope->zones));
		}
		*scope->zones = (struct scope_zone){ zone->from, zone->offset };
	}
}

void scope_add_origin(struct clock_scope *scope, const struct history *log,
		      int axis)
{
	for (; log; log = log->earlier) {
		add_zones(scope, &log->origin);
		if (AXIS_BIT(axis) & AXES_SHIFTED)
			cover_namespaces(scope, &log->origin, axis);
	}
}

void route_scope(const struct route *route, const struct history *log,
		 struct clock_scope *scope)
{
	int axis = route->sides[TIMELINE_FROM].axis;
	const struct history *clocks = log ?: route->live;
	const struct stage *first = route->stages;

	scope->other_counter = clocks && is_never_tsc(clocks);
	/* The live page converts any value, however badly. */
	if (route->live)
		return;
	if (route->count && first->basis != BASIS_OFFSET)
		cover_map(scope, &first->map);
	else if (log && axis < AXIS_CYCLES)
		cover_log(scope, log, axis);
}
