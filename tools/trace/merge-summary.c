// SPDX-License-Identifier: MIT
/* The table that a merge ends with: what each input was, and what became of it. */
#include <inttypes.h>
#include <stdio.h>

#include "common/array.h"
#include "common/decimal.h"
#include "merge.h"
#include "timeline/steps.h"

/* The importer's reasons, and those of the merge itself. */
#define REASONS_MAX (SKIP_REASONS_MAX + 5)

/* With more inputs than this, a row sums up those of one host and kind. */
#define ROWS_MAX 20

/* What more inputs than this then have in common is no sign of trouble in one. */
#define RARE_MAX 8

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
		{ "events of other ranks or processes", input->unchosen },
	};
	uint64_t sum = 0;

	memcpy(skips, input->skips, sizeof(input->skips));
	memcpy(skips + SKIP_REASONS_MAX, own, sizeof(own));
	for (int j = 0; j < REASONS_MAX; j++)
		sum += skips[j].count;
	return sum;
}

/**
 * struct tally - inputs that are summed up, in a row of the table or a line below it
 * @first: the first of them
 * @reason: for a line, why their events were skipped
 * @files: how many there are
 * @events: how many events they have in the output
 * @skipped: and how many were skipped
 * @bound: their widest bound
 * @name: for a row, its first column
 */
struct tally {
	const struct merge_input *first;
	const char *reason;
	uint64_t files;
	uint64_t events;
	uint64_t skipped;
	uint64_t bound;
	struct buffer name;
};

struct tallies {
	struct id_map index;
	struct tally *all;
	size_t count;
};

/* Count @input in the tally of @key. Returns that, or NULL if memory runs out. */
static struct tally *count_in(struct tallies *tallies, uint64_t key,
			      const struct merge_input *input)
{
	struct tally fresh = { .first = input }, *tally;

	if (!id_map_get(&tallies->index, key) &&
	    (ARRAY_APPEND(tallies->all, tallies->count, fresh) ||
	     id_map_put(&tallies->index, key, tallies->count)))
		return NULL;
	tally = &tallies->all[id_map_get(&tallies->index, key) - 1];
	tally->files++;
	return tally;
}

static void free_tallies(struct tallies *tallies)
{
	for (size_t i = 0; i < tallies->count; i++)
		buffer_free(&tallies->all[i].name);
	id_map_free(&tallies->index);
	free(tallies->all);
}

static bool is_summed(const struct merge *merge)
{
	return merge->input_count - merge->passed_inputs > ROWS_MAX;
}

static void add_row(const struct merge *merge, struct tallies *rows, size_t i)
{
	const struct merge_input *input = &merge->inputs[i];
	const struct part *part = &merge->store.parts[i];
	uint64_t kind = hash_text(hash_text(input->basis,
					    slice_of(input->format ?: "")),
				  slice_of(input->clock ?: ""));
	struct tally *row = count_in(
		rows,
		is_summed(merge) ? hash_word(kind, input->host_number) : i,
		input);
	struct skip_count skips[REASONS_MAX];

	if (!row)
		return;
	row->events += part->count - part->lone_flows;
	row->skipped += list_skips(merge, i, skips);
	row->bound = input->bound > row->bound ? input->bound : row->bound;
}

static void name_row(const struct merge *merge, struct tally *row)
{
	if (row->files > 1)
		buffer_printf(&row->name, "%" PRIu64 " files", row->files);
	else
		buffer_add_text(&row->name, row->first->path);
	if (row->files > 1 && row->first->host_number >= 0) {
		buffer_add_text(&row->name, " of ");
		merge_name_host(merge, row->first->host_number, &row->name);
	}
	buffer_add(&row->name, "", 1);
	/* A host's name comes from a file, and must give the terminal no orders. */
	for (char *p = row->name.data; row->files > 1 && p && *p; p++)
		if ((unsigned char)*p < ' ')
			*p = '?';
}

static int widen(int width, const char *text)
{
	return text && (int)strlen(text) > width ? (int)strlen(text) : width;
}

