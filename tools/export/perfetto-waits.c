// SPDX-License-Identifier: MIT
/*
 * Draw who waited for whom: a group of rows, one for each rank. For a collective that
 * has a last rank, that rank's row has a slice from the first arrival to its own.
 * Arrows run from there to a slice of each other rank, which lasts for its wait.
 *
 * They cannot join the collectives' own slices. Perfetto has no flows between
 * machines, and since v52 it turns a flow round if it leaves the later slice.
 */
#include <stdlib.h>

#include "common/array.h"
#include "marks.h"
#include "perfetto.h"

/* Other tracks have small uuids, and other flows have small or random ids. */
#define GROUP_UUID (1ULL << 63)
#define ARROW_ID(meeting, number) (~((uint64_t)(meeting) << 32 | (number)))

static int note_waits(struct waits *waits, const struct align_input *input)
{
	for (size_t i = 0; i < input->mark_count; i++) {
		const struct call_mark *mark = &input->marks[i];

		while (mark->arrows && waits->count <= mark->meeting)
			if (ARRAY_APPEND(waits->longest, waits->count, 0))
				return -1;
		if (mark->arrows && mark->wait > waits->longest[mark->meeting])
			waits->longest[mark->meeting] = mark->wait;
	}
	return 0;
}

int perfetto_start_waits(struct waits *waits, const struct store *store,
			 struct packets *packets)
{
	struct packet packet;

	for (size_t i = 0; store->job && i < store->part_count; i++)
		if (note_waits(waits, &store->job->inputs[i]))
			return report_no_memory(store->report);
	if (!waits->count)
		return 0;
	packet = packet_open(packets, PACKET_TRACK_DESCRIPTOR);
	proto_int(packets->out, DESCRIPTOR_UUID, GROUP_UUID);
	proto_string(packets->out, DESCRIPTOR_NAME,
		     slice_of("Who waits for whom"));
	proto_int(packets->out, DESCRIPTOR_CHILD_ORDER, ORDER_BY_NAME);
	packet_close(packets, packet);
	return 0;
}

/* Returns the uuid of a lane of the row that is free from @start to @end. */
static uint64_t place(struct part_writer *w, const struct event *call,
		      int64_t start, int64_t end)
{
	const struct part *part = w->part;
	int32_t pid = part->origin.rank == RANK_NONE ?
			      tracks_pid(&part->tracks, call->track) :
			      0;
	uint32_t row = id_map_get(&w->row_index, pid), count;
	struct packet packet;
	uint64_t uuid;
	int lane;

	if (!row && !ARRAY_APPEND(w->rows, w->row_count, (struct lanes){}) &&
	    !id_map_put(&w->row_index, pid, w->row_count))
		row = w->row_count;
	count = row ? w->rows[row - 1].flat_count : 0;
	lane = row ? lanes_place_flat(&w->rows[row - 1], start, end) : -1;
	w->out.failed |= lane < 0;
	uuid = GROUP_UUID | hash_word((uint64_t)part->number << 32 | row, lane);
	if (lane < 0 || w->rows[row - 1].flat_count == count)
		return uuid;
	packet = packet_open(&w->packets, PACKET_TRACK_DESCRIPTOR);
	proto_int(&w->out, DESCRIPTOR_UUID, uuid);
	proto_int(&w->out, DESCRIPTOR_PARENT, GROUP_UUID);
	shown_write_rank(&w->shown, part, pid);
	packet_close(&w->packets, packet);
	return uuid;
}

/* An interned name stays valid, and to print it for each collective would be slow. */
static uint32_t name_of(struct part_writer *w, const struct call_mark *mark)
{
	uint64_t key = (uint64_t)mark->last << 1 | mark->is_last;
	uint32_t id = id_map_get(&w->wait_names, key);
	struct buffer name = {};
	char room[RANK_NAME_SIZE];

	if (id)
		return id;
	buffer_printf(&name, mark->is_last ? "%s is late" : "waits for %s",
		      marks_name_rank(w->run->store, mark->last, room));
	if (!name.failed)
		id = intern_text(&w->packets, INTERNED_EVENT_NAME,
				 buffer_slice(&name));
	w->out.failed |= !id || id_map_put(&w->wait_names, key, id);
	buffer_free(&name);
	return id;
}

void perfetto_write_wait(struct part_writer *w, const struct event *call)
{
	const struct call_mark *mark = w->part->mark;
	int64_t start = call->time, end = call->end, length = mark->wait;
	struct packet packet;
	uint64_t track;

	if (mark->is_last) {
		length = w->waits->longest[mark->meeting];
		end = start;
		start = length < start ? start - length : 0;
	} else if (length < end - start) {
		end = start + length;
	}
	if (end <= start)
		return;
	perfetto_visit(w, 0);
	track = place(w, call, start, end);
	packet = perfetto_open_event(w, TYPE_BEGIN, track);
	proto_int(&w->out, TRACK_EVENT_NAME_ID, name_of(w, mark));
	for (uint32_t i = 1; mark->is_last && i <= mark->arrows; i++)
		proto_fixed64(&w->out, TRACK_EVENT_FLOW,
			      ARROW_ID(mark->meeting, i));
	packet_close_at(&w->packets, packet, start);
	/* The longest wait begins with the lateness, so only its end is surely later. */
	packet = perfetto_open_event(w, TYPE_END, track);
	if (!mark->is_last)
		proto_fixed64(&w->out, TRACK_EVENT_LAST_FLOW,
			      ARROW_ID(mark->meeting, mark->arrows));
	packet_close_at(&w->packets, packet, end);
}
