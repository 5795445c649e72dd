/* SPDX-License-Identifier: MIT */
/* What the files that build a map share. Nothing else includes this. */
#ifndef TIMELINE_MAP_BUILD_H
#define TIMELINE_MAP_BUILD_H

#include "map.h"

/* Append the values from @low up to @high, if there are any, as @segment. */
void segments_push(struct segments *list, wide_t low, wide_t high,
		   struct segment segment);

/* During @span, the clock showed the values from @low up to @high. */
void map_add_shown(struct map *map, const struct span *span, wide_t low,
		   wide_t high);

/*
 * Deal with what lies between the previous span and @span, in which @map->from
 * starts at @low. Returns how many of the first values of @span the previous one
 * has taken already; see SCHED_JOINT_NS.
 */
wide_t map_add_joint(struct map *map, const struct span *span, wide_t low);

/* Finish @span, which had the values from @low up to @high, for the next joint. */
void map_end_span(struct map *map, const struct span *span, wide_t low,
		  wide_t high);

static inline void push_refusal(struct segments *list, wide_t low, wide_t high,
				enum timeline_refusal refusal)
{
	segments_push(list, low, high, (struct segment){ .refusal = refusal });
}

static inline bool knows(const struct map *map, const struct span *span,
			 int axis)
{
	if (!(span->axes & AXIS_BIT(axis)))
		return false;
	return axis != AXIS_CYCLES || !map->tsc_only ||
	       span->line->counter == RAWCLOCK_COUNTER_TSC;
}

/* The slew cancels out if both axes follow NTP, or neither does. */
static inline bool is_bent(const struct map *map)
{
	return !(AXIS_BIT(map->from) & AXES_SLEWED) !=
	       !(AXIS_BIT(map->to) & AXES_SLEWED);
}

#endif /* TIMELINE_MAP_BUILD_H */
