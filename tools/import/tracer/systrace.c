// SPDX-License-Identifier: MIT
/*
 * Android's systrace: an HTML page with a viewer, and ftrace's text in a script
 * element. Nothing outside that element is read, whatever it looks like.
 */
#include <ctype.h>

#include "tracer.h"

#define DATA_START "<script class=\"trace-data\""
#define DATA_END "</script>"
#define OWN_CLOCK "\"clock-domain\": \"SYSTRACE\""

/**
 * struct systrace_state - the state of the format
 * @tracer: ftrace's own, which must come first
 * @in_data: the rows are those of a trace
 */
struct systrace_state {
	struct tracer tracer;
	bool in_data;
};

static bool has_tag(struct window *w, size_t at, const char *tag)
{
	for (; *tag; tag++)
		if (tolower(window_peek(w, at++)) != *tag)
			return false;
	return true;
}

static bool systrace_recognise_start(struct window *w, size_t at)
{
	return has_tag(w, at, "<!doctype html") || has_tag(w, at, "<html>") ||
	       has_tag(w, at, "<html ");
}

static int systrace_read_row(struct import *in, struct slice row,
			     struct item *item)
{
	struct slice text = { skip_blanks(row.start, row.end), row.end };
	struct systrace_state *state = in->state;

	/* Old versions keep the text in a variable, and have no class for it. */
	if (starts_with(text, DATA_START) || starts_with(row, "# tracer: ")) {
		state->in_data = true;
		return ROW_OWN;
	}
	if (starts_with(text, DATA_END))
		state->in_data = false;
	if (!state->in_data || starts_with(row, "# "))
		return ROW_OWN;
	if (!starts_with(row, "{\""))
		return ftrace_read_row(in, row, item);
	state->in_data = false;
	/* systrace adds JSON about its own run, on the computer that it has run on. */
	if (memmem(row.start, slice_length(row), OWN_CLOCK, strlen(OWN_CLOCK)))
		return ROW_OWN;
	return import_lose(in, row.start, "JSON traces beside ftrace's text, which need a file of their own", "the JSON beside ftrace's text would keep its old times; move it to a file of its own, and convert each") ?:
		       ROW_OWN;
}

static bool systrace_is_filler(struct slice row)
{
	return ftrace_is_filler(row) || starts_with(row, "\\n");
}

static int systrace_read(struct import *in)
{
	struct systrace_state state = { .tracer = ftrace_tracer };

	return tracer_read(in, &state.tracer, systrace_read_row,
			   systrace_is_filler);
}

const struct format systrace_format = {
	.name = "systrace",
	.summary = "the HTML of Android's systrace",
	.clock = DOMAIN(RAWCLOCK_FTRACE),
	.advice = "in this HTML; only systrace's pages hold ftrace's text",
	.reads_comments = true,
	.recognise_start = systrace_recognise_start,
	.read = systrace_read,
};
