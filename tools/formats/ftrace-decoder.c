// SPDX-License-Identifier: MIT
/*
 * Decode the text of ftrace or of trace-cmd report, or trace.dat through that
 * tool. After its header, a record is usually "NAME: DETAILS".
 */
#include "ftrace.h"
#include "tracer-decoder.h"

static bool is_name_part(char c)
{
	return c == '_' || c == '.' || is_digit(c) || (c >= 'a' && c <= 'z') ||
	       (c >= 'A' && c <= 'Z');
}

/* The name of the thread in the header of @record, or none. */
static struct slice task_of(const struct tracer_record *record)
{
	struct slice task = { record->text.start, record->match.task_end };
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
static int decode_graph(struct decoder *decoder, struct tracer_record *record)
{
	struct tracer_match *match = &record->match;
	struct slice rest = { match->number.text.end, record->text.end };
	struct slice row, task, call;
	struct tracer_source source;
	const char *bar;

	*match = (struct tracer_match){};
	take_word(&rest);
	row = take_row(&rest);
	call = row;
	match->cpu = take_word(&call);
	if (!drop_char(&match->cpu, ')')) {
		match->cpu = (struct slice){};
		call = row;
	}
	bar = memchr(call.start, '|', slice_length(call));
	task = trimmed((struct slice){ call.start, bar ?: call.start });
	match->tid.end = task.end;
	if (drop_all(&task, is_digit) && drop_char(&task, '-'))
		match->tid.start = task.end + 1;
	else
		task = slice_of("function_graph");
	bar = memrchr(call.start, '|', slice_length(call));
	if (bar)
		call.start = bar + 1;
	row.end = record->text.end;
	source = tracer_locate(decoder, record, task);
	return tracer_emit_instant(decoder, &source, trimmed(call), row);
}

static int decode_record(struct decoder *decoder, struct tracer_record *record)
{
	struct slice rest = { record->match.number.text.end, record->text.end };
	struct tracer_source source;
	struct slice name;

	if (!take_text(&rest, ":") ||
	    !ftrace_header(record->text, &record->match))
		return decode_graph(decoder, record);
	source = tracer_locate(decoder, record, task_of(record));
	/* trace-cmd report --ts-diff adds the time since the last event. */
	if (starts_with(rest, " (+"))
		take_word(&rest);
	rest = trimmed(rest);
	name = (struct slice){ rest.start, rest.start };
	while (name.end < rest.end && is_name_part(*name.end))
		name.end++;
	if (name.end < rest.end && *name.end == ':') {
		rest.start = name.end + 1;
		return tracer_emit_tracepoint(decoder, &source, name,
					      trimmed(rest));
	}
	/* System calls, the function tracer and "<stack trace>" have no colon. */
	if (!slice_length(name))
		name = take_row(&rest);
	return tracer_emit_instant(decoder, &source, name, trimmed(rest));
}

static int ftrace_start(struct decoder *decoder)
{
	struct tracer_decoder *tracer = decoder->state;

	tracer->decode = decode_record;
	return decoder->reader ? 0 : trace_dat_open(decoder);
}

const struct decoder_ops ftrace_decoder = {
	.magic = "\x17\x08\x44tracing",
	.state_size = sizeof(struct tracer_decoder),
	.start = ftrace_start,
	.take = tracer_take,
	.finish = tracer_finish,
	.stop = tracer_stop,
};

/* systrace has the same text, but no binary file. */
const struct decoder_ops systrace_decoder = {
	.state_size = sizeof(struct tracer_decoder),
	.start = ftrace_start,
	.take = tracer_take,
	.finish = tracer_finish,
	.stop = tracer_stop,
};
