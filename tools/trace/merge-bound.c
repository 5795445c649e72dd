// SPDX-License-Identifier: MIT
/* What an input's error bound has beyond that of its conversion. */
#include "merge-intake.h"
#include "timeline/steps.h"

/* A profile that does not tell its start and end may reach this far beyond its events. */
#define PROFILE_REACH_NS (3600 * NSEC_PER_SEC)

static void widen(struct merge_input *input, uint64_t more)
{
	if (__builtin_add_overflow(input->bound, more, &input->bound))
		input->bound = TIMELINE_UNBOUNDED;
}

/* PyTorch spreads each step and each change of slew over the whole of its profile. */
static void widen_for_chord(struct intake *in)
{
	const struct domain_spec raw = { .axis = RAWCLOCK_RAW };
	struct scope_range range = in->import.stamping.recording;
	const struct history *log = in->input->history;
	wide_t reach = range.last ? 0 : PROFILE_REACH_NS;
	struct report ignored = {};
	struct timeline *timeline;
	uint64_t steps;

	if (!in->import.stamping.is_chord || !log ||
	    in->input->from.axis != RAWCLOCK_REALTIME)
		return;
	if (!range.last || in->input->offset)
		range = in->own;
	range.first = (int64_t)wide_min(range.first, in->own.first);
	range.last = (int64_t)wide_max(range.last, in->own.last);
	steps = steps_between(history_steps(log),
			      (int64_t)wide_max(range.first - reach, INT64_MIN),
			      (int64_t)wide_min(range.last + reach, INT64_MAX));
	widen(in->input, steps);
	if (steps)
		in->input->doubt =
			"PyTorch spreads a step of the wall clock over its whole profile, so its bound covers that step";
	timeline = timeline_open(log, &in->input->from, &raw, &ignored);
	if (timeline)
		widen(in->input,
		      timeline_bend(timeline, range.first, range.last));
	timeline_close(timeline);
}

int merge_widen_bound(struct intake *in)
{
	struct merge_input *input = in->input;
	uint64_t resolution = in->import.stamping.resolution;

	input->clock_bound = input->bound;
	if (in->own.first > in->own.last)
		return 0;
	if (merge_weigh_rivals(in->merge, input, in->own, &in->job->report))
		return -1;
	/* The live clocks cannot tell which rivals fit. */
	if (input->is_unnamed && !input->history &&
	    timeline_uses_clocks(in->conversion.timeline))
		input->bound = TIMELINE_UNBOUNDED;
	widen_for_chord(in);
	if (resolution > 1 && input->from.axis != AXIS_CYCLES)
		widen(input, resolution);
	return 0;
}
