// SPDX-License-Identifier: MIT
/* Write a time in the layout of a date that was read. */
#include "date.h"

#define NS_PER_MINUTE (60 * NS_PER_SECOND)

/* Make @dates->written the minute that holds @value. */
static void spell_minute(struct date_reader *dates, int64_t value)
{
	const struct date_match *old = &dates->match;
	struct date_minute *minute = &dates->written;
	time_t time = value / NS_PER_SECOND - (value % NS_PER_SECOND < 0);
	time_t shown = time + dates->offset;
	struct tm tm;
	char *end;

	/* A date that names its zone keeps that name, and so its offset. */
	if (old->zone.kind)
		gmtime_r(&shown, &tm);
	else
		localtime_r(&time, &tm);
	minute->start = (int64_t)((uint64_t)(time - tm.tm_sec) * NS_PER_SECOND);
	end = date_respell(minute->text, old, dates->copy, 0,
			   old->seconds.start - dates->copy, &tm);
	minute->head = end - minute->text;
	end = date_respell(end, old, dates->copy,
			   old->seconds.end - dates->copy,
			   slice_length(old->text), &tm);
	minute->tail = end - minute->text - minute->head;
	dates->has_written = true;
}

static uint64_t into_minute(const struct date_minute *minute, int64_t value)
{
	return (uint64_t)value - (uint64_t)minute->start;
}

/* Write @ns as seconds, with at least the decimals of the @old ones. */
static char *print_seconds(char *out, uint64_t ns, struct slice old,
			   int separator)
{
	size_t before = separator == SEPARATOR_NONE ? 2 : 3;
	size_t length = slice_length(old);
	size_t decimals = length > before ? length - before : 0;
	char digits[DECIMAL_MAX];

	/* The leading 1 keeps the zeros in front: "1SS.NNNNNNNNN". */
	decimal_print(digits, (int64_t)ns + 100 * NS_PER_SECOND, 9);
	if (decimals > 9)
		decimals = 9;
	while (ns % decimal_power(9 - (int)decimals))
		decimals += 3 - decimals % 3;
	out = mempcpy(out, digits + 1, 2);
	if (decimals && separator != SEPARATOR_NONE) {
		if (length > 2)
			*out++ = old.start[2];
		else
			*out++ = (char)(separator > '\n' ? separator : '.');
	}
	return mempcpy(out, digits + 4, decimals);
}

size_t date_print(char out[DATE_PRINT_MAX], const struct stamp *stamp,
		  int64_t value)
{
	struct date_reader *dates = stamp->dates;
	const struct date_minute *minute = &dates->read;
	struct slice old = { stamp->text.start + minute->head,
			     stamp->text.end - minute->tail };
	char *p;

	if (into_minute(minute, value) >= NS_PER_MINUTE) {
		minute = &dates->written;
		if (!dates->has_written ||
		    into_minute(minute, value) >= NS_PER_MINUTE)
			spell_minute(dates, value);
	}
	p = mempcpy(out, minute->text, minute->head);
	p = print_seconds(p, into_minute(minute, value), old,
			  dates->match.separator);
	p = mempcpy(p, minute->text + minute->head, minute->tail);
	return p - out;
}
