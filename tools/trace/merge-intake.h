/* SPDX-License-Identifier: MIT */
/*
 * What the jobs of a merge that read an input share. Several threads run such jobs at
 * once, and each changes only its own input and part.
 */
#ifndef MERGE_INTAKE_H
#define MERGE_INTAKE_H

#include "merge.h"
#include "timeline/rules.h"

/**
 * struct intake - an input that is being read
 * @merge: the run
 * @job: the task of reading it
 * @input: its entry
 * @part: its part
 * @file: its bytes
 * @conversion: converts its times. It has a timeline from the first event on.
 * @notes: the timeline's report. It adds the input's name to each warning.
 * @own: the least and the greatest time that has been converted, before that
 * @is_hidden: --rank leaves out all of its events
 * @has_skipped: --skip has left out one of its events
 * @has_failed: an event was refused. Reading goes on only to see whether --skip
 *	would leave any other.
 * @undecided: how many messages wait for merge_place_by_order()
 * @import: reads it
 */
struct intake {
	struct merge *merge;
	struct job *job;
	struct merge_input *input;
	struct part *part;
	struct input *file;
	struct conversion conversion;
	struct report notes;
	struct scope_range own;
	bool is_hidden;
	bool has_skipped;
	bool has_failed;
	size_t undecided;
	struct import import;
};

/* Prepare @in for the input of @job. Either way, call intake_close(). */
int intake_open(struct intake *in, struct job *job, struct import_sink sink);
void intake_close(struct intake *in);

/* Show how far @in has got. Returns -1 if there is no point in going on. */
int intake_progress(struct intake *in, int percent, uint64_t amount,
		    const char *unit);

/* An event was refused. Returns 0 if it is to be left out, or -1. */
int intake_skip_or_fail(struct intake *in);

/* Place the messages whose dates the wall clock has shown more than once. */
int merge_place_by_order(struct intake *in);

/* Widen the input's bound by what is known of how its times were made. */
int merge_widen_bound(struct intake *in);

#endif /* MERGE_INTAKE_H */
