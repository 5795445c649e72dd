// SPDX-License-Identifier: MIT
/* Tell what a SendRecv kernel does by the annotation around its launch. */
#include <stdlib.h>

#include "calls.h"

/* The end of a call that is to be removed. */
#define CALL_VOID (-1)

static int compare_annotations(const void *first, const void *second)
{
	const struct annotation *a = first, *b = second;

	if (a->track != b->track)
		return a->track < b->track ? -1 : 1;
	return (a->start > b->start) - (a->start < b->start);
}

/* Annotations of NCCL do not nest, so the latest one is the only candidate. */
static uint32_t signature_at(const struct launches *launches,
			     const struct launch *launch)
{
	const struct annotation at = { launch->track, .start = launch->time };
	const struct annotation *found = launches->annotations;
	size_t count = launches->annotation_count;

	while (count > 1) {
		size_t half = count / 2;

		if (compare_annotations(&found[half], &at) <= 0)
			found += half;
		count -= half;
	}
	return found->track == at.track && found->start <= at.start &&
			       at.start <= found->end ?
		       found->signature :
		       0;
}

/* A kernel whose track tells no process finds its launch under the pid 0. */
static int index_launches(struct launches *launches, struct id_map *signatures)
{
	if (!launches->annotation_count)
		return 0;
	qsort(launches->annotations, launches->annotation_count,
	      sizeof(*launches->annotations), compare_annotations);
	for (size_t i = 0; i < launches->count; i++) {
		const struct launch *launch = &launches->all[i];
		uint32_t signature = signature_at(launches, launch);
		uint64_t process = (uint64_t)launch->pid << 32;

		if (signature &&
		    (id_map_put(signatures, launch->correlation, signature) ||
		     id_map_put(signatures, process | launch->correlation,
				signature)))
			return -1;
	}
	return 0;
}

static void remove_void_calls(struct calls *calls)
{
	size_t series_kept = 0;

	for (size_t i = 0; i < calls->series_count; i++) {
		struct call_series series = calls->series[i];
		size_t kept = 0;

		for (size_t j = 0; j < series.count; j++)
			if (series.calls[j].end != CALL_VOID)
				series.calls[kept++] = series.calls[j];
		calls->unusable += series.count - kept;
		series.count = kept;
		if (kept)
			calls->series[series_kept++] = series;
		else
			free(series.calls);
	}
	calls->series_count = series_kept;
}

int launches_name_calls(struct calls *calls)
{
	struct launches *launches = &calls->launches;
	struct id_map signatures = {};
	int status;

	if (!launches->unnamed_count)
		return 0;
	status = index_launches(launches, &signatures);
	for (size_t i = 0; i < launches->unnamed_count; i++) {
		const struct unnamed_call *unnamed = &launches->unnamed[i];
		struct call_series *series = &calls->series[unnamed->series];
		struct call *call = &series->calls[unnamed->call];

		call->signature =
			id_map_get(&signatures, (uint64_t)series->pid << 32 |
							unnamed->correlation);
		if (!call->signature)
			call->end = CALL_VOID;
	}
	id_map_free(&signatures);
	remove_void_calls(calls);
	return status;
}

void launches_free(struct launches *launches)
{
	free(launches->annotations);
	free(launches->all);
	free(launches->unnamed);
	*launches = (struct launches){};
}
