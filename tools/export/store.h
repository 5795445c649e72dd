/* SPDX-License-Identifier: MIT */
/*
 * The store holds the events of all inputs until they can be written in order. Each
 * input has a part of its own, which a thread can fill or read without a lock. A part
 * keeps a small record of each event in memory and the event's body in a spool, so
 * its memory does not depend on the size of names, args and call stacks.
 *
 *  1. Call store_init().
 *  2. For each input, call part_add() for each of its events, and part_close().
 *  3. Call part_cut() for a window.
 *  4. Write the store with one of the exporters of export.h.
 *
 * A function that returns int gives 0, or -1 with the cause in the report.
 */
#ifndef EXPORT_STORE_H
#define EXPORT_STORE_H

#include "common/macros.h"
#include "align/align.h"
#include "input/import.h"
#include "io/spool.h"

#define STORE_MAX_PARTS 10000
#define STORE_MAX_EVENTS 1000000000
#define STORE_IS_FULL \
	"merge takes at most " STRINGIFY(STORE_MAX_EVENTS) " events in all"

/* The parts that are being read share this many bytes for their spools' caches. */
#define STORE_CACHE_SIZE (16 << 20)

/* The end of a slice that has none. Every time is less. */
#define END_NEVER INT64_MAX

/**
 * struct record - what a part keeps of an event in memory
 * @time: when it happened, on the clock of the output
 * @end: its end, or @time if it has no duration
 * @id: in place of @end for a flow point, a begin or an end. For a sample it is a
 *	hash of what was counted.
 * @own_time: when it happened on its input's clock. Begins are paired with ends by
 *	this, since a step may put them in another order on the output's.
 * @body: its handle in the spool
 * @track: the number of its track
 * @kind: an enum event_kind
 * @flow: an enum flow_point
 * @has_end: it is a begin that has found its end
 * @is_refused: it has no @time, and is kept only so that no other takes its partner
 * @is_shadowed: it is the scheduler's, but is shown as an instant
 * @is_fringe: it lies outside the window, and only tells the states at its edges
 */
struct record {
	int64_t time;
	union {
		int64_t end;
		uint64_t id;
	};
	int64_t own_time;
	uint64_t body;
	uint32_t track;
	uint8_t kind;
	uint8_t flow;
	bool has_end : 1;
	bool is_refused : 1;
	bool is_shadowed : 1;
	bool is_fringe : 1;
};

/* All that a message tells of its writer; see struct event. */
struct author {
	uint32_t track;
	int32_t pid;
	int32_t rank;
};

static inline uint64_t author_key(const struct event *message)
{
	return hash_word(message->track, (uint64_t)message->rank << 32 |
						 (uint32_t)message->pid);
}

#define RANK_NAME_SIZE 32

/**
 * struct part - what one input has contributed
 * @name: the input's name
 * @log: a number that is equal for the parts that share a clock log
 * @host_name: the name of the host in that log, or NULL
 * @origin: what the input says of itself
 * @clock: the name of its clock, or NULL
 * @bound: its error bound in nanoseconds, or UINT64_MAX if it has none
 * @correction: what the alignment of the hosts has added to its times, at their middle
 * @tracks: its tracks, which the store frees. The caller sets the members up to
 *	here, at any time before it writes.
 * @number: its place in the store
 * @first: the time of its first event, or END_NEVER if it has none
 * @last: the latest time at which an event of it starts or ends
 * @start: the start of the window, or INT64_MIN
 * @has_sched: it has events of the scheduler
 * @has_switches: some are context switches
 * @has_gaps: some context switches are missing
 * @has_samples: it has samples
 * @has_flows: it has flow points
 * @was_set_back: a later event has got an earlier time
 * @lone_ends: how many events were dropped because they end nothing
 * @lone_flows: how many flow points are not drawn because they touch no slice
 * @outside: how many events were dropped because they lie outside the window
 * @fringe: how many of those are still among the @records
 * @records: one for each event. A pair of a begin and an end becomes one.
 * @count: the number of @records
 * @spool: the bodies. Whoever uses the part sets the spool's report and cache size.
 * @stack_index: finds a recent call stack by its hash, as an index of @stacks plus 1
 * @stacks: the handles of those stacks
 * @stack_count: the number of @stacks
 * @author_index: finds an author by its key, as an index of @authors plus 1
 * @authors: those of its messages
 * @author_count: the number of @authors
 * @unpacked: the args or frames of the event that was fetched last
 * @mark: see part_get_marked()
 * @next_mark: the index of the mark after the latest that was found
 * @last_rank: room for the text of the arg "last rank"
 */
