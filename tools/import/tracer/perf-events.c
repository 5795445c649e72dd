// SPDX-License-Identifier: MIT
/*
 * Make the events of perf script's records. After its header, a record is a sample,
 * a tracepoint, or a note of perf's own:
 *
 *	[PERIOD] [EVENT:] [FRAME]
 *	[PERIOD] SYSTEM:NAME: DETAILS
 *	PERF_RECORD_KIND DETAILS
 *
 * A call chain follows with a frame in each row, the innermost first:
 *
 *	ADDRESS [FUNCTION[+0xOFFSET]] [(MODULE)]
 */
#include "tracer.h"

/* The letters that may follow the colon in an event such as "cycles:ppp". */
#define MODIFIERS "ukhIGHpPSDWebR"

static bool is_hex(char c)
{
	return is_digit(c) || (c >= 'a' && c <= 'f');
}

/* Take any blanks and a word of hexadecimal digits, and return that, or none. */
static struct slice take_address(struct slice *rest)
{
	struct slice word = *rest;

	word.start = skip_blanks(word.start, word.end);
	word.end = word.start;
	while (word.end < rest->end && is_hex(*word.end))
		word.end++;
	if (slice_length(word) > ADDRESS_COLUMNS ||
	    (word.end < rest->end && !is_blank(*word.end)))
		word.end = word.start;
	if (slice_length(word))
		rest->start = word.end;
	return word;
}

static uint64_t address_value(struct slice address)
{
	uint64_t value = 0;

	for (const char *p = skip_blanks(address.start, address.end);
	     p < address.end; p++)
		value = value << 4 | (is_digit(*p) ? *p - '0' : *p - 'a' + 10);
	return value;
}

/* Take " (MODULE)" off the end of @rest. Both may hold other parentheses. */
static struct slice drop_module(struct slice *rest)
{
	const char *open = rest->end - 1, *close;
	struct slice module = {};
	size_t depth = 1;

	if (!slice_length(*rest) || *open != ')')
		return module;
	while (depth) {
		close = open;
		open = memrchr(rest->start, '(', close - rest->start);
		if (!open)
			return module;
		depth--;
		while ((close = memrchr(open, ')', close - open)))
			depth++;
	}
	if (open == rest->start || !is_blank(open[-1]))
		return module;
	module = (struct slice){ open + 1, rest->end - 1 };
	rest->end = open;
	return module;
}

/* Read @rest, which follows the @address of a frame. */
static inline void read_symbol(struct slice address, struct slice rest,
			       struct frame *frame)
{
	struct slice bare;

	frame->module = drop_module(&rest);
	rest.start = skip_blanks(rest.start, rest.end);
	drop_all(&rest, is_blank);
	bare = rest;
	if (drop_all(&bare, is_hex) && drop_char(&bare, 'x') &&
	    drop_char(&bare, '0') && drop_char(&bare, '+'))
		rest = bare;
	if (is_text(rest, "[unknown]"))
		rest.end = rest.start;
	frame->function = rest;
	frame->address = slice_length(rest) ? 0 : address_value(address);
}

/* Nearly every row is a frame in perf's own columns, which need no scanning. */
static inline bool read_frame(struct slice row, struct frame *frame)
{
	struct slice address = row;

	if (slice_length(row) > 1 + ADDRESS_COLUMNS && *row.start == '\t' &&
	    is_hex(row.start[ADDRESS_COLUMNS]) &&
	    row.start[1 + ADDRESS_COLUMNS] == ' ' &&
	    (row.start[1] == ' ' || row.start[1] == 'f')) {
		row.start += 1 + ADDRESS_COLUMNS;
		address.end = row.start;
	} else {
		address = take_address(&row);
	}
	read_symbol(address, row, frame);
	return slice_length(address);
}

/*
 * A sample with no call chain has its frame at the end of its first row. Fields
 * such as the address of the data come before that, so take the last word that
 * is aligned as an address is.
 */
static bool read_own_frame(struct slice row, struct frame *frame)
{
	struct slice rest = row;

	while (slice_length(rest)) {
		const char *start = rest.start;

		if (!slice_length(take_address(&rest))) {
			if (!slice_length(take_word(&rest)))
				break;
		} else if (rest.start - start > ADDRESS_COLUMNS) {
			row.start = start;
		}
	}
	return read_frame(row, frame);
}

static bool is_tracepoint(struct slice name)
{
	const char *p = memchr(name.start, ':', slice_length(name));

	/* On a hybrid CPU, perf writes "cpu_core/cycles:P/". */
	if (!p || starts_with(name, "mem:") ||
	    memchr(name.start, '/', p - name.start))
		return false;
	while (++p < name.end)
		if (!strchr(MODIFIERS, *p))
			return true;
	return false;
}

