// SPDX-License-Identifier: MIT
/* Go through the records in order of time, and tie flow points to slices. */
#include "arrows.h"
#include "common/array.h"

#define NO_SLICE UINT32_MAX

/**
 * struct flow_stop - a point of a flow; each index is stored plus 1
 * @slice: the index of its slice, not plus 1. While it waits for the next slice of
 *	its track, this is the point that waited before it.
 * @from: the point that its arrow comes from, or 0
 * @stray: for an end, the end before it that had no start of its own. For a start,
 *	the last such end, which it adopts if no point follows it.
 * @is_followed: an arrow leaves it
 * @is_start: it starts its flow
 */
struct flow_stop {
	uint32_t slice;
	uint32_t from;
	uint32_t stray;
	bool is_followed;
	bool is_start;
};

/**
 * struct search - the state at one time; each index is stored plus 1
 * @part: the records
 * @points: the points so far
 * @count: the number of @points
 * @latest: for each track, the index of the slice that began last
 * @waiting: for each track, the last of the points that wait for its next slice
 * @sources: for each flow id, the point that its next arrow comes from
 * @strays: for each flow id, its last end that had no start of its own
 * @outer: for each slice, one that was open on its track when it began
 */
struct search {
	struct part *part;
	struct flow_stop *points;
	size_t count;
	uint32_t *latest;
	uint32_t *waiting;
	struct id_map sources;
	struct id_map strays;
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

	while (next && next <= s->count) {
		struct flow_stop *point = &s->points[next - 1];

		next = point->slice;
		point->slice = index;
		s->part->lone_flows--;
	}
	s->outer[index] = open_slice(s, record);
	s->waiting[record->track] = 0;
	s->latest[record->track] = index + 1;
}

/*
 * Find where the arrow of the latest point comes from. One launch may have many
 * kernels, so each end goes back to the last start or step of its id. But the id may
 * be used again, and where a GPU's clock is a little off, an end comes before its
 * start. So all but a start's first end are strays, which the next start may adopt.
 */
static int link_point(struct search *s, const struct record *record)
{
	struct flow_stop *point = &s->points[s->count - 1];
	uint32_t source = id_map_get(&s->sources, record->id);
	bool is_first = source && !s->points[source - 1].is_followed;

	point->is_start = record->flow == FLOW_START;
	if (record->flow == FLOW_STEP && point->slice == NO_SLICE)
		return 0;
	if (record->flow != FLOW_STEP && (point->is_start || !is_first))
		point->stray = id_map_get(&s->strays, record->id);
	if (point->is_start)
		return id_map_put(&s->strays, record->id, 0) ||
		       id_map_put(&s->sources, record->id, s->count);
	if (record->flow == FLOW_STEP && !is_first)
		source = 0;
	point->from = source;
	if (source)
		s->points[source - 1].is_followed = true;
	if (record->flow == FLOW_STEP)
		return id_map_put(&s->sources, record->id, s->count);
	return is_first ? 0 : id_map_put(&s->strays, record->id, s->count);
}

static int take_point(struct search *s, const struct record *record)
{
	struct part *part = s->part;
	uint32_t slice = open_slice(s, record);
	struct flow_stop point = { .slice = slice - 1 };

	s->latest[record->track] = slice;
	if (record->flow == FLOW_END_AT_NEXT &&
	    (!slice || s->part->records[slice - 1].time < record->time)) {
		part->lone_flows++;
		point.slice = s->waiting[record->track];
		s->waiting[record->track] = s->count + 1;
	} else if (!slice) {
		part->lone_flows++;
		point.slice = NO_SLICE;
	}
	return ARRAY_APPEND(s->points, s->count, point) ?:
							  link_point(s, record);
}

static void abandon_waiting(struct search *s)
{
	for (size_t i = 0; i < s->part->tracks.count; i++) {
		for (uint32_t next = s->waiting[i]; next;) {
			struct flow_stop *point = &s->points[next - 1];

			next = point->slice;
			point->slice = NO_SLICE;
		}
	}
}

static void adopt_strays(struct search *s)
{
	for (size_t i = 0; i < s->count; i++) {
		const struct flow_stop *start = &s->points[i];

		if (!start->is_start || start->is_followed)
			continue;
		for (uint32_t end = start->stray; end;
		     end = s->points[end - 1].stray)
			s->points[end - 1].from = i + 1;
	}
}

/* Each arrow has the number of the point that it leads to. */
static int list_arrows(const struct search *s, struct arrows *arrows)
{
	for (size_t i = 0; i < s->count; i++) {
		const struct flow_stop *point = &s->points[i];
		struct arrow_point head = { point->slice, i + 1 }, tail = head;

		tail.slice = point->from ? s->points[point->from - 1].slice :
					   NO_SLICE;
		if (head.slice != NO_SLICE && tail.slice != NO_SLICE &&
		    (ARRAY_APPEND(arrows->points, arrows->count, tail) ||
		     ARRAY_APPEND(arrows->points, arrows->count, head)))
			return -1;
	}
	return 0;
}

static int compare_points(const void *first, const void *second)
{
	const struct arrow_point *a = first, *b = second;

	return (a->slice > b->slice) - (a->slice < b->slice);
}

int arrows_find(struct arrows *arrows, struct part *part)
{
	struct search s = { .part = part };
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
	id_map_free(&s.sources);
	id_map_free(&s.strays);
	if (!failed) {
		abandon_waiting(&s);
		adopt_strays(&s);
		failed = list_arrows(&s, arrows);
	}
	free(s.outer);
	free(s.points);
	if (arrows->count)
		qsort(arrows->points, arrows->count, sizeof(*arrows->points),
		      compare_points);
	return -failed;
}
