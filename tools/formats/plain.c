// SPDX-License-Identifier: MIT
/* Plain text: any log whose rows start with nanoseconds or decimal seconds. */
#include "text-format.h"

/* Whether @number is a whole field, and not just the start of a longer word. */
static bool is_delimited(struct slice row, const struct number *number)
{
	const char *p = number->text.end;

	if (p == row.end || is_blank(*p))
		return true;
	/* 12:30:45 is a time of day. */
	if (*p == ':')
		return number->point || p + 1 == row.end || !is_digit(p[1]);
	return *p && strchr(",;|]\"", *p);
}

static enum likeness plain_recognise(struct slice row, bool ticks)
{
	struct number number;

	if (!find_leading_number(row, &number))
		return LIKENESS_NONE;
	if (!is_delimited(row, &number))
		return LIKENESS_DIGITS;
	if (number.point || number.text.end - number.text.start > PID_DIGITS)
		return LIKENESS_TIME_FIRST;
	return LIKENESS_SHORT_NUMBER;
}

static int plain_read_row(struct text_input *in, struct slice row,
			  struct item *item)
{
	struct number number;
	struct slice word;

	if (!find_leading_number(row, &number))
		return 0;
	if (is_delimited(row, &number))
		return text_add_number(in, item, &number, SCALE_NANOSECONDS);
	word = number.text;
	while (word.end < row.end && !is_blank(*word.end))
		word.end++;
	return reader_refuse(
		in->reader, word,
		"is neither integer nanoseconds nor decimal seconds");
}

static const struct text_format plain_text = {
	.recognise = plain_recognise,
	.read_row = plain_read_row,
	.provisional = true,
	.advice = "at the start of any line",
};

const struct format plain_format = {
	.name = "plain",
	.summary =
		"integer nanoseconds or decimal seconds at the start of each line",
	.text = &plain_text,
};