/* Take the period and the name of the event, as far as @row has them. */
static void take_event_name(struct slice *row, struct event *sample)
{
	struct slice rest = *row, word = take_word(&rest);

	/* Digits that fill the columns of an address are an address. */
	if (slice_length(word) &&
	    skip_digits(word.start, word.end) == word.end &&
	    word.end - row->start <= ADDRESS_COLUMNS) {
		*row = rest;
		word = take_word(&rest);
	}
	if (drop_char(&word, ':')) {
		sample->name = word;
		*row = rest;
	}
}

/* Add the frames of the rows of @chain. Returns the rows before the first. */
static struct slice read_chain(struct import *in, struct slice chain,
			       bool has_details)
{
	struct tracer *tracer = in->state;
	struct slice before = { chain.start, chain.start };

	while (slice_length(chain)) {
		bool indented = is_blank(*chain.start);
		struct frame frame;

		if (read_frame(take_row(&chain), &frame) &&
		    (indented || !has_details))
			buffer_add(&tracer->frames, &frame, sizeof(frame));
		else if (has_details && !tracer->frames.length)
			before.end = chain.start;
		else
			import_skip(in,
				    "lines of a call chain that are no frames",
				    1);
	}
	return before;
}

/* @rest is "IN" or "OUT", perhaps with "preempt". Returns as runs_emit_note(). */
static int decode_switch(struct import *in, struct slice rest, bool is_wide)
{
	struct slice word = take_word(&rest);
	const struct switch_note note = {
		is_text(word, "OUT"),
		is_text(take_word(&rest), "preempt"),
		is_wide,
	};

	if (!note.is_out && !is_text(word, "IN"))
		return 1;
	return runs_emit_note(in, &note);
}

static int decode_note(struct import *in, struct slice rest)
{
	const struct tracer *tracer = in->state;
	struct slice name = { rest.start, rest.start }, count;
	int status = 1;

	while (name.end < rest.end &&
	       (*name.end == '_' || is_digit(*name.end) ||
		(*name.end >= 'A' && *name.end <= 'Z')))
		name.end++;
	rest.start = name.end;
	count = rest;
	if (is_text(name, "PERF_RECORD_LOST") && take_text(&count, " lost ") &&
	    tracer_note_loss(in, tracer->source.cpu, count))
		return -1;
	if (starts_with(name, "PERF_RECORD_SWITCH"))
		status = decode_switch(
			in, rest, is_text(name, "PERF_RECORD_SWITCH_CPU_WIDE"));
	if (status <= 0)
		return status;
	take_text(&rest, ":");
	return tracer_emit_instant(in, name, trimmed(rest));
}

static int decode_sample(struct import *in, struct slice rest)
{
	struct tracer *tracer = in->state;
	struct slice row = rest;
	struct event sample = {
		.kind = EVENT_SAMPLE,
		.track = tracer->source.track,
		.time = tracer->source.time,
		.cpu = tracer->source.cpu,
		.name = { rest.start, rest.start },
	};
	struct frame frame;
	bool tracepoint;

	row.end = take_row(&rest).end;
	take_event_name(&row, &sample);
	tracepoint = is_tracepoint(sample.name);
	tracer->frames.length = 0;
	if (!tracepoint && read_own_frame(row, &frame) && !slice_length(rest))
		buffer_add(&tracer->frames, &frame, sizeof(frame));
	rest = read_chain(in, rest, tracepoint);
	if (tracer->frames.failed)
		return import_fail(in, "out of memory");
	sample.frames = (const struct frame *)tracer->frames.data;
	sample.frame_count = tracer->frames.length / sizeof(frame);

	/* A tracepoint with a call chain is a sample too. */
	if (tracepoint || (!sample.frame_count && slice_length(row))) {
		row.end = rest.end;
		if (tracer_emit_tracepoint(in, sample.name, trimmed(row)))
			return -1;
		if (!sample.frame_count)
			return 0;
	}
	return import_emit(in, &sample);
}

static int decode_record(struct import *in, struct slice text)
{
	take_text(&text, ":");
	if (starts_with(text, " PERF_RECORD_"))
		return decode_note(in, trimmed(text));
	return decode_sample(in, text);
}

static void locate(struct import *in, struct slice row,
		   const struct tracer_match *header)
{
	struct slice task, rest;
	int32_t tid;

	row.end = header->task_end ?: row.start;
	task = trimmed(row);
	rest = task;
	/* perf calls a thread whose name it does not know ":TID". */
	if (take_text(&rest, ":") && take_int(&rest, &tid) &&
	    !slice_length(rest))
		task = rest;
	tracer_locate(in, header, task);
}

const struct tracer perf_tracer = { locate, .decode = decode_record };
