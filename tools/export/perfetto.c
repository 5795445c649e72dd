// SPDX-License-Identifier: MIT
/*
 * Write events in Perfetto's own format. All times are already on one clock, so
 * the trace names no clock, and Perfetto takes them as they are.
 */
#include <stdlib.h>

#include "arrows.h"
#include "common/array.h"
#include "common/hash.h"
#include "perfetto-tracks.h"

/* Perfetto reads a switch's state by the kernel's version; see event.h. */
#define STATES_OF_RELEASE "4.14.0"

/**
 * struct perfetto - the exporter's state
 * @packets: the trace. Part N has the sequence N + 1.
 * @shown: its tracks
 * @arrows: the flows that were given as points
 * @next_point: the first of those points that is not written yet
 * @profiles: the sequence for the samples of each part and kind. Perfetto takes
 *	each sequence for a profile of its own.
 * @count_index: finds the entry of @counts for a profile and a CPU, plus 1
 * @counts: the sums of the periods so far
 * @count_count: the number of @counts
 */
struct perfetto {
	struct packets packets;
	struct shown shown;
	struct arrows arrows;
	size_t next_point;
	struct id_map profiles;
	struct id_map count_index;
	uint64_t *counts;
	size_t count_count;
};

static void write_machine(struct perfetto *p, const struct pid_space *space)
{
	struct packet packet = packet_open(&p->packets, PACKET_SYSTEM_INFO);
	struct buffer *out = p->packets.out;
	size_t utsname = proto_open(out, SYSTEM_UTSNAME);

	proto_string(out, UTSNAME_SYSNAME, slice_of("Linux"));
	proto_string(out, UTSNAME_RELEASE, slice_of(STATES_OF_RELEASE));
	proto_close(out, utsname);
	if (space->name)
		proto_string(out, SYSTEM_MACHINE_NAME, slice_of(space->name));
	packet_close(&p->packets, packet);
}

static void perfetto_start(struct export *export)
{
	const struct census *census = &export->census;
	struct perfetto *p = export->state;

	p->packets.out = &export->out;
	if (shown_init(&p->shown, export, &p->packets) ||
	    arrows_find(&p->arrows, export->store)) {
		export->out.failed = true;
		return;
	}
	for (size_t i = 0; i < census->part_count; i++)
		packets_start_sequence(&p->packets, census->parts[i].space,
				       (struct slice){});
	for (size_t i = 0; i < census->space_count && export->store->count;
	     i++) {
		packets_start_sequence(&p->packets, i, (struct slice){});
		write_machine(p, &census->spaces[i]);
		shown_write_tree(&p->shown, i);
	}
}

static void write_arg(struct packets *packets, const struct arg *arg)
{
	static const unsigned int fields[] = {
		[VALUE_TEXT] = ANNOTATION_STRING,
		[VALUE_JSON] = ANNOTATION_JSON,
		[VALUE_INT] = ANNOTATION_INT,
		[VALUE_UINT] = ANNOTATION_UINT,
		[VALUE_REAL] = ANNOTATION_REAL,
		[VALUE_BOOL] = ANNOTATION_BOOL,
	};
	struct buffer *out = packets->out;
	size_t start = proto_open(out, TRACK_EVENT_ANNOTATION);
	enum value_type type = arg->value.type;

	proto_int(out, ANNOTATION_NAME,
		  intern_text(packets, INTERNED_ANNOTATION_NAME, arg->name));
	if (type == VALUE_TEXT || type == VALUE_JSON)
		proto_string(out, fields[type], arg->value.text);
	else if (type == VALUE_REAL)
		proto_fixed64(out, fields[type], arg->value.natural);
	else
		proto_int(out, fields[type], arg->value.natural);
	proto_close(out, start);
}

/* Ids that come with a slice are spread out, so that they meet no other's. */
static void write_flows(struct perfetto *p, const struct record *record,
			const struct event *event)
{
	size_t index = record - p->shown.export->store->records;
	const struct arrows *arrows = &p->arrows;
	struct buffer *out = p->packets.out;

	while (p->next_point < arrows->count &&
	       arrows->points[p->next_point].slice == index)
		proto_fixed64(out, TRACK_EVENT_FLOW,
			      arrows->points[p->next_point++].number);
	if (event->flow_out)
		proto_fixed64(out, TRACK_EVENT_FLOW,
			      hash_word(record->part, event->flow_out));
	if (event->flow_in && event->flow_in != event->flow_out)
		proto_fixed64(out, TRACK_EVENT_LAST_FLOW,
			      hash_word(record->part, event->flow_in));
}

static struct packet open_event(struct perfetto *p, int type, uint64_t track)
{
	struct packet packet = packet_open(&p->packets, PACKET_TRACK_EVENT);

	proto_int(p->packets.out, TRACK_EVENT_TYPE, type);
	proto_int(p->packets.out, TRACK_EVENT_TRACK, track);
	return packet;
}

/*
 * The end follows its begin at once. Perfetto sorts by time and keeps the order of
 * ties, so a slice that ends at some time is closed before the next begins then.
 */
