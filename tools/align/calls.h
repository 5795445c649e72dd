/* SPDX-License-Identifier: MIT */
/*
 * A call is one rank's part in a collective, or a send or a receive. This file picks
 * the calls out of an input's events, by the names that NCCL, RCCL and PyTorch give
 * them, and keeps those of one process group together as a series.
 */
#ifndef ALIGN_CALLS_H
#define ALIGN_CALLS_H

#include "common/id-map.h"
#include "input/import.h"
#include "launch.h"

#define STEP_NONE (-1)

/**
 * struct call - what is kept of a call
 * @start: when the rank arrived, on the clock of the output
 * @end: when it left
 * @mark: the place of its mark plus 1, or 0 if it will not be in the picture
 * @signature: a hash of what all ranks' calls of one collective have in common
 * @sequence: PyTorch's number for it in its group plus 1, or 0
 * @step: the training step in which it started, or STEP_NONE
 * @meeting: the number of the collective that it was matched to, from 1; or 0
 */
struct call {
	int64_t start;
	int64_t end;
	uint32_t mark;
	uint32_t signature;
	uint32_t sequence;
	int32_t step;
	uint32_t meeting;
};

/**
 * enum series_kind - what the calls of a series are
 * @SERIES_GROUP: kernels that name their process group
 * @SERIES_STREAM: kernels that do not, on one stream
 * @SERIES_GLOO: gloo's work on the CPU, whose ends are far from simultaneous
 * @SERIES_SEND: kernels that send to one peer
 * @SERIES_RECEIVE: kernels that receive from one
 *
 * In the first three, no rank ends before all have started.
 */
enum series_kind {
	SERIES_GROUP,
	SERIES_STREAM,
	SERIES_GLOO,
	SERIES_SEND,
	SERIES_RECEIVE,
};

/**
 * struct call_series - calls of one rank, which pair with one series of each peer
 * @kind: what they are
 * @group: a hash of their process group, or 0
 * @peer: the rank at the other end of a send or a receive; for gloo, a thread's id
 * @is_unclear: they may be of several groups
 * @pid: the process that made them, or 0 if their track does not tell
 * @calls: the calls, in the order of their starts once the input is finished
 * @count: the number of @calls
 */
struct call_series {
	enum series_kind kind;
	uint64_t group;
	int64_t peer;
	bool is_unclear;
	int32_t pid;
	struct call *calls;
	size_t count;
};

/* A range of PyTorch's "ProfilerStep#N". */
struct training_step {
	int64_t start;
	int64_t end;
	int32_t number;
};

/**
 * struct call_mark - what the picture says of a call that was matched
 * @event: tells its event from the others of its input
 * @wait: for how long it was there before the last rank came
 * @meeting: its meeting, or 0 until it has one
 * @last: that rank, as an index of the alignment's @ranks; or RANK_UNBLAMED
 * @arrows: for the last rank's call, how many arrows leave it. For another call, the
 *	number of the arrow that reaches it, from 1, or 0.
 * @is_last: it is the last rank's call
 */
struct call_mark {
	uint64_t event;
	int64_t wait;
	uint32_t meeting;
	uint32_t last;
	uint32_t arrows;
	bool is_last;
};

/**
 * struct calls - the calls of one input; it starts as zeros
 * @series: the series
 * @series_count: how many there are
 * @index: finds one by a hash, as its place plus 1
 * @steps: the training steps, in the order of time once the input is finished
 * @step_count: how many there are
 * @marks: one for each call that will be in the picture, in the order of the input
 * @mark_count: how many there are
 * @launches: what tells the calls that do not name themselves, until the input ends
 * @unusable: how many calls order nothing for certain, such as broadcasts
 */
struct calls {
	struct call_series *series;
	size_t series_count;
	struct id_map index;
	struct training_step *steps;
	size_t step_count;
	struct call_mark *marks;
	size_t mark_count;
	struct launches launches;
	uint64_t unusable;
};

/* A quick test that each event passes which calls_note() has a use for. */
static inline bool may_be_call(const struct calls *calls,
			       const struct event *event)
{
	const struct launches *launches = &calls->launches;
	struct slice name = event->name;

	if (event->kind != EVENT_SLICE)
		return false;
	if (starts_with(name, "cuLaunch") || starts_with(name, "cudaLaunch"))
		return launches->annotation_count || launches->unnamed_count;
	return starts_with(name, "nccl") || starts_with(name, "rccl") ||
	       starts_with(name, "gloo:") || starts_with(name, "void nccl") ||
	       starts_with(name, "void rccl") ||
	       starts_with(name, "ProfilerStep#");
}

/*
 * Keep @event, which has passed that test, if it is a call or a step. Unless @slot is
 * NULL, a call gets a mark, and *@slot points to the @event of that, for the caller to
 * set. Returns 0, or -1 if memory runs out.
 */
int calls_note(struct calls *calls, const struct event *event,
	       const struct tracks *tracks, uint64_t **slot);

/* After the last event: sort the calls, and give each its step. Returns 0 or -1. */
int calls_finish(struct calls *calls, const struct job_groups *groups);

/* For that: turn gloo's series, one for each thread, into one for each group. */
int gloo_find_groups(struct calls *calls, const struct job_groups *groups);

void calls_free(struct calls *calls);

#endif /* ALIGN_CALLS_H */
