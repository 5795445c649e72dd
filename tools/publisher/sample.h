/* SPDX-License-Identifier: MIT */
/* Make the writer's sample of both scheduler clocks out of two probes. */
#ifndef PUBLISHER_SAMPLE_H
#define PUBLISHER_SAMPLE_H

#include "publisher.h"

#define SAMPLE_ALL_ABSENT \
	(RAWCLOCK_SNAPSHOT_NO_PERF | RAWCLOCK_SNAPSHOT_NO_FTRACE)

/* @absent has the RAWCLOCK_SNAPSHOT_NO_* of each clock that has no bracket. */
struct brackets {
	struct bracket perf;
	struct bracket ftrace;
	uint32_t absent;
};

void brackets_take(struct brackets *brackets, struct publisher *publisher);

/* The sample as of @cycles, a later counter value on the same line @raw. */
struct rawclock_sample brackets_at(const struct brackets *brackets,
				   const struct rawclock_base *raw,
				   uint64_t cycles);

#endif /* PUBLISHER_SAMPLE_H */
