/* SPDX-License-Identifier: MIT */
/*
 * The notes that record adds to a clock log: where the log comes from, what the
 * host's time service says, and the exchanges with a reference. docs/clock-log.md
 * defines their records.
 */
#ifndef TOOLS_NOTES_H
#define TOOLS_NOTES_H

#include <sys/types.h>
#include <sys/utsname.h>

#include <rawclock.h>

#include "exchange/exchange.h"
#include "survey.h"
#include "time-service.h"

/**
 * struct notes - the writer of a log's notes; the caller sets the first seven
 * @log: the log
 * @fd: its file
 * @clock: the page
 * @service: whom to ask about UTC
 * @reference: the argument of --reference, or NULL
 * @exchanger: asks that reference or answers as it, or is NULL
 * @survey: finds containers and time namespaces
 * @names: has the host's name that was last noted
 * @zone: how far local time was ahead of UTC at the last look, in seconds
 * @zone_seen: the realtime of that look, in seconds
 * @shift: the offsets that were last noted for the command's time namespace
 * @begun: the origin has been noted
 * @since: the raw time of the snapshot before that
 * @epoch: the one that was last noted as ours, or 0
 * @flags: those of the latest answer of the time service
 * @generation: the generation in which it was asked
 * @due: the raw time at which to ask it again
 */
struct notes {
	struct rawclock_log *log;
	int fd;
	const struct rawclock *clock;
	struct time_service service;
	const char *reference;
	struct exchanger *exchanger;
	struct proc_survey survey;
	struct utsname names;
	long zone;
	time_t zone_seen;
	struct timens_offsets shift;
	bool begun;
	uint64_t since, epoch;
	uint8_t flags;
	uint64_t generation, due;
};

/*
 * Write the notes that are due. Call this after each snapshot, and set @at_end
 * for the first and the last. @command is the recorded command while it runs, and
 * otherwise 0. Returns 0, or the -errno of a write.
 */
int notes_take(struct notes *notes, pid_t command, bool at_end);

/* Before the log is closed, write what is left to note. Returns the same. */
int notes_finish(struct notes *notes);

/*
 * Wait as rawclock_log_wait() does, and meanwhile look often at the namespaces
 * of new processes. @command has just started, and may end before the next snapshot.
 */
void notes_watch_start(struct notes *notes, pid_t command);

#endif /* TOOLS_NOTES_H */
