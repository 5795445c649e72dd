// SPDX-License-Identifier: MIT
/*
 * The text of perf script, where -F can leave out any field but the time:
 *
 *	TASK PID/TID [CPU] MISC DATE TIME-OF-DAY TIME: EVENT
 */
#include <ctype.h>
#include <stdio.h>
#include <time.h>

#include "tracer.h"

#define SECONDS_COLUMNS 5
#define USUAL_DECIMALS 6
#define ADD_TIMES "record with -T, and include time in perf script's -F"

static bool is_date_part(char c)
{
	return is_digit(c) || c == '-' || c == ':' || c == '.';
}

static bool is_misc(char c)
{
	return is_alpha(c) && strchr("KUHGgMESp", c);
}

/* Take a field such as "2026-12-25 12:19:45.709709 " off @rest. */
static void drop_time_of_day(struct slice *rest)
{
	struct slice trial = *rest;

	if (rest->end == rest->start || !is_digit(rest->end[-1]) ||
	    !drop_all(&trial, is_date_part) || rest->end - trial.end < 15 ||
	    trial.end[2] != ':' || !drop_char(&trial, ' ') ||
	    !drop_all(&trial, is_date_part))
		return;
	drop_all(&trial, is_blank);
	*rest = trial;
}

static void drop_misc(struct slice *rest)
{
	struct slice trial = *rest;

	if (drop_all(&trial, is_misc) && drop_all(&trial, is_blank))
		*rest = trial;
}

/* A task that is gone has the id -1. */
static bool drop_id(struct slice *rest, struct slice *id)
{
	id->end = rest->end;
	if (!drop_all(rest, is_digit))
		return false;
	if (id->end - rest->end == 1 && *rest->end == '1')
		drop_char(rest, '-');
	id->start = rest->end;
	return true;
}

static bool drop_ids(struct slice *rest, struct tracer_match *match)
{
	struct slice trial = *rest, tid, pid = {};

	if (!drop_id(&trial, &tid) ||
	    (drop_char(&trial, '/') && !drop_id(&trial, &pid)))
		return false;
	if (!drop_all(&trial, is_blank) && trial.end > trial.start)
		return false;
	match->tid = tid;
	match->pid = pid;
	*rest = trial;
	return true;
}

/* Whether the text before @match->number is a header. Fills in the rest. */
static bool perf_header(struct slice row, struct tracer_match *match)
{
	struct slice rest = { row.start, match->number.text.start };

	*match = (struct tracer_match){ .number = match->number };
	drop_all(&rest, is_blank);
	drop_time_of_day(&rest);
	drop_misc(&rest);
	drop_cpu(&rest, &match->cpu);
	/* Digits in the last columns of a padded name are not a pid. */
	if (*row.start == ' ' && rest.end - row.start == TASK_COLUMNS)
		return true;
	if (drop_ids(&rest, match))
		match->task_end = rest.end;
	return tracer_can_be_task(rest);
}

/* perf, and any conversion of its text, writes 0, 3, 6 or 9 decimals. */
static bool is_usual(const struct tracer_match *match)
{
	return number_decimals(&match->number) % 3 == 0;
}

/* perf pads the seconds, and puts one more blank after the field before. */
static bool is_padded(struct slice row, const struct tracer_match *match)
{
	struct slice rest = { row.start, match->number.text.start };

	drop_all(&rest, is_blank);
	return skip_digits(match->number.text.start, match->number.text.end) -
		       rest.end >
	       SECONDS_COLUMNS;
}

/*
 * Of two numbers that could be the timestamp, either @first is part of the
 * task's name or @later is part of the payload. Returns true for the former.
 */
static bool overrules(struct slice row, const struct tracer_match *first,
		      const struct tracer_match *later)
{
	return !is_usual(first) ||
	       (is_usual(later) && (later->task_end || is_padded(row, later)));
}

static bool perf_match(struct slice row, bool ticks, struct tracer_match *match)
{
	struct tracer_match word;
	bool found = false;

	word.number = (struct number){ .text.end = row.start };
	while (tracer_next_word(row, &word)) {
		if ((!word.number.point && !ticks) || !perf_header(row, &word))
			continue;
		if (found && !overrules(row, match, &word))
			continue;
		*match = word;
		found = true;
		/* Only a word before this column can be in a task's name. */
		if (word.number.text.end - row.start >= TASK_COLUMNS)
			break;
	}
	return found;
}

