// SPDX-License-Identifier: MIT
/*
 * Write the scheduler's events of all parts, in order of time. Perfetto lets each
 * run and each state last until the next event, and has no word for "unknown". So
 * this follows the CPUs and the threads, and makes up the switches that end what
 * was not observed:
 *
 *  - In a gap a CPU has the idle task, with the priority PRIORITY_OF_GAP, and the
 *    thread that it ran has the state I. Perfetto draws neither. It gives both no
 *    duration if the next switch does not fit them, which is its sign of lost data.
 *  - A run of no length gives a thread its state at the start of a window, and ends
 *    that state where the scheduler's events end before the others.
 *
 * If perf and ftrace have both traced the scheduler, each switch comes twice. So a
 * part that has a switch on a CPU owns that CPU until it has a gap or ends, and the
 * events of other parts there are instants.
 */
#include "common/array.h"
#include "perfetto.h"

/* The states of a thread that no switch reports. */
enum {
	STATE_RUNNING = 0x1000,
	STATE_NEW, /* Perfetto has none for it yet */
	STATE_UNKNOWN, /* Perfetto has one, which must get no duration */
};

#define NAME_SIZE 16

struct thread {
	int32_t tid;
	int32_t priority;
	uint16_t state;
	uint16_t name_length;
	char name[NAME_SIZE];
};

/**
 * struct cpu - a CPU at one time
 * @number: its number
 * @thread: the index plus 1 of the thread that it runs, or 0 for the idle task
 * @hash: of its last switch
 * @drawer: the part that had that switch
 * @until: the time up to which that part has drawn it
 * @owner: the part that knows what it runs, or NULL
 * @heir: another part that has all of its switches, or NULL
 */
struct cpu {
	uint32_t number;
	uint32_t thread;
	uint64_t hash;
	const struct part *drawer;
	int64_t until;
	const struct part *owner;
	const struct part *heir;
};

/**
 * struct machine - the scheduler of a pid space
 * @sequence: for its packets
 * @release: that of its kernel, or ""
 * @cpus: its CPUs, which @cpu_index finds as an index plus 1
 * @threads: its threads, likewise
 * @tracers: how many parts have begun and not ended
 * @is_resumed: all have ended once, so Perfetto may have a state for any thread
 */
struct machine {
	struct sequence sequence;
	const char *release;
	struct cpu *cpus;
	size_t cpu_count;
	struct id_map cpu_index;
	struct thread *threads;
	size_t thread_count;
	struct id_map thread_index;
	size_t tracers;
	bool is_resumed;
};

/**
 * struct scheduler - the state of this pass
 * @run: the output
 * @packets: go there
 * @machines: one for each pid space
 * @is_tracing: for each part, whether it has begun and not ended
 * @last: the time at which the last input ends
 * @time: the present time
 * @is_writing: that is not before the window
 */
struct scheduler {
	struct export_run *run;
	struct packets *packets;
	struct machine *machines;
	bool *is_tracing;
	int64_t last;
	int64_t time;
	bool is_writing;
};

static const struct task nobody = { .priority = PRIORITY_OF_GAP };

static struct task task_of(const struct thread *thread)
{
	return (struct task){ { thread->name,
				thread->name + thread->name_length },
			      thread->tid,
			      thread->priority };
}

static void write_switch(struct scheduler *s, const struct machine *m,
			 uint32_t cpu, struct sched_change change)
{
	if (!s->is_writing)
		return;
	s->packets->sequence = m->sequence;
	perfetto_write_sched(s->packets, m->release, change.prev.tid,
			     &(struct event){ EVENT_SWITCH, .time = s->time,
					      .cpu = cpu, .sched = change });
}

/* Give @thread a @state, by way of the first CPU, which must be in a gap. */
static void set_state(struct scheduler *s, const struct machine *m,
		      const struct thread *thread, uint32_t state)
{
	struct task task = task_of(thread);

	write_switch(s, m, m->cpus->number,
		     (struct sched_change){ nobody, .next = task });
	write_switch(s, m, m->cpus->number,
		     (struct sched_change){ task, nobody,
					    .prev_state = state });
}

/* Whether a viewer draws a thread that is in this @state and on no CPU. */
static bool is_drawn(uint32_t state)
{
	return state < STATE_RUNNING && !(state & (STATE_SLEEPING | STATE_IDLE |
						   STATE_DEAD | STATE_ZOMBIE));
}

