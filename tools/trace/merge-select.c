// SPDX-License-Identifier: MIT
/* --rank, --pid and --step choose what is written. */
#include <inttypes.h>
#include <stdlib.h>

#include "common/decimal.h"
#include "merge.h"

/* A browser has 2 GB for a parsed trace, which is about four times its file. */
#define BROWSER_BYTES 500000000

/* Take "N" or "N-M" off *@text, with any comma after it. */
static bool take_range(const char **text, struct scope_range *range)
{
	const char *end = strchrnul(*text, ',');
	const char *dash = skip_digits(*text, end);
	const char *second = dash < end && *dash == '-' ? dash + 1 : *text;
	bool is_good = skip_digits(second, end) == end &&
		       !decimal_parse(*text, dash, 0, &range->first) &&
		       !decimal_parse(second, end, 0, &range->last) &&
		       range->first <= range->last;

	*text = *end ? end + 1 : NULL;
	return is_good;
}

bool merge_is_list(const char *list)
{
	struct scope_range range;

	while (list)
		if (!take_range(&list, &range))
			return false;
	return true;
}

static bool is_listed(const char *list, int64_t number)
{
	struct scope_range range;

	while (list && take_range(&list, &range))
		if (number >= range.first && number <= range.last)
			return true;
	return false;
}

int64_t merge_rank_in_name(const char *path)
{
	int64_t rank = RANK_NONE, number;

	for (const char *p = path, *end; (p = strcasestr(p, "rank"));) {
		bool is_first = p == path || p[-1] == '/';
		bool is_word = is_first || !is_alpha(p[-1]);
		bool is_local = p - path > 5 && !strncasecmp(p - 6, "local", 5);

		p += strlen("rank");
		p += *p && strchr("-_.", *p);
		end = p + strspn(p, "0123456789");
		/* A folder such as lora_rank8 is of no rank. */
		if (strchr(end, '/') && (!is_first || *end != '/'))
			continue;
		if (is_word && !is_local && !decimal_parse(p, end, 0, &number))
			rank = number;
	}
	return rank;
}

bool merge_hides_rank(const struct merge *merge, int64_t rank)
{
	return merge->ranks && rank != RANK_NONE &&
	       !is_listed(merge->ranks, rank);
}

static void drop_all_events(struct merge *merge, size_t i)
{
	struct part *part = &merge->store.parts[i];

	merge->inputs[i].unchosen += part->count;
	part->count = 0;
	part->first = END_NEVER;
	tracks_free(&part->tracks);
}

/* What has no process, such as a GPU or a CPU, stays if one of its file's is chosen. */
static int choose_pids(struct merge *merge, size_t i, bool *has_any)
{
	struct part *part = &merge->store.parts[i];
	const struct track *all = part->tracks.all;
	bool *is_hidden = calloc(part->tracks.count + 1, sizeof(*is_hidden));
	bool has_chosen = false, has_others = false;
	size_t kept = 0;

	if (!is_hidden)
		return report_no_memory(&merge->report);
	for (uint32_t track = 1; track < part->tracks.count; track++) {
		bool is_own = !all[track].parent && all[track].id > 0;

		is_hidden[track] =
			is_own ? !is_listed(merge->pids, all[track].id) :
				 is_hidden[all[track].parent];
		has_chosen |= is_own && !is_hidden[track];
		has_others |= is_hidden[track];
	}
	for (size_t j = 0; j < part->count; j++)
		if (!is_hidden[part->records[j].track] ||
		    record_is_sched(&part->records[j]))
			part->records[kept++] = part->records[j];
	free(is_hidden);
	merge->inputs[i].unchosen += part->count - kept;
	part->count = kept;
	if (has_others && !has_chosen)
		drop_all_events(merge, i);
	*has_any |= has_chosen;
	return 0;
}

