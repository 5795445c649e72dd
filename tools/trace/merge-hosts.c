// SPDX-License-Identifier: MIT
/*
 * Merge the traces of several hosts. Each host's wall clock is off by its own
 * amount, so where the output is on realtime, each input goes to the domain utc of
 * its own log instead. Its error bound then includes that of the time service, or that
 * of the exchanges with the reference.
 */
#include <stdio.h>

#include "dump-notes.h"
#include "merge.h"
#include "timeline/origin.h"
#include "timeline/service.h"

/* Older logs have no boot id, but those of one page are of one boot too. */
static bool is_same_boot(const struct history *a, const struct history *b)
{
	if (a->origin.has_boot_id && b->origin.has_boot_id)
		return !memcmp(a->origin.boot_id, b->origin.boot_id,
			       sizeof(a->origin.boot_id));
	return a->kind == HISTORY_LOG && b->kind == HISTORY_LOG &&
	       !memcmp(a->samples.bases->id, b->samples.bases->id,
		       sizeof(a->samples.bases->id));
}

void merge_number_hosts(struct merge *merge)
{
	for (size_t i = 0; i < merge->log_count; i++) {
		struct merge_log *log = &merge->logs[i], *same = merge->logs;

		while (same < log && !is_same_boot(same->history, log->history))
			same++;
		log->host = same < log ? same->host : merge->host_count++;
	}
	for (size_t i = 0; i < merge->input_count; i++) {
		struct merge_input *input = &merge->inputs[i];

		if (merge->log_count == 1 &&
		    !(input->found_path && merge->logs->is_found))
			input->log = 0;
		if (input->log >= 0)
			input->history = merge->logs[input->log].history;
	}
}

/* The number of the host of @input's log, or -1. */
static int host_of(const struct merge *merge, const struct merge_input *input)
{
	return input->log < 0 ? -1 : merge->logs[input->log].host;
}

/* The name that tells the host of an input with no --log, or NULL. */
static const char *name_of(const struct merge *merge,
			   const struct merge_input *input)
{
	if (input->history)
		return history_host(input->history);
	return origin_is_nameless(input->host, merge->same_hosts) ? NULL :
								    input->host;
}

/* An input that shows that there are several hosts, or NULL. */
static const struct merge_input *find_other_host(const struct merge *merge)
{
	const struct merge_input *input;
	const char *first = NULL;
	int host = -1;

	for_each_timed(input, merge) {
		const char *name = name_of(merge, input);

		if (input->log >= 0 && host < 0)
			host = host_of(merge, input);
		first = first ?: name;
		if (input->has_other_host ||
		    (input->log >= 0 && host_of(merge, input) != host) ||
		    (merge->log_count <= 1 && name &&
		     !is_same_host(name, first)))
			return input;
	}
	return NULL;
}

int merge_check_hosts(struct merge *merge)
{
	const struct merge_input *other = find_other_host(merge);

	if (!other || DOMAIN(merge->to.axis)->is_wall)
		return 0;
	return report_error(
		&merge->report,
		"%s brings another host, and each host has a %s clock of its own, so their times do not compare; give each its --log, with no --to, or pass a container's name to --same-host",
		other->path, axis_name(merge->to.axis));
}

static bool is_corrected(const struct merge *merge, const struct history *log)
{
	if (merge->to.axis == AXIS_UTC)
		return true;
	return merge->host_count > 1 && merge->to.axis == RAWCLOCK_REALTIME &&
	       log && log->axes & AXIS_BIT(AXIS_UTC);
}

const struct domain_spec *merge_target(const struct merge *merge,
				       const struct history *log)
{
	static const struct domain_spec utc = { .axis = AXIS_UTC };

	return is_corrected(merge, log) ? &utc : &merge->to;
}

uint64_t merge_bound_to_utc(const struct merge *merge,
			    const struct merge_input *input)
{
	uint64_t bound = input->bound;

	if (input->log < 0 || input->has_other_host ||
	    !is_corrected(merge, input->history))
		return TIMELINE_UNBOUNDED;
	/* A host that follows UTC is also off by as much as the reference is. */
	if (merge->uses_reference && !input->history->reference.is_used &&
	    __builtin_add_overflow(bound, merge->reference_error, &bound))
		return TIMELINE_UNBOUNDED;
	return bound;
}

static uint64_t bound_by_logs(const struct merge *merge)
{
	const struct alignment *job = &merge->job;
	const struct merge_input *input;
	struct widest_two widest = {};

	for (size_t i = 0; i < job->host_count; i++) {
		const struct align_host *host = &job->hosts[i];
		int64_t bound = host->log_bound;

		/* What holds for a host where it was does not hold where it is. */
		if (bound == ALIGN_OPEN || host->contradicts_logs ||
		    (host->is_moved && !merge->no_align))
			return TIMELINE_UNBOUNDED;
		widest_two_take(&widest, bound);
	}
	for_each_timed(input, merge)
		if (input->host_number < 0 && !input->found_path)
			return TIMELINE_UNBOUNDED;
	return job->host_count > 1 ? (uint64_t)widest.first + widest.second :
				     TIMELINE_UNBOUNDED;
}

static uint64_t bound_between_hosts(const struct merge *merge)
{
	const struct alignment *job = &merge->job;
	uint64_t by_logs = bound_by_logs(merge);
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
		is_corrected(merge, history) ?
			"" :
			", so its times are uncorrected");
}

static void print_uncorrected(const struct merge *merge,
			      const struct merge_input *input)
{
	if (merge->job.meeting_count && input->host_number < 0)
		fprintf(stderr,
			"%s: nothing tells its host, so it stays on its own clock\n",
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

	if (bound == TIMELINE_UNBOUNDED || bound == bound_by_logs(merge))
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
	    !find_other_host(merge))
		return;
	if (to != RAWCLOCK_REALTIME && to != AXIS_UTC) {
		fputs("there is no bound between the hosts: only --to realtime corrects them\n",
		      stderr);
		return;
	}
	for (size_t i = 0; merge->host_count > 1 && i < merge->log_count; i++)
		if (!merge->job.meeting_count ||
		    is_corrected(merge, merge->logs[i].history))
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
}
