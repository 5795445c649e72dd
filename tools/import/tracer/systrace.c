// SPDX-License-Identifier: MIT
/*
 * Android's systrace: an HTML page with a viewer, and ftrace's text in a script
 * element. Nothing outside that element is read, whatever it looks like.
 */
#include <ctype.h>

#include "tracer.h"

#define DATA_START "<script class=\"trace-data\""
#define DATA_END "</script>"

/**
 * struct systrace_state - the state of the format
 * @tracer: ftrace's own, which must come first
 * @in_data: the rows are those of a trace
 * @warned_of_json: that warning is given only once
 */
struct systrace_state {
	struct tracer tracer;
	bool in_data;
	bool warned_of_json;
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
	if (!state->warned_of_json)
		import_warn_at(
			in, row.start,
			"warning: only ftrace's text is read, and not the JSON beside it");
	state->warned_of_json = true;
	state->in_data = false;
	return ROW_OWN;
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
