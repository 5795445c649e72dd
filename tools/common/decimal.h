/* SPDX-License-Identifier: MIT */
/*
 * A double cannot hold Unix time to the nanosecond, so timestamps go between
 * decimal text and 64-bit integers directly, with no floating point.
 */
#ifndef COMMON_DECIMAL_H
#define COMMON_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A number with the scale N counts units of 10^N nanoseconds. */
#define SCALE_NANOSECONDS 0
#define SCALE_MICROSECONDS 3
#define SCALE_SECONDS 9

/* Room for a sign, 19 digits, a point, and the excess of a fixed-size copy. */
#define DECIMAL_MAX 32

enum decimal_status {
	DECIMAL_EXACT,
	DECIMAL_ROUNDED, /* to the nearest, and halves away from zero */
	DECIMAL_RANGE, /* the result does not fit in 63 bits and a sign */
	DECIMAL_MALFORMED,
};

/* Read the number from @p to @end, such as -1.5e3, and multiply by 10^@scale. */
enum decimal_status decimal_parse(const char *p, const char *end, int scale,
				  int64_t *value);

/*
 * Read the digits at @p, with decimals if @point and else without, and multiply
 * by 10^@scale. Returns their end, or NULL if they need decimal_parse().
 */
const char *decimal_scan(const char *p, const char *end, bool point, int scale,
			 int64_t *value);

/*
 * Print @value / 10^@decimals, with no NUL, and return the length. @decimals is
 * at most 9.
 */
size_t decimal_print(char text[DECIMAL_MAX], int64_t value, int decimals);

/* The same, without the zeros that end the decimals. */
size_t decimal_print_short(char text[DECIMAL_MAX], int64_t value, int decimals);

/* 10^@exponent, for an @exponent up to 19. */
uint64_t decimal_power(int exponent);

#endif /* COMMON_DECIMAL_H */
