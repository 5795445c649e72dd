// SPDX-License-Identifier: MIT
/* Decimal text to and from scaled integers, with no floating point. */
#include <endian.h>
#include <string.h>

#include "decimal.h"
#include "slice.h"

/* No input has this many digits, so a larger exponent gives the same result. */
#define MAX_EXPONENT 100000000

uint64_t decimal_power(int exponent)
{
	static const uint64_t powers[] = {
		1,
		10,
		100,
		1000,
		10000,
		100000,
		1000000,
		10000000,
		100000000,
		1000000000,
		10000000000,
		100000000000,
		1000000000000,
		10000000000000,
		100000000000000,
		1000000000000000,
		10000000000000000,
		100000000000000000,
		1000000000000000000,
		10000000000000000000U,
	};

	return powers[exponent];
}

/* Read what follows the digits: nothing, or an exponent. */
static bool parse_exponent(const char *p, const char *end, long *exponent)
{
	bool negative;

	*exponent = 0;
	if (p == end)
		return true;
	if ((*p != 'e' && *p != 'E') || ++p == end)
		return false;
	negative = *p == '-';
	p += negative || *p == '+';
	if (p == end || skip_digits(p, end) != end)
		return false;
	for (; p < end && *exponent < MAX_EXPONENT; p++)
		*exponent = *exponent * 10 + (*p - '0');
	if (negative)
		*exponent = -*exponent;
	return true;
}

/* Read the first @keep digits and round off the rest, or pad with zeros. */
static enum decimal_status take_digits(const char *p, const char *end,
				       long keep, uint64_t *result)
{
	bool inexact = false, round_up = false;
	uint64_t value = 0;

	for (; p < end; p++) {
		if (*p == '.')
			continue;
		if (keep > 0 && value > INT64_MAX / 10)
			return DECIMAL_RANGE;
		if (keep > 0)
			value = value * 10 + (*p - '0');
		inexact |= keep <= 0 && *p != '0';
		round_up |= !keep && *p >= '5';
		keep--;
	}
	for (; keep > 0 && value; keep--) {
		if (value > INT64_MAX / 10)
			return DECIMAL_RANGE;
		value *= 10;
	}
	*result = value + round_up;
	return inexact ? DECIMAL_ROUNDED : DECIMAL_EXACT;
}

static enum decimal_status parse_any(const char *p, const char *end, int scale,
				     uint64_t *result)
{
	const char *point = skip_digits(p, end);
	const char *last = point;
	long exponent;

	if (point < end && *point == '.')
		last = skip_digits(point + 1, end);
	if (point == p || last == point + 1 ||
	    !parse_exponent(last, end, &exponent))
		return DECIMAL_MALFORMED;
	return take_digits(p, last, point - p + scale + exponent, result);
}

static const char *add_digits(const char *p, const char *end, uint64_t *value)
{
	for (; p < end; p++) {
		uint64_t digit = (uint64_t)(unsigned char)*p - '0';

		if (digit > 9)
			break;
		*value = *value * 10 + digit;
	}
	return p;
}

/*
 * The fast path, for numbers as tracers write them. It reads decimals if @point and
 * there are any, and then sets *@decimals. Returns the end, or NULL if the number needs
 * rounding or might overflow.
 */
static inline const char *scan(const char *p, const char *end, bool point,
			       int scale, uint64_t *value, long *decimals)
{
	uint64_t digits = 0;
	const char *whole = add_digits(p, end, &digits), *last = whole;

	if (whole == p || whole - p + scale > 19)
		return NULL;
	if (point && whole < end && *whole == '.') {
		last = add_digits(whole + 1, end, &digits);
		*decimals = last - whole - 1;
		if (!*decimals || *decimals > scale)
			return NULL;
	}
	*value = digits * decimal_power(scale - (int)*decimals);
	return last;
}

const char *decimal_scan(const char *p, const char *end, bool point, int scale,
			 int64_t *value)
{
	long decimals = 0;

	p = scan(p, end, point, scale, (uint64_t *)value, &decimals);
	return p && *value >= 0 && point == !!decimals ? p : NULL;
}

enum decimal_status decimal_parse(const char *p, const char *end, int scale,
				  int64_t *value)
{
	enum decimal_status status = DECIMAL_EXACT;
	bool negative = p < end && *p == '-';
	uint64_t magnitude = 0;

	if (p == end || scan(p + negative, end, true, scale, &magnitude,
			     &(long){ 0 }) != end)
		status = parse_any(p + negative, end, scale, &magnitude);
	if (magnitude > INT64_MAX)
		return DECIMAL_RANGE;
	*value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
	return status;
}

/*
 * Print eight digits at once. A 64-bit word is split into two lanes of four
 * digits, then four lanes of two, then eight lanes of one. Multiplying by
 * 10486 / 2^20 and by 103 / 2^10 divides such lanes by 100 and by 10 exactly.
 */
static inline void print_eight(char *text, uint64_t value)
{
	uint64_t lanes = value / 10000 | value % 10000 << 32;
	uint64_t high = (lanes * 10486 >> 20) & 0x0000007f0000007f;

	lanes = high | (lanes - high * 100) << 16;
	high = (lanes * 103 >> 10) & 0x000f000f000f000f;
	lanes = high | (lanes - high * 10) << 8;
	lanes = htole64(lanes | 0x3030303030303030);
	memcpy(text, &lanes, sizeof(lanes));
}

size_t decimal_print(char text[DECIMAL_MAX], int64_t value, int decimals)
{
	uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
	/* Estimate the digits from the bits: 1233 / 2^12 is about log10(2). */
	int count = (64 - __builtin_clzll(magnitude | 1)) * 1233 >> 12;
	uint32_t top = magnitude / 10000000000000000;
	char digits[48] = "";
	char *p = text;

	count += magnitude >= decimal_power(count);
	if (count <= decimals)
		count = decimals + 1;
	digits[5] = (char)('0' + top / 100);
	digits[6] = (char)('0' + top / 10 % 10);
	digits[7] = (char)('0' + top % 10);
	print_eight(digits + 8, magnitude / 100000000 % 100000000);
	print_eight(digits + 16, magnitude % 100000000);

	/* A copy of a fixed size is inlined. Its excess lies past the result. */
	*p = '-';
	p += value < 0;
	memcpy(p, digits + 24 - count, 20);
	p += count - decimals;
	if (decimals) {
		*p++ = '.';
		memcpy(p, digits + 24 - decimals, 9);
	}
	return p + decimals - text;
}

size_t decimal_print_short(char text[DECIMAL_MAX], int64_t value, int decimals)
{
	for (; decimals && value % 10 == 0; decimals--)
		value /= 10;
	return decimal_print(text, value, decimals);
}
