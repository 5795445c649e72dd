// SPDX-License-Identifier: MIT
/*
 * After a step back, the wall clock shows some dates again, but the lines of a log are
 * still in the order of time. So one pass forwards gives each line the earliest time
 * that follows the line before, and one pass backwards the latest that precedes the
 * next. Where the two are the same, the order has settled it.
 */
#include "merge-intake.h"
#include "timeline/steps.h"

/* Threads write their lines out of order, but hardly by more than this. */
#define DISORDER_NS 50000000

/* This stands for no boottime. Its negative is the one that lies at the other end. */
#define NOWHERE INT64_MAX

/*
 * The boottime of @realtime that comes first from @edge on, or NOWHERE. @way is 1
 * forwards and -1 backwards. @slack is how far it may lie behind @edge.
 */
static int64_t next_reading(const struct steps *steps, int64_t realtime,
			    wide_t edge, int way, wide_t slack)
{
	for (size_t i = 0; i < steps->count; i++) {
		const struct stretch *stretch =
			&steps->all[way > 0 ? i : steps->count - 1 - i];
		wide_t boottime = (wide_t)realtime - stretch->lead;

		if (realtime >= stretch->first && realtime < stretch->last &&
		    (boottime - edge) * way >= -slack)
			return (int64_t)boottime;
	}
	return NOWHERE;
}

/* Disorder must not pass for a step, nor a step for disorder. */
static wide_t slack_of(const struct steps *steps)
{
	wide_t slack = DISORDER_NS;

	for (size_t i = 1; i < steps->count; i++)
		if (steps->all[i].lead < steps->all[i - 1].lead)
			slack = wide_min(slack,
					 ((wide_t)steps->all[i - 1].lead -
					  steps->all[i].lead) /
						 2);
	return slack;
}

/* Leave each undecided record with its boottime as its end, or with NOWHERE. */
static void pass(struct intake *in, int way)
{
	const struct steps *steps = history_steps(in->input->history);
	const wide_t slack = slack_of(steps), start = (wide_t)-way * NOWHERE;
	struct part *part = in->part;
	wide_t edge = start;

	for (size_t i = 0; i < part->count; i++) {
		struct record *record =
			&part->records[way > 0 ? i : part->count - 1 - i];
		int64_t time = next_reading(
			steps, record->own_time + in->conversion.offset,
			record->is_refused ? edge : start, way, slack);

		edge = time == NOWHERE ? edge : time;
		if (record->is_refused)
			record->end = way > 0 || time == record->end ? time :
								       NOWHERE;
	}
}

/* Returns 1 if @record has its time now, 0 if it is to be left out, or -1. */
static int place(struct intake *in, struct timeline *timeline,
		 struct record *record)
{
	struct event event;

	if (record->end != NOWHERE &&
	    !timeline_convert(timeline, record->end, &record->time)) {
		record->end = record->time;
		record->is_refused = false;
		return 1;
	}
	if (part_get(in->part, record, &event))
		return -1;
	in->import.place = (struct input_place){ .number = event.row };
	convert_time(&in->conversion, &(int64_t){ record->own_time }, false);
	in->input->refused++;
	return intake_skip_or_fail(in);
}

int merge_place_by_order(struct intake *in)
{
	const struct domain_spec boottime = { .axis = RAWCLOCK_BOOTTIME };
	struct part *part = in->part;
	struct timeline *timeline;
	size_t kept = 0;
	int status = 0;

	if (!in->undecided)
		return 0;
	timeline = timeline_open(in->input->history, &boottime,
				 in->conversion.to, &in->job->report);
	if (!timeline)
		return -1;
	pass(in, 1);
	pass(in, -1);
	for (size_t i = 0; i < part->count && status >= 0; i++) {
		struct record record = part->records[i];

		status = record.is_refused ? place(in, timeline, &record) : 1;
		/* From here on, the order of the lines is that of their times. */
		record.own_time = record.time;
		if (status > 0)
			part->records[kept++] = record;
	}
	part->count = kept;
	in->import.place = (struct input_place){};
	if (timeline_bound(timeline) > in->input->bound)
		in->input->bound = timeline_bound(timeline);
	timeline_close(timeline);
	return status < 0 ? -1 : 0;
}
