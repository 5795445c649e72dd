// SPDX-License-Identifier: MIT
/* Decode a Go execution trace. go-decoder.h shows the tracks that it gets. */
#include <stdlib.h>

#include "common/hash.h"
#include "common/macros.h"
#include "go-decoder.h"

#define CUT_ADVICE "the program must call trace.Stop before it exits"

static struct event event_on(uint32_t track, const struct go_event *raw,
			     enum event_kind kind, const char *category)
{
	return (struct event){
		.kind = kind,
		.track = track,
		.time = raw->ticks,
		.category = slice_of(category),
	};
}

static uint32_t process_track(struct decoder *decoder, const char *name)
{
	const struct go_state *go = decoder->state;

	return tracks_named(&decoder->tracks, go->process, slice_of(name));
}

static int emit_counter(struct decoder *decoder, const struct go_event *raw,
			const char *name)
{
	const struct go_state *go = decoder->state;
	uint32_t track =
		tracks_counter(&decoder->tracks, go->process, slice_of(name));
	struct event event = event_on(track, raw, EVENT_COUNTER, "go");

	event.value = arg_int(name, (int64_t)raw->args[0]).value;
	return go_emit(decoder, &event, NULL, 0);
}

static int emit_sample(struct decoder *decoder, const struct go_event *raw)
{
	struct event event = event_on(go_thread_track(decoder, raw->args[0]),
				      raw, EVENT_SAMPLE, "go");
	struct frame frames[GO_FRAMES_MAX];

	event.name = slice_of("cpu");
	event.period = 1;
	event.frames = frames;
	event.frame_count = go_frames(decoder, raw->args[3], frames);
	return go_emit(decoder, &event, NULL, 0);
}

static int emit_task(struct decoder *decoder, const struct go_event *raw)
{
	struct event event = event_on(process_track(decoder, "tasks"), raw,
				      EVENT_END, "go.task");
	struct arg args[] = {
		arg_int("task", (int64_t)raw->args[0]),
		arg_text("at", go_place(decoder, raw->args[3])),
		arg_int("parent", (int64_t)raw->args[1]),
	};

	event.id = raw->args[0];
	if (raw->type == GO_EV_TASK_END)
		return go_emit(decoder, &event, NULL, 0);
	event.kind = EVENT_BEGIN;
	event.name = go_string(decoder, raw->args[2]);
	return go_emit(decoder, &event, args, ARRAY_SIZE(args) - !raw->args[1]);
}

static int emit_region(struct decoder *decoder, const struct go_event *raw,
		       struct goroutine *g)
{
	struct event event = event_on(go_regions_track(decoder, g), raw,
				      EVENT_END, "go.region");
	struct arg args[] = {
		arg_text("at", go_place(decoder, raw->args[2])),
		arg_int("task", (int64_t)raw->args[0]),
	};

	/* The number of the name can differ from one partition to the next. */
	event.name = go_string(decoder, raw->args[1]);
	event.id = hash_bytes(raw->args[0], event.name.start,
			      slice_length(event.name));
	if (raw->type == GO_EV_REGION_END)
		return go_emit(decoder, &event, NULL, 0);
	event.kind = EVENT_BEGIN;
	return go_emit(decoder, &event, args, ARRAY_SIZE(args) - !raw->args[0]);
}

static int emit_log(struct decoder *decoder, const struct go_event *raw,
		    struct goroutine *g)
{
	struct event event = event_on(go_regions_track(decoder, g), raw,
				      EVENT_INSTANT, "go.log");
	struct arg args[] = {
		arg_text("category", go_string(decoder, raw->args[1])),
		arg_text("at", go_place(decoder, raw->args[3])),
		arg_int("task", (int64_t)raw->args[0]),
	};

	event.name = go_string(decoder, raw->args[2]);
	return go_emit(decoder, &event, args, ARRAY_SIZE(args) - !raw->args[0]);
}

/* The runtime labels its GC workers with the way in which they work. */
static int emit_label(struct decoder *decoder, const struct go_event *raw,
		      const struct goroutine *g)
{
	struct event event = event_on(g->track, raw, EVENT_INSTANT, "go.gc");

	event.name = go_string(decoder, raw->args[0]);
	return go_emit(decoder, &event, NULL, 0);
}

static int emit_stop_the_world(struct decoder *decoder,
			       const struct go_event *raw,
			       const struct goroutine *g)
{
	struct event event = event_on(process_track(decoder, "stop the world"),
				      raw, EVENT_END, "go.stw");
	struct arg by = arg_int("by goroutine", (int64_t)g->id);

	event.id = g->id;
	if (raw->type == GO_EV_STW_END)
		return go_emit(decoder, &event, NULL, 0);
	event.kind = EVENT_BEGIN;
	event.name = go_string(decoder, raw->args[0]);
	return go_emit(decoder, &event, &by, 1);
}

/* Begin or end a phase of the garbage collector. */
static int emit_phase(struct decoder *decoder, const struct go_event *raw,
		      uint32_t track, const char *name)
{
	struct event event = event_on(track, raw, EVENT_BEGIN, "go.gc");
	const struct go_state *go = decoder->state;
	struct arg swept[] = {
		arg_int("bytes swept", (int64_t)raw->args[0]),
		arg_int("bytes reclaimed", (int64_t)raw->args[1]),
	};

	event.name = slice_of(name);
	switch (raw->type) {
	case GO_EV_SWEEP_END:
		event.kind = EVENT_END;
		return go_emit(decoder, &event, swept, ARRAY_SIZE(swept));
	case GO_EV_GC_END:
	case GO_EV_ASSIST_END:
		event.kind = EVENT_END;
		break;
	case GO_EV_GC_ACTIVE:
	case GO_EV_SWEEP_ACTIVE:
	case GO_EV_ASSIST_ACTIVE:
		/* Each partition repeats which phases are under way. */
		if (go->events.partition.number != go->first.number)
			return 0;
		event.time = (int64_t)go->first.first;
		break;
	default:
		break;
	}
	return go_emit(decoder, &event, NULL, 0);
}

