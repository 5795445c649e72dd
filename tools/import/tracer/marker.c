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
#include "tracer.h"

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
static bool read_of_process(struct tracks *tracks, char type, int32_t pid,
			    struct slice rest, struct event *event)
{
	const char *bar = memrchr(rest.start, '|', slice_length(rest));
	struct slice name = { rest.start, bar };
	uint32_t process;

	if (!bar)
		return false;
	rest.start = bar + 1;
	if (type == 'C' && !read_value(rest, &event->value))
		return false;
	event->name = name;
	process = tracks_process(tracks, pid);
	if (type == 'C') {
		event->kind = EVENT_COUNTER;
		event->track = tracks_counter(tracks, process, name);
	} else {
		event->kind = type == 'S' ? EVENT_BEGIN : EVENT_END;
		event->track = tracks_named(tracks, process, name);
		event->id = hash_bytes(0, rest.start, slice_length(rest));
	}
	return true;
}

/* Change @event, which is an instant, if @row follows the convention. */
static bool read_convention(struct tracks *tracks, struct slice row,
			    struct event *event)
{
	int32_t pid;
	char type;

	if (is_text(row, "E") || starts_with(row, "E|")) {
		event->kind = EVENT_END;
		return true;
	}
	if (!slice_length(row))
		return false;
	type = *row.start++;
	if (!take_text(&row, "|") || !take_int(&row, &pid) || pid < 0 ||
	    !take_text(&row, "|"))
		return false;
	if (type == 'S' || type == 'F' || type == 'C')
		return read_of_process(tracks, type, pid, row, event);
	if (type != 'B' && type != 'I')
		return false;
	event->kind = type == 'B' ? EVENT_BEGIN : EVENT_INSTANT;
	event->name = row;
	return true;
}

int tracer_emit_marker(struct import *in, struct slice text)
{
	const struct tracer *tracer = in->state;
	struct event event = {
		.kind = EVENT_INSTANT,
		.track = tracer->source.track,
		.time = tracer->source.time,
		.name = text,
		.category = slice_of("marker"),
	};
	struct slice rows = text;

	if (read_convention(&in->tracks, take_row(&rows), &event))
		tracer_skip_sequels(in, text);
	return import_emit(in, &event);
}
