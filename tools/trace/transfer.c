// SPDX-License-Identifier: MIT
/* Run a rewrite from one file to another, with progress on a terminal. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "common/cli.h"
#include "io/output.h"
#include "io/input.h"
#include "transfer.h"

/* Smaller inputs are done before anyone could read it. */
#define PROGRESS_AFTER (16 << 20)
#define PROGRESS_EVERY_MS 200

struct files {
	struct input *input;
	struct output *output;
	struct timeline *streamed; /* set if results are seen as they come */
	bool progress;
	bool rewound;
	uint64_t unpacked;
	int64_t next_ms;
	int shown; /* the width of the progress line */
};

/* The cursor stays at the left, so a message from anywhere starts there. */
static void show_progress(struct files *f)
{
	char text[64], percent[16] = "";
	uint64_t done, size;
	struct timespec now;
	int64_t ms;

	clock_gettime(CLOCK_MONOTONIC, &now);
	ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
	if (ms < f->next_ms)
		return;
	f->next_ms = ms + PROGRESS_EVERY_MS;
	input_position(f->input, &done, &size);
	if (size && done <= size)
		snprintf(percent, sizeof(percent), " %3d%%",
			 (int)(done * 100 / size));
	snprintf(text, sizeof(text), "%s%s %" PRIu64 " MB",
		 f->rewound ? "converting" : "scanning", percent,
		 f->unpacked / 1000000);
	f->shown = fprintf(stderr, "%-*s\r", f->shown, text) - 1;
}

static void clear_progress(struct files *f)
{
	if (f->shown > 0)
		fprintf(stderr, "%*s\r", f->shown, "");
	f->shown = 0;
}

static ssize_t on_read(void *context, void *data, size_t size)
{
	struct files *f = context;
	ssize_t got = input_read(f->input, data, size);

	if (got <= 0)
		return got;
	f->unpacked += got;
	if (f->progress && f->unpacked >= PROGRESS_AFTER)
		show_progress(f);
	return got;
}

static int on_rewind(void *context)
{
	struct files *f = context;

	f->rewound = true;
	f->unpacked = 0;
	return input_rewind(f->input);
}

static int on_write(void *context, const void *data, size_t size)
{
	struct files *f = context;

	/* A stream may end by a signal, and its results count all the same. */
	if (f->streamed)
		timeline_report(f->streamed, false);
	return output_write(f->output, data, size);
}

static void on_report(void *context, uint64_t line, const char *text)
{
	struct files *f = context;

	clear_progress(f);
	if (line)
		cli_warn("%s:%" PRIu64 ": %s", input_name(f->input), line,
			 text);
	else
		cli_warn("%s: %s", input_name(f->input), text);
}

int transfer(struct rewrite_job job, const char *input, const char *output)
{
	struct report report = CLI_REPORT;
	struct files f = { .input = input_open(input, &report) };
	int status = -1;

	if (f.input)
		f.output = output_open(output, &report);
	if (f.output) {
		f.progress =
			isatty(STDERR_FILENO) &&
			!(output_is_standard(output) && isatty(STDOUT_FILENO));
		if (output_is_standard(output))
			f.streamed = job.timeline;
		job.context = &f;
		job.read = on_read;
		job.rewind = on_rewind;
		job.write = on_write;
		job.report = on_report;
		status = rewrite(&job);
		clear_progress(&f);
		status = output_close(f.output, !status);
	}
	input_close(f.input);
	return status ? cli_fail_report(&report) : EXIT_SUCCESS;
}
