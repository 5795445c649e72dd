// SPDX-License-Identifier: MIT
/*
 * Make the events of a Chrome trace. Each has a phase, a letter that says what kind
 * of event it is, and decode() sends it on by that.
 */
#include "chrome.h"

/* The id of a complete event with no duration. No end has it. */
#define NEVER_ENDS 1

/* The id of an operation or a flow. Each category and scope has its own ids. */
static uint64_t hash_id(const struct chrome_event *raw)
{
	uint64_t hash = chrome_hash(0, raw, FIELD_CAT);

	hash = chrome_hash(hash, raw, FIELD_ID_SCOPE);
	if (!chrome_has(raw, FIELD_LOCAL_ID))
		return chrome_hash(hash, raw, FIELD_ID);
	hash = chrome_hash(hash, raw, FIELD_PID);
	return chrome_hash(hash, raw, FIELD_LOCAL_ID);
}

static bool is_set(const struct chrome_event *raw, enum chrome_field field)
{
	return chrome_is(raw, field, "true") || chrome_is(raw, field, "1");
}

/* Emit @event, with the flow that @raw itself may carry. */
static int emit(struct import *in, const struct chrome_event *raw,
		struct event *event, enum event_kind kind)
{
	event->kind = kind;
	if (chrome_has(raw, FIELD_BIND_ID)) {
		uint64_t id = chrome_hash(0, raw, FIELD_BIND_ID) ?: 1;

		event->flow_in = is_set(raw, FIELD_FLOW_IN) ? id : 0;
		event->flow_out = is_set(raw, FIELD_FLOW_OUT) ? id : 0;
	}
	return import_emit(in, event);
}

static int emit_on_thread(struct import *in, const struct chrome_event *raw,
			  struct event *event, enum event_kind kind)
{
	struct chrome *c = in->state;

	event->track = places_thread(&c->places, raw);
	return emit(in, raw, event, kind);
}

/* Across a gap, nothing shows which begin an end belongs to, so their ids differ. */
static int decode_edge(struct import *in, const struct chrome_event *raw,
		       struct event *event, enum event_kind kind)
{
	const struct chrome *c = in->state;

	event->id = c->gaps ? NEVER_ENDS + c->gaps : 0;
	return emit_on_thread(in, raw, event, kind);
}

/* A tracer that stops during an event leaves out its dur, or writes -1. */
static int decode_complete(struct import *in, const struct chrome_event *raw,
			   struct event *event, const struct stamp *stamp)
{
	if (!stamp->duration.start) {
		event->id = NEVER_ENDS;
		return emit_on_thread(in, raw, event, EVENT_BEGIN);
	}
	event->end = stamp->end;
	/* PyTorch has a span for its whole profile. */
	if (UNLIKELY(chrome_is(raw, FIELD_CAT, "Trace")) &&
	    in->stamping.is_chord &&
	    starts_with(event->name, "PyTorch Profiler")) {
		struct scope_range *span = &in->stamping.recording;

		if (!span->first || event->time < span->first)
			span->first = event->time;
		if (event->end > span->last)
			span->last = event->end;
	}
	return emit_on_thread(in, raw, event, EVENT_SLICE);
}

static int decode_instant(struct import *in, const struct chrome_event *raw,
			  struct event *event)
{
	struct chrome *c = in->state;

	if (chrome_is(raw, FIELD_INSTANT_SCOPE, "g"))
		event->track = tracks_named(&in->tracks, TRACK_TOP,
					    slice_of("Global events"));
	else if (chrome_is(raw, FIELD_INSTANT_SCOPE, "p"))
		event->track = places_process(&c->places, raw);
	else
		event->track = places_thread(&c->places, raw);
	return emit(in, raw, event, EVENT_INSTANT);
}

static int decode_async(struct import *in, const struct chrome_event *raw,
			struct event *event, enum event_kind kind)
{
	struct chrome *c = in->state;
	uint32_t process = places_process(&c->places, raw);

	event->id = hash_id(raw);
	event->kind = kind;
	if (async_set_track(&c->async, &in->tracks, process, event))
		return import_fail(in, "out of memory");
	return emit(in, raw, event, kind);
}

static int decode_flow(struct import *in, const struct chrome_event *raw,
		       struct event *event, enum flow_point point)
{
	struct chrome *c = in->state;

	import_skip(in, "args of flow events", raw->own_arg_count);
	event->kind = EVENT_FLOW;
	event->track = places_thread(&c->places, raw);
	event->id = chrome_hash(hash_id(raw), raw, FIELD_NAME);
	event->flow = point;
	event->arg_count = 0;
	return import_emit(in, event);
}

