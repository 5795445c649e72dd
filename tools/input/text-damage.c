// SPDX-License-Identifier: MIT
/* Leave out or refuse a row that is cut off, or whose time cannot be read. */
#include <stdio.h>

#include "import.h"

/* A task's name is shorter than this, and may imitate a header. */
#define TASK_NAME_SIZE 16

int text_reject(struct import *in, struct slice text, const char *why)
{
	char quote[QUOTE_SIZE];

	if (!input_has(&in->options.input, INPUT_SKIP))
		return import_refuse(in, text, why);
	snprintf(in->rejection, sizeof(in->rejection), "%s %s",
		 import_quote(quote, text), why);
	if (!in->rejected++ && in->sink.event)
		import_warn(in, "warning: the first skipped event: %s",
			    in->rejection);
	in->text.rejecting = true;
	return -1;
}

int text_omit(struct import *in, const char *reason)
{
	if (!in->sink.event)
		return ROW_OWN;
	import_skip(in, reason, 1);
	in->text.rejecting = true;
	return -1;
}

int text_lose(struct import *in, struct slice text, const char *why)
{
	char quote[QUOTE_SIZE];

	if (!in->sink.event)
		return text_reject(in, text, why);
	if (in->text.is_unended && in->text.seen_stamp)
		return text_omit(in, CUT_ROWS);
	if (!in->text.has_lost)
		import_warn(in,
			    "warning: the first line that is left out: %s %s",
			    import_quote(quote, text), why);
	in->text.has_lost = true;
	return text_omit(in, "lines whose time cannot be read");
}

/* A tracer's row with "[CPU]" and a time is an event, however odd its header is. */
static int check_tracer_row(struct import *in, struct slice row)
{
	const char *p = memchr(row.start, ']', slice_length(row));
	struct slice time;

	if (!in->text.seen_stamp || !p || p - row.start < 4 || p[-4] != '[' ||
	    skip_digits(p - 3, p) != p || *row.start == '#' ||
	    *row.start == '\t')
		return ROW_STAMPLESS;
	time = (struct slice){ p, memchr(p, ':', row.end - p) ?: p };
	p = time.end;
	if (!drop_all(&time, is_digit) || p - time.end < 6 ||
	    !drop_char(&time, '.') || p - row.start < TASK_NAME_SIZE)
		return ROW_STAMPLESS;
	return text_lose(in, row, "has a time, but not the header of an event");
}

int text_read_stray(struct import *in, struct slice row, struct item *item)
{
	return in->text.read_stray ? in->text.read_stray(in, row, item) :
				     check_tracer_row(in, row);
}

static bool is_time_part(char c)
{
	return is_digit(c) || (c && strchr(" .,:/+-[T", c));
}

/* Whether a tracer's @row, of this @kind, lacks what it would have ended with. */
static bool is_incomplete(struct slice row, int kind, const struct item *item)
{
	size_t length;

	if (kind == ROW_OWN || starts_with(row, "#") || !has_text(row))
		return false;
	/* A frame of a call chain ends in its module, or is only a function. */
	if (kind != ROW_EVENT)
		return row.end[-1] != ')' && row.end[-1] != ']' &&
		       !starts_with(row, " => ") && !starts_with(row, "=> ");
	if (!item->count || *item->stamps[0].text.end != ':')
		return false;
	row.start = item->stamps[0].text.end + 1;
	length = slice_length(row);
	if (memmem(row.start, length, "prev_comm=", 10))
		return !memmem(row.start, length, "next_prio=", 10);
	return !memchr(row.start, ':', length) || row.end[-1] == '=' ||
	       row.end[-1] == '|';
}

int text_read_unended(struct import *in, read_row_fn *read_row,
		      struct slice row, struct item *item)
{
	const struct byte_stream *stream = &in->window.stream;
	bool is_cut = item->text.end == in->window.end && stream->is_cut &&
		      stream->is_cut(stream->context);
	struct slice words = row;
	int kind = ROW_STAMPLESS;

	/* What is left of @words is the row up to a time that may end it. */
	drop_all(&words, is_time_part);
	is_cut |= words.start == words.end && row.start < row.end &&
		  row.end[-1] == '.' && in->text.seen_stamp;
	if (!is_cut || !in->sink.event)
		kind = read_row(in, row, item) ?:
						 text_read_stray(in, row, item);
	for (int i = 0; kind == ROW_EVENT && i < item->count; i++) {
		struct slice text = item->stamps[i].text;

		if (text.end >= words.end &&
		    !memchr(text.end, ' ', row.end - text.end) &&
		    digits_are_missing(&in->text.digits, text))
			return text_lose(in, text, "is a time that is cut off");
	}
	if (kind < 0 || !in->sink.event)
		return kind;
	if (in->text.read_stray)
		is_cut |= kind == ROW_STAMPLESS && words.start == words.end &&
			  has_text(row);
	else
		is_cut |= is_incomplete(row, kind, item);
	/* The event that a tracer holds has lost the rest of its call chain. */
	if (is_cut && starts_with(row, "\t"))
		in->window.held = NULL;
	return is_cut ? text_omit(in, CUT_ROWS) : kind;
}
