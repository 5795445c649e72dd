// SPDX-License-Identifier: MIT
/* Split an input into rows, and let an importer read each. */
#include <inttypes.h>
#include <stdio.h>

#include "common/macros.h"
#include "import.h"

/* Detection gives up after this many rows that no format accounts for. */
#define DETECT_STRAYS 1000

static struct slice without_returns(struct slice row)
{
	while (drop_char(&row, '\r'))
		;
	return row;
}

/* A progress meter separates its updates with CRs, so they are all one row. */
static void check_inner_return(struct import *in, struct slice row)
{
	const char *last = memrchr(row.start, '\r', slice_length(row));
	bool is_filler;

	if (!last || in->text.warned_of_return ||
	    !text_guess(in, (struct slice){ last + 1, row.end }, &is_filler))
		return;
	in->text.warned_of_return = true;
	import_warn_at(
		in, last,
		"warning: timestamps after a lone CR are taken for text; to convert them, pipe the file through tr '\\r' '\\n'");
}

/* Look for a CR in the bytes that are new in the window. */
static void look_for_return(struct import *in)
{
	const struct window *w = &in->window;
	const char *from = window_at(w, in->text.checked);

	in->text.seen_return |= !!memchr(from, '\r', w->end - from);
	in->text.checked = window_offset(w, w->end);
}

/* Read until the row is whole. Returns its newline, the input's end, or NULL. */
static const char *find_late_end(struct import *in)
{
	struct window *w = &in->window;
	struct slice row;

	while (!w->at_eof && !window_is_full(w)) {
		size_t searched = w->end - w->next;
		const char *newline;

		if (import_read_more(in))
			return NULL;
		look_for_return(in);
		newline = memchr(w->next + searched, '\n',
				 w->end - w->next - searched);
		if (newline)
			return newline;
	}
	/* Such a file is one row, so only its first timestamp would be found. */
	row = without_returns((struct slice){ w->next, w->end });
	if (in->text.row == 1 && memchr(row.start, '\r', slice_length(row)))
		import_fail_at(
			in, row.start,
			"lines end in a lone CR; pipe the file through tr '\\r' '\\n'");
	else if (window_is_full(w))
		import_fail_at(in, row.start, "the line is longer than %d MiB",
			       WINDOW_MAX_MIB);
	else
		return w->end;
	return NULL;
}

/* Get the window's next row, and its item with no stamps. Returns 1, 0 or -1. */
static ALWAYS_INLINE int find_row(struct import *in, struct slice *row,
				  struct item *item)
{
	struct window *w = &in->window;
	const char *end = memchr(w->next, '\n', w->end - w->next);

	if (UNLIKELY(!end)) {
		end = find_late_end(in);
		if (!end)
			return -1;
		if (w->next == w->end)
			return 0;
	}
	/* Files that were joined have a byte-order mark in the middle too. */
	*row = (struct slice){ w->next, end };
	if (UNLIKELY((uint8_t)*row->start > 0x7f))
		row->start += window_skip_bom(w);
	item->kind = ITEM_OTHER;
	item->text = (struct slice){ row->start, end + (end < w->end) };
	item->count = 0;
	if (in->text.seen_return) {
		*row = without_returns(*row);
		check_inner_return(in, *row);
	}
	row->start = skip_colours(row->start, row->end);
	return 1;
}

static void pass_row(struct import *in, const struct item *item)
{
	in->window.next = item->text.end;
	in->text.row++;
}

/* Keep @row if it could be the header of a table. A comment is second choice. */
static void keep_heading(struct text *t, struct slice row, bool stray)
{
	struct slice letters = row;

	drop_all(&letters, is_not_alpha);
	if (letters.start == letters.end || slice_length(row) > HEADING_MAX ||
	    (t->heading_is_stray && !stray))
		return;

	row.start += starts_with(row, "#");
	t->heading_is_stray = stray;
	t->heading.end = mempcpy(t->room, row.start, slice_length(row));
}

/* Learn from a row that has no timestamp. Returns 0 or -1. */
static inline int read_stampless(struct import *in, struct slice row,
				 struct item *item, bool is_filler)
{
	struct slice text = { skip_blanks(row.start, row.end), row.end };
	struct text *t = &in->text;
	bool stray;

	if (text.start == text.end || is_surely_comment(row))
		t->in_event = false;
	if (text.start == text.end)
		return 0;
	if (t->in_event)
		item->kind = ITEM_SEQUEL;
	stray = !is_filler && *text.start != '#' && !starts_with(text, "//");
	if (stray && !t->strays++)
		t->first_stray = t->row;
	if (t->seen_stamp)
		return 0;