struct part {
	const char *name;
	int log;
	const char *host_name;
	struct input_origin origin;
	const char *clock;
	uint64_t bound;
	int64_t correction;
	struct tracks tracks;
	uint32_t number;
	int64_t first;
	int64_t last;
	int64_t start;
	bool has_sched;
	bool has_switches;
	bool has_gaps;
	bool has_samples;
	bool has_flows;
	bool was_set_back;
	uint64_t lone_ends;
	uint64_t lone_flows;
	uint64_t outside;
	size_t fringe;
	struct record *records;
	size_t count;
	struct spool spool;
	struct id_map stack_index;
	uint64_t *stacks;
	size_t stack_count;
	struct id_map author_index;
	struct author *authors;
	size_t author_count;
	struct buffer unpacked;
	const struct call_mark *mark;
	size_t next_mark;
	char last_rank[RANK_NAME_SIZE];
} __attribute__((aligned(CACHE_LINE)));

/*
 * @report takes the messages of what one thread does with all @parts. @job, unless it
 * is NULL, is their alignment, with an input for each part. @axis is that of the times.
 */
struct store {
	struct report *report;
	struct part *parts;
	size_t part_count;
	struct spool_file file;
	const struct alignment *job;
	int axis;
};

/* Make @part_count empty parts. Call store_free() even if this fails. */
int store_init(struct store *store, size_t part_count, struct report *report);
void store_free(struct store *store);

/* Add @event, which this may change. See struct record for the other arguments. */
int part_add(struct part *part, struct event *event, int64_t own_time,
	     bool is_refused);

/*
 * Turn each begin into a slice, which lasts until its end or until END_NEVER, and
 * ask @keep about that slice. It returns 1, or 0 to drop the slice, or -1.
 *
 * Then sort the records by time. At one time, longer slices come first and flow
 * points last. Other ties keep their order.
 */
int part_close(struct part *part,
	       int (*keep)(void *context, const struct record *slice),
	       void *context);

/*
 * Drop the events that lie wholly before @start or after @end. Some stay as a fringe:
 * the value that each counter has at @start, and the scheduler's events up to the
 * first switch after @end.
 */
void part_cut(struct part *part, int64_t start, int64_t end);

/* Drop the fringe, but the values of counters only unless it @keeps_values. */
void part_trim(struct part *part, bool keeps_values);

/* Make the event of @record, which lasts until the next call on @part. */
int part_get(struct part *part, const struct record *record,
	     struct event *event);

/*
 * A sample comes with no frames, but with an @id that stands for them. This adds
 * the frames, and ends the life of the sample's name.
 */
int part_get_stack(struct part *part, struct event *sample);

/* Give the record @begin the time and the args of the record @end. */
int part_join(struct part *part, struct record *begin,
	      const struct record *end);

/* Give up the memory that only adding and getting events needs. */
int part_rest(struct part *part);

enum part_choice {
	PARTS_ALL,
	PARTS_WITH_SCHED
};

/*
 * Call @take for the records of the chosen parts in that same order, and in a tie for the
 * earlier part first. It returns 0, or -1 to stop.
 */
int store_each(struct store *store, enum part_choice choice,
	       int (*take)(void *context, struct part *part,
			   struct record *record),
	       void *context);

/* The number of records but the fringe, and the times of the first and last of all. */
struct store_range {
	size_t count;
	int64_t first;
	int64_t last;
};

struct store_range store_range(const struct store *store);

static inline bool record_is_slice(const struct record *record)
{
	return record->kind == EVENT_SLICE || record->kind == EVENT_INSTANT;
}

static inline bool record_is_sched(const struct record *record)
{
	return record->kind == EVENT_SWITCH || record->kind == EVENT_WAKING ||
	       record->kind == EVENT_GAP;
}

#endif /* EXPORT_STORE_H */
