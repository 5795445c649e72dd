/* SPDX-License-Identifier: MIT */
/*
 * Find the host's containers and shifted time namespaces in /proc, and note them
 * in one clock log. A daemon may have made them, so every process counts.
 *
 * The first round looks at all processes. A later one looks only at those that are
 * a second or two old, and at a few others in turn, because an old process too can
 * enter a namespace. So its cost does not grow with the number of processes.
 * What a round cannot read, or has no memory for, is left out.
 */
#ifndef TOOLS_SURVEY_H
#define TOOLS_SURVEY_H

#include <stdio.h>

#include <rawclock.h>

#include "common/host.h"
#include "common/id-map.h"

/**
 * struct proc_survey - the caller sets the first four members, and the others are 0
 * @log: the log
 * @fd: its file
 * @clock: the page
 * @allowance: the most bytes that may be noted at once
 * @spent: the bytes noted so far, less those that time has earned back
 * @rounds: how many rounds have begun
 * @begun: the raw time at which the latest one began
 * @marks: the kernel's latest pid at two moments, the earlier one first
 * @marked: the raw time of the later of those
 * @turn: the pid after which the old processes have their turn
 * @laps: the raw times at which the last two laps of those turns began
 * @own_uts: the number of our UTS namespace
 * @resting: for a UTS namespace, a list of mounts or a file that holds a name, the
 *	last round that need not look at it
 * @names: the hashes of the host names that have been noted
 * @spaces: the shifted time namespaces that have not ended
 * @space_count: how many there are
 * @members: for each pid that is listed in one of them, a hash of its offsets
 */
struct proc_survey {
	struct rawclock_log *log;
	int fd;
	const struct rawclock *clock;
	uint64_t allowance, spent;
	uint32_t rounds;
	uint64_t begun;
	pid_t marks[2];
	uint64_t marked;
	pid_t turn;
	uint64_t laps[2];
	ino_t own_uts;
	struct id_map resting, names;
	struct time_space *spaces;
	size_t space_count;
	struct id_map members;
};

/* Make a round. The log keeps the error of a write. */
void survey_round(struct proc_survey *survey);
void survey_free(struct proc_survey *survey);

/* How many quarters of the allowance each kind of item may use up. */
enum survey_share {
	SHARE_PIDS = 2,
	SHARE_NAMES = 3,
	SHARE_SPANS = 4,
};

static inline bool survey_has_room(const struct proc_survey *survey,
				   enum survey_share share)
{
	return survey->spent < survey->allowance / 4 * share;
}

/* Write an origin note with one item, whose body is from @item + 2 to @end. */
void survey_note(struct proc_survey *survey, uint8_t tag, uint8_t *item,
		 uint8_t *end);

/* Open the file @name of the process @pid for reading. Returns -1 if it fails. */
int proc_open(pid_t pid, const char *name);
FILE *proc_fopen(pid_t pid, const char *name);

/* Note the host name that @pid has, if that is a container's. */
void containers_look(struct proc_survey *survey, pid_t pid);

/* Look at the time namespace of @pid, which was not in it before the raw @since. */
void spaces_look(struct proc_survey *survey, pid_t pid, uint64_t since);

/* After a round, note what is new, and the namespaces that have ended. */
void spaces_settle(struct proc_survey *survey);
void spaces_free(struct proc_survey *survey);

/* Both store a value as origin notes have it, and return the byte after it. */
uint8_t *note_put_name(uint8_t *at, const char *name);
uint8_t *note_put_shift(uint8_t *at, struct timens_offsets shift);

#endif /* TOOLS_SURVEY_H */
