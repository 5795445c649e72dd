// SPDX-License-Identifier: MIT
/* Split an input into rows, settle its format, and let that format read each. */
#include <inttypes.h>
#include <stdlib.h>

#include "text-detect.h"
#include "text.h"

/* Detection gives up after this many rows that no format accounts for. */
#define DETECT_STRAYS 1000
/* A longer row is not kept as the heading. */
#define HEADING_MAX 16384

/**
 * struct text_reader - the state of the reader
 * @in: the part that the format sees
 * @rival: a format that may yet replace the detected one, or NULL
 * @searched: the window has no newline between its next byte and this one
 * @paused: the last item was ITEM_PAUSE, so the window may move
 * @seen_return: the input has a CR, so each row must be searched for one
 * @warned_of_return: that warning is given only once
 * @in_event: the last row was an event or its sequel
 * @rejected: there has been an ITEM_REJECTED
 * @strays: the number of rows that are not events, comments, filler or blank
 * @first_stray: the row number of the first of them
 * @miss: why they have no timestamp, as long as no row has had one
 * @heading_is_stray: the heading of @in is one of them
 * @heading: its bytes
 */
struct text_reader {
	struct text_input in;
	const struct format *rival;
	const char *searched;
	bool paused;
	bool seen_return;
	bool warned_of_return;
	bool in_event;
	bool rejected;
	uint64_t strays;
	uint64_t first_stray;
	struct near_miss miss;
	bool heading_is_stray;
	char heading[HEADING_MAX];
};

/* Read the rows from now on as @format, if that is not NULL. */
static int adopt(struct reader *reader, const struct format *format)
{
	struct text_reader *t = reader->state;

	if (!format)
		return 0;
	if (reader_set_format(reader, format))
		return -1;
	t->rival = NULL;
	free(t->in.state);
	t->in.state = calloc(1, format->text->state_size ?: 1);
	if (!t->in.state)
		return window_fail(&reader->window, NULL, "out of memory");
	return 0;
}

/* Let @row decide the format, or overturn a provisional decision. */
static int settle_format(struct reader *reader, struct slice row)
{
	struct text_reader *t = reader->state;
	bool ticks = reader->options.ticks;

	if (!reader->format) {
		if (adopt(reader, text_detect(&t->in, row)))
			return -1;
		if (reader->format && reader->format->text->provisional)
			t->rival = text_detect_rival(row, ticks);
	}
	if (t->rival && t->rival->text->confirm(row))
		return adopt(reader, t->rival);
	return 0;
}

static int refuse_stampless(const struct reader *reader)
{
	const struct input_options *input = &reader->options.input;
	const struct text_reader *t = reader->state;
	const struct window *w = &reader->window;

	if (input->fields)
		return window_fail(
			w, NULL,
			"found no timestamps in a key or column of --field '%s'%s",
			input->fields,
			input->time_format ? " that fit --time-format" : "");
	if (t->miss.why)
		return report_error(w->report, "%s:%" PRIu64 ": %s %s",
				    w->stream.name, t->miss.row, t->miss.quote,
				    t->miss.why);
	if (input->time_format)
		return window_fail(
			w, NULL, "found no timestamps that fit --time-format");
	return window_fail(
		w, NULL, "found no timestamps %s",
		reader->format ?
			reader->format->text->advice :
			"in any known format; name their key or column with --field, or their layout with --time-format");
}

/* A task's name may start with '#' too, but hardly with "# ". */
static inline bool is_surely_comment(struct slice row)
{
	if (row.start == row.end || (*row.start != '#' && *row.start != '/'))
		return false;
	return starts_with(row, "# ") || starts_with(row, "#\t") ||
	       starts_with(row, "// ");
}

/* Keep @row if it could be the header of a table. A comment is second choice. */
static void keep_heading(struct text_reader *t, struct slice row, bool stray)
{
	struct slice letters = row;

	drop_all(&letters, is_not_alpha);
	if (letters.start == letters.end || slice_length(row) > HEADING_MAX ||
	    (t->heading_is_stray && !stray))
		return;
	row.start += starts_with(row, "#");
	t->heading_is_stray = stray;
	t->in.heading.start = t->heading;
	t->in.heading.end = mempcpy(t->heading, row.start, slice_length(row));
}

