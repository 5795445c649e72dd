// SPDX-License-Identifier: MIT
/* Write samples and the scheduler's events, for which Perfetto makes the tracks. */
#include <stdlib.h>

#include "common/macros.h"
#include "perfetto.h"

static uint32_t stack_of(struct part_writer *w, struct event sample)
{
	uint32_t id = interned_stack(&w->packets, &sample);

	if (id)
		return id;
	if (!part_get_stack(w->part, &sample))
		return intern_stack(&w->packets, &sample);
	w->out.failed = true;
	return 0;
}

void perfetto_write_sample(struct part_writer *w, const struct record *record,
			   const struct event *event)
{
	struct task_ids ids = profiles_place(w->profiles, &w->run->census,
					     w->part->number, record);
	struct buffer *out = &w->out;
	struct packet packet;

	perfetto_choose_sequence(w, record->id, event->name);
	packet = packet_open(&w->packets, PACKET_PERF_SAMPLE);
	if (event->cpu != CPU_UNKNOWN)
		proto_int(out, SAMPLE_CPU, event->cpu);
	proto_int(out, SAMPLE_PID, ids.pid);
	proto_int(out, SAMPLE_TID, ids.tid);
	proto_int(out, SAMPLE_CALLSTACK, stack_of(w, *event));
	packet_close_at(&w->packets, packet, event->time);
}

static void write_task(struct buffer *out, unsigned int field,
		       const struct task *task)
{
	if (slice_length(task->name))
		proto_string(out, field, task->name);
	proto_int(out, field + 1, task->tid);
	proto_int(out, field + 2, task->priority);
}

/*
 * Perfetto reads a state by the kernel's release, and takes 4.4 if it has none.
 * Before 4.14 the upper bits were others, and I was D with a flag.
 */
static uint32_t state_for(const char *release, uint32_t state)
{
	unsigned long major, minor = 0;
	char *end;

	if (state < STATE_PARKED)
		return state;
	major = strtoul(release, &end, 10);
	if (*end == '.')
		minor = strtoul(end + 1, &end, 10);
	major = strchr(".", *end) ? major * 1000 + minor : 0;
	if (major >= 4014)
		return state;
	if (state == STATE_PREEMPTED)
		return major >= 4008 ? 0x1000 : 0x800;
	return state == STATE_IDLE ? 0x402 : 0x200;
}

void perfetto_write_sched(struct packets *packets, const char *release,
			  int32_t tid, const struct event *event)
{
	const struct sched_change *sched = &event->sched;
	struct packet packet = packet_open(packets, PACKET_FTRACE_EVENTS);
	struct buffer *out = packets->out;
	size_t entry, details;

	proto_int(out, BUNDLE_CPU, event->cpu);
	entry = proto_open(out, BUNDLE_EVENT);
	proto_int(out, FTRACE_TIMESTAMP, event->time);
	proto_int(out, FTRACE_TID, tid);
	if (event->kind == EVENT_SWITCH) {
		details = proto_open(out, FTRACE_SCHED_SWITCH);
		write_task(out, SWITCH_PREV_TASK, &sched->prev);
		proto_int(out, SWITCH_PREV_STATE,
			  state_for(release, sched->prev_state));
		write_task(out, SWITCH_NEXT_TASK, &sched->next);
	} else {
		details = proto_open(out, FTRACE_SCHED_WAKING);
		write_task(out, WAKING_TASK, &sched->next);
		proto_int(out, WAKING_TARGET_CPU, sched->target_cpu);
	}
	proto_close(out, details);
	proto_close(out, entry);
	packet_close(packets, packet);
}

void perfetto_write_shadow(struct part_writer *w, const struct record *record,
			   const struct event *event)
{
	const struct arg args[] = {
		arg_int("cpu", event->cpu),
		arg_text("comm", event->sched.next.name),
		arg_int("pid", event->sched.next.tid),
	};
	bool is_switch = event->kind == EVENT_SWITCH;
	const struct event instant = {
		.kind = EVENT_INSTANT,
		.time = event->time,
		.name = slice_of(is_switch ? "sched_switch" : "sched_waking"),
		.args = args,
		.arg_count = ARRAY_SIZE(args),
	};

	perfetto_write_slice(w, record, &instant);
}
