// SPDX-License-Identifier: MIT
/*
 * Sort the records of a part, and pair begins with ends. Inputs are mostly in order
 * already, so this is a merge sort that leaves alone what is in order. qsort()
 * takes as long for sorted records as for others, and need not be stable.
 */
#include <stdlib.h>

#include "common/hash.h"
#include "store.h"

/* Of two records with one time, that with the greater reach comes first. */
static int64_t reach(const struct record *record)
{
	if (record->kind == EVENT_FLOW)
		return INT64_MIN;
	return record->kind == EVENT_SLICE ? record->end : record->time;
}

static inline bool precedes(const struct record *a, const struct record *b)
{
	return a->time != b->time ? a->time < b->time : reach(a) > reach(b);
}

/* Merge the sorted runs before and from @right, working from their @end. */
static void merge_runs(const struct record *start, struct record *right,
		       struct record *end, struct record *spare)
{
	struct record *left = right;
	size_t count;

	if (!precedes(right, right - 1))
		return;
	while (!precedes(end - 1, right - 1))
		end--;
	count = end - right;
	memcpy(spare, right, count * sizeof(*spare));
	while (count) {
		if (left > start && precedes(&spare[count - 1], left - 1))
			*--end = *--left;
		else
			*--end = spare[--count];
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of @count. */
static void merge_sort(struct record *records, size_t count,
		       struct record *spare)
{
	size_t half = (count + 1) / 2, sorted = 1;

	while (sorted < count &&
	       !precedes(&records[sorted], &records[sorted - 1]))
		sorted++;
	if (sorted >= count)
		return;
	if (sorted < half)
		merge_sort(records, half, spare);
	merge_sort(records + half, count - half, spare);
	merge_runs(records, records + half, records + count, spare);
}

static int sort_records(struct part *part)
{
	struct record *spare =
		reallocarray(NULL, part->count / 2 + 1, sizeof(*spare));

	if (!spare)
		return report_no_memory(part->spool.report);
	if (part->count)
		merge_sort(part->records, part->count, spare);
	free(spare);
	return 0;
}

/* A slice keeps its length, so that ties are broken as on the output's clock. */
static void swap_times(struct record *record)
{
	int64_t time = record->time;

	if (record->kind == EVENT_SLICE)
		record->end = (int64_t)((uint64_t)record->end - time +
					record->own_time);
	record->time = record->own_time;
	record->own_time = time;
}

/*
 * The open begins of each track and id form a stack. @open has its top, and each
 * begin has the one below in place of its id, both as an index plus 1.
 */
static int pair_record(struct part *part, struct id_map *open,
		       struct record record, size_t *kept)
{
	uint64_t key = hash_word(record.track, record.id);
	uint32_t top = id_map_get(open, key);
	struct record *begin;

	if (record.kind == EVENT_BEGIN) {
		record.id = top;
		part->records[(*kept)++] = record;
		if (id_map_put(open, key, *kept))
			return report_no_memory(part->spool.report);
		return 0;
	}
	if (!top) {
		part->lone_ends++;
		return 0;
	}
	begin = &part->records[top - 1];
	if (id_map_put(open, key, begin->id))
		return report_no_memory(part->spool.report);
	return part_join(part, begin, &record);
}

/* Put the records in the order of their own clock, and pair them. */
static int pair_records(struct part *part)
{
	struct id_map open = {};
	size_t kept = 0;
	int status;

	for (size_t i = 0; i < part->count; i++)
		swap_times(&part->records[i]);
	status = sort_records(part);
	for (size_t i = 0; i < part->count && !status; i++) {
		struct record record = part->records[i];

		swap_times(&record);
		if (record.kind == EVENT_BEGIN || record.kind == EVENT_END)
			status = pair_record(part, &open, record, &kept);
		else
			part->records[kept++] = record;
	}
	part->count = kept;
	id_map_free(&open);
	return status;
}

static void note_record(struct part *part, const struct record *record)
{
	int64_t end = record->time;

	if (record->kind == EVENT_SLICE && record->end != END_NEVER)
		end = record->end;
	if (record->time < part->first)
		part->first = record->time;
	if (end > part->last)
		part->last = end;
	part->has_switches |= record->kind == EVENT_SWITCH;
	part->has_gaps |= record->kind == EVENT_GAP;
	part->has_samples |= record->kind == EVENT_SAMPLE;
	part->has_sched |= record_is_sched(record);
	part->has_flows |= record->kind == EVENT_FLOW;
}

int part_close(struct part *part,
	       int (*keep)(void *context, const struct record *slice),
	       void *context)
{
	size_t kept = 0;

	if (pair_records(part))
		return -1;
	for (size_t i = 0; i < part->count; i++) {
		struct record record = part->records[i];
		int status = 1;

		if (record.kind == EVENT_BEGIN) {
			record.kind = EVENT_SLICE;
			record.end = record.has_end ? record.end : END_NEVER;
			status = keep(context, &record);
		}
		if (status < 0)
			return -1;
		if (!status)
			continue;
		part->was_set_back |=
			kept && record.time < part->records[kept - 1].time;
		note_record(part, &record);
		part->records[kept++] = record;
	}
	part->count = kept;
	return sort_records(part) ?: part_rest(part);
}

/* The records of a part that are still to come. */
struct rest {
	struct record *next;
	struct part *part;
};

static bool comes_first(const struct rest *a, const struct rest *b)
{
	return a->part < b->part ? !precedes(b->next, a->next) :
				   precedes(a->next, b->next);
}

/* Move the entry @at of a heap down to its place. */
static void sift(struct rest *heap, size_t count, size_t at)
{
	struct rest entry = heap[at];

	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count &&
			 comes_first(&heap[child + 1], &heap[child]);
		if (comes_first(&entry, &heap[child]))
			break;
		heap[at] = heap[child];
	}
	heap[at] = entry;
}

int store_each(struct store *store, enum part_choice choice,
	       int (*take)(void *context, struct part *part,
			   struct record *record),
	       void *context)
{
	struct rest *heap = calloc(store->part_count, sizeof(*heap));
	struct part *part, *end = store->parts + store->part_count;
	size_t count = 0;
	int status = 0;

	if (!heap)
		return report_no_memory(store->report);
	for (part = store->parts; part < end; part++) {
		part->spool.report = store->report;
		part->spool.cache_size = STORE_CACHE_SIZE / store->part_count;
		if (part->count && (choice == PARTS_ALL || part->has_sched))
			heap[count++] = (struct rest){ part->records, part };
	}
	for (size_t i = count / 2; i--;)
		sift(heap, count, i);
	while (count && !status) {
		part = heap->part;
		status = take(context, part, heap->next++);
		if (heap->next == part->records + part->count)
			*heap = heap[--count];
		sift(heap, count, 0);
	}
	for (part = store->parts; part < end; part++)
		part_rest(part);
	free(heap);
	return status;
}
