// SPDX-License-Identifier: MIT
/* Read the numbers in a row of text. */
#include "number.h"

enum decimal_status number_parse(const struct number *number, int scale,
				 int64_t *value)
{
	struct slice text = number->text;
	size_t length = slice_length(text);
	char copy[DECIMAL_MAX], *comma;

	if (number->comma && length <= sizeof(copy)) {
		comma = memchr(memcpy(copy, text.start, length), ',', length);
		if (comma)
			*comma = '.';
		text = (struct slice){ copy, copy + length };
	}
	return decimal_parse(text.start, text.end, scale, value);
}

int text_note_unit(struct import *in, const struct number *number)
{
	if (number->point && in->options.ticks)
		return import_refuse(in, number->text, NOT_TICKS);
	if (in->text.seen_seconds || in->text.seen_integer)
		return text_reject(
			in, number->text,
			"is not in the unit of the times before it, so it is on another clock; trace with one clock");
	in->text.seen_seconds = number->point;
	in->text.seen_integer = !number->point;
	return 0;
}
