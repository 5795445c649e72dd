// SPDX-License-Identifier: MIT
/* Put events into the store, and get them back. */
#include "body.h"
#include "common/array.h"
#include "common/hash.h"
#include "store.h"

/* Beyond this many, all are forgotten, and stored again when they recur. */
#define STACKS_REMEMBERED 190000

/* The body of an end that adds nothing to its slice. */
#define NO_BODY UINT64_MAX

int store_init(struct store *store, size_t part_count, struct report *report)
{
	*store = (struct store){
		report,
		aligned_alloc(CACHE_LINE, part_count * sizeof(*store->parts)),
		.file = SPOOL_FILE
	};
	if (!store->parts)
		return report_no_memory(report);
	for (; store->part_count < part_count; store->part_count++)
		store->parts[store->part_count] = (struct part){
			.number = store->part_count,
			.first = END_NEVER,
			.last = INT64_MIN,
			.start = INT64_MIN,
			.spool = { &store->file, .report = report },
		};
	return 0;
}

int part_rest(struct part *part)
{
	id_map_free(&part->stack_index);
	free(part->stacks);
	part->stacks = NULL;
	part->stack_count = 0;
	buffer_free(&part->unpacked);
	return spool_rest(&part->spool);
}

void store_free(struct store *store)
{
	for (size_t i = 0; i < store->part_count; i++) {
		struct part *part = &store->parts[i];

		spool_free(&part->spool);
		part_rest(part);
		tracks_free(&part->tracks);
		free(part->records);
		free(part->authors);
		id_map_free(&part->author_index);
	}
	free(store->parts);
	spool_file_close(&store->file);
}

/* Store the frames of @sample, unless they are known, and set its id. */
static int put_stack(struct part *part, struct event *sample)
{
	struct buffer *tail = &part->spool.tail;
	size_t before = tail->length;
	uint32_t known;
	uint64_t hash;

	spool_begin(&part->spool, &sample->id);
	body_pack_stack(tail, sample);
	hash = hash_bytes(0, tail->data + before, tail->length - before);
	known = id_map_get(&part->stack_index, hash);
	if (known) {
		tail->length = before;
		sample->id = part->stacks[known - 1];
		return 0;
	}

	if (part->stack_count == STACKS_REMEMBERED) {
		id_map_free(&part->stack_index);
		part->stack_count = 0;
	}
	if (ARRAY_APPEND(part->stacks, part->stack_count, sample->id) ||
	    id_map_put(&part->stack_index, hash, part->stack_count))
		return report_no_memory(part->spool.report);
	return spool_end(&part->spool, sample->id);
}

static int put_body(struct part *part, const struct event *event,
		    struct record *record)
{
	spool_begin(&part->spool, &record->body);
	body_pack(&part->spool.tail, event);
	return spool_end(&part->spool, record->body);
}

static int note_author(struct part *part, const struct event *message)
{
	struct author author = { message->track, message->pid, message->rank };
	uint64_t key = author_key(message);

	return !id_map_get(&part->author_index, key) &&
	       (ARRAY_APPEND(part->authors, part->author_count, author) ||
		id_map_put(&part->author_index, key, part->author_count));
}

static bool has_id(enum event_kind kind)
{
	return kind == EVENT_BEGIN || kind == EVENT_END || kind == EVENT_FLOW;
}

int part_add(struct part *part, struct event *event, int64_t own_time,
	     bool is_refused)
{
	struct record record = {
		.time = event->time,
		.end = event->kind == EVENT_SLICE ? event->end : event->time,
		.own_time = own_time,
		.body = NO_BODY,
		.track = event->track,
		.kind = event->kind,
		.flow = event->kind == EVENT_FLOW ? event->flow : 0,
		.is_refused = is_refused,
	};

	if (part->count == STORE_MAX_EVENTS)
		return report_error(part->spool.report, "%s: " STORE_IS_FULL,
				    part->name);
	if (has_id(event->kind))
		record.id = event->id;
	if (event->kind == EVENT_SAMPLE) {
		record.id = hash_bytes(0, event->name.start,
				       slice_length(event->name));
		if (put_stack(part, event))
			return -1;
	}
	if ((event->kind != EVENT_END || event->arg_count) &&
	    put_body(part, event, &record))
		return -1;
	if ((event->kind == EVENT_LOG && note_author(part, event)) ||
	    ARRAY_APPEND(part->records, part->count, record))
		return report_no_memory(part->spool.report);
	return 0;
}

