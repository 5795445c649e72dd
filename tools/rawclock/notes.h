/* SPDX-License-Identifier: MIT */
/*
 * The notes that record adds to a clock log: where the log comes from, and what
 * the host's time service says. docs/clock-log.md defines their records.
 */
#ifndef TOOLS_NOTES_H
#define TOOLS_NOTES_H

#include <sys/types.h>
#include <sys/utsname.h>

#include <rawclock.h>

#include "survey.h"
#include "time-service.h"

/**
 * struct notes - the writer of a log's notes; the caller sets the first five
 * @log: the log
 * @fd: its file
 * @clock: the page
 * @service: whom to ask about UTC
 * @survey: finds containers and time namespaces
 * @names: has the host's name that was last noted
 * @zone: how far local time was ahead of UTC at the last look, in seconds
 * @zone_seen: the realtime of that look, in seconds
 * @shift: the offsets that were last noted for the command's time namespace
 * @begun: the origin has been noted
 * @flags: those of the latest answer of the time service
 * @generation: the generation in which it was asked
 * @due: the raw time at which to ask it again
 */
struct notes {
	struct rawclock_log *log;
	int fd;
	const struct rawclock *clock;
	struct time_service service;
	struct proc_survey survey;
	struct utsname names;
	long zone;
	time_t zone_seen;
	struct timens_offsets shift;
	bool begun;
	uint8_t flags;
	uint64_t generation, due;
};

/*
 * Write the notes that are due. Call this after each snapshot, and set @at_end
 * for the first and the last. @command is the recorded command while it runs, and
 * otherwise 0. Returns 0, or the -errno of a write.
 */
int notes_take(struct notes *notes, pid_t command, bool at_end);

/* Before the log is closed, look at the processes once more. Returns the same. */
int notes_finish(struct notes *notes);

/*
 * Wait as rawclock_log_wait() does, and meanwhile look often at the namespaces
 * of new processes. @command has just started, and may end before the next snapshot.
 */
void notes_watch_start(struct notes *notes, pid_t command);

#endif /* TOOLS_NOTES_H */
