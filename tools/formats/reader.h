/* SPDX-License-Identifier: MIT */
/*
 * Traces and logs come in many formats, but every caller wants the same from
 * them: each event's text, and where and what its timestamps are. A reader cuts
 * an input into items, and the caller pulls them one at a time:
 *
 *	struct reader *reader = reader_open(&stream, &options, report);
 *
 *	while ((status = reader_next(reader, &item)) > 0)
 *		use(&item);
 *	reader_close(reader);
 *
 * The items cover every byte of the input, in order. A reader converts no time
 * and writes nothing. open.h declares reader_open() and reader_close().
 *
 * Unless it says otherwise, a function that returns int gives 0, or -1 with the
 * cause in the report.
 */
#ifndef FORMATS_READER_H
#define FORMATS_READER_H

#include "decimal.h"
#include "input-options.h"
#include "scope.h"
#include "slice.h"
#include "window.h"

/* A number with the scale N counts units of 10^N nanoseconds. */
#define SCALE_NANOSECONDS 0
#define SCALE_MICROSECONDS 3
#define SCALE_SECONDS 9

#define ITEM_MAX_STAMPS 32

/* For reader_refuse(), when a sum of times does not fit in 64 bits. */
#define TIME_OUT_OF_RANGE "gives a time out of range"
/* And when the text does not suit the input's domain. */
#define NOT_TICKS "is in seconds, but --from names a domain that counts ticks"
#define NOT_A_WALL_CLOCK "is a date, so it needs --from realtime or --from tai"

/* Room for what reader_quote() writes. */
#define QUOTE_SIZE 48

struct date_reader;

/**
 * struct stamp - a timestamp in the input
 * @text: its bytes
 * @duration: the bytes of the duration that starts at it, or two NULLs; see
 *	reader_read_end()
 * @value: nanoseconds or ticks of the input's domain, with the base and
 *	the offset of the options added
 * @scale: the unit of @text and @duration. If they count ticks, it is the unit
 *	that this format has for a time in their place. For a date it is seconds.
 * @comma: decimals are written after a comma
 * @dates: if @text is a date, what date_print() needs; else NULL
 */
struct stamp {
	struct slice text;
	struct slice duration;
	int64_t value;
	int scale;
	bool comma;
	struct date_reader *dates;
};

/* Fill in all of @stamp but its value, for a number with no duration. */
static inline void stamp_set_number(struct stamp *stamp, struct slice text,
				    int scale)
{
	stamp->text = text;
	stamp->duration = (struct slice){};
	stamp->scale = scale;
	stamp->comma = false;
	stamp->dates = NULL;
}

/**
 * enum item_kind - what an item is
 * @ITEM_EVENT: a text line with its newline, or a JSON object. It has no stamps
 *	if the tracer recorded no time for it.
 * @ITEM_REJECTED: with --skip, an event whose time cannot be read. It has no
 *	stamps, and the reader's @rejection says why.
 * @ITEM_TIME: a time that belongs to no event, such as the start of a selection
 * @ITEM_BASE: the place where the input states its base, as the only stamp
 * @ITEM_SEQUEL: a text line that continues the event before it, such as a frame
 *	of a call chain or a line of a traceback. A blank line or a comment ends
 *	an event.
 * @ITEM_OTHER: anything else, such as a comment or the JSON between events
 * @ITEM_PAUSE: no bytes, but a notice that the next call reads more input. That
 *	call may block, and it makes the slices of all earlier items invalid.
 *	Between two pauses, the items are adjacent in memory.
 */
enum item_kind {
	ITEM_EVENT,
	ITEM_REJECTED,
	ITEM_TIME,
	ITEM_BASE,
	ITEM_SEQUEL,
	ITEM_OTHER,
	ITEM_PAUSE,
};

/**
 * struct item - a piece of the input
 * @kind: what it is
 * @text: all of its bytes
 * @header: for an event of perf or ftrace, the fields of its header. They last
 *	until the next item.
 * @count: the number of @stamps
 * @stamps: the timestamps within @text
 */
struct item {
	enum item_kind kind;
	struct slice text;
	const struct tracer_match *header;
	int count;
	struct stamp stamps[ITEM_MAX_STAMPS];
};

/**
 * struct reader_options - what the caller knows about an input
 * @input: the options on the command line; the reader does not look at --from
 * @clock: the usual name of its domain, or NULL. The reader warns if the input
 *	suggests another.
 * @ticks: its timestamps count ticks and not time
 * @scope: what the clock log covers. The reader's copy is moved by --offset, so
 *	that it applies to the times as the input has them.
 * @for_decoder: the items become events of merge, and none is copied
 */
struct reader_options {
	struct input_options input;
	const char *clock;
	bool ticks;
	struct clock_scope scope;
	bool for_decoder;
};

