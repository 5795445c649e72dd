/* SPDX-License-Identifier: MIT */
/* What a struct rawclock_log holds. */
#ifndef RAWCLOCK_LOG_STATE_H
#define RAWCLOCK_LOG_STATE_H

#include "rawclock.h"

#define LOG_FIELDS 17

/**
 * struct log_state - a writer
 * @last: the latest snapshot in the log
 * @base: the fields of the latest sync record's snapshot
 * @id: the load of the module
 * @link: that record's checksum
 * @records: how many records it has served, itself included; 0 in a new log
 * @error: the first failed write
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

#endif /* RAWCLOCK_LOG_STATE_H */
