// SPDX-License-Identifier: MIT
/* Run a rewrite from one file to another, with progress on a terminal. */
#include <stdlib.h>

#include "common/cli.h"
#include "convert-files.h"
#include "io/input.h"
#include "io/output.h"
#include "progress.h"

struct files {
	struct input *input;
	struct output *output;
	struct timeline *streamed; /* set if results are seen as they come */
	struct progress progress;
	bool rewound;
	uint64_t unpacked;
};

static void show_progress(struct files *f)
{
	uint64_t done, size;

	input_position(f->input, &done, &size);
	progress_show(&f->progress, f->rewound ? "converting" : "scanning",
		      percent_of(done, size), f->unpacked / 1000000, "MB");
}

static ssize_t on_read(void *context, void *data, size_t size)
{
	struct files *f = context;
	ssize_t got = input_read(f->input, data, size);

	if (got <= 0)
		return got;
	f->unpacked += got;
	if (f->unpacked >= PROGRESS_AFTER)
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

static int rewrite_files(struct files *f, const struct rewrite_options *options,
			 struct report *report)
{
	const struct byte_stream input = { input_name(f->input), f, on_read,
					   on_rewind };
	const struct byte_sink output = { f, on_write };
	int status = rewrite(&input, &output, options, report);

	progress_clear(&f->progress);
	return status;
}

int convert_files(const struct rewrite_options *options, const char *input,
		  const char *output)
{
	struct files f = {};
	struct report report = { .warn = progress_warn,
				 .context = &f.progress };
	int status = -1;

	f.input = input_open(input, &report);
	if (f.input)
		f.output = output_open(output, &report);
	if (f.output) {
		progress_start(&f.progress, output);
		if (output_is_standard(output))
			f.streamed = options->timeline;
		status = rewrite_files(&f, options, &report);
		status = output_close(f.output, !status);
	}
	input_close(f.input);
	return status ? cli_fail_report(&report) : EXIT_SUCCESS;
}
