// SPDX-License-Identifier: MIT
/*
 * The text of ftrace and of trace-cmd report:
 *
 *	[INSTANCE:] TASK-PID [(TGID)] [CPU] [FLAGS] TIME: EVENT
 *	TASK-PID CPUFLAGS TIME: EVENT			(trace-cmd report -l)
 *	TIME | CPU) ...					(function_graph)
 */
#include "text.h"

static bool is_flag(char c)
{
	return c == '.' || is_digit(c) || (c >= 'a' && c <= 'z') ||
	       (c >= 'A' && c <= 'Z');
}

static bool is_tgid_part(char c)
{
	return is_digit(c) || c == ' ' || c == '-';
}

static bool drop_cpu_and_flags(struct span *rest)
{
	const char *end = rest->end;
	bool starts_with_cpu;

	if (drop_cpu(rest))
		return true;
	if (!drop_all(rest, is_flag))
		return false;
	starts_with_cpu = is_digit(*rest->end) && end - rest->end >= 4;
	drop_all(rest, is_blank);
	return drop_cpu(rest) || starts_with_cpu;
}

/* Leaves the task's name in @rest. */
static bool drop_header(struct span *rest)
{
	drop_all(rest, is_blank);
	if (!drop_cpu_and_flags(rest))
		return false;
	if (drop_char(rest, ')')) {
		if (!drop_all(rest, is_tgid_part) || !drop_char(rest, '('))
			return false;
		drop_all(rest, is_blank);
	}
	return drop_all(rest, is_digit) && drop_char(rest, '-');
}

static bool match_graph(struct span line, struct match *match)
{
	return plain_match(line, match) &&
	       starts_with((struct span){ match->text.end, line.end }, " | ");
}

bool ftrace_match(struct span line, struct match *match)
{
	match->text.end = line.start;
	while (next_stamp_word(line, match)) {
		struct span rest = { line.start, match->text.start };

		/*
		 * The first header is the real one, unless it is so short that
		 * it fits in a task's name. Any later one is payload.
		 */
		if (drop_header(&rest) && can_be_task(rest) &&
		    match->text.end - rest.end >= TASK_COLUMNS - 1) {
			match->task_end = rest.end;
			return true;
		}
	}
	return match_graph(line, match);
}

bool ftrace_is_filler(struct span line)
{
	size_t length = line.end - line.start;

	/* A stack, a switch of tasks in function_graph, notes about CPUs. */
	return starts_with(line, "=> ") ||
	       memmem(line.start, length, " => ", 4) ||
	       starts_with(line, " -----") || starts_with(line, "cpus=") ||
	       starts_with(line, "version = ") || starts_with(line, "CPU:") ||
	       (starts_with(line, "CPU ") &&
		memmem(line.start, length, " is empty", 9));
}