static void start_window(struct scheduler *s, struct machine *m)
{
	m->is_resumed = false;
	for (size_t i = 0; i < m->thread_count && m->cpu_count; i++) {
		struct thread *thread = &m->threads[i];

		if (is_drawn(thread->state))
			set_state(s, m, thread, thread->state);
		else if (thread->state == STATE_UNKNOWN)
			thread->state = STATE_NEW;
	}
	for (size_t i = 0; i < m->cpu_count; i++) {
		struct sched_change change = { .prev = nobody };

		if (!m->cpus[i].thread)
			continue;
		change.next = task_of(&m->threads[m->cpus[i].thread - 1]);
		write_switch(s, m, m->cpus[i].number, change);
	}
}

static void start_gap(struct scheduler *s, struct machine *m, struct cpu *cpu)
{
	struct sched_change change = { nobody, .next = nobody };

	if (cpu->thread) {
		m->threads[cpu->thread - 1].state = STATE_UNKNOWN;
		change.prev = task_of(&m->threads[cpu->thread - 1]);
		change.prev_state = STATE_IDLE;
	}
	write_switch(s, m, cpu->number, change);
	cpu->thread = 0;
	cpu->owner = NULL;
}

static void forget(struct machine *m)
{
	free(m->cpus);
	free(m->threads);
	id_map_free(&m->cpu_index);
	id_map_free(&m->thread_index);
	*m = (struct machine){ m->sequence, m->release, .is_resumed = true };
}

static void end_part(struct scheduler *s, struct machine *m,
		     const struct part *part)
{
	s->is_tracing[part->number] = false;
	if (s->time >= s->last)
		return;
	for (size_t i = 0; i < m->cpu_count; i++) {
		struct cpu *cpu = &m->cpus[i];

		if (cpu->owner != part)
			continue;
		cpu->until = s->time;
		if (cpu->heir && s->is_tracing[cpu->heir->number])
			cpu->owner = cpu->heir;
		else
			start_gap(s, m, cpu);
	}
	if (--m->tracers)
		return;
	for (size_t i = 0; i < m->thread_count && m->cpu_count; i++)
		if (is_drawn(m->threads[i].state))
			set_state(s, m, &m->threads[i], STATE_IDLE);
	forget(m);
}

/* Note that @task is in @state. Returns its index plus 1, or 0 if it is idle. */
static uint32_t note_task(struct scheduler *s, struct machine *m,
			  const struct task *task, uint16_t state)
{
	uint32_t index = id_map_get(&m->thread_index, task->tid);
	size_t length = slice_length(task->name);
	struct thread *thread;

	if (!task->tid)
		return 0;
	if (!index &&
	    (ARRAY_APPEND(m->threads, m->thread_count, (struct thread){}) ||
	     id_map_put(&m->thread_index, task->tid, m->thread_count))) {
		s->packets->out->failed = true;
		return 0;
	}
	index = index ?: m->thread_count;
	thread = &m->threads[index - 1];
	*thread = (struct thread){ task->tid, task->priority, state,
				   .name_length = length < NAME_SIZE ?
							  length :
							  NAME_SIZE };
	memcpy(thread->name, task->name.start, thread->name_length);
	return index;
}

static uint16_t state_of(const struct machine *m, int32_t tid)
{
	uint32_t index = id_map_get(&m->thread_index, tid);

	if (index)
		return m->threads[index - 1].state;
	return m->is_resumed && tid ? STATE_UNKNOWN : STATE_NEW;
}

/* These two return whether they have drawn the event. */

static bool take_switch(struct scheduler *s, struct machine *m, struct cpu *cpu,
			const struct part *part, struct sched_change change)
{
	uint64_t hash =
		hash_word(hash_word(1, change.prev.tid), change.next.tid);
	struct task next = change.next;
	int64_t now = s->time;

	/* Another tracer's copy of the last switch may come a little later. */
	if ((cpu->owner && cpu->owner != part) ||
	    (cpu->drawer && cpu->drawer != part &&
	     (cpu->hash == hash || s->time <= cpu->until))) {
		cpu->heir = part->has_gaps ? cpu->heir : part;
		return false;
	}
	/* No importer knows of a switch that --skip or another part has left out. */
	if (cpu->thread && m->threads[cpu->thread - 1].tid != change.prev.tid) {
		s->time = cpu->until > part->start ? cpu->until : part->start;
		start_gap(s, m, cpu);
		s->time = now;
	}
	note_task(s, m, &change.prev, change.prev_state);
	/* A thread that leaves a CPU which it was not on ends its state as lost. */
	if (state_of(m, next.tid) == STATE_UNKNOWN) {
		change.next = nobody;
		write_switch(s, m, cpu->number, change);
		change = (struct sched_change){ next, next,
						.prev_state = STATE_IDLE };
	}
	write_switch(s, m, cpu->number, change);
	cpu->thread = note_task(s, m, &next, STATE_RUNNING);
	cpu->hash = hash;
	cpu->drawer = part;
	cpu->until = now;
	cpu->owner = next.tid || next.priority != PRIORITY_OF_GAP ? part : NULL;
	return true;
}

