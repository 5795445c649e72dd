/* SPDX-License-Identifier: GPL-2.0-only */
/* Seeded random numbers, the same on every machine. */
#ifndef RANDOM_H
#define RANDOM_H

#include <stdint.h>

/* The top halves of two steps of Knuth's MMIX generator. */
static inline uint64_t random_u64(uint64_t *state)
{
	uint64_t value = 0;

	for (int half = 0; half < 2; half++) {
		*state = *state * 6364136223846793005ULL +
			 1442695040888963407ULL;
		value = value << 32 | *state >> 32;
	}
	return value;
}

/* Below @limit, with every magnitude about as likely as any other. */
static inline uint64_t random_scale(uint64_t *state, uint64_t limit)
{
	uint64_t value = random_u64(state) % limit;

	return value >> random_u64(state) % 64;
}

#endif /* RANDOM_H */
