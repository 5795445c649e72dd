// SPDX-License-Identifier: MIT
/* Split an input into rows, and let an importer read each. */
#include <inttypes.h>

#include "common/macros.h"
#include "import.h"

/* Detection gives up after this many rows that no format accounts for. */
#define DETECT_STRAYS 1000

#define LONGEST_ROW "4 MiB"
_Static_assert(WINDOW_MAX_MIB == 4, "LONGEST_ROW must name this limit");

/* What find_row() has found, unless it fails with -1. */
enum {
	FOUND_END,
	FOUND_ROW,
	FOUND_NULS,
	FOUND_LONG_ROW
};

/* Look for a CR in the bytes that are new in the window. */
static void look_for_return(struct import *in)
{
	const struct window *w = &in->window;
	const char *from = window_at(w, in->text.checked);

	in->text.seen_return |= !!memchr(from, '\r', w->end - from);
	in->text.checked = window_offset(w, w->end);
}

struct slice text_look_ahead(struct import *in, struct slice row)
{
	window_peek(&in->window, WINDOW_MAX);
	look_for_return(in);
	return (struct slice){ row.end, in->window.end };
}

/* The first newline, CR or NUL from @p on. The window ends in a NUL. */
static inline const char *find_break(const struct import *in, const char *p)
{
	return in->text.seen_return ? p + strcspn(p, "\r\n") :
				      strchrnul(p, '\n');
}

/*
 * Read until the row is whole, whose first break is at *@end and is no newline.
 * Set *@end to the end of its text, and *@next to the start of what follows.
 */
static int find_odd_end(struct import *in, const char **end, const char **next)
{
	struct window *w = &in->window;

	for (const char *p = *end;; p = find_break(in, p)) {
		size_t length = p - w->next, left = w->end - p;
		size_t returns = *p != '\r' ? 0 : p[1] != '\r' ? 1 : 2;

		*end = p;
		*next = p + returns + (p[returns] == '\n');
		if (*p && (left > returns || w->at_eof))
			return FOUND_ROW;
		if (!*p && left && !length)
			return FOUND_NULS;
		/* One NUL is part of a message, and a run of them is a hole. */
		if (!*p && left && (p[1] || (left == 1 && w->at_eof))) {
			p++;
			continue;
		}
		if (!*p && (left > 1 || w->at_eof)) {
			in->text.is_unended = true;
			return length ? FOUND_ROW : FOUND_END;
		}
		if (window_is_full(w))
			return FOUND_LONG_ROW;
		if (import_read_more(in))
			return -1;
		look_for_return(in);
		p = w->next + length;
	}
}

/* Get the window's next row, and its item with no stamps. */
static ALWAYS_INLINE int find_row(struct import *in, struct slice *row,
				  struct item *item)
{
	struct window *w = &in->window;
	const char *end = find_break(in, w->next), *next = end + 1;

	in->text.is_unended = false;
	if (UNLIKELY(*end != '\n') && *end == '\r' && end[1] == '\n') {
		next++;
	} else if (UNLIKELY(*end != '\n')) {
		int found = find_odd_end(in, &end, &next);

		if (found != FOUND_ROW)
			return found;
	}
	/* Files that were joined have a byte-order mark in the middle too. */
	*row = (struct slice){ w->next, end };
	if (UNLIKELY((uint8_t)*row->start > 0x7f) &&
	    starts_with(*row, UTF8_BOM))
		row->start += strlen(UTF8_BOM);
	item->kind = ITEM_OTHER;
	item->text = (struct slice){ row->start, next };
	item->count = 0;
	row->start = skip_colours(row->start, row->end);
	return FOUND_ROW;
}

static void pass_row(struct import *in, const struct item *item)
{
	in->window.next = item->text.end;
	in->text.in_line = item->text.end[-1] != '\n';
	in->text.row += !in->text.in_line;
}

