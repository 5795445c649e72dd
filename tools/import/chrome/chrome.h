/* SPDX-License-Identifier: MIT */
/*
 * The importer of Chrome's trace event JSON, as Chrome and PyTorch write it. An
 * event's time is the trace's base plus the event's ts, in microseconds.
 *
 *  1. recognise.c tells a trace from a log.
 *  2. ahead.c finds the base, which may come after the events, and looks at the
 *     first events. From those facts, producer.c tells the trace's clock.
 *  3. walk.c goes through the JSON. It stops at each event, which parse.c takes
 *     apart, and at each member outside the events that members.c knows. For
 *     merge, recover.c finds where to go on after damage.
 *  4. chrome.c reads the times of both, and times.c those in an event's args. That
 *     is all that convert needs.
 *  5. For merge, events.c makes the events. places.c gives them their tracks, and
 *     async.c does that for asynchronous operations.
 */
#ifndef IMPORT_CHROME_CHROME_H
#define IMPORT_CHROME_CHROME_H

#include "async.h"
#include "input/import.h"
#include "members.h"
#include "places.h"

/* A reason for import_skip(). */
#define MALFORMED_EVENTS "malformed events"

/**
 * struct walk - a pass over a trace
 * @in: the input, whose window's next byte is the one after the token before
 * @raw: takes each event
 * @json: the place in the input
 * @token: the event or the member that the walk has stopped at
 * @member: which member that is
 * @list_depth: the depth directly inside the open list of events, or 0
 * @seen_list: there has been a list of events
 * @is_bare: the trace is nothing but that list
 * @is_ahead: this pass only looks ahead, so it counts no loss and makes no pause
 * @is_trial: moreover, damage ends it and is not to be reported
 * @lost_phase: the ph of the latest event, if that is not whole and shows one
 * @loss: the latest damage that it has passed over, as import_skip() names it
 * @resumed: the offset after the byte at which it has then gone on
 * @wasted: the number of bytes that it has gone through in vain for that
 * @path: the place outside the events
 */
struct walk {
	struct import *in;
	struct chrome_event *raw;
	struct json json;
	struct json_token token;
	const struct chrome_member *member;
	int list_depth;
	bool seen_list;
	bool is_bare;
	bool is_ahead;
	bool is_trial;
	char lost_phase;
	const char *loss;
	uint64_t resumed;
	uint64_t wasted;
	struct json_path path;
};

enum walk_stop {
	WALK_FAILED = -1,
	WALK_END,
	WALK_EVENT,
	WALK_MEMBER,
};

/* Start at the top of the trace. The window must be at the start of the input. */
int walk_start(struct walk *walk, struct import *in, bool is_ahead);

/* Start a trial at the window's next byte, as if an event of traceEvents ended there. */
void walk_start_trial(struct walk *walk, struct import *in);

/* Go on to the next stop. In convert any damage is a failure. */
enum walk_stop walk_next(struct walk *walk);

/* Go on at the window's next byte, as if @before were all that came before it. */
void walk_resume(struct walk *walk, const char *before);

/* Count a loss, unless the walk only looks ahead. */
void walk_lose(struct walk *walk, const char *reason);

/*
 * Pass over the break that the walk has come to, or else the token that has no end,
 * up to the next event or known member of the trace. Count that for @reason, or for
 * @at_end if nothing follows.
 * Returns 0, or -1.
 */
int walk_recover(struct walk *walk, const char *reason, const char *at_end);

/* So many events show where the times of a trace lie, even if two are wrong. */
#define SAMPLES_MAX 5

/**
 * struct trace_facts - what is known about a trace before its first event
 * @base_member: the first member that states a base, or NULL
 * @base: its value in nanoseconds
 * @names_monotonic: Chrome's name for the clock is that of CLOCK_MONOTONIC
 * @names_other: it is another name
 * @is_damaged: the search for a base has met damage
 * @producer: who has written it
 * @origin: its host and its rank
 * @is_gloo: the latest process group that it has listed uses gloo
 * @sample_count: the number of @samples
 * @samples: the first few ts that are above 0, sorted, in nanoseconds
 */