int merge_choose_events(struct merge *merge)
{
	bool has_rank = !merge->ranks, has_pid = !merge->pids;

	for (size_t i = 0; i < merge->input_count; i++) {
		int64_t rank = merge->inputs[i].rank;

		if (merge_hides_rank(merge, rank) &&
		    !merge->inputs[i].may_be_local)
			drop_all_events(merge, i);
		else if (merge->pids && choose_pids(merge, i, &has_pid))
			return -1;
		has_rank |= rank != RANK_NONE && !merge_hides_rank(merge, rank);
	}
	if (has_rank && has_pid)
		return 0;
	return report_error(&merge->report, "no input has any of --%s %s",
			    has_rank ? "pid" : "rank",
			    has_rank ? merge->pids : merge->ranks);
}

int merge_choose_hosts(struct merge *merge)
{
	bool *is_chosen = calloc(merge->job.host_count + 1, sizeof(*is_chosen));
	bool *has_ranks = calloc(merge->job.host_count + 1, sizeof(*has_ranks));
	const struct merge_input *input;
	bool has_room = is_chosen && has_ranks;

	for_each_timed(input, merge) {
		if (!has_room || input->host_number < 0 ||
		    input->rank == RANK_NONE)
			continue;
		has_ranks[input->host_number] = true;
		is_chosen[input->host_number] |=
			!merge_hides_rank(merge, input->rank);
	}
	for_each_timed(input, merge)
		if (merge_hides_rank(merge, input->rank) ||
		    (has_room && input->host_number >= 0 &&
		     has_ranks[input->host_number] &&
		     !is_chosen[input->host_number]))
			drop_all_events(merge, input - merge->inputs);
	free(is_chosen);
	free(has_ranks);
	return has_room ? 0 : report_no_memory(&merge->report);
}

int merge_find_steps(struct merge *merge, struct scope_range *range)
{
	struct scope_range known = { INT64_MAX, INT64_MIN };
	const struct merge_input *input;

	*range = known;
	for_each_timed(input, merge) {
		const struct training_step *step = input->calls.steps;

		if (merge_hides_rank(merge, input->rank))
			continue;
		for (size_t i = 0; i < input->calls.step_count; i++, step++) {
			known.first =
				(int64_t)wide_min(known.first, step->number);
			known.last =
				(int64_t)wide_max(known.last, step->number);
			if (!is_listed(merge->steps, step->number))
				continue;
			range->first = (int64_t)wide_min(
				range->first,
				merge_corrected(merge, input, step->start));
			range->last = (int64_t)wide_max(
				range->last,
				merge_corrected(merge, input, step->end));
		}
	}
	if (range->first <= range->last)
		return 0;
	if (known.first > known.last)
		return report_error(
			&merge->report,
			"--step needs PyTorch's ProfilerStep, which no input has; use --start and --end");
	return report_error(
		&merge->report,
		"no input has --step %s; they have steps from %" PRId64
		" to %" PRId64,
		merge->steps, known.first, known.last);
}

void merge_check_size(struct merge *merge)
{
	uint64_t ranks = 0, first = INT64_MAX;
	struct buffer advice = {};
	const struct merge_input *input;
	int32_t step = STEP_NONE;

	if (merge->exporter != export_perfetto ||
	    merge->written <= BROWSER_BYTES)
		return;
	for_each_timed(input, merge) {
		if (input->rank == RANK_NONE ||
		    merge_hides_rank(merge, input->rank))
			continue;
		ranks += !!input->calls.series_count;
		first = (uint64_t)input->rank < first ? (uint64_t)input->rank :
							first;
		if (input->calls.step_count > 1)
			step = input->calls.steps[input->calls.step_count / 2]
				       .number;
	}
	ranks = ranks * BROWSER_BYTES / merge->written;
	if (ranks)
		buffer_printf(&advice, "--rank %" PRIu64 "-%" PRIu64 ", or ",
			      first, first + ranks - 1);
	if (step != STEP_NONE)
		buffer_printf(&advice, "--step %" PRId32 ", or ", step);
	report_warning(
		&merge->report,
		"warning: the trace has %" PRIu64
		" MB, and a browser opens about %d; cut it down with %s--start and --end",
		merge->written / 1000000, BROWSER_BYTES / 1000000,
		advice.data ?: "");
	buffer_free(&advice);
}