/* A crash, or logrotate's copytruncate, leaves these. convert copies them. */
static void pass_nuls(struct import *in)
{
	struct window *w = &in->window;

	if (in->text.nuls_end != window_offset(w, w->next) + 1)
		import_skip(in, "runs of NUL bytes", 1);
	while (w->next < w->end && !*w->next)
		w->next++;
	in->text.nuls_end = window_offset(w, w->next) + 1;
}

static int pass_long_row(struct import *in)
{
	struct window *w = &in->window;

	if (import_lose(in, w->next, "lines longer than " LONGEST_ROW,
			"the line is longer than " LONGEST_ROW))
		return -1;
	while (!(w->next = memchr(w->next, '\n', w->end - w->next))) {
		w->next = w->end;
		if (w->at_eof)
			return 0;
		if (import_read_more(in))
			return -1;
		look_for_return(in);
	}
	w->next++;
	in->text.row++;
	return 0;
}

/* Get past what find_row() has @found in place of a row. Returns 0 or -1. */
static int pass_damage(struct import *in, int found)
{
	if (found == FOUND_LONG_ROW)
		return pass_long_row(in);
	pass_nuls(in);
	return 0;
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
	/* The updates of a progress meter are no lines of their own. */
	if (t->seen_stamp && t->in_line)
		return 0;
	if (stray && !t->strays++)
		t->first_stray = t->row;
	if (t->seen_stamp)
		return 0;

	keep_heading(t, row, stray);
	if (stray)
		text_note_miss(in, row);
	/* merge goes on without a file that has no times, so it must be sure. */
	if (!in->options.input.format && t->strays >= DETECT_STRAYS &&
	    !(in->sink.event && text_seems_timeless(in)))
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
	    (t->strays || t->has_lost ||
	     (in->format && in->format->recognise_start)))
		return text_refuse_stampless(in);
	if (!in->options.ticks)
		in->stamping.resolution = digits_resolution(&t->digits);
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

		if (status != FOUND_ROW) {
			if (pass_damage(in, status))
				return -1;
			continue;
		}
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
	return 0;
}

/* convert would leave such a row as it is, since no format has claimed it. */
static int check_rows_before(struct import *in)
{
	const struct near_miss *miss = &in->text.miss;

	if (!miss->is_time || in->sink.event || !in->text.read_stray)
		return 0;
	return import_say(in, true, (struct input_place){ .number = miss->row },
			  "%s %s", miss->quote, miss->why);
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
		int kind;

		if (UNLIKELY(status != FOUND_ROW)) {
			/* What follows the damage continues no event before it. */
			item.kind = ITEM_REJECTED;
			item.text = (struct slice){ in->window.next,
						    in->window.next };
			item.count = 0;
			if ((in->sink.event && take(in, &item)) ||
			    pass_damage(in, status))
				return -1;
			continue;
		}
		in->place = (struct input_place){ .at = item.text.start };
		/* A comment may name the clock or the host, whatever the format. */
		if (is_surely_comment(row))
			text_guess(in, row, &(bool){ false });
		if (is_surely_comment(row) && !in->format->reads_comments)
			kind = ROW_STAMPLESS;
		else if (UNLIKELY(t->is_unended))
			kind = text_read_unended(in, read_row, row, &item);
		else
			kind = read_row(in, row, &item) ?:
				       text_read_stray(in, row, &item);
		if (kind == ROW_EVENT) {
			item.kind = ITEM_EVENT;
			t->in_event = true;
			status = t->seen_stamp ? 0 : check_rows_before(in);
			t->seen_stamp |= item.count;
			if (item.count) {
				t->latest = item.stamps[0].value;
				digits_note(&t->digits, row, item.stamps);
			}
		} else if (kind == ROW_STAMPLESS) {
			item.count = 0;
			status = read_stampless(in, row, &item,
						is_filler && is_filler(row));
		} else {
			status = read_other(in, &item, kind);
		}
		if (status || (in->sink.item ?: take)(in, &item))
			return -1;
		pass_row(in, &item);
	}
	in->place = (struct input_place){};
	return status ?: finish(in);
}
