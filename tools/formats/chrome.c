// SPDX-License-Identifier: MIT
/*
 * Chrome's trace event JSON, as Chrome and PyTorch write it. An event's time is
 * the trace's base plus the event's ts, in microseconds. The first stamp of an
 * event is its ts, and any others are the times in its args.
 *
 * The base may come after the events. So a first pass looks ahead for it, and a
 * second pass hands out the items.
 */
#include "chrome.h"
#include "format.h"

#define UNIX_TIME_2001 1000000000000000000

/**
 * struct chrome_reader - the state of the reader
 * @scanner: the second pass
 * @outline: what the trace has said about its times
 * @taken: how many of the scanner's finds were handed out
 * @paused: the last item was ITEM_PAUSE, so the window may move
 * @seen_base: the second pass has come to the base
 * @seen_time: an event has had a time
 * @warned_of_embedded: that warning is given only once
 * @warned_of_args: and so is this one
 * @warned_of_stacks: and this one
 */
struct chrome_reader {
	struct scanner scanner;
	struct outline outline;
	size_t taken;
	bool paused;
	bool seen_base;
	bool seen_time;
	bool warned_of_embedded;
	bool warned_of_args;
	bool warned_of_stacks;
};

static void apply_clock_name(struct reader *reader,
			     const struct outline *outline)
{
	static const struct clock_clue named = { "clock-domain says",
						 .clock = "monotonic" };

	if (outline->names_monotonic)
		reader_suggest_clock(reader, NULL, &named);
	if (!outline->names_other || reader->warned_of_clock)
		return;
	window_warn(
		&reader->window, NULL,
		"warning: clock-domain is not LINUX_CLOCK_MONOTONIC, so the trace seems to come from another system");
	reader->warned_of_clock = true;
}

static void apply_base(struct reader *reader, const struct outline *outline)
{
	static const struct clock_clue unix_time = { "the base time suggests",
						     "realtime",
						     { "tai" } };
	static const struct clock_clue viztracer = { "VizTracer's clock is",
						     .clock = "monotonic" };
	const char *clock = reader->options.clock ?: "realtime";

	if (!outline->base)
		return;
	/* With this offset, the trace can be read in either of two domains. */
	if (outline->base_member->role == MEMBER_WALL_OFFSET &&
	    strcmp(clock, "realtime") != 0 && strcmp(clock, "tai") != 0) {
		reader_suggest_clock(reader, NULL, &viztracer);
		return;
	}
	reader->base = outline->base;
	if (reader->base >= UNIX_TIME_2001)
		reader_suggest_clock(reader, NULL, &unix_time);
}

static int chrome_start(struct reader *reader)
{
	struct chrome_reader *c = reader->state;
	struct window *w = &reader->window;

	if (chrome_refuse_wrapped(w, reader->preamble))
		return -1;
	/* JSON often comes as a single text line, whose number is no help. */
	w->cite_offsets = true;
	if (chrome_look_ahead(reader, &c->outline) || window_rewind(w))
		return -1;
	apply_base(reader, &c->outline);
	apply_clock_name(reader, &c->outline);
	return scan_start(&c->scanner, w, reader->preamble, SCAN_ALL);
}

/* PyTorch before 2.4, among others, has Unix time in ts and no base. */
static void judge_first_time(struct reader *reader, const struct stamp *stamp)
{
	static const struct clock_clue unix_time = { "the size of ts suggests",
						     "realtime",
						     { "tai" } };

	if (!reader->base && !reader->options.ticks &&
	    stamp->value >= UNIX_TIME_2001)
		reader_suggest_clock(reader, stamp->text.start, &unix_time);
}

static int read_event(struct reader *reader, const struct find *find,
		      struct item *item)
{
	struct chrome_reader *c = reader->state;
	const struct window *w = &reader->window;

	item->kind = ITEM_EVENT;
	/* Metadata, such as the name of a thread, has 0 for "no time". */
	if (find->value.end &&
	    chrome_add_stamp(reader, item, extent_text(w, find->value),
			     SCALE_MICROSECONDS, find->metadata))
		return -1;
	if (!item->count)
		return 0;
	if (find->duration.end)
		item->stamps[0].duration = extent_text(w, find->duration);
	if (!c->seen_time)
		judge_first_time(reader, item->stamps);
	c->seen_time = true;
	if (reader->options.for_decoder)
		return 0;
	if (find->has_time_key || (find->has_long_number && !c->warned_of_args))
		return chrome_read_args(reader, find, item, &c->warned_of_args);
	return 0;
}

