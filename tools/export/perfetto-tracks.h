/* SPDX-License-Identifier: MIT */
/*
 * Describe tracks to Perfetto. Only those that have events are described, so the
 * picture has no empty rows.
 * Unless one of these functions says otherwise, no packet may be open when it runs.
 */
#ifndef EXPORT_PERFETTO_TRACKS_H
#define EXPORT_PERFETTO_TRACKS_H

#include "export.h"
#include "lanes.h"
#include "perfetto-packet.h"

/**
 * struct shown_track - a track of a part, as Perfetto has it
 * @lanes: its lanes
 * @uuid: Perfetto's id for its first lane, or 0 if it is not described yet
 * @parent: the uuid of what its lanes are shown under, or 0
 * @lane_count: how many lanes are described
 * @slices: how many slices and instants it has
 * @is_used: it has an event that is shown on it
 */
struct shown_track {
	struct lanes lanes;
	uint32_t uuid;
	uint32_t parent;
	uint32_t lane_count;
	uint32_t slices : 31;
	uint32_t is_used : 1;
};

/**
 * struct shown_member - a process or a thread, as Perfetto has it
 * @main: of the tracks that stand for it, the one with the most slices. That gets
 *	the member's own row. Two tools never agree to the nanosecond, so their
 *	slices would not nest, and each other track gets a row below.
 * @uuid: Perfetto's id for it, or 0 if it is not described yet
 */
struct shown_member {
	const struct shown_track *main;
	uint32_t uuid;
};

/* Where the messages of one author go: a made-up thread, in this pid space. */
struct log_row {
	uint32_t uuid;
	uint32_t space;
};

/**
 * struct shown - all that is described
 * @run: the events and the census
 * @packets: where descriptions go
 * @tracks: for each part, an array with an entry for each of its tracks
 * @members: one for each member of the census
 * @log_pids: for each pid space, the made-up process for logs that have no other, or 0
 * @log_rows: for each part, an array with an entry for each of its authors
 * @rank_digits: how many the highest rank has, or 0 if names need not tell the rank
 * @start: the time of the first event
 * @last_uuid: the latest id that was given out
 * @name: the name that is being put together
 */
struct shown {
	struct export_run *run;
	struct packets *packets;
	struct shown_track **tracks;
	struct shown_member *members;
	int32_t *log_pids;
	struct log_row **log_rows;
	int rank_digits;
	int64_t start;
	uint32_t last_uuid;
	struct buffer name;
};

/* Returns 0, or -1 if out of memory. Either way, call shown_free(). */
int shown_init(struct shown *shown, struct export_run *run,
	       struct packets *packets);
void shown_free(struct shown *shown);

/* @time is that of the first event. Returns 0, or -1 with the cause in the report. */
int shown_write_tracks(struct shown *shown, int64_t time);

/*
 * Describe a made-up process that stands beside the real process or thread @of, a
 * member's number, for the samples of @part that count @counted. Returns its pid.
 */
int32_t shown_add_process(struct shown *shown, uint16_t part, uint32_t of,
			  struct slice counted);

/* Likewise a thread, in the made-up process @pid. Returns its tid. */
int32_t shown_add_thread(struct shown *shown, uint32_t of, int32_t pid);

/* In an open descriptor, name the rank of @part, or else its process @pid. */
void shown_write_rank(struct shown *shown, const struct part *part,
		      int32_t pid);

/*
 * The uuid of the track, or of the lane, that the event of @record goes on. This
 * changes only the tracks of @part, and describes a new lane in the current sequence.
 */
uint64_t shown_place(struct shown *shown, uint16_t part,
		     const struct record *record);

#endif /* EXPORT_PERFETTO_TRACKS_H */
