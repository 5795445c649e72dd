// SPDX-License-Identifier: MIT
/* The closing lines on a job: its collectives, its hosts, and its slowest ranks. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/decimal.h"
#include "dump-notes.h"
#include "merge.h"
#include "timeline/origin.h"

#define RANKS_NAMED 5
#define NAME_COLUMNS 20

/* Microseconds, to the nanosecond, so that an interval is not narrowed by rounding. */
static const char *micros(char text[DECIMAL_MAX], int64_t ns)
{
	size_t length = ns > 0;

	if (llabs(ns) > ALIGN_OPEN / 2)
		return "open";
	*text = '+';
	length += decimal_print(text + length, ns, SCALE_MICROSECONDS);
	text[length] = '\0';
	return text;
}

static void print_padded(struct buffer *name)
{
	buffer_add(name, "", 1);
	dump_print_name(stderr, name->failed ? "" : name->data);
	fprintf(stderr, "%*s",
		name->length > NAME_COLUMNS ?
			1 :
			NAME_COLUMNS + 2 - (int)name->length,
		"");
	buffer_free(name);
}

void merge_name_host(const struct merge *merge, int number, struct buffer *name)
{
	const struct merge_input *input = merge->host_inputs[number];
	bool is_rank = merge->job.hosts[number].is_rank;

	if (is_rank && input->rank != RANK_NONE)
		buffer_printf(name, "rank %" PRId64, input->rank);
	else if (!is_rank && history_host(input->history) &&
		 !input->has_other_host &&
		 !origin_is_nameless(history_host(input->history), NULL))
		buffer_add_text(name, history_host(input->history));
	else if (!origin_is_nameless(input->host, NULL))
		buffer_add_text(name, input->host);
	else if (!is_rank && input->log >= 0)
		buffer_add_text(name, merge->logs[input->log].path);
	else
		buffer_add_text(name, input->path);
}

static void print_evidence(const struct merge *merge, size_t number)
{
	const struct align_host *host = &merge->job.hosts[number];
	struct buffer base = {};

	if (host->contradicts_itself) {
		fputs("its collectives contradict each other\n", stderr);
		return;
	}
	if (host->base == number) {
		fputs(number ? "no collective links it to the hosts above\n" :
			       "the others refer to it\n",
		      stderr);
		return;
	}
	fprintf(stderr, "%s of %" PRIu64 " calls%s",
		host->has_estimate && host->is_moved ? "the ends" : "the order",
		host->meetings, host->uses_logs ? ", and the clock logs" : "");
	if (host->contradicts_logs)
		fputs(", which contradict the clock logs", stderr);
	if (host->base) {
		fputs(", against ", stderr);
		merge_name_host(merge, (int)host->base, &base);
		buffer_add(&base, "", 1);
		dump_print_name(stderr, base.failed ? "" : base.data);
		buffer_free(&base);
	}
	fputc('\n', stderr);
}

static void print_host(const struct merge *merge, size_t number)
{
	const struct align_host *host = &merge->job.hosts[number];
	const struct correction *line = &host->correction;
	int64_t middle = correction_at(line, line->first / 2 + line->last / 2);
	char value[DECIMAL_MAX], low[DECIMAL_MAX], high[DECIMAL_MAX];
	bool has_interval = host->base != number && !host->contradicts_itself;
	struct buffer name = {};

	merge_name_host(merge, (int)number, &name);
	print_padded(&name);
	fprintf(stderr, "%15s  %15s  %15s  %+11.3f  ", micros(value, middle),
		has_interval ? micros(low, middle + host->low) : "-",
		has_interval ? micros(high, middle + host->high) : "-",
		line->slope * 1e6);
	print_evidence(merge, number);
}

static void print_count(uint64_t count, const char *what)
{
	if (count)
		fprintf(stderr, "collectives: %" PRIu64 " %s\n", count, what);
}

