/* SPDX-License-Identifier: MIT */
/*
 * The store holds the events of all inputs until they can be written in order.
 * It keeps a small record of each in memory and the event's body in a spool, so
 * its memory does not depend on the size of names, args and call stacks.
 *
 *  1. For each input, call store_add_part(), store_add() for each of its events,
 *     and store_close_part().
 *  2. Call store_sort(), and store_cut() for a window.
 *  3. Write the store with export_write(), from export.h.
 *
 * A function that returns int gives 0, or -1 with the cause in the report.
 */
#ifndef EXPORT_STORE_H
#define EXPORT_STORE_H

#include "formats/decoder.h"
#include "io/spool.h"

#define STORE_MAX_PARTS 10000
#define STORE_MAX_EVENTS 1000000000

/* The end of a slice that has none. Every time is less. */
#define END_NEVER INT64_MAX

/**
 * struct record - what the store keeps of an event in memory
 * @time: when it happened
 * @end: its end, or @time if it has no duration
 * @id: in place of @end for a flow point, a begin or an end
 * @body: its handle in the spool
 * @track: the number of its track within its part
 * @part: the number of its part
 * @kind: an enum event_kind
 * @flow: an enum flow_point
 */
struct record {
	int64_t time;
	union {
		int64_t end;
		uint64_t id;
	};
	uint64_t body;
	uint32_t track;
	uint16_t part;
	uint8_t kind;
	uint8_t flow;
};

/**
 * struct part - what one input has contributed
 * @name: the input's name
 * @log: a number that is equal for the parts that share a clock log
 * @host_name: the name of the host in that log, or NULL
 * @origin: what the input says of itself
 * @tracks: its tracks, which the store frees
 * @first: the time of its first event, or END_NEVER if it has none
 * @last: the latest time at which an event of it starts or ends
 * @events: the number of its events that are left. A pair of a begin and an end
 *	counts as one.
 * @lone_ends: how many were dropped because they end nothing
 * @lone_flows: how many flow points were dropped because they touch no slice
 * @outside: how many were dropped because they lie outside the window
 *
 * The caller sets the members up to @tracks, at any time before it writes.
 */
struct part {
	const char *name;
	int log;
	const char *host_name;
	struct input_origin origin;
	struct tracks tracks;
	int64_t first;
	int64_t last;
	uint64_t events;
	uint64_t lone_ends;
	uint64_t lone_flows;
	uint64_t outside;
};

/**
 * struct store - the events of all inputs
 * @report: takes the cause of a failure
 * @parts: one for each input
 * @part_count: the number of @parts
 * @records: one for each event
 * @count: the number of @records
 * @closed: how many of those belong to parts that are closed
 * @spool: the bodies
 * @stack_index: finds a recent call stack by its hash, as an index of @stacks plus 1
 * @stacks: the handles of those stacks
 * @stack_count: the number of @stacks
 * @packed: the body that is being stored
 * @unpacked: the args or frames of the event that was fetched last
 */
struct store {
	struct report *report;
	struct part *parts;
	size_t part_count;
	struct record *records;
	size_t count;
	size_t closed;
	struct spool spool;
	struct id_map stack_index;
	uint64_t *stacks;
	size_t stack_count;
	struct buffer packed;
	struct buffer unpacked;
};

void store_init(struct store *store, struct report *report);
void store_free(struct store *store);

/* Returns the new part, which moves when another is added, or NULL. */
struct part *store_add_part(struct store *store, const char *name);

/* Add @event, which this may change, to the latest part. */
int store_add(struct store *store, struct event *event);

/* Make the event of @record, which lasts until the next call on @store. */
int store_get(struct store *store, const struct record *record,
	      struct event *event);

/*
 * A sample comes with no frames, but with an @id that stands for them. This adds
 * the frames, and ends the life of the sample's name.
 */
int store_get_stack(struct store *store, struct event *sample);

/* Turn the record @begin into a slice that lasts until the record @end. */
int store_join(struct store *store, struct record *begin,
	       const struct record *end);

/*
 * Turn each begin of the latest part into a slice, which lasts until its end or
 * until END_NEVER. Then call @convert for each event, in order of time, to move it
 * to the common clock. That returns 1, or 0 to drop the event, or -1.
 */
int store_close_part(struct store *store,
		     int (*convert)(void *context, int64_t *time, int64_t *end),
		     void *context);

/*
 * Sort the records by time. At one time, longer slices come first and flow points
 * last. Other ties keep their order.
 */
int store_sort(struct store *store);

/* Drop the events that lie wholly before @start or after @end. */
void store_cut(struct store *store, int64_t start, int64_t end);

static inline bool record_is_slice(const struct record *record)
{
	return record->kind == EVENT_SLICE || record->kind == EVENT_INSTANT;
}

#endif /* EXPORT_STORE_H */
