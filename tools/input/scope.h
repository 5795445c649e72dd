/* SPDX-License-Identifier: MIT */
/*
 * Text often leaves out its year, its zone or its unit. To settle that,
 * an importer must know a little about the clock log.
 */
#ifndef INPUT_SCOPE_H
#define INPUT_SCOPE_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#define SCOPE_MAX_RANGES 8
#define SCOPE_MAX_ZONES 4

/**
 * struct clock_scope - what a clock log covers; all zeros if there is no log
 * @count: the number of @ranges
 * @other_counter: the host's counter is never the TSC
 * @ranges: the values of the input's domain that the log covers. If that domain
 *	is not known yet, they are values of realtime. Only a jump of more than
 *	a day, such as from 1970 to the present, starts another range.
 * @zone_count: the number of @zones; 0 if the log does not tell its host's zone
 * @zones: from the realtime @from on, the host's zone was @offset seconds ahead of
 *	UTC. They are in the order of time.
 */
struct clock_scope {
	int count;
	bool other_counter;
	struct scope_range {
		int64_t first;
		int64_t last;
	} ranges[SCOPE_MAX_RANGES];
	int zone_count;
	struct scope_zone {
		int64_t from;
		int32_t offset;
	} zones[SCOPE_MAX_ZONES];
};

/* How far @value lies outside the nearest range, or 0 if it is inside one. */
static inline uint64_t scope_distance(const struct clock_scope *scope,
				      int64_t value)
{
	uint64_t least = UINT64_MAX;

	for (int i = 0; i < scope->count; i++) {
		const struct scope_range *range = &scope->ranges[i];
		uint64_t distance = 0;

		if (value < range->first)
			distance = (uint64_t)range->first - (uint64_t)value;
		else if (value > range->last)
			distance = (uint64_t)value - (uint64_t)range->last;
		if (distance < least)
			least = distance;
	}
	return least;
}

/* Whether the log covers @value. With no log, any value is possible. */
static inline bool scope_allows(const struct clock_scope *scope, int64_t value)
{
	return !scope->count || !scope_distance(scope, value);
}

#endif /* INPUT_SCOPE_H */
