/* SPDX-License-Identifier: MIT */
/*
 * A spool keeps pieces of data that together may not fit in memory, and gives
 * them back in any order. Many spools share one temporary file, which has no name.
 * Each spool may be used by another thread.
 */
#ifndef IO_SPOOL_H
#define IO_SPOOL_H

#include <pthread.h>
#include <stdint.h>

#include "common/buffer.h"
#include "common/id-map.h"
#include "common/report.h"

/**
 * struct spool_file - the file that spools share; it starts as SPOOL_FILE
 * @lock: guards the other members
 * @fd: the file, or -1 while all fits in memory
 * @size: how much of it is taken
 * @in_memory: how many bytes the spools keep in memory instead
 */
struct spool_file {
	pthread_mutex_t lock;
	int fd;
	uint64_t size;
	size_t in_memory;
};

#define SPOOL_FILE                                  \
	{                                           \
		PTHREAD_MUTEX_INITIALIZER, .fd = -1 \
	}

void spool_file_close(struct spool_file *file);

/**
 * struct spool - pieces of data; it starts as zeros, but for the first three members
 * @file: where they go
 * @report: takes the cause of a failure
 * @cache_size: how many bytes of the file may be cached
 * @tail: the latest pieces
 * @extents: the earlier ones, in the groups in which they have left @tail
 * @extent_count: the number of @extents
 * @blocks: the cache
 * @block_count: how many of those are in use
 * @block_index: the number of each, plus 1, by the handle of its first byte
 * @latest: the block that was used last
 * @loads: how many blocks were read so far
 * @piece: a copy of a piece that lies in several blocks
 */
struct spool {
	struct spool_file *file;
	struct report *report;
	size_t cache_size;
	struct buffer tail;
	struct spool_extent *extents;
	size_t extent_count;
	struct spool_block *blocks;
	size_t block_count;
	struct id_map block_index;
	const struct spool_block *latest;
	size_t loads;
	struct buffer piece;
};

/*
 * To keep a piece, call spool_begin(), which sets its *@handle, add the bytes to
 * @spool->tail, and call spool_end(). That returns 0 or -1.
 */
void spool_begin(struct spool *spool, uint64_t *handle);
int spool_end(struct spool *spool, uint64_t handle);

/* Returns a piece, which lasts until the next call on @spool, or two NULLs. */
struct slice spool_get(struct spool *spool, uint64_t handle);

/* Give up the memory of the tail and the cache, until the next use. 0 or -1. */
int spool_rest(struct spool *spool);

void spool_free(struct spool *spool);

#endif /* IO_SPOOL_H */
