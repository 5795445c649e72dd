/* SPDX-License-Identifier: MIT */
/* Decimal text to and from scaled integers, with no floating point. */
#ifndef DECIMAL_H
#define DECIMAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A sign, 19 digits and a point, and room to print eight digits at once. */
#define DECIMAL_MAX 32

enum decimal_status {
	DECIMAL_EXACT,
	DECIMAL_ROUNDED, /* to the nearest, and halves away from zero */
	DECIMAL_RANGE, /* beyond 63 bits and a sign */
	DECIMAL_MALFORMED,
};

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* The first byte from @p on that is no digit, or @end. */
const char *skip_digits(const char *p, const char *end);

/* Read a number such as -1.5e3, which ends at @end, times 10^@scale. */
enum decimal_status decimal_parse(const char *p, const char *end, int scale,
				  int64_t *value);

/* Print @value / 10^@decimals, with no NUL. @decimals is at most 9. */
size_t decimal_print(char text[DECIMAL_MAX], int64_t value, int decimals);

/* 10^@exponent, for an @exponent up to 19. */
uint64_t decimal_power(int exponent);

#endif /* DECIMAL_H */