void merge_print_alignment(const struct merge *merge)
{
	const struct alignment *job = &merge->job;
	uint64_t unusable = 0;
	size_t files = 0;

	for (size_t i = 0; i < merge->input_count; i++) {
		const struct calls *calls = &merge->inputs[i].calls;

		unusable += calls->unusable;
		files += calls->unusable || calls->series_count;
	}
	if (job->rank_count < 2 && files < 2)
		return;
	if (job->meeting_count)
		fprintf(stderr,
			"collectives: %" PRIu64 " matched among %zu ranks\n",
			job->meeting_count, job->rank_count);
	else
		fputs("collectives: none matched\n", stderr);
	print_count(job->unmatched, "calls have no partner");
	print_count(
		unusable,
		"calls are not used, since they do not tell who waits for whom");
	print_count(
		job->ambiguous,
		"series of calls are not used, since their pairing is ambiguous");
	print_count(
		job->contradictory,
		"series of calls are not used, since their pairing contradicts itself");
	print_count(
		job->conflicts,
		"calls ended before a peer had started, by the hosts' own clocks");
	print_count(merge->no_align ? 0 : job->conflicts_left,
		    "calls still do, since no move of whole hosts mends that");
	if (!job->meeting_count || job->host_count < 2)
		return;
	fprintf(stderr, "%-*s %15s  %15s  %15s  %11s  %s\n", NAME_COLUMNS,
		"host", "correction (us)", "at least", "at most", "drift (ppm)",
		"evidence");
	for (size_t i = 0; i < job->host_count; i++)
		print_host(merge, i);
	if (merge->no_align)
		fputs("--no-align: these corrections are not applied\n",
		      stderr);
}

static void print_rank(const struct merge *merge, const struct align_rank *rank)
{
	const struct merge_input *input = &merge->inputs[rank->input];
	char wait[BOUND_SIZE];
	struct buffer name = {};

	if (input->rank != RANK_NONE)
		buffer_printf(&name, "rank %" PRId64, input->rank);
	else
		buffer_printf(&name, "pid %" PRId32 " of %s", rank->pid,
			      input->path);
	print_padded(&name);
	fprintf(stderr, "%10" PRIu64 "  %10s  ", rank->times_last,
		merge_bound_text(wait, rank->wait));
	if (rank->worst_step == STEP_NONE)
		fputs("-\n", stderr);
	else
		fprintf(stderr, "%" PRId32 " (%s)\n", rank->worst_step,
			merge_bound_text(wait, rank->worst_wait));
}

static bool costs_more(const struct align_rank *a, const struct align_rank *b)
{
	return a->wait != b->wait ? a->wait > b->wait : a < b;
}

static void print_missing(const struct merge *merge)
{
	const struct merge_input *input;
	struct id_map present = {};
	int64_t size = 0, first = 0;

	for_each_timed(input, merge) {
		const struct part *part =
			&merge->store.parts[input - merge->inputs];

		if (part->origin.groups.world_size > size)
			size = part->origin.groups.world_size;
		if (part->origin.groups.world_size && input->rank != RANK_NONE)
			id_map_put(&present, input->rank, 1);
	}
	while (id_map_get(&present, first))
		first++;
	if (first < size)
		fprintf(stderr,
			"only %zu of the job's %" PRId64
			" ranks have a trace; one that has none, such as rank %" PRId64
			", may have been later still\n",
			present.count, size, first);
	id_map_free(&present);
}

void merge_print_stragglers(const struct merge *merge)
{
	const struct alignment *job = &merge->job;
	const struct align_rank *end = job->ranks + job->rank_count,
				*last = NULL;

	for (int i = 0; i < RANKS_NAMED && job->meeting_count; i++) {
		const struct align_rank *next = NULL;

		for (const struct align_rank *rank = job->ranks; rank < end;
		     rank++)
			if (rank->wait && (!last || costs_more(last, rank)) &&
			    (!next || costs_more(rank, next)))
				next = rank;
		if (!next)
			break;
		if (!last)
			fprintf(stderr, "%-*s %10s  %10s  %s\n", NAME_COLUMNS,
				"others waited for", "times last", "total wait",
				"worst step");
		print_rank(merge, next);
		last = next;
	}
	print_count(job->unblamed,
		    "had no rank that was last by more than the bound");
	if (job->meeting_count)
		print_missing(merge);
}
