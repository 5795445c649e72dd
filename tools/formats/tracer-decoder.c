// SPDX-License-Identifier: MIT
/* Gather the rows of each record of perf or ftrace, and find its thread. */
#include <inttypes.h>
#include <stdio.h>

#include "tracer-decoder.h"

/* The rows that would make a record longer than this are left out. */
#define RECORD_MAX (WINDOW_MAX / 4)

#define STRAY_ROWS "lines that are part of no event"

int tracer_run(struct decoder *decoder, const struct tool_command *command)
{
	struct tracer_decoder *tracer = decoder->state;
	struct byte_stream text = { .read = tool_read, .rewind = tool_rewind };

	tracer->tool = tool_start(command, decoder->report);
	if (!tracer->tool)
		return -1;
	text.name = tool_name(tracer->tool);
	text.context = tracer->tool;
	return decoder_read_text(decoder, &text);
}

/* Decode the record, if there is one. This leaves the decoder's place as it was. */
static int decode_record(struct decoder *decoder)
{
	struct tracer_decoder *tracer = decoder->state;
	struct input_place place = decoder->place;
	struct slice text = tracer->text;
	int status;

	if (!text.start)
		return 0;
	decoder->place = (struct input_place){ .at = text.start };
	if (tracer->held_rows)
		decoder->place = (struct input_place){
			.number = decoder->reader->window.rows + 1 -
				  tracer->held_rows
		};
	drop_all(&text, is_white);
	status = tracer->decode(decoder, text);
	decoder->place = place;
	tracer->text.start = NULL;
	tracer->held_rows = 0;
	tracer->held.length = 0;
	return status;
}

/* Add @more to the held text, which is the record's from now on. */
static int hold(struct decoder *decoder, struct slice more)
{
	struct tracer_decoder *tracer = decoder->state;
	struct buffer *held = &tracer->held;

	buffer_add(held, more.start, slice_length(more));
	if (held->failed)
		return decoder_fail(decoder, "out of memory");
	tracer->text = (struct slice){ held->data, held->data + held->length };
	return 0;
}

/* The window is about to move, and the record may have more rows. */
static int take_pause(struct decoder *decoder)
{
	struct tracer_decoder *tracer = decoder->state;

	if (!tracer->text.start)
		return 0;
	tracer->held_rows = tracer->rows;
	return tracer->held.length ? 0 : hold(decoder, tracer->text);
}

static int take_sequel(struct decoder *decoder, struct slice row)
{
	struct tracer_decoder *tracer = decoder->state;

	if (!tracer->text.start ||
	    slice_length(tracer->text) + slice_length(row) > RECORD_MAX) {
		decoder_skip(decoder, STRAY_ROWS, 1);
		return decode_record(decoder);
	}
	tracer->rows++;
	if (tracer->held_rows)
		return hold(decoder, row);
	tracer->text.end = row.end;
	return 0;
}

static int take_event(struct decoder *decoder, const struct item *item)
{
	struct tracer_decoder *tracer = decoder->state;
	struct slice row = item->text;

	if (decode_record(decoder))
		return -1;
	if (!item->count) {
		decoder_skip(decoder, "records with no time", 1);
		return 0;
	}
	take_text(&row, UTF8_BOM);
	tracer->locate(decoder, row, item->header);
	tracer->source.time = item->stamps[0].value;
	tracer->text = (struct slice){ item->stamps[0].text.end, row.end };
	tracer->rows = 1;
	return 0;
}

void tracer_note_loss(struct decoder *decoder, struct slice count)
{
	struct tracer_decoder *tracer = decoder->state;
	int32_t lost;

	if (take_int(&count, &lost) && lost > 0)
		decoder_skip(decoder, "events that the tracer itself lost",
			     lost);
	if (!tracer->warned_of_loss)
		decoder_warn(
			decoder,
			"warning: the tracer lost events; record with a larger buffer");
	tracer->warned_of_loss = true;
}

