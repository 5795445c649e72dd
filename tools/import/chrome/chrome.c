// SPDX-License-Identifier: MIT
/* Read the base and the times of a Chrome trace, and hand each on to the sink. */
#include "chrome.h"

static void apply_clock_name(struct import *in, const struct trace_facts *facts)
{
	static const struct clock_clue named = {
		"clock-domain says", .clock = DOMAIN(RAWCLOCK_MONOTONIC)
	};

	if (facts->names_monotonic)
		import_suggest_clock(in, NULL, &named);
	if (!facts->names_other || in->warned_of_clock)
		return;
	import_warn_at(
		in, NULL,
		"warning: clock-domain is not LINUX_CLOCK_MONOTONIC, so the trace seems to come from another system");
	in->warned_of_clock = true;
}

static void suggest_unix_time(struct import *in, const char *at,
			      const char *evidence)
{
	const struct clock_clue clue = { evidence,
					 DOMAIN(RAWCLOCK_REALTIME),
					 { DOMAIN(RAWCLOCK_TAI) } };

	import_suggest_clock(in, at, &clue);
}

static void apply_base(struct import *in, const struct trace_facts *facts)
{
	static const struct clock_clue viztracer = {
		"VizTracer's clock is", .clock = DOMAIN(RAWCLOCK_MONOTONIC)
	};

	if (!facts->base)
		return;
	/* With this offset, the trace can be read in either of two domains. */
	if (facts->base_member->role == MEMBER_WALL_OFFSET &&
	    (!import_may_be_wall(in) || import_is_on(in, AXIS_UTC))) {
		import_suggest_clock(in, NULL, &viztracer);
		return;
	}
	in->base = facts->base;
	if (in->base >= UNIX_TIME_MIN)
		suggest_unix_time(in, NULL, "the base time suggests");
}

/* Tracers write a dur of -1 for an event that never ended. */
static int read_duration(struct import *in, struct stamp *stamp,
			 struct slice text)
{
	int64_t length;

	if (import_read_number(in, text, stamp->scale, &length))
		return -1;
	if (length < 0)
		return 0;
	stamp->duration = text;
	if (__builtin_add_overflow(stamp->value, length, &stamp->end))
		return import_refuse(in, text, TIME_OUT_OF_RANGE);
	return 0;
}

/* The first stamp of an event is its ts, and any others are the times in its args. */
static int read_times(struct import *in, struct item *item)
{
	struct chrome *c = in->state;
	struct slice ts = c->raw.fields[FIELD_TS],
		     dur = c->raw.fields[FIELD_DUR];
	char phase = chrome_phase(&c->raw);

	/* Metadata, such as the name of a thread, has 0 for "no time". */
	if (ts.start &&
	    chrome_add_stamp(in, item, ts, SCALE_MICROSECONDS, phase == 'M'))
		return -1;
	if (!item->count)
		return 0;

	/* PyTorch before 2.4, among others, has Unix time in ts and no base. */
	if (!c->seen_time && !in->base && !in->options.ticks &&
	    item->stamps->value >= UNIX_TIME_MIN)
		suggest_unix_time(in, ts.start, "the size of ts suggests");
	c->seen_time = true;

	/* merge makes no use of the dur of other phases. */
	if (dur.start && (in->sink.item || phase == 'X' || !phase) &&
	    read_duration(in, item->stamps, dur))
		return -1;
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
	case MEMBER_CLOCK:
	case MEMBER_HOST:
	case MEMBER_RANK:
		chrome_note_fact(&c->facts, walk);
		apply_clock_name(in, &c->facts);
		break;
	case MEMBER_EMBEDDED:
		if (!c->warned_of_embedded)
			import_warn_at(
				in, walk->token.key.end,
				"warning: the trace inside %s is %s",
				member->path,
				in->sink.event ?
					"left out; save it as a file of its own to merge it" :
					"copied unchanged");
		c->warned_of_embedded = true;
		break;
	case MEMBER_STACKS:
		if (in->sink.event && !c->warned_of_stacks)
			import_warn_at(
				in, walk->token.key.end,
				"warning: the call stacks in stackFrames are left out");
		c->warned_of_stacks = true;
		break;
	}
	return 0;
}

static int take_stop(struct import *in, const struct walk *walk,
		     enum walk_stop stop)
{
	bool is_event = stop == WALK_EVENT;
	struct item item;

	item.kind = is_event ? ITEM_EVENT : ITEM_TIME;
	item.text = walk->token.text;
	item.comma = is_event ? walk->token.comma : NULL;
	item.count = 0;
	in->place.at = item.text.start;
	if (is_event ? read_times(in, &item) : read_member(in, walk, &item))
		return -1;
	if (in->sink.item)
		return is_event || item.count ? in->sink.item(in, &item) : 0;
	return is_event ? chrome_emit(in, &item) : 0;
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
	    walk_start(&walk, in))
		return -1;
	apply_base(in, &c->facts);
	apply_clock_name(in, &c->facts);

	while ((stop = walk_next(&walk, &c->raw)) > WALK_END)
		if (take_stop(in, &walk, stop))
			return -1;
	if (stop == WALK_FAILED)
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
	in->origin = c->facts.origin;
	import_note_host(in, slice_of(in->origin.host));
	places_name_tracks(&c->places);
	return 0;
}

static int chrome_read(struct import *in)
{
	struct chrome c = {
		.facts.origin = in->origin,
		.raw.wants_args = in->sink.event,
		.places.tracks = &in->tracks,
		/* merge shows args, and copies nothing. */
		.warned_of_args = in->sink.event,
	};
	int status;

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