static void write_slice(struct perfetto *p, const struct record *record,
			const struct event *event)
{
	uint64_t track = shown_place(&p->shown, record);
	bool lasts = event->kind == EVENT_SLICE;
	struct packets *packets = &p->packets;
	struct packet packet;

	packet = open_event(p, lasts ? TYPE_BEGIN : TYPE_INSTANT, track);
	proto_int(packets->out, TRACK_EVENT_NAME_ID,
		  intern_text(packets, INTERNED_EVENT_NAME, event->name));
	if (slice_length(event->category))
		proto_int(packets->out, TRACK_EVENT_CATEGORY,
			  intern_text(packets, INTERNED_CATEGORY,
				      event->category));
	for (size_t i = 0; i < event->arg_count; i++)
		write_arg(packets, &event->args[i]);
	write_flows(p, record, event);
	packet_close_at(packets, packet, event->time);
	if (lasts && event->end != END_NEVER)
		packet_close_at(packets, open_event(p, TYPE_END, track),
				event->end);
}

static void write_counter(struct perfetto *p, const struct record *record,
			  const struct event *event)
{
	struct packet packet =
		open_event(p, TYPE_COUNTER, shown_place(&p->shown, record));

	if (event->value.type == VALUE_REAL)
		proto_fixed64(p->packets.out, TRACK_EVENT_REAL_VALUE,
			      event->value.natural);
	else
		proto_int(p->packets.out, TRACK_EVENT_INT_VALUE,
			  event->value.natural);
	packet_close_at(&p->packets, packet, event->time);
}

/* A message is an instant that is named by its first line. */
static void write_message(struct perfetto *p, const struct record *record,
			  const struct event *event)
{
	struct packet packet =
		open_event(p, TYPE_INSTANT, shown_place(&p->shown, record));
	struct buffer *out = p->packets.out;
	const char *file = p->shown.export->store->parts[record->part].name;
	struct slice line = event->name;
	size_t message;

	line.end = memchr(line.start, '\n', slice_length(line)) ?: line.end;
	proto_string(out, TRACK_EVENT_NAME, line);
	message = proto_open(out, TRACK_EVENT_LOG_MESSAGE);
	proto_int(out, LOG_BODY,
		  intern_text(&p->packets, INTERNED_LOG_BODY, event->name));
	proto_int(out, LOG_SOURCE,
		  intern_source(&p->packets, file, event->row));
	proto_close(out, message);
	packet_close_at(&p->packets, packet, event->time);
}

/* The thread of @record. For the idle task that is the member 0, with the id 0. */
static const struct member *thread_of(const struct export *export,
				      const struct record *record)
{
	const struct census *census = &export->census;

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

static uint32_t stack_of(struct export *export, struct event sample)
{
	struct perfetto *p = export->state;
	uint32_t id = interned_stack(&p->packets, &sample);

	if (id)
		return id;
	if (!store_get_stack(export->store, &sample))
		return intern_stack(&p->packets, &sample);
	export->out.failed = true;
	return 0;
}

static void write_sample(struct export *export, const struct record *record,
			 const struct event *event)
{
	const struct member *thread = thread_of(export, record);
	struct perfetto *p = export->state;
	struct buffer *out = &export->out;
	struct packet packet;

	choose_profile(p, event->name);
	packet = packet_open(&p->packets, PACKET_PERF_SAMPLE);
	proto_int(out, SAMPLE_CPU, event->cpu);
	proto_int(out, SAMPLE_PID,
		  export->census.members[thread->process].id ?: thread->id);
	proto_int(out, SAMPLE_TID, thread->id);
	proto_int(out, SAMPLE_CALLSTACK, stack_of(export, *event));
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

static void write_sched(struct export *export, const struct record *record,
			const struct event *event)
{
	const struct sched_change *sched = &event->sched;
	struct perfetto *p = export->state;
	struct packet packet = packet_open(&p->packets, PACKET_FTRACE_EVENTS);
	struct buffer *out = &export->out;
	size_t entry, details;

	proto_int(out, BUNDLE_CPU, event->cpu);
	entry = proto_open(out, BUNDLE_EVENT);
	proto_int(out, FTRACE_TIMESTAMP, event->time);
	proto_int(out, FTRACE_TID, thread_of(export, record)->id);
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

static void perfetto_write(struct export *export, const struct record *record,
			   const struct event *event)
{
	struct perfetto *p = export->state;

	p->packets.sequence.id = record->part + 1;
	p->packets.sequence.machine = export->census.parts[record->part].space;
	if (record_is_slice(record))
		write_slice(p, record, event);
	else if (event->kind == EVENT_SWITCH || event->kind == EVENT_WAKING)
		write_sched(export, record, event);
	else if (event->kind == EVENT_SAMPLE)
		write_sample(export, record, event);
	else if (event->kind == EVENT_COUNTER)
		write_counter(p, record, event);
	else if (event->kind == EVENT_LOG)
		write_message(p, record, event);
}

static void perfetto_stop(struct export *export)
{
	struct perfetto *p = export->state;

	packets_free(&p->packets);
	shown_free(&p->shown);
	free(p->arrows.points);
	id_map_free(&p->profiles);
	id_map_free(&p->count_index);
	free(p->counts);
}

const struct exporter perfetto_exporter = {
	.state_size = sizeof(struct perfetto),
	.start = perfetto_start,
	.write = perfetto_write,
	.stop = perfetto_stop,
};
