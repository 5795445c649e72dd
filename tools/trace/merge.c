// SPDX-License-Identifier: MIT
/* rawclock merge: read every input, sort the events, and write them. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/cli.h"
#include "io/output.h"
#include "merge.h"
#include "verbs.h"

/* Fewer events are written before anyone could read a report of progress. */
#define PROGRESS_EVENTS 100000

struct destination {
	struct merge *merge;
	struct output *output;
};

/* Find a mistyped name now, and not after the inputs before it were read. */
static int check_file(struct merge *merge, const char *path)
{
	bool is_stdin = !strcmp(path, "-");

	if (!is_stdin && access(path, R_OK))
		return report_error(&merge->report, "%s: %s", path,
				    strerror(errno));
	if (output_is_file(merge->output, is_stdin ? NULL : path))
		return report_error(&merge->report,
				    "%s: this is also an input; name another",
				    output_name(merge->output));
	return 0;
}

static int check_files(struct merge *merge)
{
	for (size_t i = 0; i < merge->input_count; i++) {
		const char *from = merge->inputs[i].options.from;
		const char *equals = from ? strchr(from, '=') : NULL;

		if (check_file(merge, merge->inputs[i].path) ||
		    (equals && check_file(merge, equals + 1)))
			return -1;
	}
	for (size_t i = 0; i < merge->log_count; i++)
		if (check_file(merge, merge->logs[i].path))
			return -1;
	return merge->to.path ? check_file(merge, merge->to.path) : 0;
}

static int load_logs(struct merge *merge)
{
	for (size_t i = 0; i < merge->log_count; i++) {
		struct merge_log *log = &merge->logs[i];

		log->history = history_load(log->path, &merge->report);
		if (!log->history)
			return -1;
	}
	merge_number_hosts(merge);
	return domain_spec_load(&merge->to, &merge->report);
}

static void show_events(struct merge *merge, const char *doing, int percent)
{
	if (merge->store.count >= PROGRESS_EVENTS)
		progress_show(&merge->progress, doing, percent,
			      merge->store.count, "events");
}

static int on_write(void *context, const void *data, size_t size, size_t done)
{
	struct destination *to = context;

	show_events(to->merge, "writing",
		    percent_of(done, to->merge->store.count));
	return output_write(to->output, data, size);
}

static int merge_into(struct merge *merge, struct output *output)
{
	struct destination destination = { merge, output };

	if (load_logs(merge))
		return -1;
	for (size_t i = 0; i < merge->input_count; i++)
		if (merge_read_input(merge, &merge->inputs[i]))
			return -1;
	show_events(merge, "sorting", -1);
	if (store_sort(&merge->store))
		return -1;
	merge_cut_window(merge);
	return export_write(&merge->store, merge->exporter,
			    &(struct export_sink){ &destination, on_write });
}

static int run(struct merge *merge)
{
	struct output *output;
	int status;

	if (check_files(merge))
		return -1;
	output = output_open(merge->output, &merge->report);
	if (!output)
		return -1;
	status = output_close(output, !merge_into(merge, output));
	progress_clear(&merge->progress);
	if (status)
		return -1;
	merge_print_summary(merge);
	merge_check_overlap(merge);
	return 0;
}

int merge_main(int argc, char **argv)
{
	struct merge merge = {
		.report = { .warn = progress_warn, .context = &merge.progress },
	};
	int status;

	merge_parse_options(&merge, argc, argv);
	progress_start(&merge.progress, merge.output);
	store_init(&merge.store, &merge.report);
	status = run(&merge) ? cli_fail_report(&merge.report) : EXIT_SUCCESS;
	store_free(&merge.store);
	for (size_t i = 0; i < merge.log_count; i++)
		history_free(merge.logs[i].history);
	history_free(merge.system);
	free(merge.logs);
	free(merge.inputs);
	return status;
}
