// SPDX-License-Identifier: MIT
/* Give tracks their names and their places in Perfetto's tree. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "perfetto-tracks.h"

/* Processes that have no place are at 0, and the ranks come before them. */
#define RANKS_PLACED (1 << 29)

/* A track of a part. */
struct spot {
	uint16_t part;
	uint32_t track;
};

static const struct track *track_at(const struct shown *shown, struct spot at)
{
	return &shown->run->store->parts[at.part].tracks.all[at.track];
}

static uint32_t member_at(const struct shown *shown, struct spot at)
{
	return shown->run->census.parts[at.part].members[at.track];
}

static void choose_main_tracks(struct shown *shown, uint16_t part)
{
	uint32_t count = shown->run->store->parts[part].tracks.count;

	for (struct spot at = { part, 1 }; at.track < count; at.track++) {
		const struct shown_track *track =
			&shown->tracks[part][at.track];
		struct shown_member *member =
			&shown->members[member_at(shown, at)];

		if (!member->main || track->slices > member->main->slices)
			member->main = track;
	}
}

/* Perfetto sorts names by their bytes, so all ranks get as many digits. */
static int count_rank_digits(const struct store *store)
{
	int64_t highest = RANK_NONE;
	bool has_several = false;

	for (size_t i = 0; i < store->part_count; i++) {
		int64_t rank = store->parts[i].origin.rank;

		has_several |= rank != RANK_NONE && highest != RANK_NONE &&
			       rank != highest;
		highest = rank > highest ? rank : highest;
	}
	return has_several ? snprintf(NULL, 0, "%" PRId64, highest) : 0;
}

/* Find what the tracks of a part have. Returns 0, or -1 if out of memory. */
static int survey(struct shown *shown, uint16_t number)
{
	const struct part *part = &shown->run->store->parts[number];
	struct shown_track *tracks =
		calloc(part->tracks.count + 1, sizeof(*tracks));

	shown->tracks[number] = tracks;
	for (size_t i = 0; tracks && i < part->count; i++) {
		const struct record *record = &part->records[i];
		struct shown_track *track = &tracks[record->track];

		track->slices += record_is_slice(record);
		track->is_used |= record_is_slice(record) ||
				  record->is_shadowed ||
				  record->kind == EVENT_COUNTER;
	}
	if (tracks)
		choose_main_tracks(shown, number);
	return tracks ? 0 : -1;
}

int shown_init(struct shown *shown, struct export_run *run,
	       struct packets *packets)
{
	const struct census *census = &run->census;
	const struct store *store = run->store;

	*shown = (struct shown){
		.run = run,
		.packets = packets,
		.tracks = calloc(store->part_count + 1, sizeof(void *)),
		.members =
			calloc(census->member_count, sizeof(*shown->members)),
		.log_pids = calloc(census->space_count + 1, sizeof(int32_t)),
		.log_rows = calloc(store->part_count + 1, sizeof(void *)),
		.rank_digits = count_rank_digits(store),
	};
	if (!shown->tracks || !shown->members || !shown->log_pids ||
	    !shown->log_rows)
		return -1;
	for (size_t i = 0; i < store->part_count; i++)
		if (survey(shown, i))
			return -1;
	return 0;
}

void shown_free(struct shown *shown)
{
	for (size_t i = 0; shown->tracks && shown->tracks[i]; i++) {
		uint32_t count = shown->run->store->parts[i].tracks.count;

		for (uint32_t j = 0; j < count; j++)
			lanes_free(&shown->tracks[i][j].lanes);
		free(shown->tracks[i]);
		free(shown->log_rows[i]);
	}
	free(shown->tracks);
	free(shown->members);
	free(shown->log_pids);
	free(shown->log_rows);
	buffer_free(&shown->name);
}

/* Write the name that was put together as @field, and start the next. */
static void write_name(struct shown *shown, unsigned int field)
{
	struct buffer *name = &shown->name;

	if (name->length)
		proto_string(shown->packets->out, field,
			     (struct slice){ name->data,
					     name->data + name->length });
	shown->packets->out->failed |= name->failed;
	name->length = 0;
}

/* Add " (node7, @input)" to the name, as far as that tells things apart. */
static void add_whereabouts(struct shown *shown, const char *host,
			    const char *input)
{
	if (shown->run->census.space_count == 1)
		host = NULL;
	if (host || input)
		buffer_printf(&shown->name, " (%s%s%s)", host ?: "",
			      host && input ? ", " : "", input ?: "");
}

