// SPDX-License-Identifier: MIT
/* Open an input of a merge for its importer. */
#include <stdio.h>
#include <sys/stat.h>

#include "merge-intake.h"

int intake_progress(struct intake *in, int percent, uint64_t amount,
		    const char *unit)
{
	char doing[48];

	if (job_has_turn(in->job)) {
		snprintf(doing, sizeof(doing), "reading file %zu of %zu",
			 in->job->number + 1, in->merge->input_count);
		progress_show(&in->merge->progress, doing, percent, amount,
			      unit);
	}
	return job_is_vain(in->job) ? -1 : 0;
}

static int watch_stream(void *context, uint64_t bytes, bool is_over)
{
	struct intake *in = context;

	if (bytes < PROGRESS_AFTER)
		return -job_is_vain(in->job);
	return intake_progress(in, input_percent(in->file), bytes / 1000000,
			       "MB");
}

static void on_note(void *context, const char *text)
{
	struct intake *in = context;
	const char *name = in->import.stream.name;

	if (strstr(text, name))
		report_warning(&in->job->report, "%s", text);
	else
		import_warn_at(&in->import, NULL, "%s", text);
}

/* What the importer may know before the input has shown its clock. */
static struct import_options options_for(const struct intake *in)
{
	const struct history *log = in->input->history;
	struct input_options given = in->input->options;
	struct import_options options;
	struct timeline *probe = NULL;
	struct report ignored = {};
	struct domain_spec from;

	domain_spec_parse(&from, given.from ?: "realtime", &ignored);
	if (in->merge->skip)
		given.given |= INPUT_BIT(INPUT_SKIP);
	if (log && !from.path)
		probe = timeline_open(log, &from, merge_target(in->merge, log),
				      &ignored);
	options = rules_for_importer(
		&given, given.from ? DOMAIN(from.axis) : NULL, probe, log);
	timeline_close(probe);
	return options;
}

static bool is_regular(const char *path)
{
	struct stat status;

	return strcmp(path, "-") != 0 && !stat(path, &status) &&
	       S_ISREG(status.st_mode);
}

int intake_open(struct intake *in, struct job *job, struct import_sink sink)
{
	struct merge *merge = job->context;
	struct merge_input *input = &merge->inputs[job->number];

	*in = (struct intake){
		merge,
		job,
		input,
		&merge->store.parts[job->number],
		input->pipe ?: input_open(input->path, &job->report),
		.notes = { .warn = on_note, .context = in },
		.own = { INT64_MAX, INT64_MIN },
	};
	input->pipe = NULL;
	if (!in->file)
		return -1;
	input_report_to(in->file, &job->report);
	input_allow_cut(in->file);
	sink.context = in;
	in->import.stream = input_stream(in->file, watch_stream, in);
	in->import.path = is_regular(input->path) ? input->path : NULL;
	in->import.options = options_for(in);
	in->import.sink = sink;
	in->import.report = &job->report;
	return 0;
}

void intake_close(struct intake *in)
{
	conversion_end(&in->conversion, NULL, &(uint64_t){ 0 });
	timeline_close(in->conversion.timeline);
	import_close(&in->import);
	input_close(in->file);
}
