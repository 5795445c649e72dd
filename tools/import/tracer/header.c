// SPDX-License-Identifier: MIT
/* The parts of an event's header that ftrace and perf print alike. */
#include "header.h"

/* A timestamp ends within this many bytes of the start of its row. */
#define HEADER_MAX 256

bool tracer_next_word(struct slice row, struct tracer_match *match)
{
	const char *limit = row.end - row.start > HEADER_MAX ?
				    row.start + HEADER_MAX :
				    row.end;
	const char *colon = match->number.text.end;

	while (colon + 1 < limit) {
		struct slice rest;

		colon = memchr(colon + 1, ':', limit - colon - 1);
		if (!colon)
			break;
		rest = (struct slice){ row.start, colon };
		if ((colon + 1 < row.end && !is_blank(colon[1])) ||
		    !drop_all(&rest, is_digit))
			continue;
		match->number.point = drop_char(&rest, '.');
		if (match->number.point && !drop_all(&rest, is_digit))
			continue;
		drop_char(&rest, '-');
		/* trace-cmd leaves no blank before an integer of 12 digits. */
		if (rest.end > row.start && !is_blank(rest.end[-1]) &&
		    rest.end[-1] != ']')
			continue;
		match->number.text = (struct slice){ rest.end, colon };
		return true;
	}
	return false;
}

bool tracer_can_be_task(struct slice text)
{
	const char *blank;

	if (text.end - text.start <= TASK_COLUMNS)
		return true;
	text.start = skip_blanks(text.start, text.end);
	blank = memchr(text.start, ' ', text.end - text.start);
	if (!blank || text.end - text.start <= TASK_COLUMNS)
		return true;
	/* trace-cmd may put "INSTANCE: " first, and its -l halves the width. */
	return blank[-1] == ':' && (text.end - blank - 1 == TASK_COLUMNS ||
				    text.end - blank - 1 == TASK_COLUMNS / 2);
}

enum likeness tracer_likeness(struct slice row,
			      const struct tracer_match *match)
{
	bool aligned = *row.start == ' ' && match->task_end &&
		       match->task_end - row.start <= TASK_COLUMNS &&
		       match->number.text.start - row.start >
			       TASK_COLUMNS + PID_DIGITS;

	return aligned ? LIKENESS_ALIGNED_HEADER : LIKENESS_HEADER;
}
