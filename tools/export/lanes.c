// SPDX-License-Identifier: MIT
/* Find the first lane in which a slice nests. */
#include <stdbool.h>

#include "common/array.h"
#include "lanes.h"

#define NESTING_LANES 16
/* Older versions of Perfetto count the depth in one byte. */
#define DEPTH_MAX 250

static bool nests(struct nesting_lane *lane, int64_t start, int64_t end)
{
	while (lane->depth && lane->ends[lane->depth - 1] <= start)
		lane->depth--;
	return !lane->depth ||
	       (end <= lane->ends[lane->depth - 1] && lane->depth < DEPTH_MAX);
}

static int push(struct nesting_lane *lane, int64_t end)
{
	if (lane->depth == lane->room &&
	    ARRAY_APPEND(lane->ends, lane->room, end))
		return -1;
	lane->ends[lane->depth++] = end;
	return 0;
}

static int add_flat_lane(struct lanes *lanes, int64_t end)
{
	struct flat_lane lane = { end, NESTING_LANES + lanes->flat_count };
	uint32_t at = lanes->flat_count;

	if (ARRAY_APPEND(lanes->flat, lanes->flat_count, lane))
		return -1;
	for (; at && lanes->flat[(at - 1) / 2].end > end; at = (at - 1) / 2)
		lanes->flat[at] = lanes->flat[(at - 1) / 2];
	lanes->flat[at] = lane;
	return (int)lane.number;
}

static int reuse_flat_lane(struct lanes *lanes, int64_t end)
{
	struct flat_lane *heap = lanes->flat;
	struct flat_lane lane = { end, heap[0].number };
	uint32_t at = 0;

	for (uint32_t child = 1; child < lanes->flat_count;
	     child = 2 * at + 1) {
		if (child + 1 < lanes->flat_count &&
		    heap[child + 1].end < heap[child].end)
			child++;
		if (heap[child].end >= end)
			break;
		heap[at] = heap[child];
		at = child;
	}
	heap[at] = lane;
	return (int)lane.number;
}

int lanes_place_flat(struct lanes *lanes, int64_t start, int64_t end)
{
	if (lanes->flat_count && lanes->flat[0].end <= start)
		return reuse_flat_lane(lanes, end);
	return add_flat_lane(lanes, end);
}

int lanes_place(struct lanes *lanes, int64_t start, int64_t end)
{
	if (!lanes->nesting_count && lanes->busy_until <= start) {
		lanes->busy_until = end;
		return 0;
	}
	for (uint32_t i = 0; i < NESTING_LANES; i++) {
		if (i == lanes->nesting_count &&
		    (ARRAY_APPEND(lanes->nesting, lanes->nesting_count,
				  (struct nesting_lane){}) ||
		     (!i && push(lanes->nesting, lanes->busy_until))))
			return -1;
		if (nests(&lanes->nesting[i], start, end))
			return push(&lanes->nesting[i], end) ?: (int)i;
	}
	return lanes_place_flat(lanes, start, end);
}

void lanes_free(struct lanes *lanes)
{
	for (uint32_t i = 0; i < lanes->nesting_count; i++)
		free(lanes->nesting[i].ends);
	free(lanes->nesting);
	free(lanes->flat);
}
