// SPDX-License-Identifier: MIT
/* A number at the start of a line. */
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
