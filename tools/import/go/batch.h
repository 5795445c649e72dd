/* SPDX-License-Identifier: MIT */
/*
 * Read the batches of a Go execution trace, versions 1.22 to 1.26. A trace is a
 * header and then batches, each of which holds events of one thread. The runtime
 * groups the batches into partitions of about a second. Go's own word for a
 * partition is "generation", and our messages use that word.
 */
#ifndef IMPORT_GO_BATCH_H
#define IMPORT_GO_BATCH_H

#include "common/domain.h"
#include "io/binfile.h"
#include "io/bytes.h"

/* The first version with clock snapshots, as its minor number. */
#define GO_SNAPSHOTS_SINCE 25

/* The first version that marks the end of each partition. */
#define GO_END_MARKS_SINCE 26

/* On Linux, the runtime's tick is usually its monotonic clock divided by 64. */
#define GO_TICK_NS 64
#define GO_NANOTIME_FREQUENCY (NSEC_PER_SEC / GO_TICK_NS)

#define GO_TICKS_MAX (INT64_MAX / GO_TICK_NS)
#define GO_BATCH_MAX 65536

/* The types of event that give a trace its structure and its clocks. */
enum {
	GO_EV_BATCH = 1,
	GO_EV_STACKS = 2,
	GO_EV_STACK = 3,
	GO_EV_STRINGS = 4,
	GO_EV_STRING = 5,
	GO_EV_CPU_SAMPLES = 6,
	GO_EV_FREQUENCY = 8,
	GO_EV_EXPERIMENTAL_BATCH = 49,
	GO_EV_SYNC = 50,
	GO_EV_CLOCK_SNAPSHOT = 51,
	GO_EV_END_OF_PARTITION = 52,
};

/**
 * struct go_batch - one batch of events
 * @offset: where it starts in the file
 * @partition: the number of its partition, which is never 0
 * @thread: the thread that wrote it. On Linux this is the kernel's tid.
 * @ticks: the time from which its events count
 * @data_offset: where @data starts in the file
 * @experimental: its data has the private format of a runtime experiment
 * @data: its events, which last until the next batch is read
 */
struct go_batch {
	uint64_t offset;
	uint64_t partition;
	uint64_t thread;
	uint64_t ticks;
	uint64_t data_offset;
	bool experimental;
	struct bytes data;
};

/**
 * struct go_batch_reader - a Go trace that is being read
 * @in: the file, whose report receives any error
 * @version: the trace's version, as its minor number
 * @cut: the file has ended inside a batch
 * @ended: the last thing read was the mark that ends a partition
 * @buf: the data of the latest batch
 */
struct go_batch_reader {
	struct binfile *in;
	int version;
	bool cut;
	bool ended;
	uint8_t buf[GO_BATCH_MAX];
};

/* Whether @in, of which nothing was read yet, claims to be a Go trace. */
static inline bool go_detect(struct binfile *in)
{
	return binfile_peek(in) == 'g';
}

/* Read the header. Returns 0 or -1. The reader needs no closing. */
int go_batch_start(struct go_batch_reader *reader, struct binfile *in);

/*
 * Returns 1 for a batch, -1 for an error, or 0 at the end of the file. In the
 * last case @batch->offset is where the last whole batch ended.
 */
int go_batch_next(struct go_batch_reader *reader, struct go_batch *batch);

#endif /* IMPORT_GO_BATCH_H */
