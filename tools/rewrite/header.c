// SPDX-License-Identifier: MIT
/* What the start of a line has in common in ftrace's text and in perf's. */
#include "text.h"

bool next_stamp_word(struct span line, struct match *match)
{
	const char *limit = line.end - line.start > HEADER_MAX ?
				    line.start + HEADER_MAX :
				    line.end;
	const char *colon = match->text.end;

	while (colon + 1 < limit) {
		struct span rest;

		colon = memchr(colon + 1, ':', limit - colon - 1);
		if (!colon)
			break;
		rest = (struct span){ line.start, colon };
		if ((colon + 1 < line.end && !is_blank(colon[1])) ||
		    !drop_all(&rest, is_digit))
			continue;
		match->point = drop_char(&rest, '.');
		if (match->point && !drop_all(&rest, is_digit))
			continue;
		drop_char(&rest, '-');
		if (rest.end > line.start && !is_blank(rest.end[-1]))
			continue;
		match->text = (struct span){ rest.end, colon };
		return true;
	}
	return false;
}

bool can_be_task(struct span text)
{
	const char *blank;

	if (text.end - text.start <= TASK_COLUMNS)
		return true;
	text.start = skip_blanks(text.start, text.end);
	blank = memchr(text.start, ' ', text.end - text.start);
	if (!blank || text.end - text.start <= TASK_COLUMNS)
		return true;
	/* trace-cmd puts "INSTANCE: " first, and with -l has half the width. */
	return blank[-1] == ':' && (text.end - blank - 1 == TASK_COLUMNS ||
				    text.end - blank - 1 == TASK_COLUMNS / 2);
}
