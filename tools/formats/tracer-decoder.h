/* SPDX-License-Identifier: MIT */
/*
 * What the decoders of perf and of ftrace share. Both tracers print a record as
 * a row with a header, and perhaps further rows, such as a call chain. Both
 * print the same tracepoints, and both have a binary file that their own tool
 * turns into that text.
 */
#ifndef FORMATS_TRACER_DECODER_H
#define FORMATS_TRACER_DECODER_H

#include "common/buffer.h"
#include "decoder.h"
#include "io/tool.h"
#include "tracer.h"

#define CPU_UNKNOWN (-1)

/**
 * struct tracer_source - where and when a record was written
 * @time: when
 * @track: the track of the thread
 * @cpu: the CPU, or CPU_UNKNOWN
 */
struct tracer_source {
	int64_t time;
	uint32_t track;
	int32_t cpu;
};

/**
 * struct tracer_decoder - the state of either decoder
 * @locate: reads the header of a @row; the format sets this when it starts
 * @decode: emits the events of the record; likewise
 * @tool: prints the binary file, or is NULL if the input is text
 * @source: the source of the record whose rows are being gathered
 * @text: what follows its timestamp so far, or NULL if there is no such record
 * @rows: the number of its rows
 * @held_rows: how many of them the reader's window has passed
 * @held: its text, if that is any
 * @frames: the call stack of a sample
 * @running: for each CPU, one more than the tid that it last switched to
 * @broken_switches: how many switches did not leave that thread
 * @seen_waking: the input has sched_waking, which comes before each sched_wakeup
 * @warned_of_loss: that warning is given only once
 * @warned_of_layout: and so is this one
 */
struct tracer_decoder {
	void (*locate)(struct decoder *decoder, struct slice row,
		       const struct tracer_match *header);
	int (*decode)(struct decoder *decoder, struct slice text);
	struct tool *tool;
	struct tracer_source source;
	struct slice text;
	uint64_t rows;
	uint64_t held_rows;
	struct buffer held;
	struct buffer frames;
	struct id_map running;
	uint64_t broken_switches;
	bool seen_waking;
	bool warned_of_loss;
	bool warned_of_layout;
};

/* Take the text of the decoder's binary file from @command. */
int tracer_run(struct decoder *decoder, const struct tool_command *command);

/* The members of struct decoder_ops that have these names. */
int tracer_take(struct decoder *decoder, const struct item *item);
int tracer_finish(struct decoder *decoder);
void tracer_stop(struct decoder *decoder);

/* Set the source by the ids in @header, and give its thread the name @task. */
void tracer_locate(struct decoder *decoder, const struct tracer_match *header,
		   struct slice task);

/* Note that the tracer has lost the number of events that @count starts with. */
void tracer_note_loss(struct decoder *decoder, struct slice count);

/* Count the rows of @text after its first as skipped. */
void tracer_skip_sequels(struct decoder *decoder, struct slice text);

/* Emit an instant. @details is any text that goes with it. */
int tracer_emit_instant(struct decoder *decoder, struct slice name,
			struct slice details);

/* Emit the tracepoint @name, which may start with its system and a colon. */
int tracer_emit_tracepoint(struct decoder *decoder, struct slice name,
			   struct slice details);

/* Emit the @text that a program has written to trace_marker. */
int tracer_emit_marker(struct decoder *decoder, struct slice text);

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

static inline bool is_text(struct slice text, const char *wanted)
{
	return slice_length(text) == strlen(wanted) &&
	       starts_with(text, wanted);
}

static inline bool is_white(char c)
{
	return is_blank(c) || c == '\r' || c == '\n';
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

#endif /* FORMATS_TRACER_DECODER_H */
