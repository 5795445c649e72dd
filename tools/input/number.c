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

void text_warn_of_units(struct import *in, const struct number *number)
{
	if (!in->text.warned_of_units)
		import_warn_at(
			in, number->text.start,
			"warning: timestamps with and without decimals; those without are read as nanoseconds");
	in->text.warned_of_units = true;
}

int text_note_unit(struct import *in, const struct number *number)
{
	if (number->point && in->options.ticks)
		return import_refuse(in, number->text, NOT_TICKS);
	in->text.seen_seconds |= number->point;
	in->text.seen_integer |= !number->point;
	if (in->text.seen_seconds && in->text.seen_integer)
		text_warn_of_units(in, number);
	return 0;
}
