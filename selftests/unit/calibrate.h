/* SPDX-License-Identifier: GPL-2.0-only */
/* This CPU's counter and the kernel's raw clock at one moment. */
#ifndef CALIBRATE_H
#define CALIBRATE_H

#include <time.h>

#include "rawclock-arch.h"

struct moment {
	uint64_t cycles;
	uint64_t ns;
};

/* The tightest of many tries, since any one may be preempted. */
static inline struct moment moment_now(void)
{
	uint64_t tightest = UINT64_MAX;
	struct moment best = { 0 };

	for (int i = 0; i < 1000; i++) {
		uint64_t before = rawclock_arch_counter(1), width;
		struct timespec now;

		clock_gettime(CLOCK_MONOTONIC_RAW, &now);
		width = rawclock_arch_counter(1) - before;
		if (width < tightest) {
			tightest = width;
			best.cycles = before + width / 2;
			best.ns = now.tv_sec * 1000000000ULL + now.tv_nsec;
		}
	}
	return best;
}

#endif /* CALIBRATE_H */
