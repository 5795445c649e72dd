/* SPDX-License-Identifier: MIT */
/*
 * Write a trace in Perfetto's own format. All times are already on one clock, so
 * the trace names no clock, and Perfetto takes them as they are. It sorts them too,
 * so the parts need not be mixed by time, and each can be written by another thread.
 *
 *  1. perfetto.c starts with all that parts share: the CPUs (perfetto-cpus.c), the
 *     tracks (perfetto-tracks.c) and the flame graphs (perfetto-profiles.c).
 *  2. It then lets the parts take turns, with a block of packets each.
 *     perfetto-events.c and perfetto-kernel.c write those, on perfetto-packet.c.
 */
#ifndef EXPORT_PERFETTO_H
#define EXPORT_PERFETTO_H

#include "arrows.h"
#include "perfetto-profiles.h"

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
 * @profiles: where samples go
 * @sequences: the sequence for the samples of each kind. Perfetto takes each
 *	sequence for a session of its own.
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
	const struct profiles *profiles;
	struct id_map sequences;
} __attribute__((aligned(CACHE_LINE)));

/* Each writes the @event of the writer's next @record. */
void perfetto_write(struct part_writer *w, const struct record *record,
		    const struct event *event);
void perfetto_write_slice(struct part_writer *w, const struct record *record,
			  const struct event *event);
void perfetto_write_sample(struct part_writer *w, const struct record *record,
			   const struct event *event);
void perfetto_write_shadow(struct part_writer *w, const struct record *record,
			   const struct event *event);

/* Write a switch or a waking that the thread @tid has on a kernel of this @release. */
void perfetto_write_sched(struct packets *packets, const char *release,
			  int32_t tid, const struct event *event);

/*
 * Write the scheduler's events, or mark them as shadowed. Returns 0, or -1 with the
 * cause in the report.
 */
int perfetto_write_cpus(struct export_run *run, struct packets *packets);

#endif /* EXPORT_PERFETTO_H */