static const struct pid_space *current_space(const struct shown *shown)
{
	return &shown->run->census.spaces[shown->packets->sequence.space];
}

/* As in "rank 03: python (node7)". @name may be NULL. */
static void name_rank(struct shown *shown, const struct pid_space *space,
		      int64_t rank, const char *name)
{
	buffer_printf(&shown->name, "rank %0*" PRId64 "%s%s",
		      shown->rank_digits, rank, name ? ": " : "", name ?: "");
	add_whereabouts(shown, space->name ?: space->first->host_name, NULL);
}

static void name_process(struct shown *shown, const char *name)
{
	const struct pid_space *space = current_space(shown);
	bool is_clear = shown->run->census.space_count == 1 || space->label;

	buffer_add_text(&shown->name, name ?: "process");
	add_whereabouts(shown, space->label,
			is_clear ? NULL : space->first->name);
}

void shown_write_rank(struct shown *shown, const struct part *part, int32_t pid)
{
	const struct census *census = &shown->run->census;

	if (part->origin.rank != RANK_NONE)
		name_rank(shown,
			  &census->spaces[census->parts[part->number].space],
			  part->origin.rank, NULL);
	else if (pid)
		buffer_printf(&shown->name, "pid %" PRId32 " (%s)", pid,
			      part->name);
	else
		buffer_add_text(&shown->name, part->name);
	write_name(shown, DESCRIPTOR_NAME);
}

/*
 * Describe a thread, or if @tid is 0 a process at this @place. Returns its uuid.
 *
 * Perfetto takes a second process with the same pid for a new one, and puts a thread
 * into the latest. So the guests of a machine take turns, just before the first event.
 */
static uint32_t write_task(struct shown *shown, int32_t pid, int32_t tid,
			   int64_t place)
{
	struct buffer *out = shown->packets->out;
	struct packet packet =
		packet_open(shown->packets, PACKET_TRACK_DESCRIPTOR);
	size_t task;

	proto_int(out, DESCRIPTOR_UUID, ++shown->last_uuid);
	if (place)
		proto_int(out, DESCRIPTOR_PLACE, place);
	task = proto_open(out, tid ? DESCRIPTOR_THREAD : DESCRIPTOR_PROCESS);
	proto_int(out, tid ? THREAD_PID : PROCESS_PID, pid);
	if (tid)
		proto_int(out, THREAD_TID, tid);
	write_name(shown, tid ? THREAD_NAME : PROCESS_NAME);
	proto_close(out, task);
	if (current_space(shown)->is_guest)
		packet_close_at(
			shown->packets, packet,
			shown->start - (int64_t)shown->run->census.space_count +
				shown->packets->sequence.space);
	else
		packet_close(shown->packets, packet);
	return shown->last_uuid;
}

static uint32_t describe_process(struct shown *shown, uint32_t number)
{
	const struct member *process = &shown->run->census.members[number];
	uint32_t *uuid = &shown->members[number].uuid;
	int64_t rank = process->rank, place = 0;

	if (*uuid)
		return *uuid;
	if (rank != RANK_NONE && (shown->rank_digits || !process->name))
		name_rank(shown, current_space(shown), rank, process->name);
	else
		name_process(shown, process->name);
	if (rank != RANK_NONE && rank < RANKS_PLACED)
		place = 2 * (rank - RANKS_PLACED) + !process->is_home;
	*uuid = write_task(shown, process->id, 0, place);
	return *uuid;
}

/* Perfetto needs a pid, so a thread of an unknown process stands for its own. */
static uint32_t describe_thread(struct shown *shown, uint32_t number)
{
	const struct member *members = shown->run->census.members;
	const struct member *thread = &members[number];
	uint32_t *uuid = &shown->members[number].uuid;

	if (*uuid)
		return *uuid;
	if (thread->process)
		describe_process(shown, thread->process);
	buffer_add_text(&shown->name, thread->name ?: "");
	*uuid = write_task(shown, members[thread->process].id ?: thread->id,
			   thread->id, 0);
	return *uuid;
}

