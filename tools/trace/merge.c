// SPDX-License-Identifier: MIT
/* rawclock merge: load the logs, import the inputs, and write their events. */
#include <stdlib.h>

#include "common/cli.h"
#include "common/hash.h"
#include "io/output.h"
#include "merge.h"
#include "verbs.h"

/* Fewer events are written before anyone could read a report of progress. */
#define PROGRESS_EVENTS 100000

struct destination {
	struct merge *merge;
	struct output *output;
};

static int load_log(struct job *job)
{
	struct merge *merge = job->context;
	struct merge_log *log = &merge->logs[job->number];

	log->history = log->history ?: history_load(log->path, &job->report);
	return log->history ? history_share(log->history, &job->report) : -1;
}

static int count_events(void *context, size_t number)
{
	struct merge *merge = context;
	const struct part *part = &merge->store.parts[number];

	merge->event_count += part->count;
	if (merge->event_count <= STORE_MAX_EVENTS)
		return 0;
	return report_error(&merge->report, "%s: " STORE_IS_FULL, part->name);
}

static int on_write(void *context, const void *data, size_t size, size_t done)
{
	struct destination *to = context;
	size_t count = to->merge->event_count;

	if (count >= PROGRESS_EVENTS)
		progress_show(&to->merge->progress, "writing",
			      (int)(done * 100 / count), count, "events");
	to->merge->written += size;
	return output_write(to->output, data, size);
}

static int run_jobs(struct merge *merge, size_t count,
		    int (*work)(struct job *job),
		    int (*finish)(void *context, size_t number))
{
	const struct jobs jobs = { merge->threads, count, merge, work, finish };

	return jobs_run(&jobs, &merge->report);
}

static int merge_into(struct merge *merge, struct output *output)
{
	struct destination destination = { merge, output };
	const struct export_sink sink = { &destination, on_write };
	size_t count = merge->input_count;

	if (run_jobs(merge, merge->log_count, load_log, NULL))
		return -1;
	merge_number_hosts(merge);
	merge_lend_logs(merge);
	if (merge_join_reference(merge) ||
	    domain_spec_load(&merge->to, &merge->report) ||
	    run_jobs(merge, count, merge_survey_input, NULL) ||
	    merge_plan(merge) ||
	    run_jobs(merge, count, merge_check_input, NULL) ||
	    run_jobs(merge, count, merge_read_input, count_events) ||
	    merge_check_hosts(merge) || merge_check_system(merge) ||
	    merge_choose_events(merge) || merge_align(merge) ||
	    merge_choose_hosts(merge) || merge_check_zones(merge) ||
	    merge_check_left(merge) || merge_cut_window(merge))
		return -1;
	merge->store.axis = merge->to.axis;
	return export_write(&merge->store, merge->exporter, &sink,
			    merge->threads);
}

static int run(struct merge *merge)
{
	struct output *output;
	int status;

	if (merge_expand_folders(merge) ||
	    store_init(&merge->store, merge->input_count, &merge->report))
		return -1;
	output = merge_open_output(merge);
	if (!output)
		return -1;
	status = output_close(output, !merge_into(merge, output));
	progress_clear(&merge->progress);
	if (status)
		return -1;
	merge_print_summary(merge);
	merge_check_overlap(merge);
	merge_check_size(merge);
	return 0;
}

/* What concerns many inputs alike is said for the first of them. */
static void warn_once(void *context, const char *text)
{
	uint64_t hash = hash_bytes(0, text, strlen(text));
	struct merge *merge = context;

	if (!id_map_get(&merge->said, hash))
		progress_warn(&merge->progress, text);
	id_map_put(&merge->said, hash, 1);
}

int merge_main(int argc, char **argv)
{
	struct merge merge = {
		.report = { .warn = warn_once, .context = &merge },
	};
	int status;

	merge_parse_options(&merge, argc, argv);
	progress_start(&merge.progress, merge.output);
	status = run(&merge) ? cli_fail_report(&merge.report) : EXIT_SUCCESS;
	store_free(&merge.store);
	for (size_t i = 0; i < merge.log_count; i++)
		history_free(merge.logs[i].history);
	for (size_t i = 0; i < merge.input_count; i++) {
		input_close(merge.inputs[i].pipe);
		domain_spec_unload(&merge.inputs[i].from);
		calls_free(&merge.inputs[i].calls);
		free(merge.inputs[i].fault);
		free(merge.inputs[i].found_path);
	}
	merge_free_alignment(&merge);
	history_free(merge.system);
	domain_spec_unload(&merge.to);
	id_map_free(&merge.said);
	free(merge.logs);
	free(merge.inputs);
	return status;
}
