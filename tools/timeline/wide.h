/* SPDX-License-Identifier: MIT */
/* Arithmetic on times that cannot overflow, whatever a file holds. */
#ifndef TIMELINE_WIDE_H
#define TIMELINE_WIDE_H

#include <stdint.h>

/* Wide enough for any sum of 64-bit times, and for the product of two. */
typedef __int128 wide_t;

static inline wide_t wide_abs(wide_t value)
{
	return value < 0 ? -value : value;
}

static inline wide_t wide_min(wide_t a, wide_t b)
{
	return a < b ? a : b;
}

static inline wide_t wide_max(wide_t a, wide_t b)
{
	return a > b ? a : b;
}

static inline wide_t wide_clamp(wide_t value, wide_t low, wide_t high)
{
	return wide_min(wide_max(value, low), high);
}

/* @total * @part / @whole, where @part is at most @whole. 0 if @whole is 0. */
static inline wide_t wide_share(wide_t total, wide_t part, wide_t whole)
{
	if (!part || !whole)
		return 0;
	total = wide_clamp(total, INT64_MIN, INT64_MAX);
	return part == whole ? total : total * part / whole;
}

#endif /* TIMELINE_WIDE_H */
