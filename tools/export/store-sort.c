// SPDX-License-Identifier: MIT
/*
 * Sort the records, and pair begins with ends. Inputs are mostly in order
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

/* Sort the records from number @first on. */
static int sort_records(struct store *store, size_t first)
{
	size_t count = store->count - first;
	struct record *spare = calloc(count / 2 + 1, sizeof(*spare));

	if (!spare)
		return report_no_memory(store->report);
	if (count)
		merge_sort(store->records + first, count, spare);
	free(spare);
	return 0;
}

/*
 * The open begins of each track and id form a stack. @open has its top, and each
 * begin has the one below in place of its id, both as an index plus 1.
 */
static int pair_record(struct store *store, struct id_map *open,
		       struct record record, size_t *kept)
{
	uint64_t key = hash_word(record.track, record.id);
	struct part *part = &store->parts[record.part];
	uint32_t top = id_map_get(open, key);
	struct record *begin;

	if (record.kind == EVENT_BEGIN) {
		record.id = top;
		store->records[(*kept)++] = record;
		if (id_map_put(open, key, *kept))
			return report_no_memory(store->report);
		return 0;
	}
	if (!top) {
		part->lone_ends++;
		return 0;
	}
	begin = &store->records[top - 1];
	if (id_map_put(open, key, begin->id))
		return report_no_memory(store->report);
	return store_join(store, begin, &record);
}

static int pair_records(struct store *store)
{
	size_t kept = store->closed;
	struct id_map open = {};
	int status = 0;

	for (size_t i = kept; i < store->count && !status; i++) {
		struct record record = store->records[i];

		if (record.kind == EVENT_BEGIN || record.kind == EVENT_END)
			status = pair_record(store, &open, record, &kept);
		else
			store->records[kept++] = record;
	}
	store->count = kept;
	id_map_free(&open);
	return status;
}

static void count_record(struct part *part, int64_t time, int64_t end)
{
	if (end == END_NEVER)
		end = time;
	if (time < part->first)
		part->first = time;
	if (end > part->last)
		part->last = end;
	part->events++;
}

int store_close_part(struct store *store,
		     int (*convert)(void *context, int64_t *time, int64_t *end),
		     void *context)
{
	if (sort_records(store, store->closed) || pair_records(store))
		return -1;
	for (size_t i = store->closed; i < store->count; i++) {
		struct record record = store->records[i];
		int64_t end;
		int status;

		if (record.kind == EVENT_BEGIN) {
			record.kind = EVENT_SLICE;
			record.end = END_NEVER;
		}
		end = record.kind == EVENT_FLOW ? record.time : record.end;
		status = convert(context, &record.time, &end);
		if (status < 0)
			return -1;
		if (!status)
			continue;
		if (record.kind != EVENT_FLOW)
			record.end = end;
		count_record(&store->parts[record.part], record.time, end);
		store->records[store->closed++] = record;
	}
	store->count = store->closed;
	return 0;
}

int store_sort(struct store *store)
{
	return sort_records(store, 0);
}
