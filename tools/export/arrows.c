// SPDX-License-Identifier: MIT
/* Go through the records in order of time, and tie flow points to slices. */
#include "arrows.h"
#include "common/array.h"

/* This sorts after every slice. */
#define NO_SLICE UINT32_MAX

/**
 * struct search - the state at one time; each index is stored plus 1
 * @part: the records
 * @arrows: the points so far
 * @latest: for each track, the index of the slice that began last
 * @waiting: for each track, the last of the points that wait for its next slice.
 *	Such a point has the one before it in place of its slice.
 * @numbers: the number of the arrow that each unfinished flow id stands for
 * @early: for a flow id, the point of an end that came with no start before it
 * @last_number: the number of the latest arrow
 * @outer: for each slice, one that was open on its track when it began
 */
struct search {
	struct part *part;
	struct arrows *arrows;
	uint32_t *latest;
	uint32_t *waiting;
	struct id_map numbers;
	struct id_map early;
	uint32_t last_number;
	uint32_t *outer;
};

/* The innermost slice of the track of @record that has not ended before it. */
static uint32_t open_slice(const struct search *s, const struct record *record)
{
	uint32_t slice = s->latest[record->track];

	while (slice && s->part->records[slice - 1].end < record->time)
		slice = s->outer[slice - 1];
	return slice;
}

static void take_slice(struct search *s, uint32_t index)
{
	const struct record *record = &s->part->records[index];
	uint32_t next = s->waiting[record->track];

	while (next) {
		struct arrow_point *point = &s->arrows->points[next - 1];

		next = point->slice;
		point->slice = index;
		s->part->lone_flows--;
	}
	s->outer[index] = open_slice(s, record);
	s->waiting[record->track] = 0;
	s->latest[record->track] = index + 1;
}

/*
 * Give the latest point the number of its arrow. An id may be used again after its
 * flow has ended. And where a GPU's clock is a little off, an end comes before its
 * start, so a start adopts a lone end until an end of its own turns up.
 */
static int number_arrow(struct search *s, const struct record *record)
{
	uint64_t key = record->id;
	uint32_t number = id_map_get(&s->numbers, key);
	uint32_t early = id_map_get(&s->early, key);
	struct arrow_point *points = s->arrows->points;
	bool starts = record->flow == FLOW_START;
	bool ends = record->flow >= FLOW_END;
	bool was_open = number;

	if (early && was_open && ends)
		points[early - 1].number = ++s->last_number;
	if (!was_open || starts)
		number = ++s->last_number;
	if (early && !was_open && starts)
		points[early - 1].number = number;
	points[s->arrows->count - 1].number = number;
	if (was_open)
		early = 0;
	else if (ends)
		early = s->arrows->count;
	return id_map_put(&s->early, key, early) ||
	       id_map_put(&s->numbers, key, ends ? 0 : number);
}

static int take_point(struct search *s, const struct record *record)
{
	struct part *part = s->part;
	uint32_t slice = open_slice(s, record);
	struct arrow_point point = { .slice = slice - 1 };
	struct arrows *arrows = s->arrows;

	s->latest[record->track] = slice;
	if (record->flow == FLOW_END_AT_NEXT &&
	    (!slice || s->part->records[slice - 1].time < record->time)) {
		part->lone_flows++;
		point.slice = s->waiting[record->track];
		s->waiting[record->track] = arrows->count + 1;
	} else if (!slice) {
		part->lone_flows++;
		point.slice = NO_SLICE;
	}
	return ARRAY_APPEND(arrows->points, arrows->count, point) ?:
		       number_arrow(s, record);
}

static void abandon_waiting(struct search *s)
{
	for (size_t i = 0; i < s->part->tracks.count; i++) {
		for (uint32_t next = s->waiting[i]; next;) {
			struct arrow_point *point =
				&s->arrows->points[next - 1];

			next = point->slice;
			point->slice = NO_SLICE;
		}
	}
}

static int compare_points(const void *first, const void *second)
{
	const struct arrow_point *a = first, *b = second;

	return (a->slice > b->slice) - (a->slice < b->slice);
}

int arrows_find(struct arrows *arrows, struct part *part)
{
	struct search s = { .part = part, .arrows = arrows };
	bool failed = false;

	if (!part->has_flows)
		return 0;
	s.outer = calloc(part->count + 2 * (size_t)part->tracks.count,
			 sizeof(*s.outer));
	if (!s.outer)
		return -1;
	s.latest = s.outer + part->count;
	s.waiting = s.latest + part->tracks.count;
	for (size_t i = 0; i < part->count && !failed; i++) {
		if (record_is_slice(&part->records[i]))
			take_slice(&s, i);
		else if (part->records[i].kind == EVENT_FLOW)
			failed = take_point(&s, &part->records[i]);
	}
	if (!failed && arrows->count) {
		abandon_waiting(&s);
		qsort(arrows->points, arrows->count, sizeof(*arrows->points),
		      compare_points);
	}
	id_map_free(&s.numbers);
	id_map_free(&s.early);
	free(s.outer);
	return -failed;
}
