// SPDX-License-Identifier: MIT
/*
 * Decode a Chrome trace. Each event has a phase, a letter that says what kind of
 * event it is, and decode() sends it on by that.
 */
#include <stdio.h>

#include "chrome-async.h"
#include "chrome-places.h"
#include "chrome.h"
#include "common/hash.h"
#include "decoder.h"

/* The id of a complete event with no duration. No end has it. */
#define NEVER_ENDS 1

/**
 * struct chrome_decoder - the state of the decoder
 * @parser: parses each event
 * @places: gives it its track
 * @async: does that for asynchronous operations
 * @name: room to put a counter's name together
 */
struct chrome_decoder {
	struct record_parser *parser;
	struct places places;
	struct async_table async;
	struct buffer name;
};

static uint64_t hash_field(uint64_t hash, const struct record *record,
			   enum record_field field)
{
	return hash_bytes(hash, record->fields[field].start,
			  slice_length(record->fields[field]));
}

/* The id of an operation or a flow. Each category and scope has its own ids. */
static uint64_t hash_id(const struct record *record)
{
	uint64_t hash = hash_field(0, record, FIELD_CAT);

	hash = hash_field(hash, record, FIELD_ID_SCOPE);
	if (!record_has(record, FIELD_LOCAL_ID))
		return hash_field(hash, record, FIELD_ID);
	hash = hash_field(hash, record, FIELD_PID);
	return hash_field(hash, record, FIELD_LOCAL_ID);
}

static bool is_set(const struct record *record, enum record_field field)
{
	return record_is(record, field, "true") ||
	       record_is(record, field, "1");
}

/* Emit @event, with the flow that @record itself may carry. */
static int emit(struct decoder *decoder, const struct record *record,
		struct event *event, enum event_kind kind)
{
	event->kind = kind;
	if (record_has(record, FIELD_BIND_ID)) {
		uint64_t id = hash_field(0, record, FIELD_BIND_ID) ?: 1;

		event->flow_in = is_set(record, FIELD_FLOW_IN) ? id : 0;
		event->flow_out = is_set(record, FIELD_FLOW_OUT) ? id : 0;
	}
	return decoder_emit(decoder, event);
}

static int emit_on_thread(struct decoder *decoder, const struct record *record,
			  struct event *event, enum event_kind kind)
{
	struct chrome_decoder *c = decoder->state;

	event->track = places_thread(&c->places, record);
	return emit(decoder, record, event, kind);
}

/* A tracer that stops during an event leaves out its dur, or writes -1. */
static int decode_complete(struct decoder *decoder, const struct record *record,
			   struct event *event, const struct stamp *stamp)
{
	int64_t length = -1;

	if (stamp->duration.start &&
	    reader_read_number(decoder->reader, stamp->duration, stamp->scale,
			       &length))
		return -1;
	if (length < 0) {
		event->id = NEVER_ENDS;
		return emit_on_thread(decoder, record, event, EVENT_BEGIN);
	}
	if (__builtin_add_overflow(event->time, length, &event->end))
		return reader_refuse(decoder->reader, stamp->duration,
				     TIME_OUT_OF_RANGE);
	return emit_on_thread(decoder, record, event, EVENT_SLICE);
}

static int decode_instant(struct decoder *decoder, const struct record *record,
			  struct event *event)
{
	struct chrome_decoder *c = decoder->state;

	if (record_is(record, FIELD_INSTANT_SCOPE, "g"))
		event->track = tracks_named(&decoder->tracks, TRACK_TOP,
					    slice_of("Global events"));
	else if (record_is(record, FIELD_INSTANT_SCOPE, "p"))
		event->track = places_process(&c->places, record);
	else
		event->track = places_thread(&c->places, record);
	return emit(decoder, record, event, EVENT_INSTANT);
}

static int decode_async(struct decoder *decoder, const struct record *record,
			struct event *event, enum event_kind kind)
{
	struct chrome_decoder *c = decoder->state;
	uint32_t process = places_process(&c->places, record);

	event->id = hash_id(record);
	event->kind = kind;
	if (async_set_track(&c->async, &decoder->tracks, process, event))
		return decoder_fail(decoder, "out of memory");
	return emit(decoder, record, event, kind);
}

static int decode_flow(struct decoder *decoder, const struct record *record,
		       struct event *event, enum flow_point point)
{
	struct chrome_decoder *c = decoder->state;

	decoder_skip(decoder, "args of flow events", record->own_arg_count);
	event->kind = EVENT_FLOW;
	event->track = places_thread(&c->places, record);
	event->id = hash_field(hash_id(record), record, FIELD_NAME);
	event->flow = point;
	event->arg_count = 0;
	return decoder_emit(decoder, event);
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
		*value = record_number(value->text);
	if (value->type == VALUE_BOOL)
		value->type = VALUE_INT;
	if (value->type == VALUE_UINT)
		*value = (struct value){ VALUE_REAL,
					 .real = (double)value->natural };
	return value->type == VALUE_INT || value->type == VALUE_REAL;
}