static int read_base(struct reader *reader, const struct find *find,
		     struct item *item)
{
	struct chrome_reader *c = reader->state;
	struct stamp *stamp = &item->stamps[0];

	*stamp = (struct stamp){ extent_text(&reader->window, find->value),
				 .scale = find->member->scale };
	if (reader_read_number(reader, stamp->text, stamp->scale,
			       &stamp->value))
		return -1;
	if (stamp->value != c->outline.base)
		return reader_refuse(reader, stamp->text,
				     "contradicts an earlier base time");
	c->seen_base = true;
	item->kind = ITEM_BASE;
	item->count = 1;
	return 0;
}

static int read_member(struct reader *reader, const struct find *find,
		       struct item *item)
{
	struct chrome_reader *c = reader->state;
	const struct window *w = &reader->window;

	switch (find->member->role) {
	case MEMBER_TIME:
		item->kind = ITEM_TIME;
		return chrome_add_stamp(reader, item,
					extent_text(w, find->value),
					find->member->scale, true);
	case MEMBER_BASE:
	case MEMBER_WALL_OFFSET:
		return read_base(reader, find, item);
	case MEMBER_CLOCK:
	case MEMBER_HOST:
	case MEMBER_RANK:
		outline_add(&c->outline, w, find);
		apply_clock_name(reader, &c->outline);
		break;
	case MEMBER_EMBEDDED:
		if (!c->warned_of_embedded)
			window_warn(
				w, item->text.end - 1,
				"warning: the trace inside %s is %s",
				find->member->path,
				reader->options.for_decoder ?
					"left out; save it as a file of its own to merge it" :
					"copied unchanged");
		c->warned_of_embedded = true;
		break;
	case MEMBER_STACKS:
		if (reader->options.for_decoder && !c->warned_of_stacks)
			window_warn(
				w, item->text.end - 1,
				"warning: the call stacks in stackFrames are left out");
		c->warned_of_stacks = true;
		break;
	}
	return 0;
}

/* Make @item of the next find, or of the bytes that come before it. */
static int take_find(struct reader *reader, struct item *item)
{
	struct chrome_reader *c = reader->state;
	const struct find *find = &c->scanner.finds[c->taken];
	struct slice text = extent_text(&reader->window, find->text);

	if (reader->window.next < text.start)
		return reader_take(reader, item, ITEM_OTHER, text.start);
	c->taken++;
	reader_take(reader, item, ITEM_OTHER, text.end);
	if (find->member)
		return read_member(reader, find, item) ?: 1;
	return read_event(reader, find, item) ?: 1;
}

static int chrome_next(struct reader *reader, struct item *item)
{
	struct chrome_reader *c = reader->state;
	struct window *w = &reader->window;
	const char *settled;

	if (c->paused) {
		c->paused = false;
		c->taken = 0;
		if (scan_more(&c->scanner))
			return -1;
	}
	if (c->taken < c->scanner.count)
		return take_find(reader, item);
	settled = window_at(w, c->scanner.settled);
	if (w->next < settled)
		return reader_take(reader, item, ITEM_OTHER, settled);
	if (scan_check(&c->scanner))
		return -1;
	if (!w->at_eof) {
		c->paused = true;
		return reader_take(reader, item, ITEM_PAUSE, w->next);
	}
	if (w->next < w->end)
		return reader_take(reader, item, ITEM_OTHER, w->end);
	/* Only a comment that imitates the end of a trace can cause this. */
	if (c->outline.base_member && !c->seen_base)
		return window_fail(w, NULL, "%s is not a member of the trace",
				   c->outline.base_member->path);
	reader_note_host(reader, slice_of(c->outline.host));
	return 0;
}

static void chrome_stop(struct reader *reader)
{
	struct chrome_reader *c = reader->state;

	scan_close(&c->scanner);
}

const struct outline *chrome_outline(const struct reader *reader)
{
	return &((const struct chrome_reader *)reader->state)->outline;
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
	.decoder = &chrome_decoder,
};
