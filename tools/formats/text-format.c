// SPDX-License-Identifier: MIT
/* What several text formats share. */
#include "text-format.h"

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

static bool is_host_part(char c)
{
	return is_alnum(c) || c == '-' || c == '.' || c == '_';
}

struct slice syslog_host(struct slice rest)
{
	struct slice host = { .start = rest.start + starts_with(rest, " ") },
		     task;
	bool lower = false;

	for (host.end = host.start;
	     host.end < rest.end && is_host_part(*host.end); host.end++)
		lower |= is_lower(*host.end) || is_digit(*host.end);
	/* A word in capitals is a level, and a number is a pid. */
	if (!lower || host.start == rest.start ||
	    skip_digits(host.start, host.end) == host.end ||
	    !starts_with((struct slice){ host.end, rest.end }, " "))
		return (struct slice){};
	task.start = host.end + 1;
	task.end = memchr(task.start, ' ', rest.end - task.start) ?: rest.end;
	if (slice_is(task, "kernel:") ||
	    (drop_char(&task, ':') && drop_char(&task, ']') &&
	     drop_all(&task, is_digit) && drop_char(&task, '[')))
		return host;
	return (struct slice){};
}

void text_warn_of_units(struct text_input *in, const struct number *number)
{
	if (!in->warned_of_units)
		window_warn(
			&in->reader->window, number->text.start,
			"warning: timestamps with and without decimals; those without are read as nanoseconds");
	in->warned_of_units = true;
}

int text_note_unit(struct text_input *in, const struct number *number)
{
	if (number->point && in->reader->options.ticks)
		return reader_refuse(in->reader, number->text, NOT_TICKS);
	in->seen_seconds |= number->point;
	in->seen_integer |= !number->point;
	if (in->seen_seconds && in->seen_integer)
		text_warn_of_units(in, number);
	return 0;
}
