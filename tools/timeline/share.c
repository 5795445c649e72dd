// SPDX-License-Identifier: MIT
/* Let the timelines of one history share the maps that are built from it. */
#include "common/array.h"
#include "route.h"

int history_share(struct history *history, struct report *report)
{
	for (; history; history = history->earlier) {
		history->shared = calloc(1, sizeof(*history->shared));
		if (!history->shared)
			return report_no_memory(report);
		pthread_mutex_init(&history->shared->lock, NULL);
		if (steps_find(&history->shared->steps, history))
			return report_no_memory(report);
	}
	return 0;
}

const struct steps *history_steps(const struct history *log)
{
	static const struct steps none;

	return log && log->shared ? &log->shared->steps : &none;
}

void shared_maps_free(struct shared_maps *shared)
{
	if (!shared)
		return;
	for (size_t i = 0; i < shared->count; i++)
		map_clear(&shared->all[i]);
	free(shared->all);
	free(shared->steps.all);
	free(shared);
}

/* A map with the nsys axis depends on its session too. */
static bool can_share(const struct stage *stage)
{
	return stage->basis == BASIS_LOG && stage->map.from != AXIS_NSYS &&
	       stage->map.to != AXIS_NSYS;
}

static void borrow(const struct shared_maps *shared, struct stage *stage)
{
	for (size_t i = 0; i < shared->count; i++) {
		const struct map *map = &shared->all[i];

		if (map->from == stage->map.from && map->to == stage->map.to &&
		    map->tsc_only == stage->map.tsc_only) {
			stage->map = *map;
			stage->is_shared = true;
		}
	}
}

int route_build_shared(struct route *route, const struct history *log,
		       struct report *report)
{
	struct stage *stage, *end = route->stages + route->count;
	struct shared_maps *shared = log->shared;
	int status;

	pthread_mutex_lock(&shared->lock);
	for (stage = route->stages; stage < end; stage++)
		if (can_share(stage))
			borrow(shared, stage);
	status = route_build(route, BASIS_LOG, log, report);
	for (stage = route->stages; stage < end && !status; stage++)
		if (can_share(stage) && !stage->is_shared)
			stage->is_shared = !ARRAY_APPEND(
				shared->all, shared->count, stage->map);
	pthread_mutex_unlock(&shared->lock);
	return status;
}
