/* SPDX-License-Identifier: MIT */
/*
 * Write a trace in Perfetto's own format. All times are already on one clock, and
 * Perfetto takes them as they are (perfetto-clocks.c). It sorts them too, so the
 * parts need not be mixed by time, and each can be written by another thread.
 *
 *  1. perfetto.c starts with all that parts share: the CPUs (perfetto-cpus.c), the
 *     tracks (perfetto-tracks.c) and the flame graphs (perfetto-profiles.c).
 *  2. It then lets the parts take turns, with a block of packets each.
 *     perfetto-events.c, perfetto-kernel.c and perfetto-waits.c write those, on
 *     perfetto-packet.c.
 */
#ifndef EXPORT_PERFETTO_H
#define EXPORT_PERFETTO_H

#include "arrows.h"
#include "perfetto-profiles.h"

/* The @longest wait in each meeting, up to the last meeting that has arrows. */
struct waits {
	int64_t *longest;
	size_t count;
};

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
 *	sequence for a session of its own. Each other machine needs one too.
 * @waits: those of the job
 * @row_index: finds the row of a process's waits, as an index of @rows plus 1
 * @rows: the lanes of those rows
 * @row_count: the number of @rows
 * @wait_names: the interned names of the slices there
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
	const struct waits *waits;
	struct id_map row_index;
	struct lanes *rows;
	uint32_t row_count;
	struct id_map wait_names;
} __attribute__((aligned(CACHE_LINE)));

/* Go on in the writer's sequence for @key. Any samples in it count @counted. */
void perfetto_choose_sequence(struct part_writer *w, uint64_t key,
			      struct slice counted);

/* Write the rest of this record's packets for the machine of the pid space @space. */
void perfetto_visit(struct part_writer *w, uint32_t space);

struct packet perfetto_open_event(struct part_writer *w, int type,
				  uint64_t track);

/* Fill in @waits, and describe their group on the first machine. Returns 0 or -1. */
int perfetto_start_waits(struct waits *waits, const struct store *store,
			 struct packets *packets);

/* Write the wait or the lateness of @call, whose mark has arrows. */
void perfetto_write_wait(struct part_writer *w, const struct event *call);

/* Name the trace's clock to the current machine. @time is that of the first event. */
void perfetto_write_clock(const struct store *store, struct packets *packets,
			  uint32_t machine_count, int64_t time);

/* These packets have no time and get the latest so far, so they must come last. */
void perfetto_write_facts(const struct store *store, struct packets *packets);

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
