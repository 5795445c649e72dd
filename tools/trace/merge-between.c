// SPDX-License-Identifier: MIT
/* The closing lines on the hosts' clock logs, and the bound between the hosts. */
#include <stdio.h>
#include <stdlib.h>

#include "dump-notes.h"
#include "merge.h"
#include "timeline/service.h"

/* What holds for a host where it was does not hold where it is. */
static bool keeps_log_bound(const struct merge *merge,
			    const struct align_host *host)
{
	return !host->contradicts_logs && (!host->is_moved || merge->no_align);
}

/* If @of_clocks is set, leave out the inputs' own errors, such as their resolution. */
static uint64_t bound_by_logs(const struct merge *merge, bool of_clocks)
{
	const struct alignment *job = &merge->job;
	uint64_t *bounds = calloc(job->host_count + 1, sizeof(*bounds));
	bool has_bound = bounds && job->host_count > 1;
	const struct merge_input *input;
	struct widest_two widest = {};

	for_each_timed(input, merge) {
		uint64_t bound = merge_bound_to_utc(
			merge, input,
			of_clocks ? input->clock_bound : input->bound);

		if (input->host_number < 0)
			has_bound &= !!input->found_path;
		else if (has_bound && bound > bounds[input->host_number])
			bounds[input->host_number] = bound;
	}
	for (size_t i = 0; has_bound && i < job->host_count; i++) {
		has_bound = bounds[i] < ALIGN_OPEN &&
			    keeps_log_bound(merge, &job->hosts[i]);
		widest_two_take(&widest, (int64_t)bounds[i]);
	}
	free(bounds);
	return has_bound ? (uint64_t)widest.first + widest.second :
			   TIMELINE_UNBOUNDED;
}

static uint64_t bound_between_hosts(const struct merge *merge)
{
	const struct alignment *job = &merge->job;
	uint64_t by_logs = bound_by_logs(merge, false);
	int64_t by_calls = job->meeting_count && job->host_count > 1 ?
				   align_bound(job, !merge->no_align) :
				   ALIGN_OPEN;

	if (merge->contradicts_services)
		return TIMELINE_UNBOUNDED;
	return by_calls < ALIGN_OPEN && (uint64_t)by_calls < by_logs ?
		       (uint64_t)by_calls :
		       by_logs;
}

/* What the dates of the reference add to the realtime of @snapshot, in seconds. */
static double correction_of(const struct history *log,
			    struct rawclock_snapshot snapshot)
{
	struct estimate at;

	if (!reference_date(log, snapshot.generation, snapshot.ns[RAWCLOCK_RAW],
			    &at))
		return 0;
	return (double)(at.value - snapshot.ns[RAWCLOCK_REALTIME]) /
	       NSEC_PER_SEC;
}

static void print_exchanges(const struct history *log)
{
	if (log->origin.serving_count)
		fputs(": it is the reference, and its raw clock corrects",
		      stderr);
	else
		fprintf(stderr, ": %zu exchanges with the reference correct",
			log->reference.exchanges);
	fprintf(stderr, " realtime by %+.6f to %+.6f s\n",
		correction_of(log, log->samples.bases->snapshot),
		correction_of(log, sample_store_last(&log->samples)));
}

/* Name each log that was recorded with --reference in vain. */
static void print_unlinked(const struct merge *merge)
{
	for (size_t i = 0; i < merge->log_count; i++) {
		const struct merge_log *log = &merge->logs[i];
		const struct history *history = log->history;

		if (log->is_linked || !*history->origin.reference)
			continue;
		fprintf(stderr, "%s: its reference ", log->path);
		dump_print_name(stderr, history->origin.reference);
		fputs(history->reference.count ||
				      history->origin.serving_count ?
			      " is not that of the other logs\n" :
			      " never answered\n",
		      stderr);
	}
}

static void print_log(const struct merge *merge, const struct merge_log *log)
{
	const struct history *history = log->history;
	char service[SERVICE_TEXT_SIZE];

	fputs(log->path, stderr);
	if (history_host(history)) {
		fputs(", from host ", stderr);
		dump_print_name(stderr, history_host(history));
	}
	if (history->reference.is_used) {
		print_exchanges(history);
		return;
	}
	fprintf(stderr, ": %s%s\n", service_describe(history, service),
		merge_is_corrected(merge, history) ?
			"" :
			", so its times are uncorrected");
}

static void print_uncorrected(const struct merge *merge,
			      const struct merge_input *input)
{
	if (input->host_number < 0 &&
	    (merge->job.meeting_count || input->found_path))
		fprintf(stderr,
			"%s: nothing tells its host, so it stays on its own clock; put the host's name into its path\n",
			input->path);
	else if (input->log < 0 && merge->log_count &&
		 !merge->job.meeting_count)
		fprintf(stderr,
			"%s: it has no --log%s, so its times are uncorrected\n",
			input->path,
			*input->host ? " of the host that it names" : "");
}

/* A log may go on for hours after the collectives, which say nothing of that time. */
static void print_growth(const struct merge *merge, uint64_t bound)
{
	const struct merge_input *input;
	char text[BOUND_SIZE];
	wide_t beyond = 0;

	if (bound == TIMELINE_UNBOUNDED ||
	    bound == bound_by_logs(merge, false) ||
	    bound >= bound_by_logs(merge, true))
		return;
	for_each_timed(input, merge) {
		const struct part *part =
			&merge->store.parts[input - merge->inputs];
		const struct correction *line;

		if (input->host_number < 0 || !part->count)
			continue;
		line = &merge->job.hosts[input->host_number].correction;
		if (line->first <= line->last)
			beyond = wide_max(
				beyond,
				wide_max((wide_t)line->first + line->value -
						 part->first,
					 (wide_t)part->last - line->last -
						 line->value));
	}
	/* Both hosts may stray, and a drift is not followed for ever. */
	beyond = 2 * beyond / ALIGN_WANDER;
	if (beyond > bound / 10)
		fprintf(stderr,
			"that holds among the collectives; before and after them it grows to %s\n",
			merge_bound_text(text, bound + (uint64_t)beyond));
}

void merge_print_hosts(const struct merge *merge)
{
	const struct merge_input *input;
	int to = merge->to.axis;
	char text[BOUND_SIZE];
	uint64_t bound;

	print_unlinked(merge);
	if (merge->host_count <= 1 && merge->job.host_count <= 1 &&
	    !merge_find_other_host(merge))
		return;
	if (to != RAWCLOCK_REALTIME && to != AXIS_UTC) {
		fputs("there is no bound between the hosts: only --to realtime corrects them\n",
		      stderr);
		return;
	}
	for (size_t i = 0; merge->host_count > 1 && i < merge->log_count; i++)
		if (!merge->job.meeting_count ||
		    merge_is_corrected(merge, merge->logs[i].history))
			print_log(merge, &merge->logs[i]);
	for_each_timed(input, merge)
		print_uncorrected(merge, input);
	if (merge->contradicts_services)
		fputs("the hosts' time services contradict the exchanges, which were followed\n",
		      stderr);
	bound = bound_between_hosts(merge);
	if (bound == TIMELINE_UNBOUNDED)
		fputs("there is no bound between the hosts\n", stderr);
	else
		fprintf(stderr, "error bound between the hosts: %s\n",
			merge_bound_text(text, bound));
	print_growth(merge, bound);
	if (bound != TIMELINE_UNBOUNDED &&
	    bound_by_logs(merge, true) < bound / 2)
		fprintf(stderr,
			"most of that is the files' own; the clocks are within %s\n",
			merge_bound_text(text, bound_by_logs(merge, true)));
}
