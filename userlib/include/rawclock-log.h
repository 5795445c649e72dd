/* SPDX-License-Identifier: MIT */
/*
 * Writing a clock log: the file of snapshots that `rawclock record` writes, and
 * that `rawclock convert` reads. clock-log.md has the format. A tracer writes
 * one like this:
 *
 *	struct rawclock_log log = { { 0 } };
 *
 *	while (tracing && !rawclock_log_write(&log, clock, fd))
 *		rawclock_log_wait(&log, clock);
 *	error = rawclock_log_write(&log, clock, fd);
 *
 * The log must get one snapshot before the tracer's first timestamp, and one
 * after its last. Nothing here allocates or locks. Only one thread at a time
 * may use a struct rawclock_log.
 */
#ifndef RAWCLOCK_LOG_H
#define RAWCLOCK_LOG_H

#include "rawclock.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

#define RAWCLOCK_LOG_MAGIC "\211RCLOG\r\n"
#define RAWCLOCK_LOG_VERSION 1

/* Types of record. */
#define RAWCLOCK_LOG_SYNC 0x01
#define RAWCLOCK_LOG_SNAPSHOT 0x02
#define RAWCLOCK_LOG_FIRST_OPTIONAL 0x40
#define RAWCLOCK_LOG_LAST_OPTIONAL 0x7f

/* The items of a sync record. */
#define RAWCLOCK_LOG_ITEM_SOURCE 1
#define RAWCLOCK_LOG_ITEM_FREQUENCY 2
#define RAWCLOCK_LOG_ITEM_LINE 3
#define RAWCLOCK_LOG_ITEM_SNAPSHOT 4

/* One call produces at most this many bytes, in every release. */
#define RAWCLOCK_LOG_SAMPLE_MAX 1024

/* A writer's private state. Zero it to start a new log. */
struct rawclock_log {
	uint64_t state[64];
};

/**
 * rawclock_log_sample() - take a fresh snapshot, as the next bytes of a log
 * @log: the writer
 * @clock: the handle
 * @buf: RAWCLOCK_LOG_SAMPLE_MAX bytes; receives whole records, after the header
 *	if these are the first
 *
 * The snapshots of events that were missed since the last call come first, from
 * the page's journal, as far as they fit. On a served page, this waits for the
 * publisher's next poll, which is at most 100 ms away.
 *
 * Return: as rawclock_log_encode(), or an error of rawclock_snapshot_fresh()
 */
int rawclock_log_sample(struct rawclock_log *log, const struct rawclock *clock,
			void *buf);

/*
 * As rawclock_log_sample(), but write the bytes to @fd, and return 0 or -errno.
 * All missed events are written.
 * After a failed write the file may end in part of a record, and every later
 * call returns the same error.
 */
int rawclock_log_write(struct rawclock_log *log, const struct rawclock *clock,
		       int fd);

/*
 * Sleep until the next snapshot is due: after one second, or as soon as there
 * has been an event since the last one. Returns 0, or -EINTR or -EOPNOTSUPP as
 * rawclock_wait() does.
 */
int rawclock_log_wait(const struct rawclock_log *log,
		      const struct rawclock *clock);

/**
 * rawclock_log_encode() - encode an earlier snapshot as the next bytes of a log
 * @log: the writer
 * @info: gives the id and the clocksource's name
 * @line: the line of the snapshot's generation
 * @snapshot: the snapshot
 * @buf: RAWCLOCK_LOG_SAMPLE_MAX bytes
 *
 * Return: the number of bytes. That is 0 if @snapshot is left out, because it is
 * older than the previous one, or is from a served page and has the flag
 * RAWCLOCK_SNAPSHOT_INEXACT. The errors are
 *	-EINVAL  @line and @snapshot are of different generations
 *	-EDOM    @line fails rawclock_line_check(), or its frequency is 0
 *	-EXDEV   the log began with another load of the module
 */
int rawclock_log_encode(struct rawclock_log *log,
			const struct rawclock_info *info,
			const struct rawclock_line *line,
			const struct rawclock_snapshot *snapshot, void *buf);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif /* RAWCLOCK_LOG_H */
