// SPDX-License-Identifier: MIT
/*
 * Decode what programs write to ftrace's trace_marker. Android's atrace has set
 * the convention that viewers follow, and any other text is an instant:
 *
 *	B|PID|NAME		begin a slice of the thread
 *	E, or E|PID...		end its latest one
 *	I|PID|NAME		an instant
 *	S|PID|NAME|COOKIE	begin an asynchronous slice of the process
 *	F|PID|NAME|COOKIE	end it
 *	C|PID|NAME|VALUE	set a counter of the process
 */
#include <math.h>
#include <stdlib.h>

#include "common/hash.h"
#include "tracer-decoder.h"

static bool read_value(struct slice text, struct value *value)
{
	char copy[64] = "", *end;

	value->type = VALUE_INT;
	if (!decimal_parse(text.start, text.end, 0, &value->integer))
		return true;
	if (!slice_length(text) || slice_length(text) >= sizeof(copy))
		return false;
	memcpy(copy, text.start, slice_length(text));
	value->type = VALUE_REAL;
	value->real = strtod(copy, &end);
	return end == copy + slice_length(text) && isfinite(value->real);
}

/* Read "NAME|NUMBER" into @event, which goes to a track of the process @pid. */
static void read_of_process(struct tracks *tracks, char type, int32_t pid,
			    struct slice rest, struct event *event)
{
	const char *bar = memrchr(rest.start, '|', slice_length(rest));
	struct slice name = { rest.start, bar };

	if (!bar)
		return;
	rest.start = bar + 1;
	if (type == 'C' && !read_value(rest, &event->value))
		return;
	event->name = name;
	if (type == 'C') {
		event->kind = EVENT_COUNTER;
		event->track = tracks_counter(
			tracks, tracks_process(tracks, pid), name);
		return;
	}
	event->kind = type == 'S' ? EVENT_BEGIN : EVENT_END;
	event->track = tracks_named(tracks, tracks_process(tracks, pid), name);
	event->id = hash_bytes(0, rest.start, slice_length(rest));
}

/* Change @event, which is an instant, if its name follows the convention. */
static void read_convention(struct tracks *tracks, struct event *event)
{
	struct slice rest = event->name;
	int32_t pid;
	char type;

	if (is_text(rest, "E") || starts_with(rest, "E|")) {
		event->kind = EVENT_END;
		event->name = (struct slice){};
		return;
	}
	if (!slice_length(rest))
		return;
	type = *rest.start++;
	if (!take_text(&rest, "|") || !take_int(&rest, &pid) || pid < 0 ||
	    !take_text(&rest, "|"))
		return;
	if (type == 'B' || type == 'I') {
		event->kind = type == 'B' ? EVENT_BEGIN : EVENT_INSTANT;
		event->name = rest;
	} else if (type == 'S' || type == 'F' || type == 'C') {
		read_of_process(tracks, type, pid, rest, event);
	}
}

int tracer_emit_marker(struct decoder *decoder,
		       const struct tracer_source *source, struct slice text)
{
	struct event event = {
		.kind = EVENT_INSTANT,
		.track = source->track,
		.time = source->time,
		.name = text,
		.category = slice_of("marker"),
	};

	read_convention(&decoder->tracks, &event);
	return decoder_emit(decoder, &event);
}