/*
 * Whether @row is one of ftrace's remarks about a CPU, which can follow any
 * event: "CPU:3 [LOST 12 EVENTS]", "CPU:3 [12 EVENTS DROPPED]", or the start of
 * a buffer whose older events were overwritten.
 */
static bool take_remark(struct decoder *decoder, struct slice row)
{
	int32_t cpu;

	if (!take_text(&row, "##### CPU ") &&
	    !(take_text(&row, "CPU:") && take_int(&row, &cpu) &&
	      take_text(&row, " [")))
		return false;
	if (row.start[-1] == ' ')
		row.start = row.end;
	take_text(&row, "LOST ");
	tracer_note_loss(decoder, row);
	return true;
}

int tracer_take(struct decoder *decoder, const struct item *item)
{
	if (item->kind == ITEM_EVENT)
		return take_event(decoder, item);
	if (item->kind == ITEM_PAUSE)
		return take_pause(decoder);
	if (take_remark(decoder, item->text) || item->kind != ITEM_SEQUEL)
		return decode_record(decoder);
	return take_sequel(decoder, item->text);
}

int tracer_finish(struct decoder *decoder)
{
	const struct tracer_decoder *tracer = decoder->state;

	if (decode_record(decoder))
		return -1;
	decoder->origin.kernel_pids = true;
	if (*decoder->reader->host)
		snprintf(decoder->origin.host, HOST_NAME_SIZE, "%s",
			 decoder->reader->host);
	decoder->place = (struct input_place){};
	if (tracer->broken_switches)
		decoder_warn(
			decoder,
			"warning: %" PRIu64
			" of its context switches follow one that is missing, so a CPU's track shows a thread for too long there; trace all processes, and lose no events",
			tracer->broken_switches);
	return 0;
}

void tracer_stop(struct decoder *decoder)
{
	struct tracer_decoder *tracer = decoder->state;

	tool_close(tracer->tool);
	buffer_free(&tracer->held);
	buffer_free(&tracer->frames);
	id_map_free(&tracer->running);
}

/* Returns -1, as PID_UNKNOWN and CPU_UNKNOWN are, if @text holds no id. */
static int32_t read_id(struct slice text)
{
	int32_t id;

	return text.start && take_int(&text, &id) && id >= 0 ? id : -1;
}

void tracer_locate(struct decoder *decoder, const struct tracer_match *header,
		   struct slice task)
{
	struct tracer_decoder *tracer = decoder->state;
	struct tracer_source *source = &tracer->source;
	struct tracks *tracks = &decoder->tracks;
	int32_t tid = read_id(header->tid);
	int32_t pid = tid ? read_id(header->pid) : 0;

	source->cpu = read_id(header->cpu);
	if (tid < 0) {
		source->track = tracks_thread_by_name(
			tracks, pid,
			slice_length(task) ? task : slice_of("unknown thread"));
		return;
	}
	source->track = tracks_thread(tracks, pid, tid);
	tracks_set_name(tracks, source->track, tid ? task : slice_of("idle"));
}

void tracer_skip_sequels(struct decoder *decoder, struct slice text)
{
	for (take_row(&text); slice_length(text); take_row(&text))
		decoder_skip(decoder, STRAY_ROWS, 1);
}

int tracer_emit_instant(struct decoder *decoder, struct slice name,
			struct slice details)
{
	const struct tracer_decoder *tracer = decoder->state;
	struct arg args[2];
	struct event event = {
		.kind = EVENT_INSTANT,
		.track = tracer->source.track,
		.time = tracer->source.time,
		.name = name,
		.category = slice_of("tracepoint"),
		.args = args,
	};

	if (slice_length(details))
		args[event.arg_count++] = arg_text("details", details);
	if (tracer->source.cpu != CPU_UNKNOWN) {
		event.cpu = tracer->source.cpu;
		args[event.arg_count++] = arg_int("cpu", tracer->source.cpu);
	}
	return decoder_emit(decoder, &event);
}