struct trace_facts {
	const struct chrome_member *base_member;
	int64_t base;
	bool names_monotonic;
	bool names_other;
	bool is_damaged;
	enum producer producer;
	struct input_origin origin;
	bool is_gloo;
	int sample_count;
	int64_t samples[SAMPLES_MAX];
};

/* A ts from the midst of the trace's first events, or 0 if there is none. */
static inline int64_t chrome_usual_time(const struct trace_facts *facts)
{
	return facts->samples[facts->sample_count / 2];
}

/* Add to @facts what the member or the event says at which @walk has stopped. */
void chrome_note_fact(struct trace_facts *facts, const struct walk *walk);
void chrome_note_event(struct trace_facts *facts, const struct walk *walk);

/* Read the first events, and as much more as it takes to find a base. 0 or -1. */
int chrome_look_ahead(struct import *in, struct trace_facts *facts);

/* Whether the trace's producer counts from a base, and none has been found. */
bool chrome_lacks_base(const struct trace_facts *facts);

/* Tell the import its base, its clock and how it was stamped. Returns 0, or -1. */
int chrome_apply_facts(struct import *in);

/* Whether the event with this @stamp lies so far from the others that it is wrong. */
bool chrome_is_stray(const struct import *in, const struct stamp *stamp);

/**
 * struct chrome - the state of the importer
 * @facts: what the trace has said about itself
 * @raw: the present event
 * @moved: a copy of its text, in which the times of its args are converted
 * @places: gives it its track
 * @async: does that for asynchronous operations
 * @name: room to put a counter's name together
 * @near: the values of ts that are surely not stray
 * @timed: the number of events that have had a time and were kept
 * @strays: the number of those that were stray, and not for a ts of 0 or less
 * @gaps: the number of losses that may have had a begin or an end in them
 * @seen_untimed: something other than metadata has had no time
 * @seen_malformed: an event has had a ts or a dur that cannot be read
 * @seen_base: the walk has come to the base
 * @warned_of_args: that warning is given only once
 */
struct chrome {
	struct trace_facts facts;
	struct chrome_event raw;
	struct buffer moved;
	struct places places;
	struct async_table async;
	struct buffer name;
	struct scope_range near;
	uint64_t timed;
	uint64_t strays;
	uint64_t gaps;
	bool seen_untimed;
	bool seen_malformed;
	bool seen_base;
	bool warned_of_args;
};

/* Note that an event of this @phase is lost, or if that is 0 any number of any kind. */
static inline void chrome_note_gap(struct chrome *c, char phase)
{
	c->gaps += !phase || phase == 'B' || phase == 'E';
}

#define LIST_OF_RECORDS \
	"if this is a list of log records, put each on a line of its own with: jq -c '.[]'"

/* Whether a trace starts at the offset @at, perhaps after some other text. */
bool chrome_recognise(struct window *w, size_t at);

/* Refuse the trace if there is such text. Returns 0, or -1. */
int chrome_refuse_wrapped(struct import *in);

/*
 * Add the stamp @text to @item, with the base added, unless it is 0 and
 * @zero_is_none. Returns 0, or -1.
 */
static inline int chrome_add_stamp(struct import *in, struct item *item,
				   struct slice text, int scale,
				   bool zero_is_none)
{
	struct stamp *stamp = &item->stamps[item->count];

	if (import_read_number(in, text, scale, &stamp->value))
		return -1;
	if (zero_is_none && !stamp->value)
		return 0;
	if (__builtin_add_overflow(stamp->value, in->base, &stamp->value))
		return import_refuse(in, text, TIME_OUT_OF_RANGE);
	stamp_set_number(stamp, text, scale);
	item->count++;
	return 0;
}

/*
 * Add to @item, which has its ts, a stamp for each known time in the args of the
 * present event. For convert, warn of another number there that looks like a time.
 */
int chrome_find_times(struct import *in, struct item *item);

/* For merge: put those times on the output's clock. One that cannot be becomes null. */
int chrome_move_times(struct import *in, const struct item *item);

/* Give the sink what the present event, whose times are in @item, stands for. */
int chrome_emit(struct import *in, const struct item *item);

#endif /* IMPORT_CHROME_CHROME_H */
