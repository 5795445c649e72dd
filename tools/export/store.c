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

void store_init(struct store *store, struct report *report)
{
	*store = (struct store){ .report = report, .spool.report = report };
}

void store_free(struct store *store)
{
	for (size_t i = 0; i < store->part_count; i++)
		tracks_free(&store->parts[i].tracks);
	free(store->parts);
	free(store->records);
	id_map_free(&store->stack_index);
	free(store->stacks);
	spool_free(&store->spool);
	buffer_free(&store->packed);
	buffer_free(&store->unpacked);
}

struct part *store_add_part(struct store *store, const char *name)
{
	struct part part = {
		.name = name,
		.first = END_NEVER,
		.last = INT64_MIN,
	};

	if (!ARRAY_APPEND(store->parts, store->part_count, part))
		return &store->parts[store->part_count - 1];
	report_no_memory(store->report);
	return NULL;
}

static int put_body(struct store *store, const struct event *event,
		    struct record *record)
{
	store->packed.length = 0;
	body_pack(&store->packed, event);
	return spool_put(&store->spool, &store->packed, &record->body);
}

/* Store the frames of @sample, unless they are known, and set its id. */
static int put_stack(struct store *store, struct event *sample)
{
	uint32_t known;
	uint64_t hash;

	store->packed.length = 0;
	body_pack_stack(&store->packed, sample);
	hash = hash_bytes(0, store->packed.data, store->packed.length);
	known = id_map_get(&store->stack_index, hash);
	if (known) {
		sample->id = store->stacks[known - 1];
		return 0;
	}
	if (store->stack_count == STACKS_REMEMBERED) {
		id_map_free(&store->stack_index);
		store->stack_count = 0;
	}
	if (spool_put(&store->spool, &store->packed, &sample->id))
		return -1;
	if (ARRAY_APPEND(store->stacks, store->stack_count, sample->id) ||
	    id_map_put(&store->stack_index, hash, store->stack_count))
		return report_no_memory(store->report);
	return 0;
}

static bool has_id(enum event_kind kind)
{
	return kind == EVENT_BEGIN || kind == EVENT_END || kind == EVENT_FLOW;
}

int store_add(struct store *store, struct event *event)
{
	struct part *part = &store->parts[store->part_count - 1];
	struct record record = {
		.time = event->time,
		.end = event->kind == EVENT_SLICE ? event->end : event->time,
		.body = NO_BODY,
		.track = event->track,
		.part = store->part_count - 1,
		.kind = event->kind,
		.flow = event->kind == EVENT_FLOW ? event->flow : 0,
	};

	if (store->count == STORE_MAX_EVENTS)
		return report_error(store->report,
				    "%s: merge takes at most %d events in all",
				    part->name, STORE_MAX_EVENTS);
	if (has_id(event->kind))
		record.id = event->id;
	if (event->kind == EVENT_SAMPLE && put_stack(store, event))
		return -1;
	if ((event->kind != EVENT_END || event->arg_count) &&
	    put_body(store, event, &record))
		return -1;
	if (ARRAY_APPEND(store->records, store->count, record))
		return report_no_memory(store->report);
	return 0;
}

int store_get(struct store *store, const struct record *record,
	      struct event *event)
{
	const char *body = spool_get(&store->spool, record->body);

	if (!body)
		return -1;
	*event = (struct event){
		.kind = record->kind,
		.track = record->track,
		.time = record->time,
		.end = record->end,
		.id = record->id,
		.flow = record->flow,
	};
	if (body_unpack(event, body, &store->unpacked))
		return report_no_memory(store->report);
	return 0;
}

int store_get_stack(struct store *store, struct event *sample)
{
	const char *stack = spool_get(&store->spool, sample->id);

	if (!stack)
		return -1;
	if (body_unpack_stack(sample, stack, &store->unpacked))
		return report_no_memory(store->report);
	return 0;
}

/* Give @begin a new body that has the args of @end after its own. */
static int add_args(struct store *store, struct record *begin,
		    const struct record *end)
{
	struct buffer copy = {}, room = {}, args = {};
	struct event slice, tail = { .kind = EVENT_END };
	int status = store_get(store, end, &slice);

	/* The store lends one event at a time, so one of the two is copied. */
	if (!status) {
		body_pack(&copy, &slice);
		status = store_get(store, begin, &slice);
	}
	if (!status && (copy.failed || body_unpack(&tail, copy.data, &room)))
		status = report_no_memory(store->report);
	if (!status) {
		buffer_add(&args, slice.args,
			   slice.arg_count * sizeof(*slice.args));
		buffer_add(&args, tail.args,
			   tail.arg_count * sizeof(*tail.args));
		slice.args = (void *)args.data;
		slice.arg_count += tail.arg_count;
		status = args.failed ? report_no_memory(store->report) :
				       put_body(store, &slice, begin);
	}
	buffer_free(&copy);
	buffer_free(&room);
	buffer_free(&args);
	return status;
}

int store_join(struct store *store, struct record *begin,
	       const struct record *end)
{
	begin->kind = EVENT_SLICE;
	begin->end = end->time;
	return end->body == NO_BODY ? 0 : add_args(store, begin, end);
}

void store_cut(struct store *store, int64_t start, int64_t end)
{
	size_t kept = 0;

	for (size_t i = 0; i < store->count; i++) {
		struct record record = store->records[i];
		struct part *part = &store->parts[record.part];

		if (record.time <= end &&
		    (record_is_slice(&record) ? record.end : record.time) >=
			    start) {
			store->records[kept++] = record;
		} else {
			part->events--;
			part->outside++;
		}
	}
	store->count = kept;
}