/* Where switches are missing, a thread that had none may have run ever since. */
static bool take_waking(struct scheduler *s, struct machine *m,
			const struct part *part, const struct event *event)
{
	const struct census *census = &s->run->census;
	uint32_t waker = census->parts[part->number].members[event->track];
	uint16_t state = state_of(m, event->sched.next.tid);

	if (state == STATE_UNKNOWN ||
	    (state == STATE_NEW && (part->has_gaps || !part->has_switches)))
		return false;
	if (state != STATE_RUNNING)
		note_task(s, m, &event->sched.next, 0);
	s->packets->sequence = m->sequence;
	if (s->is_writing)
		perfetto_write_sched(s->packets, m->release,
				     census->members[waker].id, event);
	return true;
}

static int take_event(struct scheduler *s, struct machine *m, struct part *part,
		      struct record *record)
{
	struct cpu *cpu = NULL;
	struct event event;
	uint32_t index;

	if (part_get(part, record, &event))
		return -1;
	index = id_map_get(&m->cpu_index, event.cpu);
	if (!index && event.kind == EVENT_SWITCH) {
		const struct cpu fresh = { .number = event.cpu };

		if (ARRAY_APPEND(m->cpus, m->cpu_count, fresh) ||
		    id_map_put(&m->cpu_index, event.cpu, m->cpu_count))
			return report_no_memory(s->run->store->report);
		index = m->cpu_count;
	}
	if (index)
		cpu = &m->cpus[index - 1];
	if (cpu && event.kind == EVENT_SWITCH)
		record->is_shadowed =
			!take_switch(s, m, cpu, part, event.sched);
	else if (event.kind == EVENT_WAKING)
		record->is_shadowed =
			(cpu && cpu->owner && cpu->owner != part) ||
			!take_waking(s, m, part, &event);
	else if (cpu && cpu->owner == part)
		start_gap(s, m, cpu);
	return 0;
}

static int take_record(void *context, struct part *part, struct record *record)
{
	struct scheduler *s = context;
	const struct census *census = &s->run->census;
	struct machine *m = &s->machines[census->parts[part->number].space];

	if (!s->is_writing && record->time >= part->start) {
		s->is_writing = true;
		s->time = part->start;
		for (size_t i = 0; i < census->space_count; i++)
			start_window(s, &s->machines[i]);
	}
	s->time = record->time;
	m->tracers += !s->is_tracing[part->number];
	s->is_tracing[part->number] = true;
	if (record_is_sched(record) && take_event(s, m, part, record))
		return -1;
	if (record == &part->records[part->count - 1])
		end_part(s, m, part);
	return export_drain(s->run);
}

int perfetto_write_cpus(struct export_run *run, struct packets *packets)
{
	const struct census *census = &run->census;
	struct store *store = run->store;
	bool is_tracing[STORE_MAX_PARTS] = {};
	struct scheduler s = { run, packets,
			       calloc(census->space_count + 1,
				      sizeof(*s.machines)),
			       is_tracing, .last = INT64_MIN };
	int status;

	if (!s.machines)
		return report_no_memory(store->report);
	for (size_t i = 0; i < store->part_count; i++)
		if (store->parts[i].last > s.last)
			s.last = store->parts[i].last;
	for (size_t i = 0; i < census->space_count; i++)
		s.machines[i] = (struct machine){
			{ census->part_count + i + 1, i },
			.release = census->spaces[i].release ?: "",
		};
	status = store_each(store, PARTS_WITH_SCHED, take_record, &s);
	for (size_t i = 0; i < census->space_count; i++)
		forget(&s.machines[i]);
	free(s.machines);
	return status;
}
