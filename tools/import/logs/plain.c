// SPDX-License-Identifier: MIT
/*
 * Plain text: any log whose rows start with a number. That includes bpftrace,
 * ping -D, dmesg and strace -ttt, of which the last two may put a label first.
 */
#include "common/macros.h"
#include "heading.h"
#include "stray.h"

/* Unix time in seconds has had this many digits since 2001. */
#define UNIX_DIGITS 10
/* dmesg prints "[%5lu.%06lu]". */
#define DMESG_COLUMNS 12
#define DMESG_DECIMALS 6

/**
 * struct plain_state - what the events so far were like
 * @series: their timestamps
 * @opener: the byte that the latest one starts with, or 0 if that is a digit
 * @named_scale: the unit that the title of the first column names
 * @is_journal: they are those of journalctl -o short-monotonic, on that clock
 */
struct plain_state {
	struct series series;
	char opener;
	int named_scale;
	bool is_journal;
};

/* The unit of the JVM's uptime, as in "[0.512s]" or "[512ms]", or SCALE_UNKNOWN. */
static __attribute__((noinline)) int
bracketed_scale(struct slice row, const struct number *number)
{
	static const char *const ends[] = { "ns]", "us]", "ms]", "s]" };

	for (int i = 0; *row.start == '[' && i < (int)ARRAY_SIZE(ends); i++)
		if (starts_with((struct slice){ number->text.end, row.end },
				ends[i]))
			return 3 * i;
	return SCALE_UNKNOWN;
}

/* Whether @number is a whole field, and not just the start of a longer word. */
static inline bool is_delimited(struct slice row, const struct number *number)
{
	const char *p = number->text.end;

	if (p == row.end || is_blank(*p))
		return true;
	/* 12:30:45 is a time of day. */
	if (*p == ':')
		return number->point || p + 1 == row.end || !is_digit(p[1]);
	return *p == ',' || *p == ';' || *p == '|' || *p == ']' || *p == '"' ||
	       skip_colours(p, row.end) > p ||
	       bracketed_scale(row, number) != SCALE_UNKNOWN;
}

/* Go prints the seconds of Unix time as 1.79820111025e+09. */
static void take_exponent(struct slice row, struct number *number)
{
	struct slice rest = { number->text.end, row.end };

	if (number->point &&
	    (starts_with(rest, "e+") || starts_with(rest, "E+")))
		number->text.end = skip_digits(rest.start + 2, row.end);
}

/* What follows the pid of strace -f, as "181  " or "[pid 181] ", or NULL. */
static const char *after_pid(struct slice row)
{
	bool bracket = starts_with(row, "[pid ");
	const char *pid = skip_blanks(row.start + (bracket ? 5 : 0), row.end);
	const char *p = skip_digits(pid, row.end), *last;

	if (p == pid || p - pid > PID_DIGITS)
		return NULL;
	/* With -Y, the task's name follows in angle brackets. */
	if (p < row.end && *p == '<')
		p = (const char *)memchr(p, '>', row.end - p) ?: row.end;
	p += p < row.end && *p == '>';
	p += bracket && p < row.end && *p == ']';
	p = skip_blanks(p, row.end);
	last = skip_digits(p, row.end);
	if (bracket)
		return p;
	return last - p == UNIX_DIGITS && last < row.end && *last == '.' ? p :
									   NULL;
}

static bool is_level_part(char c)
{
	return is_lower(c) || is_digit(c) || c == ' ' || c == ':';
}

/* What follows the level of dmesg, as "<6>" or "kern  :info  : ", or NULL. */
static const char *after_level(struct slice row)
{
	const char *p = row.start;

	if (starts_with(row, "<")) {
		p = skip_digits(p + 1, row.end);
		return starts_with((struct slice){ p, row.end }, ">[") ? p + 1 :
									 NULL;
	}
	while (p < row.end && is_level_part(*p))
		p++;
	return p - row.start >= 15 && p < row.end && *p == '[' &&
			       p[-2] == ':' && p[-9] == ':' ?
		       p :
		       NULL;
}

