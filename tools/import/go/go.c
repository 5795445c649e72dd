// SPDX-License-Identifier: MIT
/* Make the events of a Go execution trace. go.h shows the tracks that it gets. */
#include <stdlib.h>

#include "common/hash.h"
#include "common/macros.h"
#include "go.h"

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

static uint32_t process_track(struct import *in, const char *name)
{
	const struct go_state *go = in->state;

	return tracks_named(&in->tracks, go->process, slice_of(name));
}

static int emit_counter(struct import *in, const struct go_event *raw,
			const char *name)
{
	const struct go_state *go = in->state;
	uint32_t track =
		tracks_counter(&in->tracks, go->process, slice_of(name));
	struct event event = event_on(track, raw, EVENT_COUNTER, "go");

	event.value = arg_int(name, (int64_t)raw->args[0]).value;
	return go_emit(in, &event, NULL, 0);
}

static int emit_sample(struct import *in, const struct go_event *raw)
{
	struct event event = event_on(go_thread_track(in, raw->args[0]), raw,
				      EVENT_SAMPLE, "go");
	struct frame frames[GO_FRAMES_MAX];

	event.name = slice_of("cpu");
	event.cpu = CPU_UNKNOWN;
	event.frames = frames;
	event.frame_count = go_frames(in, raw->args[3], frames);
	return go_emit(in, &event, NULL, 0);
}

static int emit_task(struct import *in, const struct go_event *raw)
{
	struct event event =
		event_on(process_track(in, "tasks"), raw, EVENT_END, "go.task");
	struct arg args[] = {
		arg_int("task", (int64_t)raw->args[0]),
		arg_text("at", go_place(in, raw->args[3])),
		arg_int("parent", (int64_t)raw->args[1]),
	};

	event.id = raw->args[0];
	if (raw->type == GO_EV_TASK_END)
		return go_emit(in, &event, NULL, 0);
	event.kind = EVENT_BEGIN;
	event.name = go_string(in, raw->args[2]);
	return go_emit(in, &event, args, ARRAY_SIZE(args) - !raw->args[1]);
}

static int emit_region(struct import *in, const struct go_event *raw,
		       struct goroutine *g)
{
	struct event event =
		event_on(go_regions_track(in, g), raw, EVENT_END, "go.region");
	struct arg args[] = {
		arg_text("at", go_place(in, raw->args[2])),
		arg_int("task", (int64_t)raw->args[0]),
	};

	/* The number of the name can differ from one partition to the next. */
	event.name = go_string(in, raw->args[1]);
	event.id = hash_bytes(raw->args[0], event.name.start,
			      slice_length(event.name));
	if (raw->type == GO_EV_REGION_END)
		return go_emit(in, &event, NULL, 0);
	event.kind = EVENT_BEGIN;
	return go_emit(in, &event, args, ARRAY_SIZE(args) - !raw->args[0]);
}

static int emit_log(struct import *in, const struct go_event *raw,
		    struct goroutine *g)
{
	struct event event =
		event_on(go_regions_track(in, g), raw, EVENT_INSTANT, "go.log");
	struct arg args[] = {
		arg_text("category", go_string(in, raw->args[1])),
		arg_text("at", go_place(in, raw->args[3])),
		arg_int("task", (int64_t)raw->args[0]),
	};

	event.name = go_string(in, raw->args[2]);
	return go_emit(in, &event, args, ARRAY_SIZE(args) - !raw->args[0]);
}

/* The runtime labels its GC workers with the way in which they work. */
static int emit_label(struct import *in, const struct go_event *raw,
		      const struct goroutine *g)
{
	struct event event = event_on(g->track, raw, EVENT_INSTANT, "go.gc");

	event.name = go_string(in, raw->args[0]);
	return go_emit(in, &event, NULL, 0);
}

static int emit_stop_the_world(struct import *in, const struct go_event *raw,
			       const struct goroutine *g)
{
	struct event event = event_on(process_track(in, "stop the world"), raw,
				      EVENT_END, "go.stw");
	struct arg by = arg_int("by goroutine", (int64_t)g->id);

	event.id = g->id;
	if (raw->type == GO_EV_STW_END)
		return go_emit(in, &event, NULL, 0);
	event.kind = EVENT_BEGIN;
	event.name = go_string(in, raw->args[0]);
	return go_emit(in, &event, &by, 1);
}

