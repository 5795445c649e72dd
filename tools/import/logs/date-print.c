// SPDX-License-Identifier: MIT
/* Write a time in the layout of a date that was read. */
#include <ctype.h>

#include "date.h"

#define NS_PER_MINUTE (60 * NS_PER_SECOND)

/* Write one field of @tm as the @old text of that field was written. */
static char *respell_field(char *out, char directive, struct slice old,
			   const struct tm *tm)
{
	char format[4] = { '%', '-', directive };

	/* strptime() takes "Dec" and "December" alike. */
	if (directive == 'h')
		format[2] = 'b';
	if (strchr("aAbB", format[2]))
		format[2] = (char)(slice_length(old) > 3 ? toupper(format[2]) :
							   tolower(format[2]));
	else if (*old.start == '0' ||
		 (slice_length(old) > 1 && !strchr("elkI", directive)))
		format[1] = '0';
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
	return out + strftime(out, DATE_FIELD_MAX, format, tm);
#pragma GCC diagnostic pop
}

/*
 * Write the part of the date @old from the offset @start to @end, with the fields
 * of @tm, spelled and padded as they were. @text is a copy of the bytes of @old.
 */
static char *respell(char *out, const struct date_match *old, const char *text,
		     size_t start, size_t end, const struct tm *tm)
{
	for (int i = 0; i < old->count; i++) {
		const struct date_piece *piece = &old->pieces[i];
		struct slice field = { text + piece->start, text + piece->end };
		char *first;

		if (piece->start < start || piece->end > end)
			continue;
		first = mempcpy(out, text + start, piece->start - start);
		out = respell_field(first, piece->directive, field, tm);
		/* %e pads with a blank, which was read as part of the gap. */
		if (piece->directive == 'e' && piece->start - start > 1 &&
		    field.start[-2] == ' ' && out - first == 2) {
			memmove(first - 1, first, 2);
			out--;
		} else if (piece->directive == 'e' && out - first == 1 &&
			   slice_length(field) == 2 && piece->start &&
			   is_alpha(text[0])) {
			*out++ = *first;
			*first = ' ';
		}
		start = piece->end;
	}
	return mempcpy(out, text + start, end - start);
}

/* Make @dates->written the minute that holds @value. */
static void spell_minute(struct date_reader *dates, int64_t value)
{
	const struct date_match *old = &dates->match;
	struct date_minute *minute = &dates->written;
	time_t time = value / NS_PER_SECOND - (value % NS_PER_SECOND < 0);
	/* A date that names its zone keeps that name, and so its offset. */
	time_t shown = time + (old->zone.kind ? dates->offset :
						zone_offset(dates->zone, time));
	struct tm tm;
	char *end;

	gmtime_r(&shown, &tm);
	minute->start = (int64_t)((uint64_t)(time - tm.tm_sec) * NS_PER_SECOND);
	end = respell(minute->text, old, dates->copy, 0,
		      old->seconds.start - dates->copy, &tm);
	minute->head = end - minute->text;
	end = respell(end, old, dates->copy, old->seconds.end - dates->copy,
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
	size_t whole = slice_length(old) > 1 && is_digit(old.start[1]) ? 2 : 1;
	size_t before = whole + (separator != SEPARATOR_NONE);
	size_t length = slice_length(old);
	size_t decimals = length > before ? length - before : 0;
	char digits[DECIMAL_MAX];

	/* The leading 1 keeps the zeros in front: "1SS.NNNNNNNNN". */
	decimal_print(digits, (int64_t)ns + 100 * NS_PER_SECOND, 9);
	if (decimals > 9)
		decimals = 9;
	while (ns % decimal_power(9 - (int)decimals))
		decimals += 3 - decimals % 3;
	if (whole == 2 || digits[1] != '0')
		*out++ = digits[1];
	*out++ = digits[2];
	if (decimals && separator != SEPARATOR_NONE) {
		if (length > whole)
			*out++ = old.start[whole];
		else
			*out++ = (char)(separator > SEPARATOR_NEVER ?
						separator :
						'.');
	}
	return mempcpy(out, digits + 4, decimals);
}

size_t date_print(char out[DATE_PRINT_MAX], const struct stamp *stamp,
		  int64_t value)
{
	struct date_reader *dates = stamp->dates;
	const struct date_minute *minute = &dates->read;
	char *p;

	if (into_minute(minute, value) >= NS_PER_MINUTE) {
		minute = &dates->written;
		if (!dates->has_written ||
		    into_minute(minute, value) >= NS_PER_MINUTE)
			spell_minute(dates, value);
	}
	p = mempcpy(out, minute->text, minute->head);
	p = print_seconds(p, into_minute(minute, value), stamp->seconds,
			  dates->match.separator);
	p = mempcpy(p, minute->text + minute->head, minute->tail);
	return p - out;
}
