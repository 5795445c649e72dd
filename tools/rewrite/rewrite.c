// SPDX-License-Identifier: MIT
/* Look at the start of the input, and hand it to the text or JSON reader. */
#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
#include "chrome.h"
#include "text.h"

#define UTF16 "UTF-16 text; convert it first with: iconv -f UTF-16 -t UTF-8"
#define COMPRESSED(tool) "compressed, and not by gzip; pipe it through " tool

/* Files that people will try, and what to do with them first. */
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

/* The byte at @index, or -1 past the end of the input or of the window. */
static int peek(struct stream *s, size_t index)
{
	while (index >= (size_t)(s->end - s->window)) {
		if (s->ended || s->failed || stream_full(s))
			return -1;
		s->failed = stream_fill(s);
	}
	return (unsigned char)s->window[index];
}

static bool is_at(struct stream *s, size_t index, const char *text)
{
	for (; *text; text++)
		if (peek(s, index++) != (unsigned char)*text)
			return false;
	return true;
}

static int refuse_foreign(struct stream *s)
{
	for (size_t i = 0; i < ARRAY_SIZE(foreign); i++)
		if (is_at(s, 0, foreign[i].magic))
			return stream_fail(s, NULL, "this is %s",
					   foreign[i].what);
	for (size_t i = 0; i < 32 && peek(s, i) >= 0 && peek(s, i) != '\n'; i++)
		if (!peek(s, i))
			return stream_fail(s, NULL,
					   "this is binary data, or %s", UTF16);
	return 0;
}

static size_t skip_space(struct stream *s, size_t index)
{
	while (peek(s, index) > 0 && strchr(" \t\r\n", peek(s, index)))
		index++;
	return index;
}

/* The length of the byte-order mark, blank lines and comments at the start. */
static size_t measure_preamble(struct stream *s)
{
	size_t index = skip_space(s, is_at(s, 0, UTF8_BOM) ? 3 : 0);

	while (is_at(s, index, "#") || is_at(s, index, "//")) {
		while (peek(s, index) >= 0 && peek(s, index) != '\n')
			index++;
		index = skip_space(s, index);
	}
	return index;
}

/* A log line or a task's name may start with a bracket too. */
static bool starts_json(struct stream *s, size_t index)
{
	bool list = is_at(s, index, "[");

	if (is_at(s, index, "/*"))
		return true;
	if (!list && !is_at(s, index, "{"))
		return false;
	index = skip_space(s, index + 1);
	if (is_at(s, index, list ? "{" : "\"") || is_at(s, index, "/*") ||
	    is_at(s, index, "// "))
		return true;
	/* Else only an empty one is JSON. */
	if (is_at(s, index, list ? "]" : "}"))
		index = skip_space(s, index + 1);
	return peek(s, index) < 0;
}

static int dispatch(struct stream *s)
{
	size_t preamble;

	if (refuse_foreign(s))
		return -1;
	preamble = measure_preamble(s);
	if (s->format == FORMAT_AUTO && starts_json(s, preamble))
		s->format = FORMAT_CHROME;
	if (s->failed)
		return -1;
	if (s->format == FORMAT_CHROME)
		return chrome_rewrite(s, preamble);
	return stream_rewind(s) ? -1 : text_rewrite(s);
}

int rewrite(const struct rewrite_job *job)
{
	struct stream *s = malloc(sizeof(*s));
	int status;

	if (!s) {
		job->report(job->context, 0, "out of memory");
		return -1;
	}
	/* Pages of the buffers that are never touched cost nothing. */
	memset(s, 0, offsetof(struct stream, output));
	s->job = job;
	s->format = job->format;
	s->from_ticks = timeline_counts_ticks(job->timeline, TIMELINE_FROM);
	s->to_ticks = timeline_counts_ticks(job->timeline, TIMELINE_TO);
	s->looking_ahead = true;
	s->next = s->window;
	s->end = s->window;

	status = dispatch(s);
	/* Often the sign that the program before us in a pipe has failed. */
	if (!status && !s->stamps)
		job->report(job->context, 0, "warning: nothing to convert");
	if ((!status || s->stamps) && stream_flush(s))
		status = -1;
	free(s);
	return status;
}
