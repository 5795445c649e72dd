// SPDX-License-Identifier: MIT
/* Write samples and the scheduler's events, for which Perfetto makes the tracks. */
#include "common/array.h"
#include "common/hash.h"
#include "common/macros.h"
#include "perfetto.h"

/* The thread of @record. For the idle task that is the member 0, with the id 0. */
static const struct member *thread_of(const struct part_writer *w,
				      const struct record *record)
{
	const struct census *census = &w->run->census;

	return &census->members[census->parts[w->part->number]
					.members[record->track]];
}

/* After those of all parts and pid spaces, the parts take the sequences in turn. */
static void choose_profile(struct part_writer *w, struct slice counted)
{
	const struct census *census = &w->run->census;
	struct sequence *sequence = &w->packets.sequence;
	uint64_t key = hash_bytes(0, counted.start, slice_length(counted));

	sequence->id = id_map_get(&w->profiles, key);
	if (sequence->id)
		return;
	sequence->id = census->part_count * (1 + w->profiles.count) +
		       census->space_count + w->part->number + 1;
	packets_start_sequence(&w->packets, *sequence, counted);
	if (id_map_put(&w->profiles, key, sequence->id))
		w->out.failed = true;
}

/* Perfetto wants the reading of the CPU's counter, and not the sample's share. */
static uint64_t count_period(struct part_writer *w, const struct event *event)
{
	uint64_t key = (uint64_t)w->packets.sequence.id << 32 | event->cpu;
	uint32_t index = id_map_get(&w->count_index, key);

	if (!index && (ARRAY_APPEND(w->counts, w->count_count, 0) ||
		       id_map_put(&w->count_index, key, w->count_count))) {
		w->packets.out->failed = true;
		return 0;
	}
	return w->counts[(index ?: w->count_count) - 1] += event->period;
}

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
	const struct member *thread = thread_of(w, record);
	struct buffer *out = &w->out;
	struct packet packet;

	choose_profile(w, event->name);
	packet = packet_open(&w->packets, PACKET_PERF_SAMPLE);
	proto_int(out, SAMPLE_CPU, event->cpu);
	proto_int(out, SAMPLE_PID,
		  w->run->census.members[thread->process].id ?: thread->id);
	proto_int(out, SAMPLE_TID, thread->id);
	proto_int(out, SAMPLE_CALLSTACK, stack_of(w, *event));
	proto_int(out, SAMPLE_COUNT, count_period(w, event));
	packet_close_at(&w->packets, packet, event->time);
}

static void write_task(struct buffer *out, unsigned int field,
		       const struct task *task)
{
	proto_string(out, field, task->name);
	proto_int(out, field + 1, task->tid);
	proto_int(out, field + 2, task->priority);
}

static void write_bundle(struct part_writer *w, const struct record *record,
			 const struct event *event)
{
	const struct sched_change *sched = &event->sched;
	struct packet packet = packet_open(&w->packets, PACKET_FTRACE_EVENTS);
	struct buffer *out = &w->out;
	size_t entry, details;

	proto_int(out, BUNDLE_CPU, event->cpu);
	entry = proto_open(out, BUNDLE_EVENT);
	proto_int(out, FTRACE_TIMESTAMP, event->time);
	proto_int(out, FTRACE_TID, thread_of(w, record)->id);
	if (event->kind == EVENT_SWITCH) {
		details = proto_open(out, FTRACE_SCHED_SWITCH);
		write_task(out, SWITCH_PREV_TASK, &sched->prev);
		proto_int(out, SWITCH_PREV_STATE, sched->prev_state);
		write_task(out, SWITCH_NEXT_TASK, &sched->next);
	} else {
		details = proto_open(out, FTRACE_SCHED_WAKING);
		write_task(out, WAKING_TASK, &sched->next);
		proto_int(out, WAKING_TARGET_CPU, sched->target_cpu);
	}
	proto_close(out, details);
	proto_close(out, entry);
	packet_close(&w->packets, packet);
}

static void write_as_instant(struct part_writer *w, const struct record *record,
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

void perfetto_write_sched(struct part_writer *w, const struct record *record,
			  const struct event *event)
{
	if (record->is_shadowed)
		write_as_instant(w, record, event);
	else
		write_bundle(w, record, event);
}