/* Returns 1 if the format is to see the comment @row as well, 0 or -1. */
static __attribute__((noinline)) int read_comment(struct reader *reader,
						  struct slice row)
{
	struct text_reader *t = reader->state;

	t->in_event = false;
	text_detect_origin(reader, row);
	if (!reader->format && adopt(reader, text_detect_banner(&t->in, row)))
		return -1;
	return reader->format && reader->format->text->reads_comments;
}

/* Whether there is a known reason for @row, which is not blank, to have no time. */
static bool is_expected(const struct format *format, struct slice row)
{
	if (format ? format->text->is_filler && format->text->is_filler(row) :
		     text_detect_filler(row))
		return true;
	row.start = skip_blanks(row.start, row.end);
	return starts_with(row, "#") || starts_with(row, "//");
}

/* Learn from a row that comes before the first timestamp. Returns 1 or -1. */
static __attribute__((noinline)) int read_early(struct reader *reader,
						struct slice row, bool stray)
{
	struct text_reader *t = reader->state;

	keep_heading(t, row, stray);
	if (stray)
		text_detect_near_miss(&t->in, row, &t->miss);
	if (!reader->options.input.format && t->strays >= DETECT_STRAYS)
		return refuse_stampless(reader);
	return 1;
}

static inline int read_stampless(struct reader *reader, struct slice row,
				 struct item *item)
{
	struct text_reader *t = reader->state;
	struct slice text = row;
	bool stray;

	drop_all(&text, is_blank);
	if (text.start == text.end) {
		t->in_event = false;
		return 1;
	}
	if (t->in_event)
		item->kind = ITEM_SEQUEL;
	stray = !is_expected(reader->format, row);
	if (stray && !t->strays++)
		t->first_stray = window_row(&reader->window, row.start);
	return t->in.seen_stamp ? 1 : read_early(reader, row, stray);
}

/* Finish @item, of whose @row the format has not made an event. */
static int read_other(struct reader *reader, struct slice row,
		      struct item *item, int kind)
{
	struct text_reader *t = reader->state;

	item->count = 0;
	if (kind == ROW_STAMPLESS)
		return read_stampless(reader, row, item);
	if (kind == ROW_SEQUEL) {
		item->kind = ITEM_SEQUEL;
		t->in_event = true;
	} else if (kind == ROW_OWN) {
		t->in_event = false;
	} else if (reader->rejecting) {
		reader->rejecting = false;
		item->kind = ITEM_REJECTED;
		t->in_event = true;
		t->rejected = true;
	} else {
		return -1;
	}
	return 1;
}

static struct slice without_returns(struct slice row)
{
	while (drop_char(&row, '\r'))
		;
	return row;
}

/* A progress meter separates its updates with CRs, so they are all one row. */
static void check_inner_return(struct reader *reader, struct slice row)
{
	const char *last = memrchr(row.start, '\r', row.end - row.start);
	struct text_reader *t = reader->state;

	if (!last || t->warned_of_return)
		return;
	row.start = last + 1;
	if (!text_detect(&t->in, row))
		return;
	t->warned_of_return = true;
	window_warn(
		&reader->window, last,
		"warning: timestamps after a lone CR are taken for text; to convert them, pipe the file through tr '\\r' '\\n'");
}

