/* SPDX-License-Identifier: MIT */
/*
 * Most formats are text with one event in a text line. They share one reader,
 * text.c, which deals with newlines, byte-order marks, comments and detection.
 * A text format supplies only what this header describes: functions that look
 * at one row, which is a text line without its newline.
 */
#ifndef FORMATS_TEXT_FORMAT_H
#define FORMATS_TEXT_FORMAT_H

#include "format.h"

/* The largest pid, 4194304, has this many digits. */
#define PID_DIGITS 7

/**
 * enum likeness - how strongly a row suggests a format, from weak to strong
 * @LIKENESS_NONE: the row has no timestamp in this format
 * @LIKENESS_DIGITS: it starts with digits that run into other text
 * @LIKENESS_TIME_INSIDE: it has a typical time, but nothing else is typical
 * @LIKENESS_SHORT_NUMBER: it starts with a number that could also be a pid or a
 *	task's name
 * @LIKENESS_HEADER: it has a tracer's header
 * @LIKENESS_TIME_FIRST: it starts with a likely timestamp, so a header after
 *	that is probably a quotation in a log message
 * @LIKENESS_ALIGNED_HEADER: it has a header in the tracer's exact columns, so a
 *	number at its start is a task's name
 *
 * Many rows fit several formats. The first row that fits any decides, for the
 * format with the strongest likeness, and in a tie for the earlier one in the
 * table. But of several formats that find a header, only the last one competes,
 * so it must not claim the headers of an earlier format.
 */
enum likeness {
	LIKENESS_NONE,
	LIKENESS_DIGITS,
	LIKENESS_TIME_INSIDE,
	LIKENESS_SHORT_NUMBER,
	LIKENESS_HEADER,
	LIKENESS_TIME_FIRST,
	LIKENESS_ALIGNED_HEADER,
};

/**
 * struct text_input - what a text format knows about the rows so far
 * @reader: for its options and for messages
 * @state: belongs to the format, and starts as zeros
 * @seen_stamp: an earlier row had a timestamp
 * @seen_integer: a timestamp had no decimals
 * @seen_seconds: a timestamp had decimals
 */
struct text_input {
	struct reader *reader;
	void *state;
	bool seen_stamp;
	bool seen_integer;
	bool seen_seconds;
};

/**
 * struct text_format - how to recognise and read a text format
 * @recognise: judges a row; @ticks is that of the reader's options
 * @read_row: adds the row's timestamps to @item. It returns 1 if the row is an
 *	event, 0 if it is not, or -1 with the cause in the report.
 * @advice: completes the error "found no timestamps "
 * @state_size: the size of the format's state in struct text_input
 * @is_filler: whether the producer itself prints such rows with no timestamp.
 *	Other rows that are neither events nor comments get a warning.
 * @filler_may_lead: @is_filler applies even before the format is known
 * @banner: a comment that starts like this decides for the format at once
 * @provisional: the format is so loose that another may replace it, as follows
 * @suspect: whether the row that decided for a provisional format might also be
 *	an event of this one
 * @confirm: whether a later row proves that suspicion right
 * @stated_clock: the usual name of the domain that a comment states, or NULL.
 *	It sees the comments of any text input, whatever its format.
 * @clock_evidence: the words that come before that name in a warning
 *
 * Only the first three members are required.
 */
struct text_format {
	enum likeness (*recognise)(struct slice row, bool ticks);
	int (*read_row)(struct text_input *in, struct slice row,
			struct item *item);
	const char *advice;
	size_t state_size;
	bool (*is_filler)(struct slice row);
	bool filler_may_lead;
	const char *banner;
	bool provisional;
	bool (*suspect)(struct slice row, bool ticks);
	bool (*confirm)(struct slice row);
	const char *(*stated_clock)(struct slice comment);
	const char *clock_evidence;
};

/* A number in a row. With a @point it counts seconds, and else nanoseconds. */
struct number {
	struct slice text;
	bool point;
};

/* Find the number that @row starts with. Returns false if there is none. */
static inline bool find_leading_number(struct slice row, struct number *number)
{
	const char *p = skip_blanks(row.start, row.end);
	const char *digits;

	/* dmesg puts the number in brackets, and a spreadsheet may quote it. */
	if (p < row.end && (*p == '[' || *p == '"'))
		p = skip_blanks(p + 1, row.end);
	number->text.start = p;
	/* "+5" and ".5" are found so that they are refused, and not skipped. */
	digits = p + (p < row.end && (*p == '-' || *p == '+' || *p == '.'));
	p = skip_digits(digits, row.end);
	if (p == digits)
		return false;
	number->point = p < row.end && *p == '.';
	number->text.end = number->point ? skip_digits(p + 1, row.end) : p;
	return true;
}

/*
 * Take note of the first number with decimals, or the first without. This
 * refuses seconds where ticks are expected, and warns if an input has both.
 */
int text_note_unit(struct text_input *in, const struct number *number);

/*
 * Add @number to the stamps of @item, which must have room for it. If it counts
 * ticks, the stamp gets @tick_scale as its scale. Returns 1 or -1, as read_row()
 * does.
 */
static inline int text_add_number(struct text_input *in, struct item *item,
				  const struct number *number, int tick_scale)
{
	struct stamp *stamp = &item->stamps[item->count++];

	if (!(number->point ? in->seen_seconds : in->seen_integer) &&
	    text_note_unit(in, number))
		return -1;
	stamp->text = number->text;
	stamp->duration = (struct slice){};
	stamp->scale = number->point ? SCALE_SECONDS : SCALE_NANOSECONDS;
	if (in->reader->options.ticks)
		stamp->scale = tick_scale;
	if (reader_read_number(in->reader, stamp->text, stamp->scale,
			       &stamp->value))
		return -1;
	return 1;
}

#endif /* FORMATS_TEXT_FORMAT_H */
