// SPDX-License-Identifier: MIT
/*
 * Give each file of a folder one of the clock logs that were found there. It gets that
 * of the host that it names, or else of its subfolder, of the host that its path names,
 * or of its rank.
 */
#include <ctype.h>

#include "merge.h"
#include "timeline/origin.h"

/* Step from the first *@length bytes of @path to their folder, and return its key. */
static uint64_t key_of_folder(const char *path, size_t *length)
{
	const char *slash = memrchr(path, '/', *length);

	*length = slash ? slash - path : 0;
	return hash_bytes(0, path, *length);
}

int homes_add(struct homes *homes, const char *path, int64_t rank,
	      uint32_t home)
{
	int status = rank == RANK_NONE ? 0 :
					 id_map_put(&homes->ranks, rank, home);

	for (size_t length = strlen(path); length;) {
		uint64_t folder = key_of_folder(path, &length);
		uint32_t other = id_map_get(&homes->folders, folder);

		status |= id_map_put(&homes->folders, folder,
				     other && other != home ? HOME_SEVERAL :
							      home);
	}
	return status;
}

uint32_t homes_of_folder(const struct homes *homes, const char *path,
			 size_t *length)
{
	uint32_t home = 0;

	for (*length = strlen(path); *length && !home;)
		home = id_map_get(&homes->folders, key_of_folder(path, length));
	return home;
}

size_t path_names_host(const char *path, const char *host)
{
	size_t length = strcspn(host, ".");

	/* A number alone is more likely a job's or a rank's. */
	if (strspn(host, "0123456789") >= length)
		return 0;
	for (const char *p = path; *p; p++)
		if ((p == path || !isalnum((unsigned char)p[-1])) &&
		    !strncasecmp(p, host, length) &&
		    !isalnum((unsigned char)p[length]))
			return length;
	return 0;
}

void homes_free(struct homes *homes)
{
	id_map_free(&homes->folders);
	id_map_free(&homes->ranks);
}

/* How much of @path names a folder that holds the file of @log. */
static size_t depth_of(const struct merge_log *log, const char *path)
{
	size_t length = strrchr(log->path, '/') + 1 - log->path;

	return strncmp(log->path, path, length) ? 0 : length;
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
		/* A host's own name counts for more than a container's. */
		depth += name && is_same_host(name, history_host(log->history));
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
	for (size_t i = 0; i < merge->input_count; i++)
		if (is_homeless(merge, &merge->inputs[i]))
			set_log(merge, &merge->inputs[i],
				find_nearest(merge, &merge->inputs[i], NULL,
					     &(bool){ false }));
}

/* The name of the one host that has the longest in the path of @input, or NULL. */
static const char *host_in_path(const struct merge *merge,
				const struct merge_input *input)
{
	const char *best = NULL;
	size_t longest = 0;

	for (size_t i = 0; i < merge->log_count; i++) {
		const struct merge_log *log = &merge->logs[i];
		const char *name = history_host(log->history);
		size_t length;

		if (!log->is_found || !name)
			continue;
		length = path_names_host(
			input->path + depth_of(log, input->path), name);
		if (length > longest)
			best = name;
		else if (length == longest && best && !is_same_host(best, name))
			best = NULL;
		longest = length > longest ? length : longest;
	}
	return best;
}

/* The files that name their hosts have taught @known the logs of folders and ranks. */
static int log_of_nameless(const struct merge *merge, const struct homes *known,
			   const struct merge_input *input)
{
	bool is_unclear = false;
	int nearest = find_nearest(merge, input, NULL, &is_unclear);
	const char *name = host_in_path(merge, input);
	size_t depth;
	uint32_t by_folder = homes_of_folder(known, input->path, &depth);
	uint32_t by_rank = id_map_get(&known->ranks, input->rank);

	if (by_folder && by_folder != HOME_SEVERAL &&
	    (is_unclear || nearest < 0 ||
	     depth >= depth_of(&merge->logs[nearest], input->path)))
		return (int)by_folder - 2;
	if (name && (is_unclear || nearest < 0)) {
		nearest = find_nearest(merge, input, name, &is_unclear);
		return is_unclear ? -1 : nearest;
	}
	if (by_folder == HOME_SEVERAL && by_rank)
		return (int)by_rank - 2;
	return is_unclear ? -1 : nearest;
}

int merge_assign_logs(struct merge *merge)
{
	struct merge_input *input;
	struct homes known = {};
	int status = 0;

	for_each_timed(input, merge) {
		bool is_unclear = false;
		int log;

		if (!merge->log_count || !is_homeless(merge, input) ||
		    origin_is_nameless(input->host, merge->same_hosts))
			continue;
		log = find_nearest(merge, input, input->host, &is_unclear);
		set_log(merge, input, is_unclear ? -1 : log);
		status |= homes_add(&known, input->path, input->rank,
				    input->log + 2);
	}
	for_each_timed(input, merge)
		if (merge->log_count && is_homeless(merge, input) &&
		    origin_is_nameless(input->host, merge->same_hosts))
			set_log(merge, input,
				log_of_nameless(merge, &known, input));
	homes_free(&known);
	return status ? report_no_memory(&merge->report) : 0;
}
