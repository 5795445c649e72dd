// SPDX-License-Identifier: MIT
/* Write samples and the scheduler's events, for which Perfetto makes the tracks. */
#include "common/array.h"
#include "common/hash.h"
#include "common/macros.h"
#include "perfetto.h"

/* The thread of @record. For the idle task that is the member 0, with the id 0. */
static const struct member *thread_of(const struct export_run *run,
				      const struct record *record)
{
	const struct census *census = &run->census;

	return &census->members[census->parts[record->part]
					.members[record->track]];
}

static void choose_profile(struct perfetto *p, struct slice counted)
{
	struct sequence *sequence = &p->packets.sequence;
	uint64_t key =
		hash_bytes(sequence->id, counted.start, slice_length(counted));

	sequence->id = id_map_get(&p->profiles, key);
	if (sequence->id)
		return;
	packets_start_sequence(&p->packets, sequence->machine, counted);
	if (id_map_put(&p->profiles, key, sequence->id))
		p->packets.out->failed = true;
}

/* Perfetto wants the reading of the CPU's counter, and not the sample's share. */
static uint64_t count_period(struct perfetto *p, const struct event *event)
{
	uint64_t key = (uint64_t)p->packets.sequence.id << 32 | event->cpu;
	uint32_t index = id_map_get(&p->count_index, key);

	if (!index && (ARRAY_APPEND(p->counts, p->count_count, 0) ||
		       id_map_put(&p->count_index, key, p->count_count))) {
		p->packets.out->failed = true;
		return 0;
	}
	return p->counts[(index ?: p->count_count) - 1] += event->period;
}

static uint32_t stack_of(struct export_run *run, struct event sample)
{
	struct perfetto *p = run->state;
	uint32_t id = interned_stack(&p->packets, &sample);

	if (id)
		return id;
	if (!store_get_stack(run->store, &sample))
		return intern_stack(&p->packets, &sample);
	run->out.failed = true;
	return 0;
}

void perfetto_write_sample(struct export_run *run, const struct record *record,
			   const struct event *event)
{
	const struct member *thread = thread_of(run, record);
	struct perfetto *p = run->state;
	struct buffer *out = &run->out;
	struct packet packet;

	choose_profile(p, event->name);
	packet = packet_open(&p->packets, PACKET_PERF_SAMPLE);
	proto_int(out, SAMPLE_CPU, event->cpu);
	proto_int(out, SAMPLE_PID,
		  run->census.members[thread->process].id ?: thread->id);
	proto_int(out, SAMPLE_TID, thread->id);
	proto_int(out, SAMPLE_CALLSTACK, stack_of(run, *event));
	proto_int(out, SAMPLE_COUNT, count_period(p, event));
	packet_close_at(&p->packets, packet, event->time);
}

static void write_task(struct buffer *out, unsigned int field,
		       const struct task *task)
{
	proto_string(out, field, task->name);
	proto_int(out, field + 1, task->tid);
	proto_int(out, field + 2, task->priority);
}

static void write_bundle(struct export_run *run, const struct record *record,
			 const struct event *event)
{
	const struct sched_change *sched = &event->sched;
	struct perfetto *p = run->state;
	struct packet packet = packet_open(&p->packets, PACKET_FTRACE_EVENTS);
	struct buffer *out = &run->out;
	size_t entry, details;

	proto_int(out, BUNDLE_CPU, event->cpu);
	entry = proto_open(out, BUNDLE_EVENT);
	proto_int(out, FTRACE_TIMESTAMP, event->time);
	proto_int(out, FTRACE_TID, thread_of(run, record)->id);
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
	packet_close(&p->packets, packet);
}

int perfetto_start_sched(struct export_run *run)
{
	const struct store *store = run->store;
	struct perfetto *p = run->state;

	p->last_switches = calloc(store->part_count + 1, sizeof(int64_t));
	if (!p->last_switches)
		return -1;
	for (size_t i = 0; i < store->count; i++)
		if (store->records[i].kind == EVENT_SWITCH)
			p->last_switches[store->records[i].part] =
				store->records[i].time;
	return 0;
}

/* Returns a number that is not 0, and differs between two switches in a row. */
static uint32_t hash_switch(const struct sched_change *sched)
{
	return hash_word(hash_word(0, sched->prev.tid), sched->next.tid) | 1;
}

/*
 * If perf and ftrace have both traced the scheduler, each switch comes twice, and
 * Perfetto would make nonsense of that. So the first part that has a switch on a
 * CPU owns that CPU until its own switches are over, and the other part's copy of
 * the last one has passed. Returns the owner.
 */
static uint16_t claim_cpu(struct perfetto *p, const struct record *record,
			  const struct event *event)
{
	uint64_t key = (uint64_t)p->packets.sequence.machine << 32 | event->cpu;
	uint32_t owner = id_map_get(&p->cpu_owners, key);
	uint32_t hash = hash_switch(&event->sched);

	if (owner && owner - 1 != record->part &&
	    (record->time <= p->last_switches[owner - 1] ||
	     hash == id_map_get(&p->cpu_switches, key)))
		return owner - 1;
	if (record->kind == EVENT_SWITCH &&
	    (id_map_put(&p->cpu_owners, key, record->part + 1) ||
	     id_map_put(&p->cpu_switches, key, hash)))
		p->packets.out->failed = true;
	return record->part;
}

static void write_as_instant(struct perfetto *p, const struct record *record,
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

	perfetto_write_slice(p, record, &instant);
}

void perfetto_write_sched(struct export_run *run, const struct record *record,
			  const struct event *event)
{
	const struct store *store = run->store;
	struct perfetto *p = run->state;
	uint16_t owner = claim_cpu(p, record, event);

	if (owner == record->part) {
		write_bundle(run, record, event);
		return;
	}
	if (!p->warned_of_sched)
		report_warning(
			store->report,
			"warning: %s and %s both trace the scheduler; while they do, the CPUs are drawn from the first, and the events of the second are instants",
			store->parts[owner].name,
			store->parts[record->part].name);
	p->warned_of_sched = true;
	write_as_instant(p, record, event);
}
