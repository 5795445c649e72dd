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

/* Files that people will try but no reader takes, and what to do with them. */
static const struct {
	const char *magic;
	const char *what;
} foreign[] = {
	{ "\xff\xfe", UTF16 },
	{ "\xfe\xff", UTF16 },
	{ "PERFILE2",
	  "perf's binary data; convert what 'perf script --ns' prints" },
	{ "\x17\x08\x44tracing",
	  "trace-cmd's binary data; convert what 'trace-cmd report -t' prints" },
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
		if (!c)
			return window_fail(w, NULL,
					   "this is binary data, or %s", UTF16);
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
	if (!format)
		format = recognise(w, reader->preamble);
	if (w->failed)
		return -1;
	reader->format = format;
	reader->ops = format && format->ops ? format->ops : &text_reader_ops;
	reader->state = calloc(1, reader->ops->state_size);
	if (!reader->state)
		return window_fail(w, NULL, "out of memory");
	return reader->ops->start(reader);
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
