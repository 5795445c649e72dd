/* SPDX-License-Identifier: MIT */
/*
 * Read what a Go execution trace says about its clocks, one partition at a time.
 * Errors and warnings go to the report of the file.
 */
#ifndef IMPORT_GO_PARTITION_H
#define IMPORT_GO_PARTITION_H

#include "batch.h"

/**
 * struct go_partition - the clocks in about a second of a trace
 * @number: the partition's number in the file
 * @offset: where its first batch starts
 * @frequency: ticks a second
 * @first: the earliest tick of any batch
 * @last: the latest such tick; it follows the partition's events, because the
 *	runtime ends a partition with new batches
 * @ticks: the tick of the clock snapshot, or 0 before GO_SNAPSHOTS_SINCE
 * @monotonic: the monotonic clock at that tick, in nanoseconds
 * @realtime: the wall clock at that tick, in nanoseconds
 */
struct go_partition {
	uint64_t number;
	uint64_t offset;
	uint64_t frequency;
	uint64_t first;
	uint64_t last;
	uint64_t ticks;
	uint64_t monotonic;
	uint64_t realtime;
};

/**
 * struct go_reader - a Go trace that is being read
 * @keep: if the caller sets it after the start, it gets each batch that is not
 *	about the clocks, and returns 0 or -1
 * @batches: reads the batches, and has the trace's version
 * @batch: the first batch that is not yet part of a partition
 * @has_batch: there is such a batch
 * @open: the partition that is being put together
 * @has_sync: @open has its sync batch, the one with the frequency
 * @has_snapshot: @open has its clock snapshot
 * @last: the partition before @open; its number is 0 if there is none
 */
struct go_reader {
	int (*keep)(struct go_reader *reader, const struct go_batch *batch);
	struct go_batch_reader batches;
	struct go_batch batch;
	bool has_batch;
	struct go_partition open;
	bool has_sync, has_snapshot;
	struct go_partition last;
};

/* Returns 0 or -1. A trace with no batch fails. The reader needs no closing. */
int go_reader_start(struct go_reader *reader, struct binfile *in);

/*
 * Returns 1 for a partition, 0 at the end of the trace, or -1 for an error. The
 * first call never returns 0. A trace that is cut off gets a warning.
 */
int go_reader_next(struct go_reader *reader, struct go_partition *partition);

#endif /* IMPORT_GO_PARTITION_H */