/* Begin or end a phase of the garbage collector. */
static int emit_phase(struct import *in, const struct go_event *raw,
		      uint32_t track, const char *name)
{
	struct event event = event_on(track, raw, EVENT_BEGIN, "go.gc");
	const struct go_state *go = in->state;
	struct arg swept[] = {
		arg_int("bytes swept", (int64_t)raw->args[0]),
		arg_int("bytes reclaimed", (int64_t)raw->args[1]),
	};

	event.name = slice_of(name);
	switch (raw->type) {
	case GO_EV_SWEEP_END:
		event.kind = EVENT_END;
		return go_emit(in, &event, swept, ARRAY_SIZE(swept));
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
	return go_emit(in, &event, NULL, 0);
}

static int emit_assist(struct import *in, const struct go_event *raw,
		       struct goroutine *g)
{
	return emit_phase(in, raw, go_regions_track(in, g), "GC mark assist");
}

/* Decode an event that belongs to the goroutine of its thread. */
static int decode_own(struct import *in, const struct go_event *raw)
{
	struct goroutine *g = go_running(in, raw->thread);

	if (!g)
		return -1;
	switch (raw->type) {
	case GO_EV_STW_BEGIN:
	case GO_EV_STW_END:
		return emit_stop_the_world(in, raw, g);
	case GO_EV_REGION_BEGIN:
	case GO_EV_REGION_END:
		return emit_region(in, raw, g);
	case GO_EV_LOG:
		return emit_log(in, raw, g);
	case GO_EV_LABEL:
		return emit_label(in, raw, g);
	default:
		return emit_assist(in, raw, g);
	}
}

static int decode(struct import *in, const struct go_event *raw)
{
	struct goroutine *g;

	switch (raw->type) {
	case GO_EV_CREATE ... GO_EV_STATUS:
	case GO_EV_SWITCH ... GO_EV_STATUS_STACK:
		return go_follow(in, raw);
	case GO_EV_CPU_SAMPLE:
		return emit_sample(in, raw);
	case GO_EV_PROCS_CHANGE:
		return emit_counter(in, raw, "GOMAXPROCS");
	case GO_EV_HEAP_ALLOC:
		return emit_counter(in, raw, "heap in use, bytes");
	case GO_EV_HEAP_GOAL:
		return emit_counter(in, raw, "heap goal, bytes");
	case GO_EV_TASK_BEGIN:
	case GO_EV_TASK_END:
		return emit_task(in, raw);
	case GO_EV_GC_ACTIVE ... GO_EV_GC_END:
		return emit_phase(in, raw, process_track(in, "GC"), "GC");
	case GO_EV_SWEEP_ACTIVE ... GO_EV_SWEEP_END:
		return emit_phase(in, raw, go_thread_track(in, raw->thread),
				  "GC sweep");
	case GO_EV_ASSIST_ACTIVE:
		g = go_find(in->state, raw->args[0]);
		return g ? emit_assist(in, raw, g) :
			   import_fail(in,
				       "an unknown goroutine assists the GC");
	case GO_EV_PROC_START ... GO_EV_PROC_STATUS:
		import_skip(in, "events of Go's processors (P)", 1);
		return 0;
	case GO_EV_ALLOCATOR ... UINT8_MAX:
		import_skip(in, "events of Go's allocator", 1);
		return 0;
	default:
		return decode_own(in, raw);
	}
}

static int load_partition(struct import *in)
{
	struct go_state *go = in->state;
	int status = go_events_load(&go->events);

	in->place = (struct input_place){};
	if (status > 0 && !go->first.number)
		go->first = go->events.partition;
	if (go->in.input)
		in->percent = input_percent(go->in.input);
	if (status)
		return status;
	in->is_timeless = !go->first.number;
	if (!go->first.number)
		return import_fail(
			in,
			"the trace ends inside its first generation; " CUT_ADVICE);
	if (go->events.lost)
		import_warn(
			in,
			"warning: the trace ends inside a generation, which is left out; " CUT_ADVICE);
	import_skip(in, "events of a generation that is cut off",
		    go->events.lost);
	return 0;
}

static int go_next(struct import *in)
{
	struct go_state *go = in->state;
	const struct go_event *next = go_events_peek(&go->events);
	struct go_event raw;

	if (!next)
		return load_partition(in);
	if (go_is_early(go, next)) {
		go_events_park(&go->events);
		return 1;
	}
	raw = *next;
	in->place =
		(struct input_place){ .unit = "byte", .number = raw.offset };
	if (raw.ticks > go->last_ticks)
		go->last_ticks = raw.ticks;
	go->used = 0;
	if (go_events_advance(&go->events) || decode(in, &raw) || go->failed)
		return -1;
	return 1;
}

static int follow_trace(struct import *in)
{
	struct go_state *go = in->state;
	int status;

	in->clock = (struct input_clock){ DOMAIN(AXIS_GO), CLOCK_BY_FILE };
	go->process = tracks_process(&in->tracks, PID_WRITER);
	tracks_set_name(&in->tracks, go->process, slice_of(in->stream.name));
	if (binfile_open(&go->in, in->path, in->report) ||
	    go_events_start(&go->events, &go->in))
		return -1;
	while ((status = go_next(in)) > 0)
		;
	return status ?: go_end_goroutines(in);
}

static int go_read(struct import *in)
{
	struct go_state *go = calloc(1, sizeof(*go));
	int status;

	if (!go)
		return import_fail(in, "out of memory");
	in->state = go;
	status = follow_trace(in);
	go_events_free(&go->events);
	binfile_close(&go->in);
	free(go->goroutines);
	id_map_free(&go->by_id);
	id_map_free(&go->by_thread);
	free(go);
	return status;
}

const struct format go_format = {
	.name = "go",
	.summary = "an execution trace of Go 1.22 or later",
	.read = go_read,
};
