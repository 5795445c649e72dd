// SPDX-License-Identifier: MIT
/* Errors and warnings that name a place in an input. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "import.h"

#define MESSAGE_MAX 1024
#define QUOTE_MAX 40

int import_say(const struct import *in, bool is_error, struct input_place place,
	       const char *format, ...)
{
	const struct window *w = &in->window;
	/* A row of a binary file is one of the text that its tool prints. */
	const char *name = place.at ? w->stream.name : in->stream.name;
	char message[MESSAGE_MAX];
	va_list args;
	int length;

	if (place.at)
		place = (struct input_place){ place.at, NULL,
					      window_row(w, place.at) };
	if (place.unit)
		length = sprintf(message, ": %.100s %" PRIu64 ": ", place.unit,
				 place.number);
	else if (place.number)
		length = sprintf(message, ":%" PRIu64 ": ", place.number);
	else
		length = sprintf(message, ": ");
	va_start(args, format);
	vsnprintf(message + length, MESSAGE_MAX - length, format, args);
	va_end(args);

	length = (int)strlen(message);
	if (place.at && w->cite_offsets)
		snprintf(message + length, MESSAGE_MAX - length,
			 " (at byte %" PRIu64 ")", window_offset(w, place.at));
	if (is_error)
		report_error(in->report, "%s%s", name, message);
	else
		report_warning(in->report, "%s%s", name, message);
	return -1;
}

const char *import_quote(char quote[QUOTE_SIZE], struct slice text)
{
	char safe[QUOTE_MAX + 1] = "";
	const char *p = text.start;

	/* Control characters from the input must not reach the terminal. */
	for (int i = 0; i < QUOTE_MAX && p < text.end; i++, p++)
		safe[i] = (char)(*p >= ' ' && *p <= '~' ? *p : '?');
	snprintf(quote, QUOTE_SIZE, "'%s%s'", safe, p < text.end ? "..." : "");
	return quote;
}

int import_refuse(const struct import *in, struct slice text, const char *why)
{
	char quote[QUOTE_SIZE];

	return import_fail_at(in, text.start, "%s %s",
			      import_quote(quote, text), why);
}

int import_judge_number(struct import *in, struct slice text,
			enum decimal_status status)
{
	if (status == DECIMAL_RANGE)
		return import_refuse(in, text, "is too large for a timestamp");
	if (status == DECIMAL_MALFORMED)
		return import_refuse(in, text, "is not a number");
	if (in->options.ticks)
		return import_refuse(in, text,
				     "is not a whole number of ticks");
	if (!in->warned_of_rounding)
		import_warn_at(
			in, text.start,
			"warning: digits below a nanosecond are rounded off");
	in->warned_of_rounding = true;
	return 0;
}