/* Take any label off *@row, and find the number that the rest starts with. */
static bool find_number(struct slice *row, struct number *number)
{
	row->start = after_pid(*row) ?: after_level(*row) ?: row->start;
	if (!find_leading_number(*row, number))
		return false;
	take_exponent(*row, number);
	return true;
}

static bool is_alone(struct slice row, const struct number *number)
{
	return skip_blanks(number->text.end, row.end) == row.end;
}

/* bpftrace's greeting and maps, and the rows of its histograms. */
static bool plain_is_filler(struct slice row)
{
	if (starts_with(row, "Attaching ") || starts_with(row, "Attached ") ||
	    starts_with(row, "@"))
		return true;
	if ((!starts_with(row, "[") && !starts_with(row, "(")) ||
	    !drop_char(&row, '|'))
		return false;
	while (drop_char(&row, '@') || drop_char(&row, ' '))
		;
	return drop_char(&row, '|');
}

/* perf's text is taken for this format if its first event has only a time. */
static bool is_filler_or_frame(struct slice row)
{
	return plain_is_filler(row) || is_frame(row);
}

/* Whether the number that @row starts with is the day of a date, as in "261225 121830". */
static bool starts_date(const struct import *in, struct slice row,
			const struct number *number)
{
	static const char *const layouts[] = { "%y%m%d %H%M%S",
					       "20%y%m%d %H%M%S",
					       "20%y%m%d%H%M%S", "%m.%d %T",
					       "%d.%m %T" };
	struct date_match m;

	row.start = number->text.start;
	for (size_t i = 0; i < ARRAY_SIZE(layouts) && import_may_be_wall(in);
	     i++)
		if (date_match(layouts[i], MATCH_STRICT, row, &m))
			return true;
	return false;
}

/* A count that starts a remark, as in "8 workers", must not set the layout. */
static bool can_be_first(const struct import *in, struct slice row,
			 const struct number *number)
{
	const char *after = number->text.end;

	return is_delimited(row, number) && !plain_is_filler(row) &&
	       !starts_date(in, row, number) &&
	       (!number_is_short(number) || is_alone(row, number) ||
		!is_blank(*after) ||
		input_has(&in->options.input, INPUT_UNIT) ||
		series_could_start(in, number, SCALE_UNKNOWN));
}

static void plain_recognise(struct import *in, struct slice row,
			    struct guess *guess)
{
	struct slice *word = &guess->quote;
	struct number number;

	guess->is_filler = plain_is_filler(row);
	if (!find_number(&row, &number) || plain_is_filler(row))
		return;
	if (can_be_first(in, row, &number))
		guess->likeness = number_is_short(&number) ?
					  LIKENESS_SHORT_NUMBER :
					  LIKENESS_TIME_FIRST;

	for (*word = number.text; word->end < row.end && !is_blank(*word->end);)
		word->end++;
	guess->is_time = starts_date(in, row, &number);
	if (guess->is_time) {
		guess->quote = row;
		guess->why = UNKNOWN_LAYOUT;
		return;
	}
	if (!is_delimited(row, &number))
		guess->why =
			"is neither a number nor a date in a known layout; give its layout with --time-format";
	else if (!is_digit(word->start[*word->start == '-']))
		guess->why = "is not a number";
	else
		guess->why = series_doubt(in);
}

bool dmesg_has_time(struct slice row)
{
	struct number number;

	return starts_with(row, "[") && find_leading_number(row, &number) &&
	       starts_with((struct slice){ number.text.end, row.end }, "]") &&
	       number.text.end - row.start > DMESG_COLUMNS &&
	       number_decimals(&number) == DMESG_DECIMALS &&
	       slice_length(number.text) <= UNIX_DIGITS + DMESG_DECIMALS;
}

