// SPDX-License-Identifier: MIT
/* Write slices, counters and messages. */
#include "common/hash.h"
#include "perfetto.h"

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
static void write_flows(struct part_writer *w, const struct event *event)
{
	uint64_t part = w->part->number;
	const struct arrows *arrows = &w->arrows;
	struct buffer *out = w->packets.out;

	while (w->next_point < arrows->count &&
	       arrows->points[w->next_point].slice == w->next)
		proto_fixed64(out, TRACK_EVENT_FLOW,
			      part << 32 |
				      arrows->points[w->next_point++].number);
	for (uint64_t i = 0; event->flow_out && i <= event->more_flows; i++)
		proto_fixed64(out, TRACK_EVENT_FLOW,
			      hash_word(part, event->flow_out + i));
	if (event->flow_in && event->flow_in != event->flow_out)
		proto_fixed64(out, TRACK_EVENT_LAST_FLOW,
			      hash_word(part, event->flow_in));
}

/* After those of all parts and pid spaces, the parts take the sequences in turn. */
void perfetto_choose_sequence(struct part_writer *w, uint64_t key,
			      struct slice counted)
{
	const struct census *census = &w->run->census;
	struct sequence *sequence = &w->packets.sequence;

	sequence->id = id_map_get(&w->sequences, key);
	if (sequence->id)
		return;
	sequence->id = census->part_count * (1 + w->sequences.count) +
		       census->space_count + w->part->number + 1;
	packets_start_sequence(&w->packets, *sequence, counted);
	if (id_map_put(&w->sequences, key, sequence->id))
		w->out.failed = true;
}

void perfetto_visit(struct part_writer *w, uint32_t space)
{
	const uint32_t *machines = w->packets.machines;

	if (machines[space] == machines[w->packets.sequence.space])
		return;
	w->packets.sequence.space = space;
	perfetto_choose_sequence(w, ~(uint64_t)machines[space],
				 (struct slice){});
}

struct packet perfetto_open_event(struct part_writer *w, int type,
				  uint64_t track)
{
	struct packet packet = packet_open(&w->packets, PACKET_TRACK_EVENT);

	proto_int(w->packets.out, TRACK_EVENT_TYPE, type);
	proto_int(w->packets.out, TRACK_EVENT_TRACK, track);
	return packet;
}

/*
 * The end follows its begin at once. Perfetto sorts by time and keeps the order of
 * ties, so a slice that ends at some time is closed before the next begins then.
 */
void perfetto_write_slice(struct part_writer *w, const struct record *record,
			  const struct event *event)
{
	uint64_t track = shown_place(&w->shown, w->part->number, record);
	bool lasts = event->kind == EVENT_SLICE;
	struct packets *packets = &w->packets;
	struct packet packet;

	packet = perfetto_open_event(w, lasts ? TYPE_BEGIN : TYPE_INSTANT,
				     track);
	proto_int(packets->out, TRACK_EVENT_NAME_ID,
		  intern_text(packets, INTERNED_EVENT_NAME, event->name));
	if (slice_length(event->category))
		proto_int(packets->out, TRACK_EVENT_CATEGORY,
			  intern_text(packets, INTERNED_CATEGORY,
				      event->category));
	for (size_t i = 0; i < event->arg_count; i++)
		write_arg(packets, &event->args[i]);
	write_flows(w, event);
	packet_close_at(packets, packet, event->time);
	if (lasts && event->end != END_NEVER)
		packet_close_at(packets,
				perfetto_open_event(w, TYPE_END, track),
				event->end);
	if (w->part->mark && w->part->mark->arrows)
		perfetto_write_wait(w, event);
}

static void write_counter(struct part_writer *w, const struct record *record,
			  const struct event *event)
{
	struct packet packet = perfetto_open_event(
		w, TYPE_COUNTER,
		shown_place(&w->shown, w->part->number, record));

	if (event->value.type == VALUE_REAL)
		proto_fixed64(w->packets.out, TRACK_EVENT_REAL_VALUE,
			      event->value.natural);
	else
		proto_int(w->packets.out, TRACK_EVENT_INT_VALUE,
			  event->value.natural);
	packet_close_at(&w->packets, packet,
			event->time < w->part->start ? w->part->start :
						       event->time);
}

/* A message is an instant that is named by its first line. */
static void write_message(struct part_writer *w, const struct event *event)
{
	uint32_t author = id_map_get(&w->part->author_index, author_key(event));
	struct log_row row = w->shown.log_rows[w->part->number][author - 1];
	struct buffer *out = w->packets.out;
	const char *file = w->part->name;
	struct slice line = event->name;
	struct packet packet;
	size_t message;

	perfetto_visit(w, row.space);
	packet = perfetto_open_event(w, TYPE_INSTANT, row.uuid);
	line.end = memchr(line.start, '\n', slice_length(line)) ?: line.end;
	proto_string(out, TRACK_EVENT_NAME, line);
	message = proto_open(out, TRACK_EVENT_LOG_MESSAGE);
	proto_int(out, LOG_BODY,
		  intern_text(&w->packets, INTERNED_LOG_BODY, event->name));
	proto_int(out, LOG_SOURCE,
		  intern_source(&w->packets, file, event->row));
	if (event->level != LEVEL_UNKNOWN)
		proto_int(out, LOG_PRIORITY,
			  PRIORITY_VERBOSE + event->level - LEVEL_TRACE);
	proto_close(out, message);
	packet_close_at(&w->packets, packet, event->time);
}

void perfetto_write(struct part_writer *w, const struct record *record,
		    const struct event *event)
{
	w->packets.sequence.id = w->part->number + 1;
	w->packets.sequence.space = w->run->census.parts[w->part->number].space;
	if (record_is_slice(record))
		perfetto_write_slice(w, record, event);
	else if (record_is_sched(record))
		perfetto_write_shadow(w, record, event);
	else if (event->kind == EVENT_SAMPLE)
		perfetto_write_sample(w, record, event);
	else if (event->kind == EVENT_COUNTER)
		write_counter(w, record, event);
	else if (event->kind == EVENT_LOG)
		write_message(w, event);
}
