// SPDX-License-Identifier: MIT
/*
 * A poll sees monotonic's line, but not when it began. The old line and the new
 * one are compared at both polls:
 *
 * - If they stay within the dither of each other, nothing has happened.
 * - If they cross between the polls, one change of frequency explains them.
 * - If they do not, there were several changes.
 *
 * A snapshot dates its latest event at its own time. So the poll itself is
 * counted as one more event, which tells readers that the others have no date.
 */
#include <stdlib.h>

#include "slopes.h"

#define ONE_CHANGE 2
#define SEVERAL_CHANGES 3

/* The two lines are each rounded down to a nanosecond. */
#define ROUNDING_NS 2

/* Monotonic by @base at @cycles, which may be before @base's own update. */
static uint64_t time_at(const struct rawclock_base *base, uint64_t cycles,
			uint64_t mask)
{
	uint64_t ahead = (cycles - base->cycle_last) & mask;
	__int128 delta = ahead > mask >> 1 ? (__int128)ahead - mask - 1 : ahead;

	return base->ns +
	       (uint64_t)((delta * base->mult + base->frac) >> base->shift);
}

/* How far the line of @now is above that of the poll before, at @cycles. */
static int64_t distance(const struct slopes *slopes,
			const struct rawclock_reading *now, uint64_t cycles)
{
	return (int64_t)(time_at(&now->mono, cycles, now->mask) -
			 time_at(&slopes->mono, cycles, now->mask));
}

static uint32_t judge(const struct slopes *slopes,
		      const struct rawclock_reading *now, uint64_t cycles)
{
	uint64_t dither = (cycles - slopes->cycles) >> now->mono.shift;
	int64_t first = distance(slopes, now, slopes->cycles);
	int64_t last = distance(slopes, now, cycles);
	int64_t slack = (int64_t)(dither & INT32_MAX) + ROUNDING_NS;

	if (now->mono.mult <= slopes->least + 1 &&
	    now->mono.mult + 1 >= slopes->most && llabs(last) <= slack)
		return 0;
	if ((first > slack && last > slack) ||
	    (first < -slack && last < -slack))
		return SEVERAL_CHANGES;
	return ONE_CHANGE;
}

uint32_t slopes_count(struct slopes *slopes, const struct rawclock_reading *now,
		      uint64_t cycles)
{
	uint32_t mult = now->mono.mult;
	/* The first poll knows nothing of the time before it. */
	uint32_t count = slopes->mono.mult ? judge(slopes, now, cycles) :
					     SEVERAL_CHANGES;

	if (count || mult < slopes->least)
		slopes->least = mult;
	if (count || mult > slopes->most)
		slopes->most = mult;
	slopes->mono = now->mono;
	slopes->cycles = cycles;
	return count;
}
