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
 * @LIKENESS_TIME_INSIDE: it has a typical time, but nothing else is typical
 * @LIKENESS_SHORT_NUMBER: it starts with a number that could also be a pid or a
 *	task's name
 * @LIKENESS_DATE_INSIDE: it has a date after some label
 * @LIKENESS_KEY: it has a time as KEY=VALUE
 * @LIKENESS_DATE_FIRST: it starts with a date
 * @LIKENESS_HEADER: it has a tracer's header
 * @LIKENESS_TIME_FIRST: it starts with a likely timestamp, so a header after
 *	that is probably a quotation in a log message
 * @LIKENESS_ALIGNED_HEADER: it has a header in the tracer's exact columns, so a
 *	number at its start is a task's name
 * @LIKENESS_EXACT: it has a syntax that no other format shares
 *
 * Many rows fit several formats. The first row that fits any decides, for the
 * format with the strongest likeness, and in a tie for the earlier one in the
 * table. But of several formats that find a header, only the last one competes,
 * so it must not claim the headers of an earlier format.
 */
enum likeness {
	LIKENESS_NONE,
	LIKENESS_TIME_INSIDE,
	LIKENESS_SHORT_NUMBER,
	LIKENESS_DATE_INSIDE,
	LIKENESS_KEY,
	LIKENESS_DATE_FIRST,
	LIKENESS_HEADER,
	LIKENESS_TIME_FIRST,
	LIKENESS_ALIGNED_HEADER,
	LIKENESS_EXACT,
};

/**
 * enum row_kind - what a format has made of a row
 * @ROW_STAMPLESS: nothing. Unless it is filler or a comment, it gets a warning.
 * @ROW_EVENT: an event
 * @ROW_SEQUEL: the rest of the event before it
 * @ROW_OWN: a part of the format that belongs to no event, such as a header
 */
enum row_kind {
	ROW_STAMPLESS,
	ROW_EVENT,
	ROW_SEQUEL,
	ROW_OWN,
};

/**
 * struct text_input - what a text format knows about the rows so far
 * @reader: for its options and for messages
 * @state: belongs to the format, and starts as zeros
 * @heading: before the first event, a copy of the latest row that has words
 * @heading_is_header: the format has used that row, so it needs no warning
 * @seen_stamp: an earlier row had a timestamp
 * @seen_integer: a timestamp had no decimals
 * @seen_seconds: a timestamp had decimals
 * @warned_of_units: a warning about the two is given only once
 */
struct text_input {
	struct reader *reader;
	void *state;
	struct slice heading;
	bool heading_is_header;
	bool seen_stamp;
	bool seen_integer;
	bool seen_seconds;
	bool warned_of_units;
};

/**
 * struct text_format - how to recognise and read a text format
 * @recognise: judges a row, before the format has any state
 * @read_row: adds the row's timestamps to @item. It returns an enum row_kind,
 *	or -1 with the cause in the report.
 * @advice: completes the error "found no timestamps "
 * @state_size: the size of the format's state in struct text_input
 * @is_filler: whether the producer itself prints such rows with no timestamp.
 *	Other rows that are neither events nor comments get a warning.
 * @filler_may_lead: @is_filler applies even before the format is known
 * @reads_comments: @read_row sees comments too, and with --field so does @recognise
 * @explain: if the input turns out to have no timestamps, this tells why a row
 *	nearly had one, and narrows the row to the text in question. It returns
 *	NULL for other rows. A later format of the table overrules an earlier one.
 * @banner: a comment that starts like this decides for the format at once
 * @provisional: the format is so loose that another may replace it, as follows
 * @suspect: whether the row that decided for a provisional format might also be
 *	an event of this one
 * @confirm: whether a later row proves that suspicion right
 * @stated_clock: the usual name of the domain that a comment states, or NULL.
 *	It sees the comments of any text input, whatever its format.
 * @clock_evidence: the words that come before that name in a warning
 * @host_label: a comment that starts like this goes on with the host's name
 *
 * Only the first three members are required.
 */
struct text_format {
	enum likeness (*recognise)(const struct text_input *in,
				   struct slice row);
	int (*read_row)(struct text_input *in, struct slice row,
			struct item *item);
	const char *advice;
	size_t state_size;
	bool (*is_filler)(struct slice row);
	bool filler_may_lead;
	bool reads_comments;
	const char *(*explain)(const struct text_input *in, struct slice *row);
	const char *banner;
	bool provisional;
	bool (*suspect)(struct slice row, bool ticks);
	bool (*confirm)(struct slice row);
	const char *(*stated_clock)(struct slice comment);
	const char *clock_evidence;
	const char *host_label;
};

/* A number in a row. It has decimals if @point, and they may follow a @comma. */
struct number {
	struct slice text;
	bool point;
	bool comma;
};

/* Whether @number is an integer that is short enough to be a pid or a count. */
static inline bool number_is_short(const struct number *number)
{
	return !number->point && slice_length(number->text) <= PID_DIGITS;
}

static inline long number_decimals(const struct number *number)
{
	struct slice whole = number->text;

	drop_all(&whole, is_digit);
	return number->point ? number->text.end - whole.end : 0;
}

/* As decimal_parse(), but it knows the decimal comma. */
enum decimal_status number_parse(const struct number *number, int scale,
				 int64_t *value);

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
	number->comma = false;
	number->point = p < row.end && *p == '.';
	number->text.end = number->point ? skip_digits(p + 1, row.end) : p;
	return true;
}

/* The host in " HOST TASK[PID]: " or " HOST kernel: ", or two NULLs. */
struct slice syslog_host(struct slice rest);

/* Warn, once, that @number is not in the unit of the timestamps before it. */
void text_warn_of_units(struct text_input *in, const struct number *number);

/*
 * Take note of the first number with decimals, or the first without. This
 * refuses seconds where ticks are expected, and warns if an input has both.
 */
int text_note_unit(struct text_input *in, const struct number *number);

/*
 * Make a tracer's @number the stamp of @item. With decimals it counts seconds, and
 * else nanoseconds or ticks. A time in place of ticks is to be written in seconds.
 * Returns ROW_EVENT or -1.
 */
static inline int text_add_number(struct text_input *in, struct item *item,
				  const struct number *number)
{
	struct stamp *stamp = &item->stamps[item->count++];

	if (!(number->point ? in->seen_seconds : in->seen_integer) &&
	    text_note_unit(in, number))
		return -1;
	stamp_set_number(stamp, number->text,
			 number->point || in->reader->options.ticks ?
				 SCALE_SECONDS :
				 SCALE_NANOSECONDS);
	if (!in->reader->options.ticks &&
	    decimal_scan(number->text.start, number->text.end, number->point,
			 stamp->scale, &stamp->value) == number->text.end)
		return ROW_EVENT;
	if (reader_read_number(in->reader, stamp->text, stamp->scale,
			       &stamp->value))
		return -1;
	return ROW_EVENT;
}

#endif /* FORMATS_TEXT_FORMAT_H */
