/* SPDX-License-Identifier: MIT */
/*
 * The importers of perf and ftrace. Both tracers print a record as a row with a
 * header, and perhaps further rows, such as a call chain. Both print the same
 * tracepoints, and both have a binary file that their own tool turns into that text.
 *
 *  1. perf.c or ftrace.c finds the header of a row, and in it the timestamp, with
 *     the help of header.c. That is all that convert needs. systrace.c takes
 *     ftrace's rows out of a page of HTML.
 *  2. For merge, tracer.c gathers the rows of each record.
 *  3. perf-events.c or ftrace-events.c finds the record's thread, and makes its
 *     events. Tracepoints go on to sched.c, and what programs have written to
 *     trace_marker goes to marker.c. runs.c follows the context switches.
 *
 * perf-data.c and ftrace-dat.c start the tools that print the binary files.
 */
#ifndef IMPORT_TRACER_TRACER_H
#define IMPORT_TRACER_TRACER_H

#include "header.h"

/**
 * struct tracer_source - where and when a record was written
 * @time: when
 * @track: the track of the thread
 * @cpu: the CPU, or CPU_UNKNOWN
 * @has_tid: the thread's id is known, and not made up from its name
 */
struct tracer_source {
	int64_t time;
	uint32_t track;
	int32_t cpu;
	bool has_tid;
};

/**
 * struct runs - what the CPUs run; see runs.c
 * @all: an entry for each
 * @count: the number of @all
 * @index: finds an entry, as its index plus 1
 * @firsts: the threads that the first switch of a CPU has left
 * @is_partial: some switches are not in the input, so none can be trusted to be
 *	the last of its CPU
 */
struct runs {
	struct run *all;
	size_t count;
	struct id_map index;
	struct id_map firsts;
	bool is_partial;
};

/**
 * struct switch_note - perf's note that the record's thread has got or left a CPU
 * @is_out: it has left
 * @is_preempted: it could have run on
 * @is_wide: all threads of that CPU are traced
 */
struct switch_note {
	bool is_out;
	bool is_preempted;
	bool is_wide;
};

/**
 * struct tracer - the state of either importer
 * @locate: reads the header of a @row
 * @decode: emits the events of a record, of which @text follows the timestamp
 * @match: the header of the latest row
 * @has_pids: the first event had a pid
 * @source: the source of the record whose rows are being gathered. The window
 *	holds that record, from the end of its timestamp on.
 * @length: how many bytes it has so far
 * @frames: the call stack of a sample
 * @runs: what the CPUs run
 * @seen_waking: the input has sched_waking, which comes before each sched_wakeup
 * @warned_of_loss: that warning is given only once
 */
struct tracer {
	void (*locate)(struct import *in, struct slice row,
		       const struct tracer_match *header);
	int (*decode)(struct import *in, struct slice text);
	struct tracer_match match;
	bool has_pids;
	struct tracer_source source;
	size_t length;
	struct buffer frames;
	struct runs runs;
	bool seen_waking;
	bool warned_of_loss;
};

/* What the state of each importer starts as. */
extern const struct tracer perf_tracer, ftrace_tracer;

/* As text_read(), with @tracer as the import's state while it runs. */
int tracer_read(struct import *in, struct tracer *tracer, read_row_fn *read_row,
		is_filler_fn *is_filler);

/* If events have a pid, a row without one only continues a payload. */
static inline bool tracer_is_event(struct import *in)
{
	struct tracer *tracer = in->state;

	if (!in->text.seen_stamp)
		tracer->has_pids = tracer->match.task_end;
	return tracer->match.task_end || !tracer->has_pids;
}

/* Find the timestamp of ftrace's @row. Returns false if it has none. */
bool ftrace_match(struct slice row, struct tracer_match *match);
read_row_fn ftrace_read_row;
is_filler_fn ftrace_is_filler;

/* These two are @print in struct format. */
int perf_data_print(struct import *in);
int trace_dat_print(struct import *in);

/* Set the source by the ids in @header, and give its thread the name @task. */
void tracer_locate(struct import *in, const struct tracer_match *header,
		   struct slice task);

/* Note that the tracer has lost events of @cpu, as many as @count starts with. */
int tracer_note_loss(struct import *in, int32_t cpu, struct slice count);

/* Note that the thread of the present record is still running. */
void runs_note_record(struct import *in);

/* Emit the switch @event, after a gap if it does not follow from the last. */
int runs_emit_switch(struct import *in, struct event *event);

/* Emit what follows from @note. Returns 0, or 1 if nothing does, or -1. */
int runs_emit_note(struct import *in, const struct switch_note *note);

/* Start a gap on @cpu, or on all for CPU_UNKNOWN. */
int runs_lose(struct import *in, int32_t cpu);

void runs_free(struct runs *runs);

/* Count the rows of @text after its first as skipped. */
void tracer_skip_sequels(struct import *in, struct slice text);

/* Emit an instant. @details is any text that goes with it. */
int tracer_emit_instant(struct import *in, struct slice name,
			struct slice details);

/* Emit the tracepoint @name, which may start with its system and a colon. */
int tracer_emit_tracepoint(struct import *in, struct slice name,
			   struct slice details);

/* Emit the @text that a program has written to trace_marker. */
int tracer_emit_marker(struct import *in, struct slice text);

/* These take text off the start of @rest, and return whether it was there. */

static inline bool take_text(struct slice *rest, const char *text)
{
	if (!starts_with(*rest, text))
		return false;
	rest->start += strlen(text);
	return true;
}

/* A decimal number that fits, with any minus sign. */
static inline bool take_int(struct slice *rest, int32_t *value)
{
	bool negative = starts_with(*rest, "-");
	const char *first = rest->start + negative, *p = first;
	int64_t number = 0;

	for (; p < rest->end && is_digit(*p) && number <= INT32_MAX; p++)
		number = 10 * number + (*p - '0');
	if (p == first || number > INT32_MAX)
		return false;
	*value = (int32_t)(negative ? -number : number);
	rest->start = p;
	return true;
}

/* Take any blanks, and return the bytes from there up to the next white space. */
static inline struct slice take_word(struct slice *rest)
{
	const char *start = skip_blanks(rest->start, rest->end), *p = start;

	while (p < rest->end && (unsigned char)*p > ' ')
		p++;
	rest->start = p;
	return (struct slice){ start, p };
}

static inline struct slice trimmed(struct slice text)
{
	while (text.start < text.end && is_white(*text.start))
		text.start++;
	drop_all(&text, is_white);
	return text;
}

/* Take a row and its newline, and return the row. */
static inline struct slice take_row(struct slice *rest)
{
	const char *newline = memchr(rest->start, '\n', slice_length(*rest));
	struct slice row = { rest->start, newline ?: rest->end };

	rest->start = newline ? newline + 1 : rest->end;
	drop_all(&row, is_white);
	return row;
}

#endif /* IMPORT_TRACER_TRACER_H */
