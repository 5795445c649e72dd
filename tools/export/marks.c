// SPDX-License-Identifier: MIT
/* Find the mark of a collective, and add what it says to the event's args. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "marks.h"

static int compare_mark(const void *key, const void *item)
{
	const struct call_mark *mark = item;
	const uint64_t *body = key;

	return (*body > mark->event) - (*body < mark->event);
}

/* Records mostly come in the order of their marks, so the next is tried first. */
static const struct call_mark *find_mark(const struct align_input *input,
					 size_t *next, uint64_t body)
{
	const struct call_mark *mark;

	if (*next < input->mark_count && input->marks[*next].event == body)
		return &input->marks[(*next)++];
	mark = bsearch(&body, input->marks, input->mark_count, sizeof(*mark),
		       compare_mark);
	if (mark)
		*next = mark + 1 - input->marks;
	return mark;
}

const char *marks_name_rank(const struct store *store, uint32_t number,
			    char room[RANK_NAME_SIZE])
{
	const struct align_rank *known = &store->job->ranks[number];
	int64_t rank = store->job->inputs[known->input].rank;

	if (rank < 0 && !known->pid)
		return store->parts[known->input].name;
	snprintf(room, RANK_NAME_SIZE, "%s %" PRId64, rank < 0 ? "pid" : "rank",
		 rank < 0 ? known->pid : rank);
	return room;
}

static struct arg last_rank(const struct store *store, struct part *part)
{
	const struct alignment *job = store->job;
	uint32_t last = part->mark->last;
	int64_t rank = job->inputs[job->ranks[last].input].rank;

	if (rank >= 0)
		return arg_int("last rank", rank);
	return arg_text("last rank", slice_of(marks_name_rank(
					     store, last, part->last_rank)));
}

int part_get_marked(const struct store *store, struct part *part,
		    const struct record *record, struct event *event)
{
	const struct align_input *input;
	struct arg *args;

	part->mark = NULL;
	if (part_get(part, record, event))
		return -1;
	if (!store->job)
		return 0;
	input = &store->job->inputs[part->number];
	if (input->mark_count && may_be_call(&input->calls, event))
		part->mark = find_mark(input, &part->next_mark, record->body);
	if (!part->mark)
		return 0;
	if (!buffer_reserve(&part->unpacked, 2 * sizeof(*args)))
		return report_no_memory(part->spool.report);
	args = (void *)part->unpacked.data;
	args[event->arg_count++] = arg_int("wait", part->mark->wait);
	if (part->mark->last != RANK_UNBLAMED)
		args[event->arg_count++] = last_rank(store, part);
	event->args = args;
	return 0;
}
