// SPDX-License-Identifier: MIT
/*
 * The text of ftrace and of trace-cmd report:
 *
 *	[INSTANCE:] TASK-PID [(TGID)] [CPU] [FLAGS] TIME: EVENT
 *	TASK-PID CPUFLAGS TIME: EVENT			(trace-cmd report -l)
 *	TIME | CPU) ...					(function_graph)
 */
#include "tracer.h"

static bool is_flag(char c)
{
	return c == '.' || is_digit(c) || (c >= 'a' && c <= 'z') ||
	       (c >= 'A' && c <= 'Z');
}

static bool is_tgid_part(char c)
{
	return is_digit(c) || c == ' ' || c == '-';
}

static bool drop_cpu_and_flags(struct slice *rest, struct slice *cpu)
{
	const char *end = rest->end;

	if (drop_cpu(rest, cpu))
		return true;
	if (!drop_all(rest, is_flag))
		return false;
	*cpu = (struct slice){ rest->end, end };
	drop_all(rest, is_blank);
	return drop_cpu(rest, cpu) ||
	       (is_digit(*cpu->start) && end - cpu->start >= 4);
}

/* Whether the text before @match->number is a header. Fills in the rest. */
static bool ftrace_header(struct slice row, struct tracer_match *match)
{
	struct slice rest = { row.start, match->number.text.start };

	drop_all(&rest, is_blank);
	if (!drop_cpu_and_flags(&rest, &match->cpu))
		return false;
	match->pid = (struct slice){};
	if (drop_char(&rest, ')')) {
		match->pid.end = rest.end;
		if (!drop_all(&rest, is_tgid_part))
			return false;
		match->pid.start = skip_blanks(rest.end, match->pid.end);
		if (!drop_char(&rest, '('))
			return false;
		drop_all(&rest, is_blank);
	}
	match->tid.end = rest.end;
	if (!drop_all(&rest, is_digit))
		return false;
	match->tid.start = rest.end;
	if (!drop_char(&rest, '-'))
		return false;
	match->task_end = rest.end;
	return tracer_can_be_task(rest);
}

static bool match_graph(struct slice row, struct tracer_match *match)
{
	match->task_end = NULL;
	return find_leading_number(row, &match->number) &&
	       starts_with((struct slice){ match->number.text.end, row.end },
			   " | ");
}

bool ftrace_match(struct slice row, struct tracer_match *match)
{
	match->number.text.end = row.start;
	while (tracer_next_word(row, match)) {
		/*
		 * The first header is the real one, and any later one is in the
		 * payload. But a header that is short enough to be a task's
		 * name is taken for that name.
		 */
		if (ftrace_header(row, match) &&
		    match->number.text.end - match->task_end >=
			    TASK_COLUMNS - 1)
			return true;
	}
	return match_graph(row, match);
}

/* ftrace prints integers for x86-tsc, and trace-cmd for boot and tai too. */
static int judge_integers(struct import *in, const char *at)
{
	const struct domain *named = in->options.clock;

	if (!named && !in->clock.domain)
		in->clock = (struct input_clock){ DOMAIN(DOMAIN_TSC),
						  CLOCK_BY_DEFAULT };
	if (!named || import_is_on(in, RAWCLOCK_BOOTTIME) ||
	    import_is_on(in, RAWCLOCK_TAI))
		return 0;
	if (in->options.scope.other_counter)
		return import_fail_at(
			in, at,
			"integer timestamps are TSC values, but the clock log's counter is not the TSC; trace with another clock");
	if (!in->options.ticks)
		import_suggest_clock(
			in, at,
			&(struct clock_clue){ "integer timestamps suggest",
					      .clock = DOMAIN(AXIS_CYCLES) });
	return 0;
}

int ftrace_read_row(struct import *in, struct slice row, struct item *item)
{
	struct tracer *tracer = in->state;
	struct tracer_match *match = &tracer->match;

	if (is_surely_comment(row) || !ftrace_match(row, match) ||
	    !tracer_is_event(in))
		return ROW_STAMPLESS;
	if (!match->number.point && !in->text.seen_integer) {
		if (text_note_unit(in, &match->number) ||
		    judge_integers(in, match->number.text.start))
			return -1;
	}
	return text_add_number(in, item, &match->number);
}

/* Stack traces, function_graph's switches of tasks, and notes about CPUs. */
bool ftrace_is_filler(struct slice row)
{
	size_t length = row.end - row.start;

	return starts_with(row, "=> ") ||
	       memmem(row.start, length, " => ", 4) ||
	       starts_with(row, " -----") || starts_with(row, "cpus=") ||
	       starts_with(row, "version = ") || starts_with(row, "CPU:") ||
	       (starts_with(row, "CPU ") &&
		memmem(row.start, length, " is empty", 9));
}

/* function_graph starts a row with " 0)", unless it is told to print times. */
static bool is_graph_with_no_time(struct slice row)
{
	const char *cpu = skip_blanks(row.start, row.end);

	row.start = skip_digits(cpu, row.end);
	return row.start > cpu && starts_with(row, ") ") &&
	       memchr(row.start, '|', slice_length(row));
}

static void ftrace_recognise(struct import *in, struct slice row,
			     struct guess *guess)
{
	struct tracer_match match;

	/* Some layouts start with a pid, which would pass for plain text. */
	if (starts_with(row, "# tracer: "))
		guess->likeness = LIKENESS_BANNER;
	else if (ftrace_match(row, &match) && match.task_end)
		guess->likeness = tracer_likeness(row, &match);
	guess->is_filler = ftrace_is_filler(row);
	if (is_graph_with_no_time(row))
		guess->why =
			"is from function_graph, which printed no times; turn on ftrace's option funcgraph-abstime";
}

static int ftrace_read(struct import *in)
{
	struct tracer tracer = ftrace_tracer;

	return tracer_read(in, &tracer, ftrace_read_row, ftrace_is_filler);
}

const struct format ftrace_format = {
	.name = "ftrace",
	.aliases = { "trace-cmd" },
	.summary = "the text of ftrace or of 'trace-cmd report'",
	.clock = DOMAIN(RAWCLOCK_FTRACE),
	.advice =
		"as ftrace prints them; its latency-format and raw options must be off, and function_graph needs funcgraph-abstime",
	.reads_comments = true,
	.recognise_row = ftrace_recognise,
	.print = trace_dat_print,
	.read = ftrace_read,
};