static void print_table(const struct merge *merge)
{
	int names = widen(0, "input"), formats = widen(0, "format");
	struct tallies rows = {};
	char bound[BOUND_SIZE];

	for (size_t i = 0; i < merge->input_count; i++)
		if (!merge->inputs[i].is_passed_over)
			add_row(merge, &rows, i);
	for (size_t i = 0; i < rows.count; i++) {
		name_row(merge, &rows.all[i]);
		names = widen(names, rows.all[i].name.data);
		formats = widen(formats, rows.all[i].first->format);
	}
	fprintf(stderr, "%-*s  %-*s  %-9s  %-10s  %9s  %7s  %11s\n", names,
		"input", formats, "format", "clock", "known from", "events",
		"skipped", "error bound");
	for (size_t i = 0; i < rows.count; i++) {
		const struct tally *row = &rows.all[i];
		const struct merge_input *input = row->first;

		fprintf(stderr,
			"%-*s  %-*s  %-9s  %-10s  %9" PRIu64 "  %7" PRIu64
			"  %11s\n",
			names, row->name.data ?: "", formats,
			input->format ?: "-", input->clock ?: "-",
			input->clock ? bases[input->basis] : "-", row->events,
			row->skipped,
			input->clock ? merge_bound_text(bound, row->bound) :
				       "-");
	}
	free_tallies(&rows);
}

/* Sum up the skipped events of all inputs by their reasons. */
static void count_reasons(const struct merge *merge, struct tallies *reasons)
{
	struct skip_count skips[REASONS_MAX];

	for (size_t i = 0; is_summed(merge) && i < merge->input_count; i++) {
		list_skips(merge, i, skips);
		for (int j = 0; j < REASONS_MAX; j++) {
			struct tally *tally = NULL;

			if (skips[j].count)
				tally = count_in(
					reasons,
					hash_text(0, slice_of(skips[j].reason ?:
								      "")),
					&merge->inputs[i]);
			if (!tally)
				continue;
			tally->reason = skips[j].reason;
			tally->skipped += skips[j].count;
		}
	}
}

static void print_remarks(const struct merge *merge, size_t i,
			  const struct tallies *reasons)
{
	const struct merge_input *input = &merge->inputs[i];
	struct skip_count skips[REASONS_MAX];

	if (input->is_passed_over)
		return;
	if (input->fault && !input->is_timeless)
		fprintf(stderr, "%s; this file is left out\n", input->fault);
	else if (input->fault)
		fprintf(stderr, "%s: it has no times, so it is left out\n",
			input->path);
	else if (input->doubt)
		fprintf(stderr, "%s: %s\n", input->path, input->doubt);
	list_skips(merge, i, skips);
	for (int j = 0; j < REASONS_MAX; j++) {
		uint32_t number = id_map_get(
			&reasons->index,
			hash_text(0, slice_of(skips[j].reason ?: "")));

		if (skips[j].count &&
		    (!number || reasons->all[number - 1].files <= RARE_MAX))
			fprintf(stderr, "%s: skipped %" PRIu64 " %s\n",
				input->path, skips[j].count, skips[j].reason);
	}
}

static void print_all_remarks(const struct merge *merge)
{
	uint64_t others = merge->passed_over + merge->passed_inputs;
	struct tallies reasons = {};

	count_reasons(merge, &reasons);
	for (size_t i = 0; i < merge->input_count; i++)
		print_remarks(merge, i, &reasons);
	for (size_t i = 0; i < reasons.count; i++)
		if (reasons.all[i].files > RARE_MAX)
			fprintf(stderr,
				"%" PRIu64 " files: skipped %" PRIu64 " %s\n",
				reasons.all[i].files, reasons.all[i].skipped,
				reasons.all[i].reason);
	free_tallies(&reasons);
	if (others)
		fprintf(stderr,
			"passed over %" PRIu64
			" %s no trace, log or clock log\n",
			others, others > 1 ? "files that are" : "file that is");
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
	print_all_remarks(merge);
	print_clock(merge);
	merge_print_alignment(merge);
	merge_print_hosts(merge);
	merge_print_stragglers(merge);
}