static void write_tree_entry(struct shown *shown, const struct member *thread)
{
	const struct member *members = shown->run->census.members;
	struct packet packet = packet_open(shown->packets, PACKET_PROCESS_TREE);
	struct buffer *out = shown->packets->out;
	size_t entry = proto_open(out, TREE_THREAD);

	proto_int(out, TREE_TID, thread->id);
	proto_int(out, TREE_TGID, members[thread->process].id);
	if (thread->name)
		proto_string(out, TREE_NAME, slice_of(thread->name));
	proto_close(out, entry);
	packet_close_at(shown->packets, packet, shown->start);
}

static uint32_t describe_member(struct shown *shown, struct spot at)
{
	if (track_at(shown, at)->kind == TRACK_THREAD)
		return describe_thread(shown, member_at(shown, at));
	return describe_process(shown, member_at(shown, at));
}

static const char *own_name(const struct track *track)
{
	return track->name ?: track->key ?: "idle";
}

/*
 * Whether @at is a named track at the top of a rank's input, such as a GPU. Older
 * versions have no groups in a process, so its children stand there in its place.
 */
static bool is_adopted(const struct shown *shown, struct spot at)
{
	return shown->run->census.parts[at.part].home && at.track &&
	       !track_at(shown, at)->parent && track_at(shown, at)->key;
}

static void name_row(struct shown *shown, struct spot at)
{
	const struct store *store = shown->run->store;
	const struct part *part = &store->parts[at.part];
	const struct track *track = track_at(shown, at);
	const struct track *parent = &part->tracks.all[track->parent];
	uint32_t member = member_at(shown, at);
	const struct member *known = &shown->run->census.members[member];

	if (member) {
		buffer_printf(&shown->name, "%s %" PRId32 " (%s)",
			      known->name ?: "thread", known->id, part->name);
		return;
	}
	/* Older versions show a counter outside its group. */
	if ((track->kind == TRACK_COUNTER && parent->key) ||
	    is_adopted(shown, (struct spot){ at.part, track->parent }))
		buffer_printf(&shown->name, "%s: ", own_name(parent));
	buffer_add_text(&shown->name, own_name(track));
	if (!track->parent && store->part_count > 1 && !is_adopted(shown, at))
		add_whereabouts(shown, current_space(shown)->label, part->name);
}

/* Lanes have the name and the parent of their track, so Perfetto joins them. */
static void write_lane(struct shown *shown, struct spot at, uint64_t uuid)
{
	uint32_t parent = shown->tracks[at.part][at.track].parent;
	struct buffer *out = shown->packets->out;
	struct packet packet =
		packet_open(shown->packets, PACKET_TRACK_DESCRIPTOR);

	proto_int(out, DESCRIPTOR_UUID, uuid);
	if (parent)
		proto_int(out, DESCRIPTOR_PARENT, parent);
	name_row(shown, at);
	write_name(shown, DESCRIPTOR_NAME);
	if (track_at(shown, at)->kind == TRACK_COUNTER)
		proto_close(out, proto_open(out, DESCRIPTOR_COUNTER));
	packet_close(shown->packets, packet);
}

/* NOLINTNEXTLINE(misc-no-recursion): importers nest tracks only a few deep. */
static void describe(struct shown *shown, struct spot at)
{
	struct shown_track *track = &shown->tracks[at.part][at.track];
	struct spot above = { at.part, track_at(shown, at)->parent };
	uint32_t member = member_at(shown, at);

	track->lane_count = 1;
	if (member) {
		track->parent = describe_member(shown, at);
		if (shown->members[member].main == track) {
			track->uuid = track->parent;
			return;
		}
	} else if (member_at(shown, above)) {
		track->parent = describe_member(shown, above);
	} else if (is_adopted(shown, at) || is_adopted(shown, above)) {
		track->parent = describe_process(
			shown, shown->run->census.parts[at.part].home);
	} else if (above.track) {
		if (!shown->tracks[at.part][above.track].uuid)
			describe(shown, above);
		track->parent = shown->tracks[at.part][above.track].uuid;
	}
	track->uuid = ++shown->last_uuid;
	write_lane(shown, at, track->uuid);
}

/*
 * Perfetto's table of log messages takes only those of threads. So a log is a made-up
 * thread of the process @number, or if that is 0 of a made-up process for its host.
 */
