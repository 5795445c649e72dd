/* SPDX-License-Identifier: MIT */
/* The clocks in a Go execution trace, versions 1.22 to 1.26. */
#ifndef GO_H
#define GO_H

#include "common/domain.h"
#include "io/infile.h"

/* The first version with clock snapshots, as its minor number. */
#define GO_SNAPSHOTS_SINCE 25

/* At this frequency the runtime's tick is its monotonic clock, divided. */
#define GO_TICK_NS 64
#define GO_NANOTIME_FREQUENCY (NSEC_PER_SEC / GO_TICK_NS)

/**
 * struct go_generation - about a second of a trace
 * @number: as in the file
 * @offset: where its first batch starts
 * @frequency: ticks a second
 * @first: the earliest tick of any batch
 * @last: the latest; the runtime ends a generation with new batches
 * @ticks: the snapshot, if the version has them
 * @monotonic: the snapshot, in nanoseconds
 * @realtime: likewise
 */
struct go_generation {
	uint64_t number;
	uint64_t offset;
	uint64_t frequency;
	uint64_t first;
	uint64_t last;
	uint64_t ticks;
	uint64_t monotonic;
	uint64_t realtime;
};

struct go_trace {
	int version;
	struct go_generation *generations;
	size_t count;
};

/* Whether @in, of which nothing was read yet, claims to be a Go trace. */
static inline bool go_detect(struct infile *in)
{
	return infile_peek(in) == 'g';
}

/* At least one generation, to be freed; or -1 after a message. */
int go_read(struct infile *in, struct go_trace *trace);

#endif /* GO_H */
