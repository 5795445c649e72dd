/* SPDX-License-Identifier: MIT */
/* The numbers in a row of text, which logs and tracers both use for their times. */
#ifndef INPUT_NUMBER_H
#define INPUT_NUMBER_H

#include <ctype.h>

#include "import.h"

/* The largest pid, 4194304, has this many digits. */
#define PID_DIGITS 7

/* perf aligns an address to the right of this many columns. */
#define ADDRESS_COLUMNS 16

/* A number in a row. It has decimals if @point, and they may follow a @comma. */
struct number {
	struct slice text;
	bool point;
	bool comma;
};

/* Whether @number is an integer that is short enough to be a pid or a count. */
static inline bool number_is_short(const struct number *number)
{
	return !number->point && slice_length(number->text) <= PID_DIGITS;
}

static inline long number_decimals(const struct number *number)
{
	struct slice whole = number->text;

	drop_all(&whole, is_digit);
	return number->point ? number->text.end - whole.end : 0;
}

/* As decimal_parse(), but it knows the decimal comma. */
enum decimal_status number_parse(const struct number *number, int scale,
				 int64_t *value);

/* Find the number that @row starts with. Returns false if there is none. */
static inline bool find_leading_number(struct slice row, struct number *number)
{
	const char *p = skip_blanks(row.start, row.end);
	const char *digits;

	/* dmesg puts the number in brackets, and a spreadsheet may quote it. */
	if (p < row.end && (*p == '[' || *p == '"'))
		p = skip_blanks(p + 1, row.end);
	number->text.start = p;
	/* "+5" and ".5" are found so that they are refused, and not skipped. */
	digits = p + (p < row.end && (*p == '-' || *p == '+' || *p == '.'));
	p = skip_digits(digits, row.end);
	if (p == digits)
		return false;
	number->comma = false;
	number->point = p < row.end && *p == '.';
	number->text.end = number->point ? skip_digits(p + 1, row.end) : p;
	return true;
}

/*
 * A frame of perf's call chains is a tab and a right-aligned address. If that has
 * decimal digits only, it looks like a timestamp.
 */
static inline bool is_frame(struct slice row)
{
	const char *end = skip_blanks(row.start, row.end);

	if (!starts_with(row, "\t"))
		return false;
	while (end < row.end && isxdigit((unsigned char)*end))
		end++;
	return end - row.start == 1 + ADDRESS_COLUMNS;
}

/*
 * Take note of the first number with decimals, or the first without. This
 * refuses seconds where ticks are expected, and an input that has both.
 */
int text_note_unit(struct import *in, const struct number *number);

/*
 * Make a tracer's @number the stamp of @item. With decimals it counts seconds, and
 * else nanoseconds or ticks. A time in place of ticks is to be written in seconds.
 * Returns ROW_EVENT or -1.
 */
static inline int text_add_number(struct import *in, struct item *item,
				  const struct number *number)
{
	struct stamp *stamp = &item->stamps[item->count++];

	if (!(number->point ? in->text.seen_seconds : in->text.seen_integer) &&
	    text_note_unit(in, number))
		return -1;
	stamp_set_number(stamp, number->text,
			 number->point || in->options.ticks ?
				 SCALE_SECONDS :
				 SCALE_NANOSECONDS);
	if (!in->options.ticks &&
	    decimal_scan(number->text.start, number->text.end, number->point,
			 stamp->scale, &stamp->value) == number->text.end)
		return ROW_EVENT;
	if (import_read_number(in, stamp->text, stamp->scale, &stamp->value))
		return -1;
	return ROW_EVENT;
}

#endif /* INPUT_NUMBER_H */
