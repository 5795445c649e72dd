/* SPDX-License-Identifier: MIT */
/*
 * An input may give a flow as points in time on tracks, but Perfetto draws an
 * arrow between slices. This finds the slice that each point belongs to.
 */
#ifndef EXPORT_ARROWS_H
#define EXPORT_ARROWS_H

#include "store.h"

/* The arrow @number touches the slice that is the record @slice of its part. */
struct arrow_point {
	uint32_t slice;
	uint32_t number;
};

/* The points of all arrows, in the order of their slices. */
struct arrows {
	struct arrow_point *points;
	size_t count;
};

/*
 * Fill in @arrows, which starts as zeros, from the closed @part, and count the
 * points that have no slice. Returns 0, or -1 if out of memory. The caller frees the
 * points.
 */
int arrows_find(struct arrows *arrows, struct part *part);

#endif /* EXPORT_ARROWS_H */
