// SPDX-License-Identifier: MIT
/* Group the inputs by their hosts, align those by the job's collectives, and move them. */
#include <ctype.h>

#include "common/array.h"
#include "merge.h"
#include "timeline/origin.h"

/* In a table of hosts by their folders: that folder has files of several. */
#define SEVERAL UINT32_MAX

enum key_kind {
	KEY_LOG = 1,
	KEY_NAME,
	KEY_RANK,
	KEY_FOLDER,
	KEY_INPUT,
};

/* "node7" and "Node7.example.org" are one host, but an address needs all its parts. */
static uint64_t key_of_name(const char *name)
{
	uint64_t key = KEY_NAME;

	for (const char *p = name; *p && (*p != '.' || is_digit(*name)); p++)
		key = hash_word(key, tolower((unsigned char)*p));
	return key;
}

/* What tells the host of @input for certain, or 0. */
static uint64_t key_of_host(const struct merge *merge,
			    const struct merge_input *input)
{
	if (input->log >= 0 && !input->has_other_host)
		return hash_word(KEY_LOG, merge->logs[input->log].host);
	if (input->history && !input->has_other_host)
		return KEY_LOG;
	if (!origin_is_nameless(input->host, merge->same_hosts))
		return key_of_name(input->host);
	return origin_is_nameless(input->host, NULL) ? 0 : KEY_NAME;
}

static uint64_t key_of_folder(const struct merge_input *input)
{
	const char *slash = strrchr(input->path, '/');

	return hash_bytes(KEY_FOLDER, input->path,
			  slash ? slash - input->path : 0);
}

/* Put @input on the host of @key, which is made if it is new. */
static int join(struct merge *merge, struct id_map *known,
		struct merge_input *input, uint64_t key, bool is_rank)
{
	struct alignment *job = &merge->job;
	uint64_t folder = key_of_folder(input);
	uint32_t number = id_map_get(known, key), neighbour;
	size_t count = job->host_count;

	if (!number) {
		if (ARRAY_APPEND(merge->host_inputs, count, input) ||
		    ARRAY_APPEND(job->hosts, job->host_count,
				 (struct align_host){ .is_rank = is_rank }))
			return -1;
		number = job->host_count;
	}
	input->host_number = (int)number - 1;
	neighbour = id_map_get(known, folder);
	return id_map_put(known, key, number) ||
	       id_map_put(known, folder,
			  neighbour && neighbour != number ? SEVERAL :
							     number) ||
	       (input->rank != RANK_NONE &&
		id_map_put(known, hash_word(KEY_RANK, input->rank), number));
}

/* A file that tells no host goes with its rank, or else with the rest of its folder. */
static int group_inputs(struct merge *merge, struct id_map *known)
{
	struct merge_input *input;

	for_each_timed(input, merge)
		if (key_of_host(merge, input) &&
		    join(merge, known, input, key_of_host(merge, input), false))
			return -1;
	for_each_timed(input, merge)
		if (input->host_number < 0 &&
		    (input->calls.series_count || input->calls.unusable) &&
		    join(merge, known, input,
			 input->rank != RANK_NONE ?
				 hash_word(KEY_RANK, input->rank) :
				 hash_word(KEY_INPUT, input - merge->inputs),
			 true))
			return -1;
	for_each_timed(input, merge) {
		uint32_t number =
			id_map_get(known, hash_word(KEY_RANK, input->rank)) ?:
				id_map_get(known, key_of_folder(input));

		if (input->host_number < 0 && number != SEVERAL)
			input->host_number = (int)number - 1;
		if (merge->job.host_count == 1)
			input->host_number = 0;
	}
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
		bound = merge_bound_to_utc(merge, input);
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

int merge_align(struct merge *merge)
{
	const struct jobs moves = { merge->threads, merge->input_count, merge,
				    .work = move_part };
	struct id_map known = {};
	int status = group_inputs(merge, &known) || describe_inputs(merge) ||
		     align_job(&merge->job);

	id_map_free(&known);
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
}
