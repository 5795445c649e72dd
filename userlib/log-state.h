/* SPDX-License-Identifier: MIT */
/* The private state of a clock log's writer, inside a struct rawclock_log. */
#ifndef RAWCLOCK_LOG_STATE_H
#define RAWCLOCK_LOG_STATE_H

#include "log-format.h"

/**
 * struct log_state - a writer
 * @last: the latest snapshot in the log
 * @base: the fields of the latest sync record's snapshot
 * @id: the id of the module's load
 * @link: the checksum of the latest sync record
 * @records: how many records there are from that one on; 0 in a new log
 * @error: the error of the first failed write, or 0
 */
struct __attribute__((may_alias)) log_state {
	struct rawclock_snapshot last;
	uint64_t base[LOG_FIELDS];
	uint8_t id[16];
	uint32_t link;
	uint32_t records;
	int error;
};

_Static_assert(sizeof(struct log_state) <= sizeof(struct rawclock_log),
	       "the public struct is frozen");

/* The latest snapshot in @log. */
static inline const struct rawclock_snapshot *
rawclock_log_last(const struct rawclock_log *log)
{
	return &((const struct log_state *)log)->last;
}

/* The error of the write() that has ended @log, or 0. */
static inline int rawclock_log_write_error(const struct rawclock_log *log)
{
	return ((const struct log_state *)log)->error;
}

#define LOG_NOTE_MAX 512

/*
 * Make an optional record of the @size bytes at @payload, which are at most
 * LOG_NOTE_MAX. @record has RAWCLOCK_LOG_SAMPLE_MAX bytes. Returns its length.
 */
int rawclock_log_encode_note(uint8_t type, const void *payload, size_t size,
			     uint8_t *record);

/* Write such a record to a log that has begun. Returns 0 or -errno. */
int rawclock_log_write_note(struct rawclock_log *log, int fd, uint8_t type,
			    const void *payload, size_t size);

#endif /* RAWCLOCK_LOG_STATE_H */
