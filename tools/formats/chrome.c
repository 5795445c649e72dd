// SPDX-License-Identifier: MIT
/*
 * Chrome's trace event JSON, as Chrome and PyTorch write it. An event's time is
 * the trace's baseTimeNanoseconds plus the event's ts, in microseconds.
 *
 * The base may come after the events. So a first pass looks ahead until it has
 * found the base, and a second pass hands out the items.
 */
#include "chrome-scan.h"
#include "format.h"

#define UNIX_TIME_2001 1000000000000000000

/**
 * struct chrome_reader - the state of the reader
 * @scanner: the current pass
 * @taken: how many of the scanner's finds were handed out
 * @paused: the last item was ITEM_PAUSE, so the window may move
 * @warned_of_embedded: that warning is given only once
 */
struct chrome_reader {
	struct scanner scanner;
	size_t taken;
	bool paused;
	bool warned_of_embedded;
};

/* A log's row or a task's name may start with a bracket too, so look further. */
static bool chrome_recognise(struct window *w, size_t at)
{
	bool list = window_has(w, at, "[");

	if (window_has(w, at, "/*"))
		return true;
	if (!list && !window_has(w, at, "{"))
		return false;
	at = window_skip_space(w, at + 1);
	if (window_has(w, at, list ? "{" : "\"") || window_has(w, at, "/*") ||
	    window_has(w, at, "// "))
		return true;
	/* Otherwise it is JSON only if the list or object is empty and alone. */
	if (window_has(w, at, list ? "]" : "}"))
		at = window_skip_space(w, at + 1);
	return window_peek(w, at) < 0;
}

static struct slice slice_of(const struct window *w, struct extent extent)
{
	return (struct slice){ window_at(w, extent.start),
			       window_at(w, extent.end) };
}

static const char *skip_space(const char *p, const char *end)
{
	while (p < end && *p && strchr(" \t\r\n", *p))
		p++;
	return p;
}

/* The start of what follows the last good token and its comma or colon. */
static const char *next_token(const struct scanner *s)
{
	const char *end = s->window->end;
	const char *p = skip_space(window_at(s->window, s->token_end), end);

	return p < end && *p && *p == s->separator ? skip_space(p + 1, end) : p;
}

static int refuse_syntax(const struct scanner *s)
{
	unsigned char *error = yajl_get_error(s->yajl, 0, NULL, 0);
	const char *text = error ? (const char *)error : "";

	/* The place that yajl would name depends on where a read ended. */
	window_fail(s->window, next_token(s), "bad JSON: %.*s",
		    (int)strcspn(text, "\n"), text);
	yajl_free_error(s->yajl, error);
	return -1;
}

/* Report what is wrong after the settled bytes, if anything is. */
static int check_scan(const struct scanner *s)
{
	const struct window *w = s->window;
	const char *rest;

	if (s->fault)
		return window_fail(w, window_at(w, s->fault_at), "%s",
				   s->fault);
	if (s->status == yajl_status_error)
		return refuse_syntax(s);
	if (window_is_full(w))
		return window_fail(w, w->next,
				   "the event or value is longer than %d MiB",
				   WINDOW_MAX_MIB);
	if (!w->at_eof)
		return 0;
	/* A tracer that was killed leaves a bare list open, which is valid. */
	if (s->depth && !(s->depth == 1 && s->list_depth == 1))
		return window_fail(w, w->end, "the JSON is cut off");
	if (!s->seen_list)
		return window_fail(w, NULL, "found no list of traceEvents");
	rest = next_token(s);
	if (rest < w->end && *rest != '/')
		return window_fail(w, rest, "bad JSON: stray text at the end");
	return 0;
}

/*
 * When a token is cut off, yajl scans it from its start each time it gets more.
 * Reading until the unsettled bytes have doubled keeps the total cost linear,
 * however little each read brings.
 */
static int read_more(struct reader *reader)
{
	struct chrome_reader *c = reader->state;
	struct window *w = &reader->window;
	ptrdiff_t unsettled = w->end - w->next;

	do {
		if (window_fill(w))
			return -1;
	} while (!w->at_eof && !window_is_full(w) &&
		 w->end - w->next < 2 * unsettled);
	c->paused = false;
	c->taken = 0;
	scan_more(&c->scanner);
	return 0;
}

/* Start a pass, with the window at the start of the input. */
static int start_pass(struct reader *reader, bool base_only)
{
	struct chrome_reader *c = reader->state;
	struct window *w = &reader->window;

	if (reader->preamble && window_peek(w, reader->preamble - 1) < 0)
		return window_fail(w, NULL, "the file shrank as it was read");
	scan_close(&c->scanner);
	if (!scan_open(&c->scanner, w, reader->preamble, base_only))
		return window_fail(w, NULL, "out of memory");
	scan_more(&c->scanner);
	return 0;
}

