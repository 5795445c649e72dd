// SPDX-License-Identifier: MIT
/* Which text format a line shows. */
#include "text.h"

/* The largest pid, 4194304, is shorter than any likely timestamp. */
#define PID_DIGITS 7
#define PERF_DECIMALS 6

/* Whether more than the time itself shows that this is no title or remark. */
static bool has_perf_header(struct span line, const struct match *match)
{
	struct span rest = { line.start, match->text.start };

	drop_all(&rest, is_blank);
	return perf_is_usual(match) &&
	       (match->task_end || *line.start == ' ' || drop_cpu(&rest));
}

static enum format detect_tracer(struct span line, bool ticks,
				 struct match *match)
{
	bool is_ftrace = ftrace_match(line, match) && match->task_end;
	struct match perf;

	if (!perf_match(line, ticks, &perf) || !has_perf_header(line, &perf))
		return is_ftrace ? FORMAT_FTRACE : FORMAT_AUTO;
	/* Both take ":-1    -1 [000]", which is how perf shows a lost task. */
	if (is_ftrace &&
	    (!perf.task_end || match->text.start != perf.text.start))
		return FORMAT_FTRACE;
	*match = perf;
	return FORMAT_PERF;
}

static bool has_padded_task(struct span line, const struct match *match)
{
	return *line.start == ' ' && match->task_end &&
	       match->task_end - line.start <= TASK_COLUMNS &&
	       match->text.start - line.start > TASK_COLUMNS + PID_DIGITS;
}

/* As a last resort, a time with all of perf's decimals will do. */
static bool has_perf_time(struct span line)
{
	struct match match;

	return !starts_with(line, "#") && !starts_with(line, "//") &&
	       perf_match(line, false, &match) && perf_is_usual(&match) &&
	       count_decimals(&match) >= PERF_DECIMALS;
}

enum format text_detect(struct span line, bool ticks)
{
	struct match plain, traced;
	enum format tracer = detect_tracer(line, ticks, &traced);
	bool is_plain = plain_match(line, &plain);

	if (tracer == FORMAT_AUTO &&
	    !(is_plain && plain_is_delimited(line, &plain)) &&
	    has_perf_time(line))
		return FORMAT_PERF;
	if (!is_plain)
		return tracer;
	if (tracer == FORMAT_AUTO)
		return FORMAT_PLAIN;

	/* A log line that quotes a trace, or a number for a task's name? */
	if (!plain_is_delimited(line, &plain) || has_padded_task(line, &traced))
		return tracer;
	return plain.point || plain.text.end - plain.text.start > PID_DIGITS ?
		       FORMAT_PLAIN :
		       tracer;
}