/* Whether the row has more signs of an event than a title or a remark has. */
static bool has_header(struct slice row, const struct tracer_match *match)
{
	struct slice rest = { row.start, match->number.text.start };

	drop_all(&rest, is_blank);
	drop_time_of_day(&rest);
	return is_usual(match) &&
	       (match->task_end || *row.start == ' ' || match->cpu.start ||
		(is_digit(*row.start) && rest.end == row.start &&
		 match->number.text.start > row.start &&
		 is_padded(row, match) &&
		 number_decimals(&match->number) >= USUAL_DECIMALS));
}

/* Whether the row has a time with all of the decimals that perf prints. */
static bool has_full_time(struct slice row)
{
	struct tracer_match match;

	return !starts_with(row, "#") && !starts_with(row, "//") &&
	       perf_match(row, false, &match) && is_usual(&match) &&
	       number_decimals(&match.number) >= USUAL_DECIMALS;
}

/* Whether @row ends like "ADDRESS SYMBOL (OBJECT)", as frames and samples do. */
static bool names_object(struct slice row)
{
	const char *open;

	drop_all(&row, is_blank);
	if (!drop_char(&row, ')'))
		return false;
	open = memrchr(row.start, '(', slice_length(row));
	return open && open > row.start && is_blank(open[-1]) &&
	       (open[1] == '/' || open[1] == '[');
}

/* A frame whose tab or padding was lost, as happens when text is pasted. */
static bool is_loose_frame(struct slice row)
{
	const char *start = skip_blanks(row.start, row.end), *end = start;

	while (end < row.end && isxdigit((unsigned char)*end))
		end++;
	return end > start && end < row.end && is_blank(*end) &&
	       (start > row.start || end - start == ADDRESS_COLUMNS) &&
	       names_object(row);
}

static enum likeness perf_likeness(const struct import *in, struct slice row)
{
	bool ticks = in->options.ticks;
	struct tracer_match perf, ftrace;

	/* No event came first, so perf printed no times. An address is none. */
	if (in->text.heading.start < in->text.heading.end &&
	    is_loose_frame(row) && !perf_match(row, ticks, &perf))
		return LIKENESS_EXACT;
	if (!perf_match(row, ticks, &perf) || !has_header(row, &perf))
		return has_full_time(row) ? LIKENESS_TIME_INSIDE :
					    LIKENESS_NONE;
	if (!ftrace_match(row, &ftrace) || !ftrace.task_end)
		return tracer_likeness(row, &perf);
	/*
	 * perf's fields are all optional, so many of ftrace's headers fit them.
	 * The row is perf's only if perf finds a pid before the same timestamp,
	 * as in ":-1    -1 [000]", which is how it shows a task that is gone.
	 */
	if (!perf.task_end ||
	    perf.number.text.start != ftrace.number.text.start)
		return LIKENESS_NONE;
	return tracer_likeness(row, &perf);
}

static const char *find_after(struct slice row, const char *text)
{
	const char *p =
		memmem(row.start, row.end - row.start, text, strlen(text));

	return p ? p + strlen(text) : NULL;
}

/* --header lists each event's attributes, and leaves out those that are 0. */
static const struct domain *stated_clock(struct slice row)
{
	const char *id;
	int64_t clock = CLOCK_REALTIME;

	if (!starts_with(row, "# event : name = "))
		return NULL;
	if (!find_after(row, ", use_clockid = 1"))
		return DOMAIN(RAWCLOCK_PERF);
	id = find_after(row, ", clockid = ");
	if (id && decimal_parse(id, skip_digits(id, row.end), 0, &clock))
		return NULL;
	switch (clock) {
	case CLOCK_REALTIME:
		return DOMAIN(RAWCLOCK_REALTIME);
	case CLOCK_MONOTONIC:
		return DOMAIN(RAWCLOCK_MONOTONIC);
	case CLOCK_MONOTONIC_RAW:
		return DOMAIN(RAWCLOCK_RAW);
	case CLOCK_BOOTTIME:
		return DOMAIN(RAWCLOCK_BOOTTIME);
	case CLOCK_TAI:
		return DOMAIN(RAWCLOCK_TAI);
	default:
		return NULL;
	}
}