static int learn_base(struct reader *reader, struct slice text)
{
	static const struct clock_clue unix_time = {
		"baseTimeNanoseconds suggests", "realtime", { "tai" }
	};

	if (reader_read_number(reader, text, SCALE_NANOSECONDS, &reader->base))
		return -1;
	if (reader->base >= UNIX_TIME_2001)
		reader_suggest_clock(reader, text.start, &unix_time);
	return 0;
}

static int look_for_base(struct reader *reader)
{
	struct chrome_reader *c = reader->state;
	const struct scanner *s = &c->scanner;
	struct window *w = &reader->window;

	if (start_pass(reader, true))
		return -1;
	while (!s->count) {
		/* The scanner stops with no fault if there can be no base. */
		if (s->status == yajl_status_client_canceled && !s->fault)
			return 0;
		w->next = window_at(w, s->settled);
		if (check_scan(s))
			return -1;
		if (w->at_eof)
			return 0;
		if (read_more(reader))
			return -1;
	}
	return learn_base(reader, slice_of(w, s->finds[0].time));
}

static int chrome_start(struct reader *reader)
{
	/* JSON often comes as a single text line, whose number is no help. */
	reader->window.cite_offsets = true;
	if (look_for_base(reader) || window_rewind(&reader->window))
		return -1;
	return start_pass(reader, false);
}

static int read_event(struct reader *reader, const struct find *find,
		      struct item *item)
{
	struct stamp *stamp = &item->stamps[0];

	item->kind = ITEM_EVENT;
	if (!find->time.end)
		return 1;
	*stamp = (struct stamp){ slice_of(&reader->window, find->time),
				 .scale = SCALE_MICROSECONDS };
	if (reader_read_number(reader, stamp->text, stamp->scale,
			       &stamp->value))
		return -1;
	/* Metadata, such as the name of a thread, has 0 for "no time". */
	if (find->metadata && !stamp->value)
		return 1;
	if (__builtin_add_overflow(stamp->value, reader->base, &stamp->value))
		return reader_refuse(reader, stamp->text, TIME_OUT_OF_RANGE);
	if (find->duration.end)
		stamp->duration = slice_of(&reader->window, find->duration);
	item->count = 1;
	return 1;
}

static int read_base(struct reader *reader, const struct find *find,
		     struct item *item)
{
	struct stamp *stamp = &item->stamps[0];

	*stamp = (struct stamp){ slice_of(&reader->window, find->time),
				 .scale = SCALE_NANOSECONDS };
	if (reader_read_number(reader, stamp->text, stamp->scale,
			       &stamp->value))
		return -1;
	if (stamp->value != reader->base)
		return reader_refuse(
			reader, stamp->text,
			"contradicts an earlier baseTimeNanoseconds");
	item->kind = ITEM_BASE;
	item->count = 1;
	return 1;
}

/* Make @item of the next find, or of the bytes that come before it. */
static int take_find(struct reader *reader, struct item *item)
{
	struct chrome_reader *c = reader->state;
	const struct find *find = &c->scanner.finds[c->taken];
	struct slice text = slice_of(&reader->window, find->text);

	if (reader->window.next < text.start)
		return reader_take(reader, item, ITEM_OTHER, text.start);
	c->taken++;
	reader_take(reader, item, ITEM_OTHER, text.end);
	if (find->kind == FIND_EVENT)
		return read_event(reader, find, item);
	if (find->kind == FIND_BASE)
		return read_base(reader, find, item);
	if (!c->warned_of_embedded)
		window_warn(
			&reader->window, text.end - 1,
			"warning: the trace inside systemTraceEvents is copied unchanged");
	c->warned_of_embedded = true;
	return 1;
}

static int chrome_next(struct reader *reader, struct item *item)
{
	struct chrome_reader *c = reader->state;
	struct window *w = &reader->window;
	const char *settled;

	if (c->paused && read_more(reader))
		return -1;
	if (c->taken < c->scanner.count)
		return take_find(reader, item);
	settled = window_at(w, c->scanner.settled);
	if (w->next < settled)
		return reader_take(reader, item, ITEM_OTHER, settled);
	if (check_scan(&c->scanner))
		return -1;
	if (!w->at_eof) {
		c->paused = true;
		return reader_take(reader, item, ITEM_PAUSE, w->next);
	}
	if (w->next < w->end)
		return reader_take(reader, item, ITEM_OTHER, w->end);
	return 0;
}

static void chrome_stop(struct reader *reader)
{
	struct chrome_reader *c = reader->state;

	scan_close(&c->scanner);
}

static const struct reader_ops chrome_ops = {
	.state_size = sizeof(struct chrome_reader),
	.start = chrome_start,
	.next = chrome_next,
	.stop = chrome_stop,
};

const struct format chrome_format = {
	.name = "chrome",
	.aliases = { "json" },
	.summary = "Chrome trace JSON, as PyTorch writes it",
	.clock = "monotonic",
	.recognise = chrome_recognise,
	.ops = &chrome_ops,
};
