/* SPDX-License-Identifier: MIT */
/* Tell from two polls whether monotonic's frequency has changed between them. */
#ifndef PUBLISHER_SLOPES_H
#define PUBLISHER_SLOPES_H

#include "writer.h"

/**
 * struct slopes - what is known of monotonic's slope; starts as all zeros
 * @mono: monotonic at the latest poll
 * @cycles: the counter value of that poll
 * @least: the least multiplier since the latest change of frequency
 * @most: the greatest, which the dither may have put 1 above @least
 */
struct slopes {
	struct rawclock_base mono;
	uint64_t cycles;
	uint32_t least;
	uint32_t most;
};

/* Take in a poll, and return how many changes of frequency to count for it. */
uint32_t slopes_count(struct slopes *slopes, const struct rawclock_reading *now,
		      uint64_t cycles);

#endif /* PUBLISHER_SLOPES_H */
