/* SPDX-License-Identifier: MIT */
/*
 * The notes that record adds to a clock log: where the log comes from, and what
 * the host's time service says. docs/clock-log.md defines their records.
 */
#ifndef TOOLS_NOTES_H
#define TOOLS_NOTES_H

#include <sys/types.h>

#include <rawclock.h>

#include "common/host.h"
#include "time-service.h"

/**
 * struct notes - the writer of a log's notes; the caller sets the first four
 * @log: the log
 * @fd: its file
 * @clock: the page
 * @service: whom to ask about UTC
 * @shift: the offsets that were last noted for the command's time namespace
 * @begun: the origin has been noted
 * @bounded: the latest answer of the time service had an error bound
 * @generation: the generation in which it was asked
 * @due: the raw time at which to ask it again
 */
struct notes {
	struct rawclock_log *log;
	int fd;
	const struct rawclock *clock;
	struct time_service service;
	struct timens_offsets shift;
	bool begun, bounded;
	uint64_t generation, due;
};

/*
 * Write the notes that are due. Call this after each snapshot, and set @at_end
 * for the first and the last. @command is the recorded command while it runs, and
 * otherwise 0. Returns 0, or the -errno of a write.
 */
int notes_take(struct notes *notes, pid_t command, bool at_end);

/*
 * Wait as rawclock_log_wait() does, and meanwhile look often at the time namespace
 * of @command, which has just started. It may end before the next snapshot.
 */
void notes_watch_start(struct notes *notes, pid_t command);

#endif /* TOOLS_NOTES_H */
