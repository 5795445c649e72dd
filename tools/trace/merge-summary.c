// SPDX-License-Identifier: MIT
/* The table that a merge ends with: what each input was, and what became of it. */
#include <inttypes.h>
#include <stdio.h>

#include "merge.h"
#include "timeline/steps.h"
#include "timeline/timeline.h"

/* The importer's reasons, and those of the merge itself. */
#define REASONS_MAX (SKIP_REASONS_MAX + 4)

static const char *const bases[] = {
	[CLOCK_BY_DEFAULT] = "default",
	[CLOCK_BY_VALUES] = "its values",
	[CLOCK_BY_FILE] = "the file",
	[CLOCK_BY_OPTION] = "--from",
};

const char *merge_bound_text(char text[BOUND_SIZE], uint64_t bound)
{
	int scale = 0;

	if (bound == TIMELINE_UNBOUNDED)
		return "none";
	for (; bound > 9999 && scale < SCALE_SECONDS; scale += 3)
		bound = (bound - 1) / 1000 + 1;
	snprintf(text, BOUND_SIZE, "%" PRIu64 " %s", bound, unit_name(scale));
	return text;
}

/* List why the events of input @i were left out, and return how many were. */
static uint64_t list_skips(const struct merge *merge, size_t i,
			   struct skip_count skips[REASONS_MAX])
{
	const struct merge_input *input = &merge->inputs[i];
	const struct part *part = &merge->store.parts[i];
	const struct skip_count own[] = {
		{ "events that cannot be converted", input->refused },
		{ "ends that have no begin", part->lone_ends },
		{ "points of flows that touch no slice", part->lone_flows },
		{ "events outside the window", part->outside },
	};
	uint64_t sum = 0;

	memcpy(skips, input->skips, sizeof(input->skips));
	memcpy(skips + SKIP_REASONS_MAX, own, sizeof(own));
	for (int j = 0; j < REASONS_MAX; j++)
		sum += skips[j].count;
	return sum;
}

static int widen(int width, const char *text)
{
	return text && (int)strlen(text) > width ? (int)strlen(text) : width;
}

static void print_table(const struct merge *merge)
{
	int names = widen(0, "input"), formats = widen(0, "format");
	struct skip_count skips[REASONS_MAX];
	char bound[BOUND_SIZE];

	for (size_t i = 0; i < merge->input_count; i++) {
		names = widen(names, merge->inputs[i].path);
		formats = widen(formats, merge->inputs[i].format);
	}
	fprintf(stderr, "%-*s  %-*s  %-9s  %-10s  %9s  %7s  %11s\n", names,
		"input", formats, "format", "clock", "known from", "events",
		"skipped", "error bound");
	for (size_t i = 0; i < merge->input_count; i++) {
		const struct merge_input *input = &merge->inputs[i];

		fprintf(stderr,
			"%-*s  %-*s  %-9s  %-10s  %9" PRIu64 "  %7" PRIu64
			"  %11s\n",
			names, input->path, formats, input->format ?: "-",
			input->clock ?: "-",
			input->clock ? bases[input->basis] : "-",
			merge->store.parts[i].count -
				merge->store.parts[i].lone_flows,
			list_skips(merge, i, skips),
			input->clock ? merge_bound_text(bound, input->bound) :
				       "-");
	}
}

static void print_skips(const struct merge *merge, size_t i)
{
	struct skip_count skips[REASONS_MAX];

	if (merge->inputs[i].fault)
		fprintf(stderr, "%s: it has no times, so it is left out\n",
			merge->inputs[i].path);
	if (merge->inputs[i].doubt)
		fprintf(stderr, "%s: %s\n", merge->inputs[i].path,
			merge->inputs[i].doubt);
	list_skips(merge, i, skips);
	for (int j = 0; j < REASONS_MAX; j++)
		if (skips[j].count)
			fprintf(stderr, "%s: skipped %" PRIu64 " %s\n",
				merge->inputs[i].path, skips[j].count,
				skips[j].reason);
}

/* Say which clock the output is on, unless that is plain realtime or --to's. */
static void print_clock(const struct merge *merge)
{
	const struct merge_input *input;
	bool is_stepped = false;

	if (merge->has_to)
		return;
	for_each_timed(input, merge)
		is_stepped |= history_steps(input->history)->count > 1;
	if (merge->to.axis != RAWCLOCK_REALTIME)
		fprintf(stderr, "the output stays on the inputs' clock, %s\n",
			axis_name(merge->to.axis));
	else if (is_stepped && merge->host_count <= 1)
		fputs("the wall clock's steps are taken out; --to realtime keeps them\n",
		      stderr);
}

void merge_print_summary(const struct merge *merge)
{
	print_table(merge);
	for (size_t i = 0; i < merge->input_count; i++)
		print_skips(merge, i);
	print_clock(merge);
	merge_print_hosts(merge);
}