int part_get(struct part *part, const struct record *record,
	     struct event *event)
{
	struct slice body = spool_get(&part->spool, record->body);

	if (!body.start)
		return -1;
	*event = (struct event){
		.kind = record->kind,
		.track = record->track,
		.time = record->time,
		.end = record->end,
		.id = record->id,
		.flow = record->flow,
	};
	if (body_unpack(event, body, &part->unpacked))
		return report_no_memory(part->spool.report);
	return 0;
}

int part_get_stack(struct part *part, struct event *sample)
{
	const char *stack = spool_get(&part->spool, sample->id).start;

	if (!stack)
		return -1;
	if (body_unpack_stack(sample, stack, &part->unpacked))
		return report_no_memory(part->spool.report);
	return 0;
}

/* Give @begin a new body that has the args of @end after its own. */
static int add_args(struct part *part, struct record *begin,
		    const struct record *end)
{
	struct slice piece = spool_get(&part->spool, end->body);
	struct buffer *copy = &part->unpacked;
	size_t size = slice_length(piece);

	/* The spool lends one piece at a time, and none while it takes another. */
	if (!piece.start)
		return -1;
	copy->length = 0;
	buffer_add(copy, piece.start, size);
	piece = spool_get(&part->spool, begin->body);
	if (!piece.start)
		return -1;
	buffer_add(copy, piece.start, slice_length(piece));
	if (copy->failed)
		return report_no_memory(part->spool.report);
	spool_begin(&part->spool, &begin->body);
	buffer_add(&part->spool.tail, copy->data + size, copy->length - size);
	buffer_add(&part->spool.tail, copy->data, size);
	return spool_end(&part->spool, begin->body);
}

int part_join(struct part *part, struct record *begin, const struct record *end)
{
	begin->has_end = true;
	begin->end = end->time;
	begin->is_refused |= end->is_refused;
	return end->body == NO_BODY ? 0 : add_args(part, begin, end);
}

/* For each counter, the index plus 1 of its record that holds at @start. */
static uint32_t *find_values(const struct part *part, int64_t start)
{
	uint32_t *values = calloc(part->tracks.count + 1, sizeof(*values));

	for (size_t i = 0;
	     values && i < part->count && part->records[i].time <= start; i++)
		if (part->records[i].kind == EVENT_COUNTER)
			values[part->records[i].track] = i + 1;
	return values;
}

void part_cut(struct part *part, int64_t start, int64_t end)
{
	bool overlaps = start <= end && part->first <= end &&
			part->last >= start;
	bool needs_fringe = overlaps && part->has_switches;
	uint32_t *values = find_values(part, start);
	size_t kept = 0;

	for (size_t i = 0; i < part->count; i++) {
		struct record record = part->records[i];
		int64_t last = record_is_slice(&record) ? record.end :
							  record.time;
		/* With no memory to tell which value holds, all are kept. */
		bool holds = record.kind == EVENT_COUNTER && overlaps &&
			     last < start &&
			     (!values || values[record.track] == i + 1);

		record.is_fringe = record.time > end || last < start;
		/* With no switch after the window, the last record ends the runs. */
		if (!record.is_fringe || holds ||
		    (needs_fringe &&
		     (record_is_sched(&record) || i + 1 == part->count))) {
			part->records[kept++] = record;
			part->fringe += record.is_fringe;
		}
		if (record.kind == EVENT_SWITCH && record.time > end)
			needs_fringe = false;
	}
	free(values);
	part->start = start;
	part->outside = part->count - kept + part->fringe;
	part->count = kept;
}

void part_trim(struct part *part, bool keeps_values)
{
	size_t kept = 0;

	if (!part->fringe)
		return;
	for (size_t i = 0; i < part->count; i++) {
		const struct record *record = &part->records[i];
		bool is_value = keeps_values && record->kind == EVENT_COUNTER &&
				record->time < part->start;

		part->outside -= is_value;
		if (!record->is_fringe || is_value)
			part->records[kept++] = *record;
	}
	part->count = kept;
	part->fringe = 0;
}

struct store_range store_range(const struct store *store)
{
	struct store_range range = { 0, INT64_MAX, INT64_MIN };

	for (size_t i = 0; i < store->part_count; i++) {
		const struct part *part = &store->parts[i];

		range.count += part->count - part->fringe;
		if (part->count && part->records[0].time < range.first)
			range.first = part->records[0].time;
		if (part->count &&
		    part->records[part->count - 1].time > range.last)
			range.last = part->records[part->count - 1].time;
	}
	return range;
}
