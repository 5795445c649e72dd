// SPDX-License-Identifier: MIT
/*
 * Give each file of a folder one of the clock logs that were found there. It gets that
 * of the host that it names, or else of its rank, or else of its subfolder.
 */
#include "merge.h"
#include "timeline/origin.h"

/* How much of @path names a folder that holds the file of @log. */
static size_t depth_of(const struct merge_log *log, const char *path)
{
	const char *file = log->history->first_file;
	size_t length = strrchr(file, '/') + 1 - file;

	return strncmp(file, path, length) ? 0 : length;
}

/* Of several boots of a host, the one that had the input's first time is better. */
static bool covers(const struct merge_log *log, const struct merge_input *input)
{
	return input->clock &&
	       timeline_try(log->history, &input->from,
			    input->from.axis == RAWCLOCK_RAW ?
				    RAWCLOCK_MONOTONIC :
				    RAWCLOCK_RAW,
			    merge_first_time(input), &(int64_t){ 0 });
}

static bool are_namesakes(const struct merge_log *a, const struct merge_log *b)
{
	return history_host(a->history) && history_host(b->history) &&
	       is_same_host(history_host(a->history), history_host(b->history));
}

/*
 * The nearest of the logs that know the host @name, or of all if that is NULL. If those
 * that are nearest are of several hosts, *@is_unclear is set.
 */
static int find_nearest(const struct merge *merge,
			const struct merge_input *input, const char *name,
			bool *is_unclear)
{
	size_t best_depth = 0;
	int best = -1;

	for (int i = 0; i < (int)merge->log_count; i++) {
		const struct merge_log *log = &merge->logs[i];
		size_t depth;

		if (!log->is_found ||
		    (name && (!history_host(log->history) ||
			      !origin_is_host(log->history, name, NULL))))
			continue;
		depth = depth_of(log, input->path) + !!name;
		if (depth > best_depth) {
			*is_unclear = false;
			best_depth = depth;
			best = i;
		} else if (depth && depth == best_depth) {
			*is_unclear |= !are_namesakes(log, &merge->logs[best]);
			if (!*is_unclear && !covers(&merge->logs[best], input))
				best = i;
		}
	}
	return best;
}

static bool is_homeless(const struct merge *merge,
			const struct merge_input *input)
{
	return input->found_path &&
	       (input->log < 0 || merge->logs[input->log].is_found);
}

static void set_log(const struct merge *merge, struct merge_input *input,
		    int log)
{
	input->log = log;
	input->history = log < 0 ? NULL : merge->logs[log].history;
}

void merge_lend_logs(struct merge *merge)
{
	for (size_t i = 0; merge->log_count > 1 && i < merge->input_count; i++)
		if (is_homeless(merge, &merge->inputs[i]))
			set_log(merge, &merge->inputs[i],
				find_nearest(merge, &merge->inputs[i], NULL,
					     &(bool){ false }));
}

int merge_assign_logs(struct merge *merge)
{
	struct id_map ranks = {};
	struct merge_input *input;
	int status = 0;

	for (int named = 1; named >= 0 && merge->log_count > 1; named--) {
		for_each_timed(input, merge) {
			bool is_unclear = false;
			int log = -1;

			if (!is_homeless(merge, input) ||
			    origin_is_nameless(input->host,
					       merge->same_hosts) == named)
				continue;
			if (named)
				log = find_nearest(merge, input, input->host,
						   &is_unclear);
			else if (input->rank != RANK_NONE)
				log = (int)id_map_get(&ranks, input->rank) - 1;
			if (log < 0)
				log = find_nearest(merge, input, NULL,
						   &is_unclear);
			set_log(merge, input, is_unclear ? -1 : log);
			if (named && input->rank != RANK_NONE)
				status |= id_map_put(&ranks, input->rank,
						     input->log + 1);
		}
	}
	id_map_free(&ranks);
	if (status)
		return report_no_memory(&merge->report);
	for_each_timed(input, merge)
		if (input->found_path && merge->log_count > 1 &&
		    input->log < 0 &&
		    !(merge_clocks_of(input) & AXIS_BIT(merge->to.axis)))
			return report_error(
				&merge->report,
				"%s: it needs a clock log, and neither a host's name nor its folder tells which; put it into a subfolder with that log",
				input->path);
	return 0;
}
