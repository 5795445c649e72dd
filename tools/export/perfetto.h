/* SPDX-License-Identifier: MIT */
/*
 * Write a trace in Perfetto's own format. All times are already on one clock, so
 * the trace names no clock, and Perfetto takes them as they are. It sorts them too,
 * so the parts need not be mixed by time, and each can be written by another thread.
 *
 *  1. perfetto.c settles all that parts share: which draws each CPU
 *     (perfetto-cpus.c), and the tracks (perfetto-tracks.c), which come first.
 *  2. It then lets the parts take turns, with a block of packets each.
 *     perfetto-events.c and perfetto-kernel.c write those, on perfetto-packet.c.
 */
#ifndef EXPORT_PERFETTO_H
#define EXPORT_PERFETTO_H

#include "arrows.h"
#include "perfetto-tracks.h"

/**
 * struct part_writer - a part that is being written
 * @run: the output, which it only reads
 * @part: the part
 * @next: the first of its records that is not written yet
 * @reported: how many of them the output has counted
 * @out: its next block
 * @packets: go there. Part N has the sequence N + 1.
 * @shown: its own view of the tracks, which writes to @packets
 * @arrows: the flows that were given as points
 * @next_point: the first of those points that is not written yet
 * @profiles: the sequence for the samples of each kind. Perfetto takes each
 *	sequence for a profile of its own.
 * @count_index: finds the entry of @counts for a profile and a CPU, plus 1
 * @counts: the sums of the periods so far
 * @count_count: the number of @counts
 */
struct part_writer {
	const struct export_run *run;
	struct part *part;
	size_t next;
	size_t reported;
	struct buffer out;
	struct packets packets;
	struct shown shown;
	struct arrows arrows;
	size_t next_point;
	struct id_map profiles;
	struct id_map count_index;
	uint64_t *counts;
	size_t count_count;
} __attribute__((aligned(CACHE_LINE)));

/* Each writes the @event of the writer's next @record. */
void perfetto_write(struct part_writer *w, const struct record *record,
		    const struct event *event);
void perfetto_write_slice(struct part_writer *w, const struct record *record,
			  const struct event *event);
void perfetto_write_sample(struct part_writer *w, const struct record *record,
			   const struct event *event);
void perfetto_write_sched(struct part_writer *w, const struct record *record,
			  const struct event *event);

/* Mark the records that are shadowed. Returns 0, or -1 with the cause in the report. */
int perfetto_share_cpus(struct export_run *run);

#endif /* EXPORT_PERFETTO_H */
