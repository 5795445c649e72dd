// SPDX-License-Identifier: MIT
/*
 * Follow what each CPU runs. A viewer shows a thread on its CPU until the next
 * switch, so where one is missing this emits an EVENT_GAP, after the last record
 * that shows the thread there.
 *
 * perf record --switch-events notes no CPU unless it is asked to. A viewer's own
 * states need one, so those of such a thread are slices on a track below it.
 */
#include "common/array.h"
#include "tracer.h"

/* perf's notes do not tell a thread's priority, and nearly all have this one. */
#define USUAL_PRIORITY 120

/**
 * struct run - what a CPU does, or a thread of which no CPU is known
 * @since: the time of the last switch
 * @seen: the time of the last record that shows it going on
 * @cpu: the CPU, or CPU_UNKNOWN
 * @tid: the thread
 * @left: the thread that was on the CPU before
 * @track: the track of @tid, or 0 until it has a record
 * @state: the name of what it does, or NULL if that is unknown
 * @name: the name of @tid in the last switch
 */
struct run {
	int64_t since;
	int64_t seen;
	int32_t cpu;
	int32_t tid;
	int32_t left;
	uint32_t track;
	const char *state;
	char name[TASK_COLUMNS + 1];
};

static uint64_t key_of(const struct tracer_source *source)
{
	return source->cpu == CPU_UNKNOWN ? 1ULL << 32 | source->track :
					    (uint32_t)source->cpu;
}

static struct run *find_run(const struct runs *runs, uint64_t key)
{
	uint32_t index = id_map_get(&runs->index, key);

	return index ? &runs->all[index - 1] : NULL;
}

/* The run of the present record, which is made if need be; NULL if that fails. */
static struct run *take_run(struct import *in)
{
	struct tracer *tracer = in->state;
	struct runs *runs = &tracer->runs;
	struct run *run = find_run(runs, key_of(&tracer->source));
	const struct run fresh = { .cpu = tracer->source.cpu, .left = -1 };

	if (run)
		return run;
	if (!ARRAY_APPEND(runs->all, runs->count, fresh) &&
	    !id_map_put(&runs->index, key_of(&tracer->source), runs->count))
		return &runs->all[runs->count - 1];
	import_fail(in, "out of memory");
	return NULL;
}

void runs_note_record(struct import *in)
{
	const struct tracer *tracer = in->state;
	const struct tracer_source *source = &tracer->source;
	struct run *run = find_run(&tracer->runs, key_of(source));

	if (run && source->track && source->time >= run->seen &&
	    run->tid == in->tracks.all[source->track].id) {
		run->seen = source->time;
		run->track = source->track;
	}
}

/* Nothing is known of @run after it was last seen. */
static int end_run(struct import *in, struct run *run)
{
	struct event event = { EVENT_GAP, run->track, run->seen,
			       .cpu = run->cpu };

	if (!run->state)
		return 0;
	event.name = slice_of(run->state);
	run->state = NULL;
	if (run->cpu == CPU_UNKNOWN) {
		if (run->seen == run->since)
			return 0;
		event.kind = EVENT_SLICE;
		event.track = tracks_named(&in->tracks, run->track,
					   slice_of("state"));
		event.time = run->since;
		event.end = run->seen;
	} else if (!event.track) {
		event.track = tracks_thread(
			&in->tracks, run->tid ? PID_UNKNOWN : 0, run->tid);
		if (!in->tracks.all || !in->tracks.all[event.track].name)
			tracks_set_name(&in->tracks, event.track,
					slice_of(run->name));
	}
	return import_emit(in, &event);
}