/**
 * struct reader - an input that is being read; callers only look at it
 * @options: as the caller gave them
 * @window: the bytes; use it to report a problem with an item
 * @format: the input's format, or NULL while that is not known
 * @base: the time that the input's timestamps count from, usually 0. It is
 *	known as soon as the reader is open.
 * @suggested_clock: the domain that the input has suggested so far, or NULL
 * @host: the name of the host that the input has named first, or ""
 * @rejection: at an ITEM_REJECTED, its cause
 * @rejecting: reader_reject() has just failed the current text line
 * @preamble: the length of the byte-order mark, blank lines and comments that
 *	the input starts with
 * @warned_of_rounding: that warning is given only once
 * @warned_of_clock: and so is this one
 * @warned_of_host: and this one
 * @ops: the functions that read this format
 * @state: belongs to @ops
 */
struct reader {
	struct reader_options options;
	struct window window;
	const struct format *format;
	int64_t base;
	const char *suggested_clock;
	char host[HOST_NAME_MAX + 1];
	char rejection[256];
	bool rejecting;
	size_t preamble;
	bool warned_of_rounding;
	bool warned_of_clock;
	bool warned_of_host;
	const struct reader_ops *ops;
	void *state;
};

/**
 * struct reader_ops - how a format is read
 * @state_size: the size of the reader's @state, which starts as zeros
 * @start: looks ahead as far as it needs to, and then rewinds the window
 * @next: does the work of reader_next()
 * @stop: frees what the state points to, even if @start has failed
 */
struct reader_ops {
	size_t state_size;
	int (*start)(struct reader *reader);
	int (*next)(struct reader *reader, struct item *item);
	void (*stop)(struct reader *reader);
};

/* For reader_next(): add the offset to the stamps of @item. Returns 1 or -1. */
int reader_add_offset(struct reader *reader, struct item *item);

/*
 * Returns 1 and the next item, 0 when the input is over, or -1 with the cause
 * in the report. After 0 or -1, the reader can only be closed. Slices that were
 * valid before that call stay valid until then.
 */
static inline int reader_next(struct reader *reader, struct item *item)
{
	int status = reader->ops->next(reader, item);

	if (reader->options.input.offset && status > 0)
		return reader_add_offset(reader, item);
	return status;
}

/*
 * Add the duration of @stamp, which must have one, to its value. Returns 1 and
 * the sum in *@end, 0 if the duration is not positive, or -1. Tracers write a
 * duration of -1 for an event that never ended.
 */
int reader_read_end(struct reader *reader, const struct stamp *stamp,
		    int64_t *end);

/* Report the error "'@text' @why", with @text made safe to print. Returns -1. */
int reader_refuse(const struct reader *reader, struct slice text,
		  const char *why);

/* Whether dates and Unix times can be times of the @domain with this name. */
bool is_wall_clock(const char *domain);

/* Keep the @name that the input gives its host, and warn if the log's differs. */
void reader_note_host(struct reader *reader, struct slice name);

/* The remaining functions are for those who implement a format. */

/* Whether the input's domain is a wall clock, or is not known yet. */
static inline bool reader_may_be_wall(const struct reader *reader)
{
	return !reader->options.clock || is_wall_clock(reader->options.clock);
}

/* Write the start of @text, in quotes and safe to print. Returns @quote. */
const char *reader_quote(char quote[QUOTE_SIZE], struct slice text);

/*
 * As reader_refuse(), for a fault of one text line alone. With --skip it reports
 * nothing, and the text reader turns the failure into ITEM_REJECTED.
 */
int reader_reject(struct reader *reader, struct slice text, const char *why);

/* Make @item of the bytes up to @end, with no stamps yet. Returns 1. */
static inline int reader_take(struct reader *reader, struct item *item,
			      enum item_kind kind, const char *end)
{
	item->kind = kind;
	item->text = (struct slice){ reader->window.next, end };
	item->count = 0;
	reader->window.next = end;
	return 1;
}

/* Refuse @text, or warn of it, because it could not be read exactly. */
int reader_judge_number(struct reader *reader, struct slice text,
			enum decimal_status status);

/* Read @text as a number with this @scale, or as ticks if the options say so. */
static inline int reader_read_number(struct reader *reader, struct slice text,
				     int scale, int64_t *value)
{
	enum decimal_status status = decimal_parse(
		text.start, text.end, reader->options.ticks ? 0 : scale, value);

	return status ? reader_judge_number(reader, text, status) : 0;
}

/**
 * struct clock_clue - something in an input that tells its domain
 * @evidence: the words that come before @clock in a warning
 * @clock: the usual name of the most likely domain
 * @others: the domains that would look the same, if there are any
 */
struct clock_clue {
	const char *evidence;
	const char *clock;
	const char *others[2];
};

/* Note the @clue found at @at, and warn if the user named another domain. */
void reader_suggest_clock(struct reader *reader, const char *at,
			  const struct clock_clue *clue);

#endif /* FORMATS_READER_H */
