// SPDX-License-Identifier: MIT
/* Look at the start of an input, and start the reader for its format. */
#include <stdlib.h>

#include "common/macros.h"
#include "open.h"
#include "table.h"
#include "text.h"

/* A NUL this early in the first text line shows that the input is not text. */
#define BINARY_PROBE 32

#define UTF16 "UTF-16 text; convert it first with: iconv -f UTF-16 -t UTF-8"
#define COMPRESSED(tool) "compressed, and not by gzip; pipe it through " tool
#define FOR_MERGE "; 'rawclock merge' reads it"
#define GO_TRACE "a Go trace" FOR_MERGE ", and its clock is the domain go=FILE"

/* Files that people will try but no reader takes, and what to do with them. */
static const struct {
	const char *magic;
	const char *what;
} foreign[] = {
	{ "\xff\xfe", UTF16 },
	{ "\xfe\xff", UTF16 },
	{ "PERFILE2", "perf's binary data, perf.data" FOR_MERGE
		      ", or convert what 'perf script --ns' prints" },
	{ "\x17\x08\x44tracing",
	  "trace-cmd's binary data, trace.dat" FOR_MERGE
	  ", or convert what 'trace-cmd report -t' prints" },
	{ "SQLite format 3",
	  "an SQLite file, as Nsight Systems (nsys) exports" FOR_MERGE
	  ", and its clock is the domain nsys=FILE" },
	{ "NVIDIA Tegra Profiler",
	  "a report of Nsight Systems; run 'nsys export --type sqlite', and give the result to 'rawclock merge'" },
	{ "\x28\xb5\x2f\xfd", COMPRESSED("zstdcat") },
	{ "\xfd\x37\x7a\x58\x5a", COMPRESSED("xzcat") },
	{ "BZh91AY", COMPRESSED("bzcat") },
	{ "PK\x03\x04", COMPRESSED("funzip") },
};

static int refuse_foreign(struct window *w)
{
	for (size_t i = 0; i < ARRAY_SIZE(foreign); i++)
		if (window_has(w, 0, foreign[i].magic))
			return window_fail(w, NULL, "this is %s",
					   foreign[i].what);
	for (size_t i = 0; i < BINARY_PROBE; i++) {
		int c = window_peek(w, i);

		if (c < 0 || c == '\n')
			break;
		if (!c && window_has(w, 0, "go 1."))
			return window_fail(w, NULL, "this is %s", GO_TRACE);
		/* In UTF-16, every other byte of ASCII text is a NUL. */
		if (!c)
			return window_fail(w, NULL, "this is binary data%s",
					   i < 2 ? ", or " UTF16 : "");
	}
	return 0;
}

static size_t measure_preamble(struct window *w)
{
	size_t at = window_has(w, 0, UTF8_BOM) ? strlen(UTF8_BOM) : 0;

	at = window_skip_space(w, at);
	while (window_has(w, at, "#") || window_has(w, at, "//")) {
		while (window_peek(w, at) >= 0 && window_peek(w, at) != '\n')
			at++;
		at = window_skip_space(w, at);
	}
	return at;
}

/* Returns NULL for text, whose format is detected later, from its rows. */
static const struct format *recognise(struct window *w, size_t preamble)
{
	for (int i = 0; format_table[i]; i++)
		if (format_table[i]->recognise &&
		    format_table[i]->recognise(w, preamble))
			return format_table[i];
	return NULL;
}

static int start(struct reader *reader)
{
	const struct format *format = reader->options.input.format;
	struct window *w = &reader->window;

	if (refuse_foreign(w))
		return -1;
	if (format && !format_has_reader(format))
		return window_fail(w, NULL, "only merge reads the format %s",
				   format->name);
	reader->preamble = measure_preamble(w);
	/* With --field, an object is a row of JSON Lines whatever its keys are. */
	if (!format && !(reader->options.input.fields &&
			 window_has(w, reader->preamble, "{")))
		format = recognise(w, reader->preamble);
	if (w->failed)
		return -1;
	if (format && reader_set_format(reader, format))
		return -1;
	reader->ops = format && format->ops ? format->ops : &text_reader_ops;
	reader->state = calloc(1, reader->ops->state_size);
	if (!reader->state)
		return window_fail(w, NULL, "out of memory");
	return reader->ops->start(reader);
}

static void shift_scope(struct clock_scope *scope, int64_t offset)
{
	for (int i = 0; i < scope->count; i++) {
		struct scope_range *range = &scope->ranges[i];

		if (__builtin_sub_overflow(range->first, offset, &range->first))
			range->first = offset > 0 ? INT64_MIN : INT64_MAX;
		if (__builtin_sub_overflow(range->last, offset, &range->last))
			range->last = offset > 0 ? INT64_MIN : INT64_MAX;
	}
}

struct reader *reader_open(const struct byte_stream *stream,
			   const struct reader_options *options,
			   struct report *report)
{
	struct reader *reader = calloc(1, sizeof(*reader));

	if (!reader) {
		report_error(report, "%s: out of memory", stream->name);
		return NULL;
	}
	reader->options = *options;
	shift_scope(&reader->options.scope, options->input.offset);
	if (window_open(&reader->window, stream, report) || start(reader)) {
		reader_close(reader);
		return NULL;
	}
	return reader;
}

void reader_close(struct reader *reader)
{
	if (!reader)
		return;
	if (reader->state)
		reader->ops->stop(reader);
	free(reader->state);
	window_close(&reader->window);
	free(reader);
}
