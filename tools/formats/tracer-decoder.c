// SPDX-License-Identifier: MIT
/* Gather the rows of each record of perf or ftrace, and find its thread. */
#include <inttypes.h>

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

static int decode_record(struct decoder *decoder)
{
	struct tracer_decoder *tracer = decoder->state;
	struct tracer_record *record = &tracer->record;
	int status;

	if (!record->text.start)
		return 0;
	drop_all(&record->text, is_white);
	decoder->place = tracer->place;
	status = tracer->decode(decoder, record);
	record->text.start = NULL;
	tracer->held.length = 0;
	return status;
}

/* Add @more to the held text, and let the record point there. */
static int hold(struct decoder *decoder, struct slice more)
{
	struct tracer_decoder *tracer = decoder->state;
	struct tracer_record *record = &tracer->record;
	struct slice *stamp = &record->match.number.text;
	size_t start = stamp->start - record->text.start;
	size_t end = stamp->end - record->text.start;
	struct buffer *held = &tracer->held;

	buffer_add(held, more.start, slice_length(more));
	if (held->failed)
		return decoder_fail(decoder, "out of memory");
	record->text = (struct slice){ held->data, held->data + held->length };
	*stamp = (struct slice){ held->data + start, held->data + end };
	return 0;
}

/* The window is about to move, and the record may have more rows. */
static int take_pause(struct decoder *decoder)
{
	struct tracer_decoder *tracer = decoder->state;

	if (!tracer->record.text.start || tracer->held.length)
		return 0;
	tracer->place = (struct input_place){
		.number = window_row(&decoder->reader->window, tracer->place.at)
	};
	return hold(decoder, tracer->record.text);
}

static int take_sequel(struct decoder *decoder, struct slice row)
{
	struct tracer_decoder *tracer = decoder->state;
	struct slice *text = &tracer->record.text;

	if (!text->start ||
	    slice_length(*text) + slice_length(row) > RECORD_MAX) {
		decoder_skip(decoder, STRAY_ROWS, 1);
		return decode_record(decoder);
	}
	if (tracer->held.length)
		return hold(decoder, row);
	text->end = row.end;
	return 0;
}

static int take_event(struct decoder *decoder, const struct item *item)
{
	struct tracer_decoder *tracer = decoder->state;
	struct tracer_record *record = &tracer->record;

	if (decode_record(decoder))
		return -1;
	if (!item->count) {
		decoder_skip(decoder, "records with no time", 1);
		return 0;
	}
	record->text = item->text;
	take_text(&record->text, UTF8_BOM);
	record->match.number.text = item->stamps[0].text;
	record->time = item->stamps[0].value;
	tracer->place = (struct input_place){ .at = item->text.start };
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
		strcpy(decoder->origin.host, decoder->reader->host);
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

/* Returns -1 for an id that the header lacks, or that the tracer did not know. */
static int32_t read_id(struct slice text)
{
	int32_t id;

	return text.start && take_int(&text, &id) && id >= 0 ? id : -1;
}

struct tracer_source tracer_locate(struct decoder *decoder,
				   const struct tracer_record *record,
				   struct slice task)
{
	struct tracks *tracks = &decoder->tracks;
	int32_t tid = read_id(record->match.tid);
	struct tracer_source source = {
		.time = record->time,
		.pid = tid ? read_id(record->match.pid) : 0,
		.cpu = read_id(record->match.cpu),
	};

	if (tid < 0) {
		source.track = tracks_thread_by_name(
			tracks, source.pid,
			slice_length(task) ? task : slice_of("unknown thread"));
		return source;
	}
	source.track = tracks_thread(tracks, source.pid, tid);
	tracks_set_name(tracks, source.track, tid ? task : slice_of("idle"));
	return source;
}

void tracer_skip_sequels(struct decoder *decoder, struct slice text)
{
	for (take_row(&text); slice_length(text); take_row(&text))
		decoder_skip(decoder, STRAY_ROWS, 1);
}

int tracer_emit_instant(struct decoder *decoder,
			const struct tracer_source *source, struct slice name,
			struct slice details)
{
	struct arg args[2];
	struct event event = {
		.kind = EVENT_INSTANT,
		.track = source->track,
		.time = source->time,
		.name = name,
		.category = slice_of("tracepoint"),
		.args = args,
	};

	if (slice_length(details))
		args[event.arg_count++] = arg_text("details", details);
	if (source->cpu != CPU_UNKNOWN) {
		event.cpu = source->cpu;
		args[event.arg_count++] = arg_int("cpu", source->cpu);
	}
	return decoder_emit(decoder, &event);
}
