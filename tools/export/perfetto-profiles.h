/* SPDX-License-Identifier: MIT */
/*
 * A profile is the samples of one input that count one thing, such as cycles.
 * Perfetto adds all samples of a process into one flame graph. So a process keeps
 * only one profile, and each other gets a made-up process beside it.
 */
#ifndef EXPORT_PERFETTO_PROFILES_H
#define EXPORT_PERFETTO_PROFILES_H

#include "perfetto-tracks.h"

/**
 * struct profiles - where the samples go; it starts as zeros
 * @pids: for a profile and a process, the made-up pid
 * @tids: for a profile and a thread, the made-up tid
 */
struct profiles {
	struct id_map pids;
	struct id_map tids;
};

struct task_ids {
	int32_t pid;
	int32_t tid;
};

/* Describe the made-up processes. Returns 0, or -1 with the cause in the report. */
int profiles_separate(struct profiles *profiles, struct shown *shown);

/* The thread that the @sample of @part is shown on. */
struct task_ids profiles_place(const struct profiles *profiles,
			       const struct census *census, uint16_t part,
			       const struct record *sample);

void profiles_free(struct profiles *profiles);

#endif /* EXPORT_PERFETTO_PROFILES_H */
