/* SPDX-License-Identifier: MIT */
/*
 * Most formats are text with one event in a row, which is a text line without its
 * newline. A lone CR or a run of NUL bytes ends a row too. text.c deals with those,
 * and with comments, damage and rows that have no time, so the importer of such a
 * format only looks at one row at a time.
 *
 * Text has no magic number. text-guess.c shows each row to every format, until
 * one claims it. The format is then settled, and its importer starts at that row.
 * This reads no further than it must, so a live trace is not held up.
 */
#ifndef INPUT_TEXT_H
#define INPUT_TEXT_H

#include "text-digits.h"

/* A longer row is not kept as the heading. */
#define HEADING_MAX 16384

/* Room for what import_quote() writes. */
#define QUOTE_SIZE 48

struct import;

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
 * @LIKENESS_BANNER: it is a comment that only this format has. No other likeness
 *	counts for a comment.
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
	LIKENESS_BANNER,
};

/**
 * struct guess - what a format makes of a row that comes before any timestamp
 * @likeness: how much the row is like one of its events
 * @is_filler: its producer prints such rows before the first event
 * @why: why the row nearly has a timestamp, or NULL. This becomes the error if the
 *	input turns out to have none. A later format overrules an earlier one.
 * @is_time: @why is about a time that cannot be read, and not about a mere number
 * @quote: the text that @why is about; at first the whole row
 */
struct guess {
	enum likeness likeness;
	bool is_filler;
	const char *why;
	bool is_time;
	struct slice quote;
};

/**
 * enum row_kind - what an importer has made of a row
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

typedef int read_row_fn(struct import *in, struct slice row, struct item *item);

/**
 * struct text - what is known about the rows so far; it starts as zeros
 * @heading: before the first event, a copy of the latest row that has words
 * @heading_is_header: the importer has used that row, so it needs no warning
 * @seen_stamp: an earlier row had a timestamp
 * @seen_integer: a timestamp had no decimals
 * @seen_seconds: a timestamp had decimals
 * @read_stray: for a log, reads the rows in which its format finds no timestamp
 * @latest: the first timestamp of the latest event
 * @is_unended: the present row has no newline, so it may be cut off
 * @is_deciding: the present row may settle the format, so a guess may read ahead
 * @on_kernel_clock: the present item or event is on the perf clock, unlike the rest
 *	of the input, as the kernel's lines in the journal are
 * @local_zone: the zone in which its dates with no zone were read; see date-choice.c
 * @row: the number of the present row
 * @missed_rows: how many rows, not blank, came before the importer started. The
 *	members after this one are not for importers.
 * @started: the window has been rewound for the rows
 * @checked: the offset up to which the input was searched for a CR
 * @seen_return: it has one, so each row must be searched
 * @nuls_end: the offset at which the latest NUL bytes ended, plus 1
 * @in_line: the last row did not end in a newline
 * @in_event: the last row was an event or its sequel
 * @rejecting: the present row has just failed, and is to be left out
 * @has_lost: text_lose() has left out a row
 * @digits: how the timestamps were written
 * @strays: the number of rows that are not events, comments, filler or blank
 * @first_stray: the number of the first of them
 * @heading_is_stray: @heading is one of them
 * @miss: the best reason so far why they have no timestamp
 * @misses: how many of them came near to having one
 * @room: the bytes of @heading
 */
struct text {
	struct slice heading;
	bool heading_is_header;
	bool seen_stamp;
	bool seen_integer;
	bool seen_seconds;
	read_row_fn *read_stray;
	int64_t latest;
	bool is_unended;
	bool is_deciding;
	bool on_kernel_clock;
	int local_zone;
	uint64_t row;
	uint64_t missed_rows;
	bool started;
	uint64_t checked;
	bool seen_return;
	uint64_t nuls_end;
	bool in_line;
	bool in_event;
	bool rejecting;
	bool has_lost;
	struct digits digits;
	uint64_t strays;
	uint64_t first_stray;
	bool heading_is_stray;
	struct near_miss {
		int rank; /* the place in the table of its format, from 1 */
		uint64_t row;
		char quote[QUOTE_SIZE];
		const char *why;
		bool is_time;
	} miss;
	uint64_t misses;
	char room[HEADING_MAX];
};

/*
 * Read the remaining rows. @read_row adds the timestamps of each to its item, and
 * returns an enum row_kind or -1. @is_filler tells whether the producer itself
 * prints such a row with no timestamp. If the sink wants events, @take gets each
 * item and makes them. Returns 0 or -1.
 */
typedef bool is_filler_fn(struct slice row);
int text_read(struct import *in, read_row_fn *read_row, is_filler_fn *is_filler,
	      int (*take)(struct import *in, const struct item *item));

/*
 * As import_refuse(), for a fault of one row alone. With --skip it reports
 * nothing, and the row becomes an ITEM_REJECTED.
 */
int text_reject(struct import *in, struct slice text, const char *why);

/*
 * The row has a time that cannot be read. merge leaves it out and counts it, and
 * convert does as text_reject() does. Returns -1.
 */
int text_lose(struct import *in, struct slice text, const char *why);

/*
 * The row is left out of a merge, and counted for @reason; see import_skip(). This
 * returns -1 then. convert copies the row, so there it returns ROW_OWN.
 */
int text_omit(struct import *in, const char *reason);

#define CUT_ROWS "lines that are cut off"

/* Read as far as the window reaches. Returns the bytes after the present @row. */
struct slice text_look_ahead(struct import *in, struct slice row);

/* A task's name may start with '#' too, but hardly with "# ". */
static inline bool is_surely_comment(struct slice row)
{
	if (row.start == row.end || (*row.start != '#' && *row.start != '/'))
		return false;
	return starts_with(row, "# ") || starts_with(row, "#\t") ||
	       starts_with(row, "// ");
}

/* Pass over rows until one settles the format, or the input ends. 0 or -1. */
int text_detect(struct import *in);

/* For text.c: the format that @row is most like, or NULL. This sets *@is_filler. */
const struct format *text_guess(struct import *in, struct slice row,
				bool *is_filler);

/* For text.c: look again at a @row in which its format has found no timestamp. */
int text_read_stray(struct import *in, struct slice row, struct item *item);

/* For text.c: read a @row that has no newline, unless it is cut off. */
int text_read_unended(struct import *in, read_row_fn *read_row,
		      struct slice row, struct item *item);

/* For text.c: keep any better reason why @row has no timestamp. */
void text_note_miss(struct import *in, struct slice row);

/* For text.c: whether nothing so far suggests that the input has times. */
bool text_seems_timeless(const struct import *in);

/* For text.c: report that the input has no timestamps, and why. Returns -1. */
int text_refuse_stampless(struct import *in);

#endif /* INPUT_TEXT_H */
