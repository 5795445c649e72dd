// SPDX-License-Identifier: MIT
/*
 * Decode the scheduler's tracepoints, from which a viewer draws what each CPU ran
 * and the state of each thread. They come in the kernel's layout, or in that of
 * libtraceevent's plugin, which trace-cmd and perf load if it is installed:
 *
 *	prev_comm=sh prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=...
 *	sh:7 [120] S ==> cat:8 [120]
 *
 *	comm=cat pid=8 prio=120 target_cpu=001
 *	cat:8 [120] CPU:001
 */
#include "tracer.h"

/* The letter of each bit of struct sched_change's @prev_state. */
#define STATE_LETTERS "SDTtXZPI"

/*
 * Take a thread's name, @before_tid, its tid, @before_priority and its priority.
 * The name may hold any byte, but is too short to hold all that follows it.
 */
static __always_inline bool take_task(struct slice *rest,
				      const char *before_tid,
				      const char *before_priority,
				      struct task *task)
{
	struct slice trial = *rest;

	for (int length = 0; length <= TASK_COLUMNS; length++) {
		if (rest->start + length == rest->end)
			break;
		trial.start = rest->start + length;
		if (take_text(&trial, before_tid) &&
		    take_int(&trial, &task->tid) && task->tid >= 0 &&
		    take_text(&trial, before_priority) &&
		    take_int(&trial, &task->priority)) {
			task->name = (struct slice){ rest->start,
						     rest->start + length };
			*rest = trial;
			return true;
		}
	}
	return false;
}

/* Take a state such as "S", "R+" or "D|K", or the number that -R prints. */
static bool take_state(struct slice *rest, uint32_t *state)
{
	struct slice word = take_word(rest);
	const char *letter;
	int32_t bits;

	if (take_int(&word, &bits)) {
		/* The bit for a preempted thread differs between kernels. */
		bits &= -bits;
		*state = bits > STATE_IDLE ? STATE_PREEMPTED : bits;
		return true;
	}
	if (!slice_length(word))
		return false;
	letter = *word.start ? strchr(STATE_LETTERS, *word.start) : NULL;
	if (*word.start == 'R')
		*state = word.end[-1] == '+' ? STATE_PREEMPTED : 0;
	/* Older plugins print I as W, and kernels before 4.14 print it as D|N. */
	else if (*word.start == 'W' || word.end[-1] == 'N')
		*state = STATE_IDLE;
	else if (*word.start == 'x')
		*state = STATE_DEAD;
	else if (letter)
		*state = 1U << strcspn(STATE_LETTERS, (char[]){ *letter, 0 });
	else
		return false;
	return true;
}

static bool take_switch(struct slice *rest, struct sched_change *change)
{
	if (!take_text(rest, "prev_comm="))
		return take_task(rest, ":", " [", &change->prev) &&
		       take_text(rest, "] ") &&
		       take_state(rest, &change->prev_state) &&
		       take_text(rest, " ==> ") &&
		       take_task(rest, ":", " [", &change->next) &&
		       take_text(rest, "]");
	if (!take_task(rest, " prev_pid=", " prev_prio=", &change->prev) ||
	    !take_text(rest, " prev_state=") ||
	    !take_state(rest, &change->prev_state))
		return false;
	take_text(rest, " ==>");
	return take_text(rest, " next_comm=") &&
	       take_task(rest, " next_pid=", " next_prio=", &change->next);
}

static bool take_waking(struct slice *rest, struct sched_change *change)
{
	bool by_kernel = take_text(rest, "comm=");
	const char *label = by_kernel ? " target_cpu=" : " CPU:";
	int32_t cpu;

	if (by_kernel ? !take_task(rest, " pid=", " prio=", &change->next) :
			!take_task(rest, ":", " [", &change->next))
		return false;
	/* Older kernels have the field "success" in between. */
	while (!take_text(rest, label))
		if (rest->start++ == rest->end)
			return false;
	if (!take_int(rest, &cpu) || cpu < 0)
		return false;
	change->target_cpu = cpu;
	return true;
}

/* What the tracepoint @name becomes, if its details can be read. */
static enum event_kind classify(struct tracer *tracer, struct slice name)
{
	take_text(&name, "sched:");
	if (!take_text(&name, "sched_"))
		return EVENT_INSTANT;
	/* perf adds the event's terms and modifiers, as in "/period=1/" or ":k". */
	name.end = memchr(name.start, '/', slice_length(name)) ?: name.end;
	name.end = memchr(name.start, ':', slice_length(name)) ?: name.end;
	if (is_text(name, "switch"))
		return EVENT_SWITCH;
	if (is_text(name, "waking")) {
		tracer->seen_waking = true;
		return EVENT_WAKING;
	}
	if (is_text(name, "wakeup_new") ||
	    (is_text(name, "wakeup") && !tracer->seen_waking))
		return EVENT_WAKING;
	return EVENT_INSTANT;
}

static int emit_sched(struct import *in, enum event_kind kind,
		      struct slice name, struct slice details)
{
	struct tracer *tracer = in->state;
	struct event event = {
		.kind = kind,
		.track = tracer->source.track,
		.time = tracer->source.time,
		.name = name,
		.cpu = tracer->source.cpu,
	};
	struct slice rest = details;
	bool good = kind == EVENT_SWITCH ? take_switch(&rest, &event.sched) :
					   take_waking(&rest, &event.sched);

	if (!good || event.cpu == CPU_UNKNOWN) {
		import_skip(
			in,
			good ? "changes of state that have no CPU, and so are instants; add cpu to perf script's -F" :
			       "changes of state that have an unknown layout, and so are instants",
			1);
		if (kind == EVENT_SWITCH && event.cpu != CPU_UNKNOWN &&
		    runs_lose(in, event.cpu))
			return -1;
		return tracer_emit_instant(in, name, details);
	}
	tracer_skip_sequels(in, rest);
	if (kind == EVENT_WAKING)
		return import_emit(in, &event);
	/* ftrace's header has no name for a thread that it has forgotten. */
	if (event.track && !in->tracks.all[event.track].name)
		tracks_set_name(&in->tracks, event.track,
				event.sched.prev.name);
	return runs_emit_switch(in, &event);
}

int tracer_emit_tracepoint(struct import *in, struct slice name,
			   struct slice details)
{
	enum event_kind kind = classify(in->state, name);
	struct slice text = details, writer;

	if (kind != EVENT_INSTANT)
		return emit_sched(in, kind, name, details);
	if (is_text(name, "tracing_mark_write"))
		return tracer_emit_marker(in, details);
	if (!is_text(name, "print") && !is_text(name, "ftrace:print"))
		return tracer_emit_instant(in, name, details);
	/* The tools name the function that wrote, or else give its address. */
	writer = take_word(&text);
	if (is_text(writer, "tracing_mark_write:") || starts_with(writer, "0x"))
		return tracer_emit_marker(in, trimmed(text));
	return tracer_emit_instant(in, name, details);
}
