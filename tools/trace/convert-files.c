// SPDX-License-Identifier: MIT
/* Run a rewrite from one file to another, with progress on a terminal. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "common/cli.h"
#include "convert-files.h"
#include "io/input.h"
#include "io/output.h"

/* A smaller input is done before anyone could read a report of progress. */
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
	int shown; /* the width of the progress text on the terminal */
};

/* This leaves the cursor in the first column, where any message can start. */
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

	/* A signal may stop a live trace, so warn before the results go out. */
	if (f->streamed)
		timeline_report(f->streamed, false);
	return output_write(f->output, data, size);
}

static void on_warning(void *context, const char *text)
{
	clear_progress(context);
	cli_warn("%s", text);
}

static int rewrite_files(struct files *f, const struct rewrite_options *options,
			 struct report *report)
{
	const struct byte_stream input = { input_name(f->input), f, on_read,
					   on_rewind };
	const struct byte_sink output = { f, on_write };
	int status = rewrite(&input, &output, options, report);

	clear_progress(f);
	return status;
}

int convert_files(const struct rewrite_options *options, const char *input,
		  const char *output)
{
	struct files f = {};
	struct report report = { .warn = on_warning, .context = &f };
	int status = -1;

	f.input = input_open(input, &report);
	if (f.input)
		f.output = output_open(output, &report);
	if (f.output) {
		f.progress =
			isatty(STDERR_FILENO) &&
			!(output_is_standard(output) && isatty(STDOUT_FILENO));
		if (output_is_standard(output))
			f.streamed = options->timeline;
		status = rewrite_files(&f, options, &report);
		status = output_close(f.output, !status);
	}
	input_close(f.input);
	return status ? cli_fail_report(&report) : EXIT_SUCCESS;
}
