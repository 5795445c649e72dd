// SPDX-License-Identifier: MIT
/* A number at the start of a line, and a number before a colon. */
#include "text.h"

bool plain_match(struct span line, struct match *match)
{
	const char *p = skip_blanks(line.start, line.end);
	const char *digits;

	/* As dmesg writes it, and as a spreadsheet may. */
	if (p < line.end && (*p == '[' || *p == '"'))
		p = skip_blanks(p + 1, line.end);
	match->text.start = p;
	/* Of these only '-' is valid, but none may pass for mere text. */
	digits = p + (p < line.end && (*p == '-' || *p == '+' || *p == '.'));
	p = skip_digits(digits, line.end);
	if (p == digits)
		return false;
	match->point = p < line.end && *p == '.';
	match->text.end = match->point ? skip_digits(p + 1, line.end) : p;
	match->task_end = NULL;
	return true;
}

bool plain_is_delimited(struct span line, const struct match *match)
{
	const char *p = match->text.end;

	if (p == line.end || is_blank(*p))
		return true;
	/* 12:30:45 is a time of day. */
	if (*p == ':')
		return match->point || p + 1 == line.end || !is_digit(p[1]);
	return *p && strchr(",;|]\"", *p);
}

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