static void add_word(struct buffer *name, struct slice word)
{
	if (name->length && slice_length(word))
		buffer_add(name, " ", 1);
	buffer_add(name, word.start, slice_length(word));
}

/* Returns false if @value is no number, not even one in quotes. */
static bool make_counter_value(struct value *value)
{
	if (value->type == VALUE_TEXT)
		*value = chrome_number(value->text);
	if (value->type == VALUE_BOOL)
		value->type = VALUE_INT;
	if (value->type == VALUE_UINT)
		*value = (struct value){ VALUE_REAL,
					 .real = (double)value->natural };
	return value->type == VALUE_INT || value->type == VALUE_REAL;
}

/* Each arg is a series of its own, named for the event, its id and the arg. */
static int decode_counter(struct import *in, const struct chrome_event *raw,
			  int64_t time)
{
	struct chrome *c = in->state;
	uint32_t process = places_process(&c->places, raw);

	if (!raw->own_arg_count)
		import_skip(in, "counter events with no value", 1);
	for (size_t i = 0; i < raw->own_arg_count; i++) {
		struct event event = { EVENT_COUNTER, .time = time,
				       .value = raw->args[i].value };

		if (!make_counter_value(&event.value)) {
			import_skip(in, "counter values that are no numbers",
				    1);
			continue;
		}
		c->name.length = 0;
		add_word(&c->name, raw->fields[FIELD_NAME]);
		add_word(&c->name, raw->fields[FIELD_ID]);
		add_word(&c->name, raw->fields[FIELD_LOCAL_ID]);
		add_word(&c->name, raw->args[i].name);
		if (!c->name.length)
			add_word(&c->name, slice_of("counter"));
		if (c->name.failed)
			return import_fail(in, "out of memory");
		event.track = tracks_counter(&in->tracks, process,
					     buffer_slice(&c->name));
		if (import_emit(in, &event))
			return -1;
	}
	return 0;
}

static int decode(struct import *in, const struct chrome_event *raw,
		  const struct stamp *stamp)
{
	struct event event = {
		.time = stamp->value,
		.name = raw->fields[FIELD_NAME],
		.category = raw->fields[FIELD_CAT],
		.args = raw->args,
		.arg_count = raw->arg_count,
	};

	switch (chrome_phase(raw)) {
	case 'X':
		return decode_complete(in, raw, &event, stamp);
	case 'B':
		return decode_edge(in, raw, &event, EVENT_BEGIN);
	case 'E':
		return decode_edge(in, raw, &event, EVENT_END);
	case 'b':
	case 'S':
		return decode_async(in, raw, &event, EVENT_BEGIN);
	case 'e':
	case 'F':
		return decode_async(in, raw, &event, EVENT_END);
	case 'n':
	case 'T':
	case 'p':
		return decode_async(in, raw, &event, EVENT_INSTANT);
	case 's':
		return decode_flow(in, raw, &event, FLOW_START);
	case 't':
		return decode_flow(in, raw, &event, FLOW_STEP);
	case 'f':
		return decode_flow(in, raw, &event,
				   chrome_is(raw, FIELD_BINDING_POINT, "e") ?
					   FLOW_END :
					   FLOW_END_AT_NEXT);
	case 'C':
		return decode_counter(in, raw, event.time);
	case '\0':
		/* Files that people write themselves may have no phases. */
		if (raw->fields[FIELD_DUR].start)
			return decode_complete(in, raw, &event, stamp);
		return decode_instant(in, raw, &event);
	default:
		/* Besides instants: marks, objects, profiles, memory dumps... */
		return decode_instant(in, raw, &event);
	}
}

int chrome_emit(struct import *in, const struct item *item)
{
	struct chrome *c = in->state;
	const struct chrome_event *raw = &c->raw;

	if (chrome_phase(raw) == 'M') {
		if (!places_describe(&c->places, raw))
			import_skip(in, "metadata events other than names", 1);
	} else if (item->count) {
		if (item->count > 1 && chrome_move_times(in, item))
			return -1;
		return decode(in, raw, item->stamps);
	} else if (chrome_has(raw, FIELD_PH) || chrome_has(raw, FIELD_NAME) ||
		   raw->arg_count) {
		/* Not so the "{}" with which some tracers end their list. */
		import_skip(in, "events with no time", 1);
	}
	return 0;
}
