/* SPDX-License-Identifier: MIT */
/*
 * A spool keeps pieces of data that together may not fit in memory, and gives
 * them back in any order. The latest few megabytes are in memory, and the rest
 * is in a temporary file that has no name.
 */
#ifndef IO_SPOOL_H
#define IO_SPOOL_H

#include <stdint.h>

#include "common/buffer.h"
#include "common/report.h"

/**
 * struct spool - pieces of data; it starts as zeros, but for @report
 * @report: takes the cause of a failure
 * @tail: the pieces that are not in the file
 * @flushed: the size of the file
 * @fd: the file, if @cache is set
 * @cache: blocks of the file
 * @piece: a copy of a piece that lies in several blocks
 */
struct spool {
	struct report *report;
	struct buffer tail;
	uint64_t flushed;
	int fd;
	struct spool_block *cache;
	struct buffer piece;
};

/* Keep a copy of @piece, and set *@handle. Returns 0 or -1. */
int spool_put(struct spool *spool, const struct buffer *piece,
	      uint64_t *handle);

/* Returns a piece, which lasts until the next call on @spool, or NULL. */
const char *spool_get(struct spool *spool, uint64_t handle);

void spool_free(struct spool *spool);

#endif /* IO_SPOOL_H */
