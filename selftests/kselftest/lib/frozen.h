/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Equality with the kernel. A bracket is as wide as two reads take, so it
 * misses an error of a few nanoseconds. Here the counter instruction traps,
 * and the vDSO and the library are given one and the same value.
 */
#ifndef RAWCLOCK_TEST_FROZEN_H
#define RAWCLOCK_TEST_FROZEN_H

#include "util.h"

/* A reason to skip, or NULL. */
const char *lacks_counter_trap(const struct rawclock *clock);

struct frozen_pair {
	uint64_t counter;
	uint64_t kernel;
	uint64_t ours;
};

/* One POSIX clock, by the vDSO and by the library, at one counter value. */
bool frozen_read(const struct rawclock *clock, enum rawclock_domain domain,
		 struct frozen_pair *pair);

/* Every POSIX clock equals the vDSO's. True where lacks_counter_trap(). */
bool equals_frozen_vdso(const struct rawclock *clock, int tries);

#endif /* RAWCLOCK_TEST_FROZEN_H */
