/* SPDX-License-Identifier: MIT */
/*
 * Writing a clock log, for tracers that embed one. clock-log.md has the format.
 *
 *	struct rawclock_log log = { { 0 } };
 *
 *	while (!rawclock_log_write(&log, clock, fd) && tracing)
 *		rawclock_log_wait(&log, clock);
 *
 * Take one sample before the first timestamp and one after the last. Nothing
 * here allocates or locks. One thread at a time may use a struct rawclock_log.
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

/* No sample is ever longer than this, in any release. */
#define RAWCLOCK_LOG_SAMPLE_MAX 1024

/* A writer's private state. Zero it to start a log, which gets a header. */
struct rawclock_log {
	uint64_t state[64];
};

/**
 * rawclock_log_sample() - take a fresh snapshot, as the next bytes of a log
 * @log: the writer
 * @clock: the handle
 * @buf: RAWCLOCK_LOG_SAMPLE_MAX bytes; receives one record, after the header
 *	if this is the first
 *
 * Return: as rawclock_log_encode(), or an error of rawclock_snapshot_fresh()
 */
int rawclock_log_sample(struct rawclock_log *log, const struct rawclock *clock,
			void *buf);

/*
 * The same, written to @fd; 0 or -errno. After a failed write the file may end
 * in part of a record, and every later call returns that error.
 */
int rawclock_log_write(struct rawclock_log *log, const struct rawclock *clock,
		       int fd);

/*
 * Sleep until the next sample is due: for a second, or until the next event
 * since the last sample. 0, -EINTR after a signal handler, or -EOPNOTSUPP.
 */
int rawclock_log_wait(const struct rawclock_log *log,
		      const struct rawclock *clock);

/**
 * rawclock_log_encode() - as rawclock_log_sample(), for a snapshot taken before
 * @log: the writer
 * @info: gives the id and the clocksource's name
 * @line: the line of the snapshot's generation
 * @snapshot: the snapshot
 * @buf: RAWCLOCK_LOG_SAMPLE_MAX bytes
 *
 * Return: the length; 0 if @snapshot is older than the one before, and so left
 * out; or
 *	-EINVAL  @line is of another generation
 *	-EDOM    @line is absurd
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
