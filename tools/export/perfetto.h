/* SPDX-License-Identifier: MIT */
/* What perfetto.c and perfetto-kernel.c share. */
#ifndef EXPORT_PERFETTO_H
#define EXPORT_PERFETTO_H

#include "arrows.h"
#include "perfetto-tracks.h"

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
 * @cpu_owners: for each CPU, the part whose switches are drawn on it, plus 1
 * @cpu_switches: for each CPU, a hash of the last switch that was drawn on it
 * @last_switches: for each part, the time of its last switch
 * @warned_of_sched: that warning is given only once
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
	struct id_map cpu_owners;
	struct id_map cpu_switches;
	int64_t *last_switches;
	bool warned_of_sched;
};

/* Write a slice or an instant on the track of @record. */
void perfetto_write_slice(struct perfetto *p, const struct record *record,
			  const struct event *event);

void perfetto_write_sample(struct export_run *run, const struct record *record,
			   const struct event *event);

/* Returns 0, or -1 if out of memory. */
int perfetto_start_sched(struct export_run *run);
void perfetto_write_sched(struct export_run *run, const struct record *record,
			  const struct event *event);

#endif /* EXPORT_PERFETTO_H */