static int start_run(struct import *in, struct run *run, struct event *event)
{
	struct runs *runs = &((struct tracer *)in->state)->runs;
	const struct task *prev = &event->sched.prev,
			  *next = &event->sched.next;
	size_t length = slice_length(next->name);

	/* A thread that is the first to leave two CPUs has come to one unseen. */
	if (run->left < 0 && prev->tid) {
		runs->is_partial |= !!id_map_get(&runs->firsts, prev->tid);
		if (id_map_put(&runs->firsts, prev->tid, 1))
			return import_fail(in, "out of memory");
	}
	if (run->state && run->tid != prev->tid) {
		runs->is_partial = true;
		import_skip(in, "stretches of a CPU that lack a context switch",
			    1);
		if (end_run(in, run))
			return -1;
	}
	*run = (struct run){ event->time, event->time, run->cpu,
			     next->tid,	  prev->tid,   .state = "running" };
	memcpy(run->name, next->name.start,
	       length < TASK_COLUMNS ? length : TASK_COLUMNS);
	return import_emit(in, event);
}

int runs_emit_switch(struct import *in, struct event *event)
{
	struct run *run = take_run(in);

	return run ? start_run(in, run, event) : -1;
}

/* A state lasts until the thread's next note, if that is the opposite one. */
static int change_state(struct import *in, struct run *run,
			const struct switch_note *note)
{
	static const char running[] = "running";
	const struct tracer_source *source =
		&((struct tracer *)in->state)->source;

	if (run->state && (run->state == running) != note->is_out)
		import_skip(in, "states that lack a context switch", 1);
	else if (source->time > run->seen)
		run->seen = source->time;
	if (end_run(in, run))
		return -1;
	run->since = source->time;
	run->seen = source->time;
	run->track = source->track;
	run->tid = in->tracks.all[source->track].id;
	run->state = note->is_preempted ? "runnable" : "waiting";
	run->state = note->is_out ? run->state : running;
	return 0;
}

int runs_emit_note(struct import *in, const struct switch_note *note)
{
	struct tracer *tracer = in->state;
	struct run *run = take_run(in);
	struct event event = { EVENT_SWITCH, tracer->source.track,
			       tracer->source.time, .cpu = tracer->source.cpu };
	struct task nobody = { slice_of("swapper"), 0, PRIORITY_OF_GAP };
	struct task task = { .priority = USUAL_PRIORITY };
	const struct track *thread;

	if (!run || !event.track)
		return run ? 1 : -1;
	thread = &in->tracks.all[event.track];
	task.name = slice_of(thread->name ?: "");
	task.tid = thread->id;
	if (note->is_wide)
		nobody.priority = USUAL_PRIORITY;
	else
		tracer->runs.is_partial = true;
	/* A thread that exits has lost its id by the time that it leaves. */
	if (!tracer->source.has_tid) {
		if (!note->is_out || !run->state || !run->tid)
			return 1;
		task.name = slice_of("");
		task.tid = run->tid;
	}
	if (run->cpu == CPU_UNKNOWN)
		return change_state(in, run, note);
	/* A tracepoint may have told of this switch already. */
	if (task.tid && run->state &&
	    (note->is_out ? task.tid == run->left && task.tid != run->tid :
			    task.tid == run->tid))
		return 1;
	event.sched.prev = note->is_out ? task : nobody;
	event.sched.next = note->is_out ? nobody : task;
	if (note->is_out && task.tid && !note->is_preempted)
		event.sched.prev_state =
			tracer->source.has_tid ? STATE_SLEEPING : STATE_DEAD;
	else if (note->is_preempted)
		event.sched.prev_state = STATE_PREEMPTED;
	return start_run(in, run, &event);
}

int runs_lose(struct import *in, int32_t cpu)
{
	struct runs *runs = &((struct tracer *)in->state)->runs;
	struct run *run = find_run(runs, (uint32_t)cpu);
	int status = 0;

	runs->is_partial = true;
	if (cpu != CPU_UNKNOWN)
		return run ? end_run(in, run) : 0;
	for (size_t i = 0; i < runs->count && !status; i++)
		status = end_run(in, &runs->all[i]);
	runs_free(runs);
	return status;
}

void runs_free(struct runs *runs)
{
	free(runs->all);
	runs->all = NULL;
	runs->count = 0;
	id_map_free(&runs->index);
	id_map_free(&runs->firsts);
}
