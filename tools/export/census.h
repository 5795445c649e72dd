/* SPDX-License-Identifier: MIT */
/*
 * The census decides which processes and threads of different inputs are the
 * same. A pid means something only within a pid space: a host, or a container on
 * it. Inputs of different hosts or boots never share one. Others do, unless
 * something in them shows that they do not:
 *
 *  - they name different hosts;
 *  - they have the same pid, but different ranks;
 *  - they give the same pid names that cannot be those of one process;
 *  - a program has a pid that the kernel knows as a thread of its own;
 *  - they put the same tid into different processes. But if the kernel knows a
 *    program by its pid and its name, the program has only invented that tid.
 */
#ifndef EXPORT_CENSUS_H
#define EXPORT_CENSUS_H

#include "store.h"

/* Linux has no pid above this, so made-up ones start after it. */
#define PID_LIMIT 4194304

/**
 * struct member - a process or a thread
 * @id: its pid or tid
 * @process: for a thread, the number of its process's member, or 0 if unknown
 * @name: the best name that an input has for it, or NULL
 * @comm: for a thread, the kernel's name, which has at most 15 bytes; or NULL
 * @was_renamed: the kernel has had several names for it, as after exec
 * @is_replaced: a thread of another process has got its tid
 * @is_home: it is the main process of a rank
 * @space: the number of its pid space
 * @rank: for a process, its rank or RANK_NONE
 */
struct member {
	int32_t id;
	uint32_t process;
	const char *name;
	const char *comm;
	bool was_renamed;
	bool is_replaced;
	bool is_home;
	uint32_t space;
	int64_t rank;
};

/**
 * struct pid_space - a host or a container
 * @first: the part that was placed in it first
 * @name: the host name that its parts state, or NULL
 * @release: the release of the kernel that its parts state, or NULL
 * @label: a host name that no other pid space has, or NULL
 * @is_guest: in a Perfetto trace, it shares a machine with others
 * @processes: the number of the member for each pid
 * @threads: and for each tid
 */
struct pid_space {
	const struct part *first;
	const char *name;
	const char *release;
	const char *label;
	bool is_guest;
	struct id_map processes;
	struct id_map threads;
};

/*
 * A part's pid space, and for each of its tracks a member's number, or 0. If it has a
 * rank, @home is the process in which its GPUs and other named tracks are shown.
 */
struct residence {
	uint32_t space;
	uint32_t home;
	uint32_t *members;
};

/**
 * struct census - who is who; it borrows its names from the store
 * @spaces: the pid spaces. Those that a kernel's tracer has seen come first.
 * @space_count: the number of @spaces
 * @members: the processes and threads, from number 1 on
 * @member_count: the number of @members
 * @parts: one for each part of the store
 * @part_count: the number of @parts
 * @homes: the main process of each rank
 * @large_ids: the pids and tids above PID_LIMIT that inputs use
 * @last_made_up: the latest pid that was made up
 */
struct census {
	struct pid_space *spaces;
	size_t space_count;
	struct member *members;
	size_t member_count;
	struct residence *parts;
	size_t part_count;
	struct id_map homes;
	struct id_map large_ids;
	int32_t last_made_up;
};

/* Returns 0 or -1. Either way, call census_free(). */
int census_take(struct census *census, const struct store *store);
void census_free(struct census *census);

/* A pid or tid for something that has none. No input uses it. */
int32_t census_make_up_id(struct census *census);

/* Add a process with such a pid to @space. Returns its number, or 0 if out of memory. */
uint32_t census_make_up_process(struct census *census, uint32_t space);

/* Set the homes, and give the children of a rank that rank. Returns 0 or -1. */
int census_find_ranks(struct census *census, struct store *store);

/* After that: the member that a message of @log is shown in, or 0 if none is known. */
uint32_t census_find_author(const struct census *census,
			    const struct store *store, const struct part *log,
			    const struct author *author);

#endif /* EXPORT_CENSUS_H */
