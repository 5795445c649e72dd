/* SPDX-License-Identifier: MIT */
/*
 * The importer of Chrome's trace event JSON, as Chrome and PyTorch write it. An
 * event's time is the trace's base plus the event's ts, in microseconds.
 *
 *  1. recognise.c tells a trace from a log.
 *  2. ahead.c finds the base, which may come after the events.
 *  3. walk.c goes through the JSON. It stops at each event, which parse.c takes
 *     apart, and at each member outside the events that members.c knows.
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

/**
 * struct walk - a pass over a trace
 * @in: the input, whose window's next byte is the one after the token before
 * @json: the place in it
 * @token: the event or the member that the walk has stopped at
 * @member: which member that is
 * @list_depth: the depth directly inside the open list of events, or 0
 * @seen_list: there has been a list of events
 * @is_trial: a fault is not to be reported
 * @path: the place outside the events
 */
struct walk {
	struct import *in;
	struct json json;
	struct json_token token;
	const struct chrome_member *member;
	int list_depth;
	bool seen_list;
	bool is_trial;
	struct json_path path;
};

enum walk_stop {
	WALK_FAILED = -1,
	WALK_END,
	WALK_EVENT,
	WALK_MEMBER,
};

/* Start at the top of the trace. The window must be at the start of the input. */
int walk_start(struct walk *walk, struct import *in);

/* Start a trial at the window's next byte, as if an event of traceEvents ended there. */
void walk_start_trial(struct walk *walk, struct import *in);

/*
 * Go on to the next stop, and parse any event there into @raw. If @raw is NULL, this
 * only looks ahead: it passes over the event, and tells the sink of no pause.
 */
enum walk_stop walk_next(struct walk *walk, struct chrome_event *raw);

/**
 * struct trace_facts - what a trace says about itself, outside its events
 * @base_member: the first member that states a base, or NULL
 * @base: its value in nanoseconds
 * @names_monotonic: Chrome's name for the clock is that of CLOCK_MONOTONIC
 * @names_other: it is another name
 * @origin: its host and its rank
 */
struct trace_facts {
	const struct chrome_member *base_member;
	int64_t base;
	bool names_monotonic;
	bool names_other;
	struct input_origin origin;
};

/* Add to @facts what the member says at which @walk has stopped. */
void chrome_note_fact(struct trace_facts *facts, const struct walk *walk);

/* Read until there is a base before the events, or else to the end. 0 or -1. */
int chrome_look_ahead(struct import *in, struct trace_facts *facts);

/**
 * struct chrome - the state of the importer
 * @facts: what the trace has said about itself
 * @raw: the present event
 * @moved: a copy of its text, in which the times of its args are converted
 * @places: gives it its track
 * @async: does that for asynchronous operations
 * @name: room to put a counter's name together
 * @seen_base: the walk has come to the base
 * @seen_time: an event has had a time
 * @warned_of_embedded: that warning is given only once
 * @warned_of_args: and so is this one
 * @warned_of_stacks: and this one
 */
struct chrome {
	struct trace_facts facts;
	struct chrome_event raw;
	struct buffer moved;
	struct places places;
	struct async_table async;
	struct buffer name;
	bool seen_base;
	bool seen_time;
	bool warned_of_embedded;
	bool warned_of_args;
	bool warned_of_stacks;
};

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