/* Each arg is a series of its own, named for the event, its id and the arg. */
static int decode_counter(struct decoder *decoder, const struct record *record,
			  int64_t time)
{
	struct chrome_decoder *c = decoder->state;
	uint32_t process = places_process(&c->places, record);

	if (!record->own_arg_count)
		decoder_skip(decoder, "counter events with no value", 1);
	for (size_t i = 0; i < record->own_arg_count; i++) {
		struct event event = { EVENT_COUNTER, .time = time,
				       .value = record->args[i].value };

		if (!make_counter_value(&event.value)) {
			decoder_skip(decoder,
				     "counter values that are no numbers", 1);
			continue;
		}
		c->name.length = 0;
		add_word(&c->name, record->fields[FIELD_NAME]);
		add_word(&c->name, record->fields[FIELD_ID]);
		add_word(&c->name, record->fields[FIELD_LOCAL_ID]);
		add_word(&c->name, record->args[i].name);
		if (!c->name.length)
			add_word(&c->name, slice_of("counter"));
		if (c->name.failed)
			return decoder_fail(decoder, "out of memory");
		event.track = tracks_counter(
			&decoder->tracks, process,
			(struct slice){ c->name.data,
					c->name.data + c->name.length });
		if (decoder_emit(decoder, &event))
			return -1;
	}
	return 0;
}

static int decode(struct decoder *decoder, const struct record *record,
		  const struct stamp *stamp)
{
	struct event event = {
		.time = stamp->value,
		.name = record->fields[FIELD_NAME],
		.category = record->fields[FIELD_CAT],
		.args = record->args,
		.arg_count = record->arg_count,
	};

	switch (record_phase(record)) {
	case 'X':
		return decode_complete(decoder, record, &event, stamp);
	case 'B':
		return emit_on_thread(decoder, record, &event, EVENT_BEGIN);
	case 'E':
		return emit_on_thread(decoder, record, &event, EVENT_END);
	case 'b':
	case 'S':
		return decode_async(decoder, record, &event, EVENT_BEGIN);
	case 'e':
	case 'F':
		return decode_async(decoder, record, &event, EVENT_END);
	case 'n':
	case 'T':
	case 'p':
		return decode_async(decoder, record, &event, EVENT_INSTANT);
	case 's':
		return decode_flow(decoder, record, &event, FLOW_START);
	case 't':
		return decode_flow(decoder, record, &event, FLOW_STEP);
	case 'f':
		return decode_flow(decoder, record, &event,
				   record_is(record, FIELD_BINDING_POINT, "e") ?
					   FLOW_END :
					   FLOW_END_AT_NEXT);
	case 'C':
		return decode_counter(decoder, record, event.time);
	case '\0':
		/* Files that people write themselves may have no phases. */
		if (stamp->duration.start)
			return decode_complete(decoder, record, &event, stamp);
		return decode_instant(decoder, record, &event);
	default:
		/* Besides instants: marks, objects, profiles, memory dumps... */
		return decode_instant(decoder, record, &event);
	}
}

static int chrome_take(struct decoder *decoder, const struct item *item)
{
	struct chrome_decoder *c = decoder->state;
	const struct record *record;

	if (item->kind != ITEM_EVENT)
		return 0;
	record = record_parse(c->parser, item->text);
	if (!record)
		return decoder_fail(decoder, "out of memory");
	if (record_phase(record) == 'M') {
		if (!places_describe(&c->places, record))
			decoder_skip(decoder,
				     "metadata events other than names", 1);
	} else if (item->count) {
		return decode(decoder, record, item->stamps);
	} else if (record_has(record, FIELD_PH) ||
		   record_has(record, FIELD_NAME) || record->arg_count) {
		/* Not so the "{}" with which some tracers end their list. */
		decoder_skip(decoder, "events with no time", 1);
	}
	return 0;
}

static int chrome_start(struct decoder *decoder)
{
	struct chrome_decoder *c = decoder->state;

	c->places.tracks = &decoder->tracks;
	c->parser = record_parser_new();
	return c->parser ? 0 : decoder_fail(decoder, "out of memory");
}

static int chrome_finish(struct decoder *decoder)
{
	const struct outline *outline = chrome_outline(decoder->reader);
	struct chrome_decoder *c = decoder->state;

	snprintf(decoder->origin.host, sizeof(decoder->origin.host), "%s",
		 outline->host);
	if (outline->has_rank)
		decoder->origin.rank = outline->rank;
	places_name_tracks(&c->places);
	return 0;
}

static void chrome_stop(struct decoder *decoder)
{
	struct chrome_decoder *c = decoder->state;

	record_parser_free(c->parser);
	places_free(&c->places);
	async_free(&c->async);
	buffer_free(&c->name);
}

const struct decoder_ops chrome_decoder = {
	.state_size = sizeof(struct chrome_decoder),
	.start = chrome_start,
	.take = chrome_take,
	.finish = chrome_finish,
	.stop = chrome_stop,
};