static uint32_t describe_log(struct shown *shown, struct spot at,
			     uint32_t number)
{
	int32_t *pid = &shown->log_pids[shown->packets->sequence.space];
	struct census *census = &shown->run->census;
	int32_t id = census->members[number].id;

	if (!number && !*pid) {
		*pid = census_make_up_id(census);
		name_process(shown, "Logs");
		write_task(shown, *pid, 0, 0);
	}
	if (number &&
	    id_map_get(&current_space(shown)->processes, id) == number)
		describe_process(shown, number);
	buffer_add_text(&shown->name, own_name(track_at(shown, at)));
	return write_task(shown, id ?: *pid, census_make_up_id(census), 0);
}

static int describe_logs(struct shown *shown, const struct part *part)
{
	struct log_row *rows = calloc(part->author_count + 1, sizeof(*rows));
	const struct census *census = &shown->run->census;
	struct id_map known = {};
	int status = -!rows;

	shown->log_rows[part->number] = rows;
	for (size_t i = 0; part->count && i < part->author_count && !status;
	     i++) {
		struct spot at = { part->number, part->authors[i].track };
		uint32_t member = census_find_author(census, shown->run->store,
						     part, &part->authors[i]);
		uint32_t space = member ? census->members[member].space :
					  census->parts[at.part].space;
		uint64_t key = (uint64_t)at.track << 32 | member;

		shown->packets->sequence =
			(struct sequence){ census->part_count + space + 1,
					   space };
		rows[i].space = space;
		rows[i].uuid = id_map_get(&known, key) ?:
				       describe_log(shown, at, member);
		status = id_map_put(&known, key, rows[i].uuid);
	}
	id_map_free(&known);
	return status ? report_no_memory(shown->run->store->report) : 0;
}

/* Tell the process of a thread, which the scheduler's events do not. */
static void describe_tree(struct shown *shown, struct spot at)
{
	const struct census *census = &shown->run->census;
	uint32_t number = member_at(shown, at);
	const struct member *thread = &census->members[number];

	/* A tid that was used again stands for its last thread. */
	if (thread->process && !thread->is_replaced &&
	    !current_space(shown)->is_guest &&
	    shown->members[number].main == &shown->tracks[at.part][at.track]) {
		describe_process(shown, thread->process);
		write_tree_entry(shown, thread);
	}
}

static int describe_part(struct shown *shown, uint16_t part)
{
	uint32_t count = shown->run->store->parts[part].tracks.count;

	shown->packets->sequence =
		(struct sequence){ part + 1,
				   shown->run->census.parts[part].space };
	for (struct spot at = { part, 1 }; at.track < count; at.track++) {
		describe_tree(shown, at);
		if (shown->tracks[part][at.track].is_used)
			describe(shown, at);
		if (export_drain(shown->run))
			return -1;
	}
	return describe_logs(shown, &shown->run->store->parts[part]);
}

int shown_write_tracks(struct shown *shown, int64_t time)
{
	shown->start = time;
	for (size_t i = 0; i < shown->run->store->part_count; i++)
		if (describe_part(shown, i))
			return -1;
	return 0;
}

int32_t shown_add_process(struct shown *shown, uint16_t part, uint32_t of,
			  struct slice counted)
{
	const struct member *real = &shown->run->census.members[of];
	int32_t pid = census_make_up_id(&shown->run->census);

	buffer_printf(&shown->name, "%s %" PRId32 ": %.*s",
		      real->name ?: "process", real->id,
		      (int)slice_length(counted), counted.start);
	add_whereabouts(shown, current_space(shown)->label,
			shown->run->store->parts[part].name);
	write_task(shown, pid, 0, 0);
	return pid;
}

int32_t shown_add_thread(struct shown *shown, uint32_t of, int32_t pid)
{
	const struct member *real = &shown->run->census.members[of];
	int32_t tid = census_make_up_id(&shown->run->census);

	buffer_printf(&shown->name, "%s %" PRId32, real->name ?: "thread",
		      real->id);
	write_task(shown, pid, tid, 0);
	return tid;
}

uint64_t shown_place(struct shown *shown, uint16_t part,
		     const struct record *record)
{
	struct shown_track *track = &shown->tracks[part][record->track];
	struct spot at = { part, record->track };
	uint64_t uuid;
	int lane = 0;

	if (record->kind == EVENT_SLICE)
		lane = lanes_place(&track->lanes, record->time, record->end);
	if (lane < 0) {
		shown->packets->out->failed = true;
		return 0;
	}
	uuid = (uint64_t)lane << 32 | track->uuid;
	if ((uint32_t)lane == track->lane_count) {
		track->lane_count++;
		write_lane(shown, at, uuid);
	}
	return uuid;
}
