// SPDX-License-Identifier: MIT
/* Make the events of ftrace's records. After its header, one is usually "NAME: DETAILS". */
#include "tracer.h"

static bool is_name_part(char c)
{
	return c == '_' || c == '.' || is_alnum(c);
}

/* The name of the thread in the text before a header's ids, or none. */
static struct slice name_of(struct slice task)
{
	struct slice rest = task, instance;

	/* trace-cmd puts "INSTANCE:" before the columns of the name. */
	if (slice_length(task) > TASK_COLUMNS) {
		instance = take_word(&rest);
		if (drop_char(&instance, ':'))
			task = rest;
	}
	task = trimmed(task);
	/* ftrace writes "<...>" for a name that it has forgotten. */
	if (starts_with(task, "<") && task.end[-1] == '>')
		task.end = task.start;
	return task;
}

/*
 * function_graph has columns of its own, of which only the first and the last
 * are always there: TIME | CPU) TASK-PID | DURATION | CALL
 */
static void locate_graph(struct import *in, struct slice columns)
{
	struct tracer_match ids = {};
	struct slice rest, task;
	const char *bar;

	take_word(&columns);
	rest = columns;
	ids.cpu = take_word(&rest);
	if (!drop_char(&ids.cpu, ')')) {
		ids.cpu = (struct slice){};
		rest = columns;
	}
	bar = memchr(rest.start, '|', slice_length(rest));
	task = trimmed((struct slice){ rest.start, bar ?: rest.start });
	ids.tid.end = task.end;
	if (drop_all(&task, is_digit) && drop_char(&task, '-'))
		ids.tid.start = task.end + 1;
	else
		task = slice_of("function_graph");
	tracer_locate(in, &ids, task);
}

static int decode_graph(struct import *in, struct slice text)
{
	struct slice rows = text, call = take_row(&rows);
	const char *bar = memrchr(call.start, '|', slice_length(call));

	if (bar)
		call.start = bar + 1;
	take_word(&text);
	return tracer_emit_instant(in, trimmed(call), trimmed(text));
}

static void locate(struct import *in, struct slice row,
		   const struct tracer_match *header)
{
	struct slice task = { row.start, header->task_end };

	row.start = header->number.text.end;
	if (task.end)
		tracer_locate(in, header, name_of(task));
	else
		locate_graph(in, row);
}

static int decode_record(struct import *in, struct slice rest)
{
	struct slice name;

	if (!take_text(&rest, ":"))
		return decode_graph(in, rest);
	/* trace-cmd report --ts-diff adds the time since the last event. */
	if (starts_with(rest, " (+"))
		take_word(&rest);
	rest = trimmed(rest);
	name = (struct slice){ rest.start, rest.start };
	while (name.end < rest.end && is_name_part(*name.end))
		name.end++;
	if (name.end < rest.end && *name.end == ':') {
		rest.start = name.end + 1;
		return tracer_emit_tracepoint(in, name, trimmed(rest));
	}
	/* System calls, the function tracer and "<stack trace>" have no colon. */
	if (!slice_length(name))
		name = take_row(&rest);
	return tracer_emit_instant(in, name, trimmed(rest));
}

const struct tracer ftrace_tracer = { locate, .decode = decode_record };
