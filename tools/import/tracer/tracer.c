// SPDX-License-Identifier: MIT
/* Gather the rows of each record of perf or ftrace, and find its thread. */
#include "tracer.h"

/* The rows that would make a record longer than this are left out. */
#define RECORD_MAX (WINDOW_MAX / 4)

#define STRAY_ROWS "lines that are part of no event"

/* Decode the record, if there is one. This leaves the import's place as it was. */
static int decode_record(struct import *in)
{
	struct tracer *tracer = in->state;
	struct input_place place = in->place;
	struct slice text = { .start = in->window.held };
	int status;

	if (!text.start)
		return 0;
	in->window.held = NULL;
	in->place = (struct input_place){ .at = text.start };
	text.end = text.start + tracer->length;
	drop_all(&text, is_white);
	status = tracer->decode(in, text);
	if (tracer->runs.count)
		runs_note_record(in);
	in->place = place;
	return status;
}

static int take_sequel(struct import *in, struct slice row)
{
	struct tracer *tracer = in->state;

	if (!in->window.held ||
	    tracer->length + slice_length(row) > RECORD_MAX) {
		import_skip(in, STRAY_ROWS, 1);
		return decode_record(in);
	}
	tracer->length = row.end - in->window.held;
	return 0;
}

static int take_event(struct import *in, const struct item *item)
{
	struct tracer *tracer = in->state;

	if (decode_record(in))
		return -1;
	if (!item->count) {
		import_skip(in, "records with no time", 1);
		return 0;
	}
	tracer->locate(in, item->text, &tracer->match);
	tracer->source.time = item->stamps[0].value;
	in->window.held = item->stamps[0].text.end;
	tracer->length = item->text.end - in->window.held;
	return 0;
}

int tracer_note_loss(struct import *in, int32_t cpu, struct slice count)
{
	struct tracer *tracer = in->state;
	int32_t lost;

	if (take_int(&count, &lost) && lost > 0)
		import_skip(in, "events that the tracer itself lost", lost);
	if (!tracer->warned_of_loss)
		import_warn(
			in,
			"warning: the tracer lost events; record with a larger buffer");
	tracer->warned_of_loss = true;
	return runs_lose(in, cpu);
}

/*
 * Whether @row is one of ftrace's remarks about a CPU, which can follow any
 * event: "CPU:3 [LOST 12 EVENTS]", "CPU:3 [12 EVENTS DROPPED]", or the start of
 * a buffer whose older events were overwritten. Leaves any count in @row.
 */
static bool take_remark(struct slice *row, int32_t *cpu)
{
	if (take_text(row, "##### CPU "))
		return take_int(row, cpu);
	if (!take_text(row, "CPU:") || !take_int(row, cpu) ||
	    !take_text(row, " ["))
		return false;
	take_text(row, "LOST ");
	return true;
}

static int take_item(struct import *in, const struct item *item)
{
	struct slice row = item->text;
	int32_t cpu;

	if (item->kind == ITEM_EVENT)
		return take_event(in, item);
	if (take_remark(&row, &cpu))
		return decode_record(in) ?: tracer_note_loss(in, cpu, row);
	if (item->kind != ITEM_SEQUEL)
		return decode_record(in);
	return take_sequel(in, item->text);
}

int tracer_read(struct import *in, struct tracer *tracer, read_row_fn *read_row,
		is_filler_fn *is_filler)
{
	int status;

	in->state = tracer;
	status = text_read(in, read_row, is_filler, take_item) ?:
			 decode_record(in);
	if (!status && tracer->runs.is_partial)
		status = runs_lose(in, CPU_UNKNOWN);
	in->state = NULL;
	buffer_free(&tracer->frames);
	runs_free(&tracer->runs);

	in->origin.kernel_pids = true;
	if (*in->host)
		memcpy(in->origin.host, in->host, HOST_NAME_SIZE);
	return status;
}

/* Returns -1, as PID_UNKNOWN and CPU_UNKNOWN are, if @text holds no id. */
static int32_t read_id(struct slice text)
{
	int32_t id;

	return text.start && take_int(&text, &id) && id >= 0 ? id : -1;
}

void tracer_locate(struct import *in, const struct tracer_match *header,
		   struct slice task)
{
	struct tracer *tracer = in->state;
	struct tracer_source *source = &tracer->source;
	struct tracks *tracks = &in->tracks;
	int32_t tid = read_id(header->tid);
	int32_t pid = tid ? read_id(header->pid) : 0;

	source->cpu = read_id(header->cpu);
	source->has_tid = tid >= 0;
	if (tid < 0) {
		source->track = tracks_thread_by_name(
			tracks, pid,
			slice_length(task) ? task : slice_of("unknown thread"));
		return;
	}
	source->track = tracks_thread(tracks, pid, tid);
	tracks_set_name(tracks, source->track, tid ? task : slice_of("idle"));
}

void tracer_skip_sequels(struct import *in, struct slice text)
{
	for (take_row(&text); slice_length(text); take_row(&text))
		import_skip(in, STRAY_ROWS, 1);
}

int tracer_emit_instant(struct import *in, struct slice name,
			struct slice details)
{
	const struct tracer *tracer = in->state;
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
	return import_emit(in, &event);
}