static int emit_assist(struct decoder *decoder, const struct go_event *raw,
		       struct goroutine *g)
{
	return emit_phase(decoder, raw, go_regions_track(decoder, g),
			  "GC mark assist");
}

/* Decode an event that belongs to the goroutine of its thread. */
static int decode_own(struct decoder *decoder, const struct go_event *raw)
{
	struct goroutine *g = go_running(decoder, raw->thread);

	if (!g)
		return -1;
	switch (raw->type) {
	case GO_EV_STW_BEGIN:
	case GO_EV_STW_END:
		return emit_stop_the_world(decoder, raw, g);
	case GO_EV_REGION_BEGIN:
	case GO_EV_REGION_END:
		return emit_region(decoder, raw, g);
	case GO_EV_LOG:
		return emit_log(decoder, raw, g);
	case GO_EV_LABEL:
		return emit_label(decoder, raw, g);
	default:
		return emit_assist(decoder, raw, g);
	}
}

static int decode(struct decoder *decoder, const struct go_event *raw)
{
	struct goroutine *g;

	switch (raw->type) {
	case GO_EV_CREATE ... GO_EV_STATUS:
	case GO_EV_SWITCH ... GO_EV_STATUS_STACK:
		return go_follow(decoder, raw);
	case GO_EV_CPU_SAMPLE:
		return emit_sample(decoder, raw);
	case GO_EV_PROCS_CHANGE:
		return emit_counter(decoder, raw, "GOMAXPROCS");
	case GO_EV_HEAP_ALLOC:
		return emit_counter(decoder, raw, "heap in use, bytes");
	case GO_EV_HEAP_GOAL:
		return emit_counter(decoder, raw, "heap goal, bytes");
	case GO_EV_TASK_BEGIN:
	case GO_EV_TASK_END:
		return emit_task(decoder, raw);
	case GO_EV_GC_ACTIVE ... GO_EV_GC_END:
		return emit_phase(decoder, raw, process_track(decoder, "GC"),
				  "GC");
	case GO_EV_SWEEP_ACTIVE ... GO_EV_SWEEP_END:
		return emit_phase(decoder, raw,
				  go_thread_track(decoder, raw->thread),
				  "GC sweep");
	case GO_EV_ASSIST_ACTIVE:
		g = go_find(decoder->state, raw->args[0]);
		return g ? emit_assist(decoder, raw, g) :
			   decoder_fail(decoder,
					"an unknown goroutine assists the GC");
	case GO_EV_PROC_START ... GO_EV_PROC_STATUS:
		decoder_skip(decoder, "events of Go's processors (P)", 1);
		return 0;
	case GO_EV_ALLOCATOR ... UINT8_MAX:
		decoder_skip(decoder, "events of Go's allocator", 1);
		return 0;
	default:
		return decode_own(decoder, raw);
	}
}

static int load_partition(struct decoder *decoder)
{
	struct go_state *go = decoder->state;
	int status = go_events_load(&go->events);
	uint64_t done = 0, size = 0;

	decoder->place = (struct input_place){};
	if (status > 0 && !go->first.number)
		go->first = go->events.partition;
	if (go->in.input)
		input_position(go->in.input, &done, &size);
	if (size)
		decoder->percent = (int)(100 * done / size);
	if (status)
		return status;
	if (!go->first.number)
		return decoder_fail(
			decoder,
			"the trace ends inside its first generation; " CUT_ADVICE);
	if (go->events.lost)
		decoder_warn(
			decoder,
			"warning: the trace ends inside a generation, which is left out; " CUT_ADVICE);
	decoder_skip(decoder, "events of a generation that is cut off",
		     go->events.lost);
	return 0;
}

static int go_next(struct decoder *decoder)
{
	struct go_state *go = decoder->state;
	const struct go_event *next = go_events_peek(&go->events);
	struct go_event raw;

	if (!next)
		return load_partition(decoder);
	if (go_is_early(go, next)) {
		go_events_park(&go->events);
		return 1;
	}
	raw = *next;
	decoder->place =
		(struct input_place){ .unit = "byte", .number = raw.offset };
	if (raw.ticks > go->last_ticks)
		go->last_ticks = raw.ticks;
	go->used = 0;
	if (go_events_advance(&go->events) || decode(decoder, &raw) ||
	    go->failed)
		return -1;
	return 1;
}

static int go_start(struct decoder *decoder)
{
	struct go_state *go = decoder->state;

	decoder->clock = (struct input_clock){ "go", CLOCK_BY_FILE };
	go->process = tracks_process(&decoder->tracks, PID_WRITER);
	tracks_set_name(&decoder->tracks, go->process,
			slice_of(decoder->source.name));
	if (binfile_open(&go->in, decoder->source.path, decoder->report))
		return -1;
	go->in.name = decoder->source.name;
	return go_events_start(&go->events, &go->in);
}

static void go_stop(struct decoder *decoder)
{
	struct go_state *go = decoder->state;

	go_events_free(&go->events);
	binfile_close(&go->in);
	free(go->goroutines);
	id_map_free(&go->by_id);
	id_map_free(&go->by_thread);
}

static const struct decoder_ops go_decoder = {
	.magic = "go 1.",
	.state_size = sizeof(struct go_state),
	.start = go_start,
	.next = go_next,
	.finish = go_end_goroutines,
	.stop = go_stop,
};

const struct format go_format = {
	.name = "go",
	.summary = "an execution trace of Go 1.22 or later",
	.decoder = &go_decoder,
};
