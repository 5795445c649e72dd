// SPDX-License-Identifier: MIT
/* Read the base and the times of a Chrome trace, and hand each on to the sink. */
#include "chrome.h"

/*
 * Read the microseconds @text into @value, and add them to @start for @sum. Returns 0,
 * 1 if merge is to leave the event out as malformed, or -1.
 */
static ALWAYS_INLINE int read_sum(struct import *in, struct slice text,
				  int64_t *value, int64_t start, int64_t *sum)
{
	enum decimal_status status = decimal_parse(
		text.start, text.end,
		in->options.ticks ? 0 : SCALE_MICROSECONDS, value);

	if (UNLIKELY(status > DECIMAL_ROUNDED) && in->sink.event)
		return 1;
	if (UNLIKELY(status) && import_judge_number(in, text, status))
		return -1;
	if (LIKELY(!__builtin_add_overflow(start, *value, sum)))
		return 0;
	return in->sink.event ? 1 : import_refuse(in, text, TIME_OUT_OF_RANGE);
}

/* The resolution is the largest unit, up to a microsecond, that divides every @ts. */
static void note_resolution(struct import *in, int64_t ts)
{
	uint64_t *resolution = &in->stamping.resolution;

	if (!*resolution || ts % 1000 == 0 || *resolution > 1000)
		return;
	if (ts % 100 == 0)
		*resolution = *resolution < 100 ? *resolution : 100;
	else
		*resolution = ts % 10 ? 0 : 10;
}

/* Count the present event, whose @ts is far from all others. */
static void count_stray(struct import *in, int64_t ts)
{
	struct chrome *c = in->state;
	char phase = chrome_phase(&c->raw);

	c->strays += ts > 0;
	import_skip(in,
		    phase == 's' || phase == 't' || phase == 'f' ?
			    "flow points far outside the trace" :
			    "events far outside the trace, as at ts 0",
		    1);
}

/* Whether the present object, which gives no time, was probably meant to. */
static bool is_untimed(const struct import *in, const struct item *item)
{
	const struct chrome *c = in->state;

	/* convert rightly copies a true event that has no ts. */
	if (chrome_has(&c->raw, FIELD_PH) || chrome_has(&c->raw, FIELD_NAME))
		return in->sink.event && chrome_phase(&c->raw) != 'M';
	/* Some tracers end their list with "{}". */
	return memchr(item->text.start, '"', slice_length(item->text));
}

/*
 * The first stamp of an event is its ts, and any others are the times in its args.
 * Returns 0, 1 if merge is to leave the event out, or -1.
 */
static int read_times(struct import *in, struct item *item)
{
	struct chrome *c = in->state;
	struct slice ts = c->raw.fields[FIELD_TS],
		     dur = c->raw.fields[FIELD_DUR];
	struct stamp *stamp = item->stamps;
	char phase = chrome_phase(&c->raw);
	int64_t own, length = -1;
	int status;

	if (!ts.start || (phase == 'M' && in->sink.event)) {
		c->seen_untimed |= is_untimed(in, item);
		return 0;
	}
	stamp_set_number(stamp, ts, SCALE_MICROSECONDS);
	status = read_sum(in, ts, &own, in->base, &stamp->value);
	/* Metadata, such as the name of a thread, has 0 for "no time". */
	if (!status && !own && phase == 'M')
		return 0;
	/* merge makes no use of the dur of other phases. */
	if (!status && dur.start && (in->sink.item || phase == 'X' || !phase))
		status = read_sum(in, dur, &length, stamp->value, &stamp->end);
	if (UNLIKELY(status)) {
		import_skip(in, MALFORMED_EVENTS, 1);
		c->seen_malformed = true;
		return status;
	}
	/* Tracers write a dur of -1 for an event that never ended. */
	if (length >= 0)
		stamp->duration = dur;

	if (UNLIKELY(own < c->near.first || own > c->near.last) &&
	    chrome_is_stray(in, stamp)) {
		count_stray(in, own);
		return !!in->sink.event;
	}
	note_resolution(in, own);
	c->timed++;
	item->count = 1;
	if (c->raw.has_time_key ||
	    (c->raw.has_long_number && !c->warned_of_args))
		return chrome_find_times(in, item);
	return 0;
}

static int read_base(struct import *in, const struct walk *walk,
		     struct item *item)
{
	struct stamp *stamp = item->stamps;
	struct chrome *c = in->state;

	stamp_set_number(stamp, item->text, walk->member->scale);
	if (import_read_number(in, stamp->text, stamp->scale, &stamp->value))
		return -1;
	if (stamp->value != c->facts.base)
		return import_refuse(in, stamp->text,
				     "contradicts an earlier base time");
	c->seen_base = true;
	item->kind = ITEM_BASE;
	item->count = 1;
	return 0;
}

static int read_member(struct import *in, const struct walk *walk,
		       struct item *item)
{
	const struct chrome_member *member = walk->member;
	struct chrome *c = in->state;