/* journalctl -o short-monotonic looks like dmesg, but names a host and a task. */
static void suggest_kernel_clock(struct import *in, struct slice row,
				 const struct number *number)
{
	struct plain_state *state = log_state(in);
	struct slice host;

	if (!dmesg_has_time(row))
		return;
	host = syslog_host((struct slice){ number->text.end + 1, row.end });
	import_note_host(in, host);
	state->is_journal =
		host.start &&
		(!in->options.clock || import_is_on(in, RAWCLOCK_MONOTONIC));
	if (!in->suggested_clock)
		in->suggested_clock =
			DOMAIN(host.start ? RAWCLOCK_MONOTONIC : RAWCLOCK_PERF);
}

/* The journal keeps the time that the kernel has given to its own messages. */
static void note_journal_clock(struct import *in, struct slice row,
			       const struct stamp *stamp)
{
	row.start = stamp->text.end + (stamp->text.end < row.end);
	row.start = syslog_host(row).end ?: row.end;
	in->text.on_kernel_clock = starts_with(row, " kernel:");
}

static inline int take_event(struct import *in, const struct plain_state *state,
			     struct slice row, struct item *item)
{
	if (UNLIKELY(state->is_journal))
		note_journal_clock(in, row, item->stamps);
	item->count = 1;
	return ROW_EVENT;
}

static int read_slowly(struct import *in, struct slice row, struct item *item)
{
	struct plain_state *state = log_state(in);
	struct candidate c = {};
	char opener;
	int status;

	if (state->is_journal &&
	    (starts_with(row, "-- Boot ") || starts_with(row, "-- Reboot ")))
		return import_fail_at(
			in, row.start,
			"another boot starts here, and its clock starts again; choose one boot with journalctl -b");
	if (!find_number(&row, &c.number) || !is_delimited(row, &c.number))
		return ROW_STAMPLESS;
	if (!in->text.seen_stamp) {
		if (!can_be_first(in, row, &c.number))
			return ROW_STAMPLESS;
		if (heading_check_number(in, row, &c.number,
					 &state->named_scale) ||
		    heading_check_others(in, row))
			return -1;
		suggest_kernel_clock(in, row, &c.number);
	} else if (is_filler_or_frame(row)) {
		return ROW_STAMPLESS;
	}
	opener = (char)(c.number.text.start == row.start ? 0 : *row.start);
	c.named_scale = bracketed_scale(row, &c.number);
	if (c.named_scale == SCALE_UNKNOWN)
		c.named_scale = state->named_scale;
	c.alone = is_alone(row, &c.number);
	c.moved = opener != state->opener;
	if (!c.moved &&
	    series_continues(&state->series, &c.number, item->stamps))
		status = ROW_EVENT;
	else
		status = series_read(in, &state->series, &c, item->stamps);
	if (status <= 0)
		return status;
	state->opener = opener;
	return take_event(in, state, row, item);
}

static int plain_read_row(struct import *in, struct slice row,
			  struct item *item)
{
	const struct plain_state *state = log_state(in);
	struct number number = { .text = row };

	/* The usual row starts as the one before, with a number near that one's. */
	if (state->opener && row.start < row.end && *row.start == state->opener)
		number.text.start = skip_blanks(row.start + 1, row.end);
	else if (state->opener)
		return read_slowly(in, row, item);
	number.text.end =
		series_scan(&state->series, number.text, item->stamps);
	number.point = state->series.point;
	if (!number.text.end || !is_delimited(row, &number) ||
	    (state->opener == '[' && row.end[-1] == '|'))
		return read_slowly(in, row, item);
	return take_event(in, state, row, item);
}

static int plain_read(struct import *in)
{
	struct plain_state state = {};

	return log_read(in, &state, plain_read_row, is_filler_or_frame);
}

const struct format plain_format = {
	.name = "plain",
	.aliases = { "dmesg", "strace" },
	.summary =
		"a number at the start of each line, as from dmesg or strace",
	.takes = INPUT_BIT(INPUT_UNIT),
	.advice = "at the start of any line",
	.recognise_row = plain_recognise,
	.read = plain_read,
};
