// SPDX-License-Identifier: MIT
/*
 * The text of ftrace and of trace-cmd report:
 *
 *	[INSTANCE:] TASK-PID [(TGID)] [CPU] [FLAGS] TIME: EVENT
 *	TASK-PID CPUFLAGS TIME: EVENT			(trace-cmd report -l)
 *	TIME | CPU) ...					(function_graph)
 */
#include "ftrace.h"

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

static enum likeness ftrace_recognise(const struct text_input *in,
				      struct slice row)
{
	struct tracer_match match;

	if (!ftrace_match(row, &match) || !match.task_end)
		return LIKENESS_NONE;
	return tracer_likeness(row, &match);
}

/* ftrace prints integers for x86-tsc, and trace-cmd for boot and tai too. */
static void judge_integers(struct reader *reader, const char *at)
{
	static const struct clock_clue integers = {
		"integer timestamps suggest", "cycles", { "boottime", "tai" }
	};
	const char *clock = reader->options.clock ?: "";

	if (reader->options.scope.other_counter &&
	    strcmp(clock, "boottime") != 0 && strcmp(clock, "tai") != 0) {
		window_warn(
			&reader->window, at,
			"warning: integer timestamps suggest TSC values, but the clock log's counter is not the TSC, so they cannot be converted correctly; trace with another clock");
		reader->warned_of_clock = true;
	}
	if (!reader->options.ticks)
		reader_suggest_clock(reader, at, &integers);
}

static int ftrace_read_row(struct text_input *in, struct slice row,
			   struct item *item)
{
	struct tracer_state *state = in->state;
	struct tracer_match *match = &state->match;

	if (!ftrace_match(row, match) || !tracer_is_event(in, match))
		return ROW_STAMPLESS;
	item->header = match;
	if (!match->number.point && !in->seen_integer) {
		if (text_note_unit(in, &match->number))
			return -1;
		judge_integers(in->reader, match->number.text.start);
	}
	return text_add_number(in, item, &match->number);
}

/* Stack traces, function_graph's switches of tasks, and notes about CPUs. */
static bool ftrace_is_filler(struct slice row)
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
static const char *ftrace_explain(const struct text_input *in,
				  struct slice *row)
{
	const char *cpu = skip_blanks(row->start, row->end);
	struct slice rest = { skip_digits(cpu, row->end), row->end };

	if (rest.start == cpu || !starts_with(rest, ") ") ||
	    !memchr(rest.start, '|', slice_length(rest)))
		return NULL;
	return "is from function_graph, which printed no times; turn on ftrace's option funcgraph-abstime";
}

static const struct text_format ftrace_text = {
	.recognise = ftrace_recognise,
	.read_row = ftrace_read_row,
	.state_size = sizeof(struct tracer_state),
	.is_filler = ftrace_is_filler,
	.filler_may_lead = true,
	.explain = ftrace_explain,
	/* Some layouts start with a pid, which would pass for plain text. */
	.banner = "# tracer: ",
	.advice =
		"as ftrace prints them; its latency-format and raw options must be off, and function_graph needs funcgraph-abstime",
};

const struct format ftrace_format = {
	.name = "ftrace",
	.aliases = { "trace-cmd" },
	.summary = "the text of ftrace or of 'trace-cmd report'",
	.clock = "ftrace",
	.text = &ftrace_text,
	.decoder = &ftrace_decoder,
};
