// SPDX-License-Identifier: MIT
/*
 * gloo's calls do not name their process group. But each group starts two threads of
 * its own when it is made, and does all its work on those. So if a profile has two
 * threads for each group that it lists, the order of their ids tells which is whose.
 */
#include <stdlib.h>

#include "calls.h"

#define THREADS_PER_GROUP 2

/* gloo's series come last, by their threads. */
static int compare_threads(const void *first, const void *second)
{
	const struct call_series *a = first, *b = second;
	int64_t x = a->kind == SERIES_GLOO ? a->peer : -1;
	int64_t y = b->kind == SERIES_GLOO ? b->peer : -1;

	if (x != y)
		return x < y ? -1 : 1;
	return (a->calls->start > b->calls->start) -
	       (a->calls->start < b->calls->start);
}

/* Move the calls of @from to the end of @to. */
static int absorb(struct call_series *to, struct call_series *from)
{
	struct call *calls = reallocarray(to->calls, to->count + from->count,
					  sizeof(*calls));

	if (!calls)
		return -1;
	memcpy(calls + to->count, from->calls, from->count * sizeof(*calls));
	to->calls = calls;
	to->count += from->count;
	free(from->calls);
	from->calls = NULL;
	return 0;
}

int gloo_find_groups(struct calls *calls, const struct job_groups *groups)
{
	size_t threads = 0, width, kept;
	struct call_series *first;
	bool is_each_seen;

	for (size_t i = 0; i < calls->series_count; i++)
		threads += calls->series[i].kind == SERIES_GLOO;
	if (!threads)
		return 0;
	qsort(calls->series, calls->series_count, sizeof(*calls->series),
	      compare_threads);
	first = calls->series + calls->series_count - threads;
	is_each_seen = groups->gloo_count > 1 &&
		       groups->gloo_count <= GLOO_GROUPS_MAX &&
		       threads ==
			       (size_t)THREADS_PER_GROUP * groups->gloo_count;
	width = is_each_seen ? THREADS_PER_GROUP : threads;
	for (size_t i = 0; i < threads; i++)
		if (i % width && absorb(&first[i - i % width], &first[i]))
			return -1;
	for (kept = 0; kept < threads / width; kept++) {
		first[kept] = first[kept * width];
		first[kept].group = is_each_seen ? groups->gloo_names[kept] : 0;
		/* If only one group was at work, it must be one that has all ranks. */
		first[kept].is_unclear = !is_each_seen &&
					 (groups->has_subgroups ||
					  (groups->gloo_count > 1 &&
					   threads > THREADS_PER_GROUP));
	}
	calls->series_count -= threads - kept;
	return 0;
}