	keep_heading(t, row, stray);
	if (stray)
		text_note_miss(in, row);
	if (!in->options.input.format && t->strays >= DETECT_STRAYS)
		return text_refuse_stampless(in);
	return 0;
}

static int start(struct import *in)
{
	struct text *t = &in->text;

	if (t->started) {
		look_for_return(in);
		return 0;
	}
	t->started = true;
	t->row = 1;
	t->heading = (struct slice){ t->room, t->room };
	return window_rewind(&in->window);
}

static int finish(struct import *in)
{
	const struct text *t = &in->text;
	uint64_t strays =
		t->strays - (t->heading_is_header && t->heading_is_stray);

	/* A format that its first bytes have given away must have a timestamp. */
	if (!t->seen_stamp && !in->rejected &&
	    (t->strays || (in->format && in->format->recognise_start)))
		return text_refuse_stampless(in);
	/* merge keeps such rows with the event before them. */
	if (strays && !in->sink.event)
		import_say(
			in, false,
			(struct input_place){ .number = t->first_stray },
			"warning: no timestamp; lines like this are copied unchanged (%" PRIu64
			" in all)",
			strays);
	return 0;
}

int text_detect(struct import *in)
{
	struct slice row;
	struct item item;
	int status;

	if (start(in))
		return -1;
	while ((status = find_row(in, &row, &item)) > 0) {
		const struct format *format;
		bool is_filler;

		in->text.is_deciding = true;
		format = text_guess(in, row, &is_filler);
		in->text.is_deciding = false;
		if (in->window.failed)
			return -1;
		if (format)
			return import_set_format(in, format);
		if (read_stampless(in, row, &item, is_filler))
			return -1;
		in->text.missed_rows += has_text(item.text);
		look_for_return(in);
		pass_row(in, &item);
	}
	return status ?: finish(in);
}

int text_reject(struct import *in, struct slice text, const char *why)
{
	char quote[QUOTE_SIZE];

	if (!input_has(&in->options.input, INPUT_SKIP))
		return import_refuse(in, text, why);
	snprintf(in->rejection, sizeof(in->rejection), "%s %s",
		 import_quote(quote, text), why);
	in->text.rejecting = true;
	return -1;
}

/* Finish @item, of whose row the importer has made this @kind. Returns 0 or -1. */
static int read_other(struct import *in, struct item *item, int kind)
{
	struct text *t = &in->text;

	item->count = 0;
	t->in_event = kind != ROW_OWN;
	if (kind == ROW_SEQUEL)
		item->kind = ITEM_SEQUEL;
	if (kind >= 0)
		return 0;
	if (!t->rejecting)
		return -1;
	t->rejecting = false;
	item->kind = ITEM_REJECTED;
	if (!in->rejected++ && in->sink.event)
		import_warn(in, "warning: the first skipped event: %s",
			    in->rejection);
	return 0;
}

/* Whether @item is part of an event that text_reject() has failed. */
static bool is_rejected(struct text *t, const struct item *item)
{
	if (item->kind != ITEM_SEQUEL)
		t->in_rejected = item->kind == ITEM_REJECTED;
	return t->in_rejected;
}

int text_read(struct import *in, read_row_fn *read_row, is_filler_fn *is_filler,
	      int (*take)(struct import *in, const struct item *item))
{
	struct item item = { .comma = NULL };
	struct text *t = &in->text;
	struct slice row;
	int status;

	if (start(in))
		return -1;
	while ((status = find_row(in, &row, &item)) > 0) {
		int kind = ROW_STAMPLESS;

		in->place = (struct input_place){ .at = item.text.start };
		/* A comment may name the clock or the host, whatever the format. */
		if (is_surely_comment(row))
			text_guess(in, row, &(bool){ false });
		if (!is_surely_comment(row) || in->format->reads_comments)
			kind = read_row(in, row, &item);
		if (kind == ROW_EVENT) {
			item.kind = ITEM_EVENT;
			t->in_event = true;
			t->seen_stamp |= item.count;
			status = 0;
		} else if (kind == ROW_STAMPLESS) {
			item.count = 0;
			status = read_stampless(in, row, &item,
						is_filler && is_filler(row));
		} else {
			status = read_other(in, &item, kind);
		}
		if (status ||
		    (in->sink.item ? in->sink.item(in, &item) :
				     !is_rejected(t, &item) && take(in, &item)))
			return -1;
		pass_row(in, &item);
	}
	in->place = (struct input_place){};
	return status ?: finish(in);
}
