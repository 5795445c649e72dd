// SPDX-License-Identifier: MIT
/* The check of units that text formats share. */
#include "text-format.h"

int text_note_unit(struct text_input *in, const struct number *number)
{
	if (number->point && in->reader->options.ticks)
		return reader_refuse(
			in->reader, number->text,
			"is in seconds, but --from names a domain that counts ticks");
	in->seen_seconds |= number->point;
	in->seen_integer |= !number->point;
	if (in->seen_seconds && in->seen_integer)
		window_warn(
			&in->reader->window, number->text.start,
			"warning: timestamps with and without decimals; those without are read as nanoseconds");
	return 0;
}
