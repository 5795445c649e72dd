// SPDX-License-Identifier: MIT
/*
 * Merge the traces of several hosts. Each host's wall clock is off by its own
 * amount, so where the output is on realtime, each input goes to the domain utc of
 * its own log instead. Its error bound then includes that of the time service, or that
 * of the exchanges with the reference.
 */
#include "merge.h"
#include "timeline/origin.h"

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

const struct merge_input *merge_find_other_host(const struct merge *merge)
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
	const struct merge_input *other = merge_find_other_host(merge);

	if (!other || DOMAIN(merge->to.axis)->is_wall)
		return 0;
	return report_error(
		&merge->report,
		"%s brings another host, and each host has a %s clock of its own, so their times do not compare; give each its --log, with no --to, or pass a container's name to --same-host",
		other->path, axis_name(merge->to.axis));
}

bool merge_is_corrected(const struct merge *merge, const struct history *log)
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

	return merge_is_corrected(merge, log) ? &utc : &merge->to;
}

uint64_t merge_bound_to_utc(const struct merge *merge,
			    const struct merge_input *input, uint64_t bound)
{
	if (input->log < 0 || input->has_other_host ||
	    !merge_is_corrected(merge, input->history))
		return TIMELINE_UNBOUNDED;
	/* A host that follows UTC is also off by as much as the reference is. */
	if (merge->uses_reference && !input->history->reference.is_used &&
	    __builtin_add_overflow(bound, merge->reference_error, &bound))
		return TIMELINE_UNBOUNDED;
	return bound;
}