/* Fill in @item, whose text is one row up to @row_end, and perhaps a newline. */
static int read_row(struct reader *reader, struct item *item,
		    const char *row_end)
{
	struct slice row = { item->text.start, row_end };
	struct text_reader *t = reader->state;
	int kind = ROW_STAMPLESS;

	if (t->seen_return) {
		row = without_returns(row);
		check_inner_return(reader, row);
	}
	/* Files that were concatenated have a byte-order mark in the middle. */
	if (starts_with(row, UTF8_BOM))
		row.start += strlen(UTF8_BOM);
	row.start = skip_colours(row.start, row.end);
	if (is_surely_comment(row)) {
		int wanted = read_comment(reader, row);

		if (wanted <= 0)
			return wanted ?: read_stampless(reader, row, item);
	}
	if ((!reader->format || t->rival) && settle_format(reader, row))
		return -1;
	if (reader->format)
		kind = reader->format->text->read_row(&t->in, row, item);
	if (kind != ROW_EVENT)
		return read_other(reader, row, item, kind);
	item->kind = ITEM_EVENT;
	t->in_event = true;
	if (item->count)
		t->in.seen_stamp = true;
	return 1;
}

/* Check the bytes that remain when no newline can be found for them. */
static int check_last_row(const struct window *w)
{
	struct slice row = without_returns((struct slice){ w->next, w->end });

	/* Such a file is one row, so only its first timestamp would be found. */
	if (window_row(w, row.start) == 1 &&
	    memchr(row.start, '\r', row.end - row.start))
		return window_fail(
			w, row.start,
			"lines end in a lone CR; pipe the file through tr '\\r' '\\n'");
	if (window_is_full(w))
		return window_fail(w, row.start,
				   "the line is longer than %d MiB",
				   WINDOW_MAX_MIB);
	return 0;
}

static int finish(struct reader *reader)
{
	const struct text_reader *t = reader->state;
	uint64_t strays =
		t->strays - (t->in.heading_is_header && t->heading_is_stray);

	/* A format that its first bytes have given away must have a timestamp. */
	if (!t->in.seen_stamp && !t->rejected &&
	    (t->strays || (reader->format && reader->format->recognise)))
		return refuse_stampless(reader);
	/* A decoder keeps such rows with the event before them. */
	if (strays && !reader->options.for_decoder)
		report_warning(
			reader->window.report,
			"%s:%" PRIu64
			": warning: no timestamp; lines like this are copied unchanged (%" PRIu64
			" in all)",
			reader->window.stream.name, t->first_stray, strays);
	return 0;
}

static int read_more(struct reader *reader)
{
	struct text_reader *t = reader->state;
	struct window *w = &reader->window;
	size_t kept = w->end - w->next;

	if (window_fill(w))
		return -1;
	t->paused = false;
	t->searched = w->next + kept;
	if (!t->seen_return)
		t->seen_return =
			memchr(t->searched, '\r', w->end - t->searched);
	return 0;
}

/* Hand out what the window holds when it has no further newline. */
static int take_rest(struct reader *reader, struct item *item)
{
	struct text_reader *t = reader->state;
	struct window *w = &reader->window;

	if (!w->at_eof && !window_is_full(w)) {
		t->paused = true;
		return reader_take(reader, item, ITEM_PAUSE, w->next);
	}
	if (w->next == w->end)
		return finish(reader);
	if (check_last_row(w))
		return -1;
	t->searched = w->end;
	reader_take(reader, item, ITEM_OTHER, w->end);
	return read_row(reader, item, w->end);
}

static int text_next(struct reader *reader, struct item *item)
{
	struct text_reader *t = reader->state;
	const char *newline;

	if (t->paused && read_more(reader))
		return -1;
	newline = memchr(t->searched, '\n', reader->window.end - t->searched);
	if (!newline)
		return take_rest(reader, item);
	t->searched = newline + 1;
	reader_take(reader, item, ITEM_OTHER, newline + 1);
	return read_row(reader, item, newline);
}

static int text_start(struct reader *reader)
{
	struct text_reader *t = reader->state;

	t->in.reader = reader;
	t->in.heading = (struct slice){ t->heading, t->heading };
	t->paused = true;
	if (adopt(reader, reader->format))
		return -1;
	return window_rewind(&reader->window);
}

static void text_stop(struct reader *reader)
{
	struct text_reader *t = reader->state;

	free(t->in.state);
}

const struct reader_ops text_reader_ops = {
	.state_size = sizeof(struct text_reader),
	.start = text_start,
	.next = text_next,
	.stop = text_stop,
};