	switch (member->role) {
	case MEMBER_TIME:
		return chrome_add_stamp(in, item, item->text, member->scale,
					true);
	case MEMBER_BASE:
	case MEMBER_WALL_OFFSET:
		return read_base(in, walk, item);
	case MEMBER_EMBEDDED:
		return import_lose(
			in, walk->token.key.end,
			"traces in systemTraceEvents, which need a file of their own",
			"the trace inside systemTraceEvents would keep its old times; move it to a file of its own, and convert each");
	case MEMBER_STACKS:
		import_skip(in, "frames of call stacks in stackFrames", 1);
		return 0;
	default:
		chrome_note_fact(&c->facts, walk);
		return 0;
	}
}

static int take_stop(struct import *in, const struct walk *walk,
		     enum walk_stop stop)
{
	bool is_event = stop == WALK_EVENT;
	struct item item;
	int status;

	item.kind = is_event ? ITEM_EVENT : ITEM_TIME;
	item.text = walk->token.text;
	item.comma = is_event ? walk->token.comma : NULL;
	item.count = 0;
	in->place.at = item.text.start;
	status = is_event ? read_times(in, &item) :
			    read_member(in, walk, &item);
	if (UNLIKELY(status)) {
		struct chrome *c = in->state;

		chrome_note_gap(c, chrome_phase(&c->raw));
		return status < 0 ? -1 : 0;
	}
	if (in->sink.item)
		return is_event || item.count ? in->sink.item(in, &item) : 0;
	return is_event ? chrome_emit(in, &item) : 0;
}

static void note_origin(struct import *in, const struct trace_facts *facts)
{
	in->origin = facts->origin;
	import_note_host(in, slice_of(in->origin.host));
}

/* Refuse a trace that has come to its end, if too little of it was of use. */
static int judge_yield(struct import *in, const struct walk *walk)
{
	const struct chrome *c = in->state;

	if (c->strays > c->timed && !input_has(&in->options.input, INPUT_SKIP))
		return import_fail_at(
			in, NULL,
			"most of its events lie over a month from its first ones, so it seems to mix two clocks; --skip leaves them out");
	if (c->timed || !(walk->loss || c->seen_malformed || c->seen_untimed))
		return 0;
	in->is_timeless = true;
	if (walk->loss || c->seen_malformed)
		return import_fail_at(in, NULL,
				      "found no whole event; skipped the %s",
				      walk->loss ?: MALFORMED_EVENTS);
	return import_fail_at(in, NULL, "none of its events has a ts%s",
			      walk->is_bare ? "; " LIST_OF_RECORDS : "");
}

static int read_trace(struct import *in)
{
	struct window *w = &in->window;
	struct chrome *c = in->state;
	enum walk_stop stop;
	struct walk walk;
	struct item rest;

	if (chrome_refuse_wrapped(in))
		return -1;
	/* JSON often comes as a single text line, whose number is no help. */
	w->cite_offsets = true;
	if (chrome_look_ahead(in, &c->facts) || window_rewind(w) ||
	    walk_start(&walk, in, false) || chrome_apply_facts(in))
		return -1;
	note_origin(in, &c->facts);

	while ((stop = walk_next(&walk)) > WALK_END)
		if (take_stop(in, &walk, stop))
			return -1;
	if (stop == WALK_FAILED || judge_yield(in, &walk))
		return -1;
	/* A list that is left open may end in a comma, which --skip must know of. */
	rest = (struct item){ ITEM_OTHER,
			      { w->end, w->end },
			      .comma = walk.token.comma };
	if (in->sink.item && in->sink.item(in, &rest))
		return -1;
	w->next = w->end;

	/* Only a comment that imitates the end of a trace can cause this. */
	if (c->facts.base_member && !c->seen_base)
		return import_fail_at(in, NULL,
				      "%s is not a member of the trace",
				      c->facts.base_member->path);
	note_origin(in, &c->facts);
	places_name_tracks(&c->places);
	return 0;
}

static int chrome_read(struct import *in)
{
	struct chrome c = {
		.facts.origin = in->origin,
		.places.tracks = &in->tracks,
		/* merge shows args, and copies nothing. */
		.warned_of_args = in->sink.event,
	};
	int status;

	in->stamping.resolution = in->options.ticks ? 0 : 1000;
	in->state = &c;
	status = read_trace(in);
	in->state = NULL;
	chrome_event_free(&c.raw);
	places_free(&c.places);
	async_free(&c.async);
	buffer_free(&c.moved);
	buffer_free(&c.name);
	return status;
}

const struct format chrome_format = {
	.name = "chrome",
	.aliases = { "json" },
	.summary = "Chrome trace JSON, as PyTorch writes it",
	.clock = DOMAIN(RAWCLOCK_MONOTONIC),
	.recognise_start = chrome_recognise,
	.read = chrome_read,
};
