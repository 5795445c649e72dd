// SPDX-License-Identifier: MIT
/*
 * Make the events of a log. A row with a timestamp is a message, and the rows
 * without one that follow it, such as a stack trace, are part of it.
 */
#include "cells.h"
#include "heading.h"
#include "rows.h"
#include "stray.h"
#include "writer.h"

/* A longer message goes on in another event with the same time. */
#define MESSAGE_MAX (WINDOW_MAX / 4)

#define BEFORE_FIRST "lines before the first time"

/* This is in 2128. */
#define UNIX_TIME_MAX 5000000000000000000

/**
 * struct log - a log that is being read
 * @state: that of its format; this must come first
 * @message: the event that is being put together; it has no track before the first
 * @text: its text lines so far
 * @on_kernel_clock: it is on the perf clock; see struct text
 * @awaits_time: @text is the start of the next message, whose time is yet to come
 * @is_dropping: the latest event was left out, so the rows that continue it go too
 * @is_filler: that of its format, or NULL
 * @strays: reads the timestamps that its format does not
 * @heads: how its latest messages began
 * @rows: reads its rows if it is a table
 * @before: the number of text lines before the first time
 */
struct log {
	void *state;
	struct event message;
	struct buffer text;
	bool on_kernel_clock;
	bool awaits_time;
	bool is_dropping;
	is_filler_fn *is_filler;
	struct strays strays;
	struct heads heads;
	struct rows rows;
	uint64_t before;
};

static int emit_message(struct import *in)
{
	struct log *log = in->state;
	struct event event = log->message;
	bool of_next_row = in->text.on_kernel_clock;
	int status;

	if (!log->text.length || log->awaits_time)
		return 0;
	event.name = buffer_slice(&log->text);
	drop_all(&event.name, is_line_end);
	log->text.length = 0;
	in->place = (struct input_place){ .number = event.row };
	in->text.on_kernel_clock = log->on_kernel_clock;
	status = import_emit(in, &event);
	in->text.on_kernel_clock = of_next_row;
	return status;
}

int log_await_time(struct import *in)
{
	struct log *log = in->state;

	if (emit_message(in))
		return -1;
	log->awaits_time = true;
	return 0;
}

int log_take_header(struct import *in, struct slice header, char delimiter,
		    bool has_slices)
{
	struct log *log = in->state;

	return in->sink.event ? rows_start(in, &log->rows, header, delimiter,
					   has_slices) :
				0;
}

static int start_log(struct import *in, struct slice row, struct slice stamp)
{
	struct log *log = in->state;
	struct event *first = &log->message;
	__int128 time = (__int128)first->time + in->options.input.offset;
	char delimiter = 0;

	log->before += in->text.missed_rows;
	first->track =
		tracks_named(&in->tracks, TRACK_TOP, slice_of(in->stream.name));
	if (!import_clock(in).domain && time >= UNIX_TIME_MIN &&
	    time < UNIX_TIME_MAX)
		in->clock = (struct input_clock){ DOMAIN(RAWCLOCK_REALTIME),
						  CLOCK_BY_VALUES };
	/* Whoever names a format of logs wants messages. */
	if (!log->rows.delimiter && !in->options.input.format)
		delimiter = heading_find_delimiter(in, row, stamp);
	return delimiter ?
		       log_take_header(in, in->text.heading, delimiter, false) :
		       0;
}

/* Start the message of a @row. Returns 1, or 0 if it has become other events, or -1. */
static int start_message(struct import *in, struct slice row,
			 const struct item *item)
{
	struct log *log = in->state;
	struct event *message = &log->message;
	bool is_whole = !log->awaits_time;

	if (emit_message(in))
		return -1;
	message->time = item->stamps[0].value;
	message->row = in->text.row;
	message->level = LEVEL_UNKNOWN;
	message->pid = 0;
	message->rank = RANK_NONE;
	log->on_kernel_clock = in->text.on_kernel_clock;
	log->awaits_time = false;
	log->is_dropping = false;
	row.start = skip_colours(row.start, row.end);
	if (!message->track && start_log(in, row, item->stamps[0].text))
		return -1;
	if (log->rows.delimiter && is_whole) {
		in->place = (struct input_place){ .number = message->row };
		return rows_take(in, &log->rows, row, item, message);
	}
	writer_read_row(in, &log->heads, message, row, item->stamps[0].text);
	return 1;
}