/* Read "DATE = SECONDS (TOD) = SECONDS (CLOCK)". */
static void read_reference(struct import *in, struct slice rest)
{
	struct slice realtime, time;
	struct clock_pair pair;

	rest.start = find_after(rest, " = ") ?: rest.end;
	realtime = take_word(&rest);
	take_text(&rest, " (TOD) =");
	time = take_word(&rest);
	if (!decimal_parse(realtime.start, realtime.end, SCALE_SECONDS,
			   &pair.realtime) &&
	    !decimal_parse(time.start, time.end, SCALE_SECONDS, &pair.time))
		in->reference = pair;
}

static void read_comment(struct import *in, struct slice comment)
{
	const struct clock_clue clue = { "perf recorded this with the clock",
					 .clock = stated_clock(comment) };

	if (clue.clock)
		import_suggest_clock(in, comment.start, &clue);
	if (take_text(&comment, "# hostname : "))
		import_note_host(in, comment);
	else if (take_text(&comment, "# os release : "))
		snprintf(in->origin.release, sizeof(in->origin.release), "%.*s",
			 (int)slice_length(comment), comment.start);
	else if (take_text(&comment, "# reference time: "))
		read_reference(in, comment);
}

static int perf_read_row(struct import *in, struct slice row, struct item *item)
{
	/* perf record -k can pick any POSIX clock, but not ftrace's. */
	static const struct clock_clue by_default = {
		"this is perf's text, and its default clock is",
		.clock = DOMAIN(RAWCLOCK_PERF)
	};
	struct tracer *tracer = in->state;
	struct tracer_match *match = &tracer->match;

	if (is_surely_comment(row) ||
	    !perf_match(row, in->options.ticks, match) || !tracer_is_event(in))
		return ROW_STAMPLESS;
	if (!in->text.seen_stamp && import_is_on(in, RAWCLOCK_FTRACE))
		import_suggest_clock(in, row.start, &by_default);
	/* perf record --off-cpu sums up waits at the end, with a time near 2^64. */
	if (starts_with(match->number.text, "1844674") &&
	    slice_length(match->number.text) > strlen("1844674.000000000") &&
	    find_after(row, "offcpu-time"))
		return ROW_EVENT;
	if (text_add_number(in, item, &match->number) < 0)
		return -1;
	/* Records of what existed before perf started have 0 for "no time". */
	row.start = match->number.text.end;
	if (!item->stamps[0].value && starts_with(row, ": PERF_RECORD_"))
		item->count = 0;
	return ROW_EVENT;
}

/*
 * If -F leaves out the pid, an event can look like a row of plain text. A frame in
 * the next row tells them apart, so such a row waits for that one.
 */
static bool starts_chain(struct import *in, struct slice row)
{
	struct window *w = &in->window;
	struct tracer_match match;
	size_t start, end;

	if (!in->text.is_deciding || !find_leading_number(row, &match.number) ||
	    !perf_match(row, in->options.ticks, &match) || match.task_end)
		return false;
	start = window_find_newline(w, row.end - w->next) + 1;
	if (!window_has(w, start, "\t"))
		return false;
	end = window_find_newline(w, start);
	return is_frame((struct slice){ w->next + start, w->next + end });
}

/* Call chains, source code and records without a time. */
static bool perf_is_filler(struct slice row)
{
	return starts_with(row, "\t") || is_loose_frame(row) ||
	       (starts_with(row, "  ") && !starts_with(row, "   ")) ||
	       starts_with(row, "|") || starts_with(row, "PERF_RECORD_");
}

static void perf_recognise(struct import *in, struct slice row,
			   struct guess *guess)
{
	if (is_surely_comment(row)) {
		read_comment(in, row);
		return;
	}
	guess->likeness = starts_chain(in, row) ? LIKENESS_ALIGNED_HEADER :
						  perf_likeness(in, row);
	if (names_object(row) && memmem(row.start, slice_length(row), ": ", 2))
		guess->why = "is from perf, which printed no times; " ADD_TIMES;
}

static int perf_read(struct import *in)
{
	struct tracer tracer = perf_tracer;

	return tracer_read(in, &tracer, perf_read_row, perf_is_filler);
}

const struct format perf_format = {
	.name = "perf",
	.summary = "the text of 'perf script'",
	.clock = DOMAIN(RAWCLOCK_PERF),
	.advice =
		"as perf script prints them, so perf printed no times; " ADD_TIMES,
	.reads_comments = true,
	.recognise_row = perf_recognise,
	.print = perf_data_print,
	.read = perf_read,
};
