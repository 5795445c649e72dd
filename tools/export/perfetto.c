// SPDX-License-Identifier: MIT
/*
 * Write events in Perfetto's own format. All times are already on one clock, so
 * the trace names no clock, and Perfetto takes them as they are.
 */
#include <stdlib.h>

#include "common/hash.h"
#include "perfetto.h"

/* Perfetto reads a switch's state by the kernel's version; see event.h. */
#define STATES_OF_RELEASE "4.14.0"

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

static void perfetto_start(struct export_run *run)
{
	const struct census *census = &run->census;
	struct perfetto *p = run->state;

	p->packets.out = &run->out;
	if (shown_init(&p->shown, run, &p->packets) ||
	    arrows_find(&p->arrows, run->store) || perfetto_start_sched(run)) {
		run->out.failed = true;
		return;
	}
	for (size_t i = 0; i < census->part_count; i++)
		packets_start_sequence(&p->packets, census->parts[i].space,
				       (struct slice){});
	for (size_t i = 0; i < census->space_count && run->store->count; i++) {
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
	size_t index = record - p->shown.run->store->records;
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
void perfetto_write_slice(struct perfetto *p, const struct record *record,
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
	const char *file = p->shown.run->store->parts[record->part].name;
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

static void perfetto_write(struct export_run *run, const struct record *record,
			   const struct event *event)
{
	struct perfetto *p = run->state;

	p->packets.sequence.id = record->part + 1;
	p->packets.sequence.machine = run->census.parts[record->part].space;
	if (record_is_slice(record))
		perfetto_write_slice(p, record, event);
	else if (event->kind == EVENT_SWITCH || event->kind == EVENT_WAKING)
		perfetto_write_sched(run, record, event);
	else if (event->kind == EVENT_SAMPLE)
		perfetto_write_sample(run, record, event);
	else if (event->kind == EVENT_COUNTER)
		write_counter(p, record, event);
	else if (event->kind == EVENT_LOG)
		write_message(p, record, event);
}

static void perfetto_stop(struct export_run *run)
{
	struct perfetto *p = run->state;

	packets_free(&p->packets);
	shown_free(&p->shown);
	free(p->arrows.points);
	id_map_free(&p->profiles);
	id_map_free(&p->count_index);
	free(p->counts);
	id_map_free(&p->cpu_owners);
	id_map_free(&p->cpu_switches);
	free(p->last_switches);
}

const struct exporter perfetto_exporter = {
	.state_size = sizeof(struct perfetto),
	.start = perfetto_start,
	.write = perfetto_write,
	.stop = perfetto_stop,
};
