// SPDX-License-Identifier: MIT
/* Group the inputs by their hosts, align those by the job's collectives, and move them. */
#include <ctype.h>

#include "common/array.h"
#include "merge.h"
#include "timeline/origin.h"

/* The number of each host so far plus 1, by a key that tells it, and by its files. */
struct known_hosts {
	struct id_map keys;
	struct homes homes;
};

enum key_kind {
	KEY_LOG = 1,
	KEY_NAME,
	KEY_RANK,
	KEY_INPUT,
};

static bool has_calls(const struct merge_input *input)
{
	return input->calls.series_count || input->calls.unusable;
}

/* Names that differ after their first dot share a hash, and take the next free key. */
static uint64_t key_of_name(const struct merge *merge,
			    const struct id_map *known, const char *name)
{
	uint64_t key = KEY_NAME;
	uint32_t number;

	for (const char *p = name; *p && *p != '.'; p++)
		key = hash_word(key, tolower((unsigned char)*p));
	while ((number = id_map_get(known, key)) &&
	       !is_same_host(name, merge->host_inputs[number - 1]->host))
		key++;
	return key;
}

/* What tells the host of @input, or 0. A lone log does so only if it @is_trusted. */
static uint64_t key_of_host(const struct merge *merge,
			    const struct id_map *known,
			    const struct merge_input *input, bool is_trusted)
{
	bool is_nameless = origin_is_nameless(input->host, NULL);

	if (is_nameless && merge->log_count <= 1 && !is_trusted)
		return 0;
	if (input->history && !input->has_other_host)
		return hash_word(KEY_LOG, input->log < 0 ?
						  0 :
						  merge->logs[input->log].host);
	if (!origin_is_nameless(input->host, merge->same_hosts))
		return key_of_name(merge, known, input->host);
	return is_nameless ? 0 : KEY_NAME;
}

/* Put @input on the host of @key, which is made if it is new. */
static int join(struct merge *merge, struct known_hosts *known,
		struct merge_input *input, uint64_t key, bool is_rank)
{
	struct alignment *job = &merge->job;
	struct align_host fresh = { .is_rank = is_rank };
	size_t count = job->host_count;
	uint32_t number = id_map_get(&known->keys, key);

	if (!number) {
		if (ARRAY_APPEND(merge->host_inputs, count, input) ||
		    ARRAY_APPEND(job->hosts, job->host_count, fresh))
			return -1;
		number = job->host_count;
	}
	input->host_number = (int)number - 1;
	return id_map_put(&known->keys, key, number) ?:
		       homes_add(&known->homes, input->path,
				 has_calls(input) ? input->rank : RANK_NONE,
				 number);
}

/* The number plus 1 of the one host whose name is the longest in @path, or 0. */
static uint32_t host_in_path(const struct merge *merge, const char *path)
{
	uint32_t number = 0;
	size_t longest = 0;

	for (size_t i = 0; i < merge->job.host_count; i++) {
		size_t length =
			path_names_host(path, merge->host_inputs[i]->host);

		if (length && length >= longest)
			number = length > longest ? i + 1 : 0;
		longest = length > longest ? length : longest;
	}
	return number;
}

/* A file that tells no host goes with the rest of its folder, its name, or its rank. */
static void follow_others(const struct merge *merge, const struct homes *homes,
			  struct merge_input *input)
{
	size_t depth;
	uint32_t number = homes_of_folder(homes, input->path, &depth);

	if (!number || number == HOME_SEVERAL)
		number = host_in_path(merge, input->path + depth);
	if (!number)
		number = id_map_get(&homes->ranks, input->rank);
	input->host_number = (int)number - 1;
}

/* If a log's rank runs on another host, the log's name counts those of its own. */
static void forget_local_ranks(struct merge *merge, const struct homes *homes)
{
	struct merge_input *input;

	for_each_timed(input, merge) {
		int host = (int)id_map_get(&homes->ranks, input->rank) - 1;

		if (input->may_be_local && host >= 0 &&
		    host != input->host_number)
			input->rank = RANK_NONE;
		merge->store.parts[input - merge->inputs].origin.rank =
			input->rank;
	}
}

