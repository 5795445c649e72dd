/* SPDX-License-Identifier: MIT */
/*
 * In Perfetto an end closes the latest begin of its track, so two slices that
 * overlap in part would silently swap their ends. A track therefore has as many
 * lanes as it needs for the slices of each lane to nest.
 */
#ifndef EXPORT_LANES_H
#define EXPORT_LANES_H

#include <stdint.h>

/* The ends of the slices that are open in a lane, from the outermost on. */
struct nesting_lane {
	int64_t *ends;
	uint32_t depth;
	uint32_t room;
};

/* A lane that holds one slice at a time, and is free from @end on. */
struct flat_lane {
	int64_t end;
	uint32_t number;
};

/**
 * struct lanes - the lanes of a track; it starts as zeros
 * @busy_until: while there is no @nesting, the end of the latest slice. Many tracks
 *	never have two slices open, and those need no more than this.
 * @nesting: the first few lanes, which are tried in turn
 * @flat: the rest, as a heap with the earliest end first. Thousands of slices can
 *	be open at once, and trying a lane for each would take too long.
 * @nesting_count: the number of @nesting
 * @flat_count: the number of @flat
 */
struct lanes {
	int64_t busy_until;
	struct nesting_lane *nesting;
	struct flat_lane *flat;
	uint32_t nesting_count;
	uint32_t flat_count;
};

/*
 * Put a slice into a lane. Slices must come in order of @start, and at one start
 * the longest first, and none may start before 0. Returns the lane's number, or -1 if out of memory. Lanes are
 * numbered from 0 in the order of their first use.
 */
int lanes_place(struct lanes *lanes, int64_t start, int64_t end);

/* The same with only the flat lanes, for slices that come in any order. */
int lanes_place_flat(struct lanes *lanes, int64_t start, int64_t end);

void lanes_free(struct lanes *lanes);

#endif /* EXPORT_LANES_H */
