// SPDX-License-Identifier: MIT
/*
 * Merge the traces of several hosts. Each host's wall clock is off by its own
 * amount, so where the output is on realtime, each input goes to the domain utc of
 * its own log instead. Its error bound then includes that of the time service.
 */
#include <stdio.h>

#include "dump-notes.h"
#include "merge.h"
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
	if (merge->host_count > 1 && !DOMAIN(merge->to.axis)->is_wall)
		report_warning(
			&merge->report,
			"warning: each host has a %s clock of its own, so their times do not compare; use --to realtime",
			axis_name(merge->to.axis));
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

/* How far from UTC the times of @input may be. */
static uint64_t bound_of_input(const struct merge *merge,
			       const struct merge_input *input)
{
	if (input->log < 0 ||
	    !is_corrected(merge, merge->logs[input->log].history))
		return TIMELINE_UNBOUNDED;
	return input->bound;
}

/* The widest bound of the inputs of @host. Those with no log have host -1. */
static uint64_t bound_of_host(const struct merge *merge, int host)
{
	uint64_t widest = 0;

	for (size_t i = 0; i < merge->input_count; i++) {
		const struct merge_input *input = &merge->inputs[i];
		uint64_t bound = bound_of_input(merge, input);
		int its = input->log < 0 ? -1 : merge->logs[input->log].host;

		if (its == host && input->clock && bound > widest)
			widest = bound;
	}
	return widest;
}

/* Two times can be off in opposite directions, so add the two widest bounds. */
static uint64_t bound_between_hosts(const struct merge *merge)
{
	uint64_t widest = 0, second = 0;

	for (int host = -1; host < merge->host_count; host++) {
		uint64_t bound = bound_of_host(merge, host);

		if (bound > second)
			second = bound > widest ? widest : bound;
		if (bound > widest)
			widest = bound;
	}
	return widest == TIMELINE_UNBOUNDED ? widest : widest + second;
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
	fprintf(stderr, ": %s%s\n", service_describe(history, service),
		is_corrected(merge, history) ?
			"" :
			", so its times are uncorrected");
}

void merge_print_hosts(const struct merge *merge)
{
	int to = merge->to.axis;
	char text[BOUND_SIZE];
	uint64_t bound;

	if (merge->host_count <= 1)
		return;
	if (to != RAWCLOCK_REALTIME && to != AXIS_UTC) {
		fputs("there is no bound between the hosts: only --to realtime corrects them\n",
		      stderr);
		return;
	}
	for (size_t i = 0; i < merge->log_count; i++)
		print_log(merge, &merge->logs[i]);
	for (size_t i = 0; i < merge->input_count; i++)
		if (merge->inputs[i].log < 0)
			fprintf(stderr,
				"%s: it has no --log, so its times are uncorrected\n",
				merge->inputs[i].path);
	bound = bound_between_hosts(merge);
	if (bound == TIMELINE_UNBOUNDED)
		fputs("there is no bound between the hosts\n", stderr);
	else
		fprintf(stderr, "error bound between the hosts: %s\n",
			merge_bound_text(text, bound));
}
