// SPDX-License-Identifier: MIT
/* Find the format of an input by its start, and run that format's importer. */
#include "import.h"

int import_set_format(struct import *in, const struct format *format)
{
	unsigned int extra = in->options.input.given & INPUT_FIELD_OPTIONS &
			     ~format->takes;

	in->format = format;
	if (extra)
		return import_fail(
			in, "--%s does not apply to the format %s",
			input_option_name(INPUT_FROM + __builtin_ctz(extra)),
			format->name);
	return 0;
}

static size_t measure_preamble(struct window *w)
{
	size_t at = window_skip_space(w, window_skip_bom(w));

	while (window_has(w, at, "#") || window_has(w, at, "//"))
		at = window_skip_space(w, window_find_newline(w, at));
	return at;
}

static bool is_binary(struct window *w)
{
	size_t start = 0;

	/* A log that was truncated under its writer starts with a run of NULs. */
	while (!window_peek(w, start))
		start++;
	if (start < BINARY_PROBE)
		start = 0;
	for (size_t i = start; i < start + BINARY_PROBE; i++) {
		int c = window_peek(w, i);

		if (c <= 0 || c == '\n')
			return !c;
	}
	return false;
}

/* This leaves the format of most text open, since only its rows can tell. */
static int open_text(struct import *in, const struct format *format)
{
	struct window *w = &in->window;
	const struct file_type *type;

	if (is_binary(w))
		return import_fail(in, "this is binary data");
	in->preamble = measure_preamble(w);
	/* With --field, an object is a row of JSON Lines whatever its keys are. */
	if (!(in->options.input.fields && window_has(w, in->preamble, "{")))
		for_each_format(type)
			if (!format && type->format->recognise_start &&
			    type->format->recognise_start(w, in->preamble))
				format = type->format;
	if (w->failed)
		return -1;
	return format ? import_set_format(in, format) : 0;
}

static int open_binary(struct import *in, const struct file_type *type)
{
	const struct format *named = in->options.input.format;
	const struct format *format = type->format;

	if (!format)
		return import_fail(in, "this is %s; %s", type->what,
				   type->instead);
	if (!in->sink.event)
		return import_fail(in,
				   "this is %s; 'rawclock merge' reads it, %s",
				   type->what, type->instead);
	if (named && named != format)
		return import_fail(in,
				   "this is %s, and not a file of format %s",
				   type->what, named->name);
	if (!in->path)
		return import_fail(
			in,
			"this is %s, which can be read only from a file; save it, and name that file",
			type->what);
	if (!format->print)
		return import_set_format(in, format);
	if (format->print(in))
		return -1;
	window_switch(&in->window, tool_stream(in->tool));
	return open_text(in, format);
}

int import_open(struct import *in)
{
	const struct format *named = in->options.input.format;
	const struct file_type *type;

	in->origin.rank = RANK_NONE;
	in->percent = -1;
	if (window_open(&in->window, &in->stream))
		return import_fail(in, "out of memory");
	type = file_type_of(&in->window);
	if (type)
		return open_binary(in, type);
	if (!named || !format_is_binary(named))
		return open_text(in, named);
	if (in->sink.event)
		return import_fail(in, "this is not a file of format %s",
				   named->name);
	return import_fail(in, "only merge reads the format %s", named->name);
}

int import_read(struct import *in)
{
	if (!in->format && text_detect(in))
		return -1;
	if (in->format && in->format->read(in))
		return -1;
	in->place = (struct input_place){};
	return in->tracks.failure ? import_fail(in, "%s", in->tracks.failure) :
				    0;
}

void import_close(struct import *in)
{
	tool_close(in->tool);
	window_close(&in->window);
	tracks_free(&in->tracks);
}

int import_read_more(struct import *in)
{
	if (in->sink.pause && in->sink.pause(in))
		return -1;
	return window_fill(&in->window);
}

void import_skip(struct import *in, const char *reason, uint64_t count)
{
	struct skip_count *skip = in->skips;
	struct skip_count *last = skip + SKIP_REASONS_MAX - 1;

	if (!count)
		return;
	while (skip < last && skip->reason && strcmp(skip->reason, reason) != 0)
		skip++;
	skip->reason = skip < last ? reason : "records of other kinds";
	skip->count += count;
}

int import_lose(struct import *in, const char *at, const char *reason,
		const char *cause)
{
	if (!in->sink.event)
		return import_fail_at(in, at, "%s", cause);
	import_skip(in, reason, 1);
	return 0;
}
