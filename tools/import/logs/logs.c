// SPDX-License-Identifier: MIT
/*
 * Make the events of a log. A row with a timestamp is a message, and the rows
 * without one that follow it, such as a stack trace, are part of it.
 */
#include "logs.h"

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
 */
struct log {
	void *state;
	struct event message;
	struct buffer text;
};

static int emit_message(struct import *in)
{
	struct log *log = in->state;
	struct event event = log->message;

	if (!log->text.length)
		return 0;
	event.name = buffer_slice(&log->text);
	drop_all(&event.name, is_line_end);
	log->text.length = 0;
	in->place = (struct input_place){ .number = event.row };
	return import_emit(in, &event);
}

static void start_log(struct import *in, struct event *first)
{
	__int128 time = (__int128)first->time + in->options.input.offset;

	import_skip(in, BEFORE_FIRST, in->text.missed_rows);
	first->track =
		tracks_named(&in->tracks, TRACK_TOP, slice_of(in->stream.name));
	if (!import_clock(in).domain && time >= UNIX_TIME_MIN &&
	    time < UNIX_TIME_MAX)
		in->clock = (struct input_clock){ DOMAIN(RAWCLOCK_REALTIME),
						  CLOCK_BY_VALUES };
}

static int take_row(struct import *in, const struct item *item)
{
	struct log *log = in->state;
	struct slice row = item->text;

	if (item->count) {
		if (emit_message(in))
			return -1;
		log->message.time = item->stamps[0].value;
		log->message.row = in->text.row;
		if (!log->message.track)
			start_log(in, &log->message);
	} else if (!log->message.track) {
		import_skip(in, BEFORE_FIRST, has_text(row));
		return 0;
	} else if (log->text.length > MESSAGE_MAX && emit_message(in)) {
		return -1;
	}

	drop_all(&row, is_line_end);
	buffer_add(&log->text, row.start, slice_length(row));
	buffer_add(&log->text, "\n", 1);
	return log->text.failed ? import_fail(in, "out of memory") : 0;
}

int log_read(struct import *in, void *state, read_row_fn *read_row,
	     is_filler_fn *is_filler)
{
	struct log log = { state, .message.kind = EVENT_LOG };
	int status;

	in->state = &log;
	status = text_read(in, read_row, is_filler, take_row) ?:
								emit_message(in);
	in->state = NULL;
	buffer_free(&log.text);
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