static int take_row(struct import *in, const struct item *item)
{
	struct log *log = in->state;
	struct slice row = item->text;

	drop_all(&row, is_line_end);
	if (item->count) {
		int status = start_message(in, row, item);

		if (status <= 0)
			return status;
	} else if (log->rows.is_used && rows_is_header(&log->rows, row)) {
		return emit_message(in) ?:
			       log_take_header(in, row, log->rows.delimiter,
					       log->rows.has_slices);
	} else if (item->kind == ITEM_REJECTED) {
		if (emit_message(in))
			return -1;
		log->text.length = 0;
		log->awaits_time = false;
		log->is_dropping = true;
		return 0;
	} else if (log->awaits_time && log->text.length <= MESSAGE_MAX) {
		/* The row is kept until its time comes. */
	} else if (!log->message.track || log->is_dropping ||
		   log->awaits_time) {
		log->before += !log->message.track && has_text(row);
		return 0;
	} else if (!log->text.length && row_is_empty(row)) {
		return 0;
	} else if (log->text.length > MESSAGE_MAX && emit_message(in)) {
		return -1;
	}

	buffer_add(&log->text, row.start, slice_length(row));
	buffer_add(&log->text, "\n", 1);
	return log->text.failed ? import_fail(in, "out of memory") : 0;
}

static int read_stray(struct import *in, struct slice row, struct item *item)
{
	struct log *log = in->state;

	if (!has_text(row) || *row.start == '#' || starts_with(row, "//") ||
	    (log->is_filler && log->is_filler(row)))
		return ROW_STAMPLESS;
	return stray_read(in, &log->strays, row, item);
}

int log_read(struct import *in, void *state, read_row_fn *read_row,
	     is_filler_fn *is_filler)
{
	struct log log = { state, .message.kind = EVENT_LOG,
			   .is_filler = is_filler };
	int status;

	in->state = &log;
	in->text.read_stray = read_stray;
	status = text_read(in, read_row, is_filler, take_row) ?:
								emit_message(in);
	/* The header of a table is in the names of its counters or args. */
	import_skip(in, BEFORE_FIRST,
		    log.before - (log.before && log.rows.is_used));
	import_skip(in, CUT_ROWS, log.awaits_time && log.text.length);
	in->state = NULL;
	buffer_free(&log.text);
	rows_free(&log.rows);
	return status;
}

static bool is_host_part(char c)
{
	return is_alnum(c) || c == '-' || c == '.' || c == '_';
}

struct slice syslog_host(struct slice rest)
{
	struct slice host = { .start = rest.start + starts_with(rest, " ") },
		     task;
	bool lower = false;

	for (host.end = host.start;
	     host.end < rest.end && is_host_part(*host.end); host.end++)
		lower |= is_lower(*host.end) || is_digit(*host.end);
	/* A word in capitals is a level, and a number is a pid. */
	if (!lower || host.start == rest.start ||
	    skip_digits(host.start, host.end) == host.end ||
	    !starts_with((struct slice){ host.end, rest.end }, " "))
		return (struct slice){};
	task.start = host.end + 1;
	task.end = memchr(task.start, ' ', rest.end - task.start) ?: rest.end;
	if (slice_is(task, "kernel:") ||
	    (drop_char(&task, ':') && drop_char(&task, ']') &&
	     drop_all(&task, is_digit) && drop_char(&task, '[')))
		return host;
	return (struct slice){};
}