/* If the ranks @are_apart, those that name no host are not put on that of a lone log. */
static int group_inputs(struct merge *merge, struct known_hosts *known,
			bool are_apart)
{
	struct merge_input *input;
	uint64_t key;

	for_each_timed(input, merge) {
		input->host_number = -1;
		key = key_of_host(merge, &known->keys, input,
				  !are_apart && has_calls(input));
		if (key && join(merge, known, input, key, false))
			return -1;
	}
	for_each_timed(input, merge) {
		key = input->rank != RANK_NONE ?
			      hash_word(KEY_RANK, input->rank) :
			      hash_word(KEY_INPUT, input - merge->inputs);
		if (input->host_number < 0 && has_calls(input) &&
		    join(merge, known, input, key, true))
			return -1;
	}
	for_each_timed(input, merge) {
		if (input->host_number >= 0)
			continue;
		follow_others(merge, &known->homes, input);
		key = are_apart ? 0 :
				  key_of_host(merge, &known->keys, input, true);
		if (input->host_number < 0 && key &&
		    join(merge, known, input, key, false))
			return -1;
		if (merge->job.host_count == 1)
			input->host_number = 0;
	}
	forget_local_ranks(merge, &known->homes);
	return 0;
}

static int describe_inputs(struct merge *merge)
{
	struct alignment *job = &merge->job;

	job->inputs = calloc(merge->input_count, sizeof(*job->inputs));
	if (!job->inputs)
		return -1;
	job->input_count = merge->input_count;
	for (size_t i = 0; i < merge->input_count; i++) {
		const struct merge_input *input = &merge->inputs[i];
		struct align_host *host;
		uint64_t bound;

		if (input->host_number < 0)
			continue;
		job->inputs[i] = (struct align_input){
			input->calls,
			input->host_number,
			input->rank,
			(int64_t)input->stamping.resolution,
			.is_shown = merge->store.parts[i].count,
		};
		host = &job->hosts[input->host_number];
		/* A coarse log says nothing of where the host's calls are. */
		bound = merge_bound_to_utc(
			merge, input,
			has_calls(input) ? input->bound : input->clock_bound);
		if (bound > (uint64_t)host->log_bound)
			host->log_bound = bound < ALIGN_OPEN ? (int64_t)bound :
							       ALIGN_OPEN;
	}
	return 0;
}

static int64_t corrected(const struct correction *line, int64_t time)
{
	if (time == END_NEVER)
		return time;
	return (int64_t)wide_clamp((wide_t)time + correction_at(line, time), 0,
				   END_NEVER - 1);
}

/* A correction never runs backwards, so the records stay in their order. */
static int move_part(struct job *job)
{
	struct merge *merge = job->context;
	const struct merge_input *input = &merge->inputs[job->number];
	struct part *part = &merge->store.parts[job->number];
	struct correction line;

	if (input->host_number < 0 || !part->count ||
	    !merge->job.hosts[input->host_number].is_moved)
		return 0;
	line = merge->job.hosts[input->host_number].correction;
	for (size_t i = 0; i < part->count; i++) {
		struct record *record = &part->records[i];

		record->time = corrected(&line, record->time);
		if (record_is_slice(record))
			record->end = corrected(&line, record->end);
	}
	part->correction =
		correction_at(&line, part->first / 2 + part->last / 2);
	part->first = corrected(&line, part->first);
	part->last = corrected(&line, part->last);
	return 0;
}

/* Returns as align_job() does. */
static int try_hosts(struct merge *merge, bool are_apart)
{
	struct known_hosts known = {};
	const struct merge_input *input;
	int status = group_inputs(merge, &known, are_apart) ?:
			     describe_inputs(merge);

	id_map_free(&known.keys);
	homes_free(&known.homes);
	for_each_timed(input, merge)
		merge->job.is_trial |= !are_apart && input->history &&
				       merge->log_count <= 1 &&
				       has_calls(input) &&
				       origin_is_nameless(input->host, NULL);
	return status ?: align_job(&merge->job);
}

int merge_align(struct merge *merge)
{
	const struct jobs moves = { merge->threads, merge->input_count, merge,
				    .work = move_part };
	int status = try_hosts(merge, false);

	if (status > 0) {
		merge_free_alignment(merge);
		status = try_hosts(merge, true);
	}
	if (status)
		return report_no_memory(&merge->report);
	merge->store.job = &merge->job;
	if (merge->no_align || !merge->job.meeting_count)
		return 0;
	return jobs_run(&moves, &merge->report);
}

int64_t merge_corrected(const struct merge *merge,
			const struct merge_input *input, int64_t time)
{
	if (merge->no_align || input->host_number < 0)
		return time;
	return corrected(&merge->job.hosts[input->host_number].correction,
			 time);
}

void merge_free_alignment(struct merge *merge)
{
	free(merge->job.inputs);
	free(merge->job.hosts);
	free(merge->job.ranks);
	free(merge->host_inputs);
	merge->job = (struct alignment){};
	merge->host_inputs = NULL;
}
