// SPDX-License-Identifier: MIT
/*
 * The text of perf and ftrace, and JSON of an unknown producer, may name no clock. It
 * is then on its format's usual clock or on one of that clock's rivals. A clock fits
 * if the log covers the input's times on it.
 */
#include "merge-intake.h"

/* Two clocks agree if they differ by no more than this and their bounds. */
#define AGREEMENT_NS 1000

#define RIVALS_MAX 6

/* The usual clock of @input and its rivals. Returns their number. */
static int list_rivals(const struct merge_input *input,
		       const struct domain *rivals[RIVALS_MAX])
{
	/* The clocks of perf record -k, of trace_clock, and of programs. */
	static const unsigned int sets[AXIS_COUNT] = {
		[RAWCLOCK_PERF] = AXES_SHIFTED | AXES_WALL,
		[RAWCLOCK_FTRACE] = AXES_SHIFTED | AXIS_BIT(RAWCLOCK_TAI) |
				    AXIS_BIT(RAWCLOCK_PERF),
		[AXIS_CYCLES] = AXIS_BIT(RAWCLOCK_BOOTTIME) |
				AXIS_BIT(RAWCLOCK_TAI),
		[RAWCLOCK_MONOTONIC] = AXIS_BIT(RAWCLOCK_RAW) |
				       AXIS_BIT(RAWCLOCK_BOOTTIME),
	};
	int count = 0, usual = input->usual;

	if (!input->is_unnamed)
		return 0;
	rivals[count++] = DOMAIN(usual == AXIS_CYCLES ? DOMAIN_TSC : usual);
	for (int axis = 0; axis < DOMAIN_COUNT; axis++)
		if (sets[usual] & AXIS_BIT(axis))
			rivals[count++] = DOMAIN(axis);
	return count;
}

/* JSON keeps to the convention of monotonic, and only its bound knows the rivals. */
static bool is_by_convention(const struct merge_input *input)
{
	return input->usual == RAWCLOCK_MONOTONIC;
}

/**
 * struct reading - two times of an input, as one clock would place them
 * @fit_count: how many of them the log covers, or -1 if it lacks that clock
 * @times: the results for those, or INT64_MIN
 * @bound: their error bound
 */
struct reading {
	int fit_count;
	int64_t times[2];
	uint64_t bound;
};

static struct reading read_on(const struct merge *merge,
			      const struct merge_input *input,
			      const struct domain *clock, int64_t first,
			      int64_t last)
{
	const struct domain_spec from = domain_spec_of(clock, NULL);
	struct reading reading = { -1, .times = { INT64_MIN, INT64_MIN } };
	const int64_t values[] = { first, last };
	struct report ignored = {};
	struct timeline *timeline =
		timeline_open(input->history, &from,
			      merge_target(merge, input->history), &ignored);
	struct clock_scope scope;

	if (!timeline)
		return reading;
	scope = timeline_scope(timeline);
	reading.fit_count = 0;
	for (int i = 0; i < 2; i++)
		reading.fit_count += scope_allows(&scope, values[i]) &&
				     !timeline_convert(timeline, values[i],
						       &reading.times[i]);
	reading.bound = timeline_bound(timeline);
	timeline_close(timeline);
	return reading;
}

static int refuse(struct report *report, const struct merge_input *input,
		  const struct domain *const *choices, int count)
{
	struct buffer list = {};

	for (int i = 0; i < count; i++)
		buffer_printf(&list, "%s%s",
			      !i ? "" : (i + 1 < count ? ", " : " or "),
			      choices[i]->name);
	report_error(
		report,
		"%s: it names no clock, and may be on %s; put --from DOMAIN before it, which is %s unless the tracer was told otherwise",
		input->path, list.data ?: "", axis_name(input->usual));
	buffer_free(&list);
	return -1;
}

/* If the usual clock does not fit the first time, take the first rival that does. */
static void choose_rival(const struct merge *merge, struct merge_input *input)
{
	const struct domain *rivals[RIVALS_MAX];
	int count = list_rivals(input, rivals);
	int64_t first = merge_first_time(input);

	if (!input->history || is_by_convention(input))
		return;
	for (int i = 0; i < count; i++) {
		int fit_count =
			read_on(merge, input, rivals[i], first, first).fit_count;

		/* Nothing speaks against a usual clock that the log lacks. */
		if (fit_count < 0 && !i)
			return;
		if (fit_count <= 0)
			continue;
		input->from = domain_spec_of(rivals[i], NULL);
		input->clock = axis_name(input->from.axis);
		input->basis = i ? CLOCK_BY_VALUES : CLOCK_BY_DEFAULT;
		return;
	}
}

int merge_choose_rivals(struct merge *merge)
{
	const struct domain *rivals[RIVALS_MAX];
	struct merge_input *input;
	int axis = -1;

	merge->has_one_clock = true;
	for_each_timed(input, merge) {
		input->is_unnamed = input->basis == CLOCK_BY_DEFAULT;
		choose_rival(merge, input);
		merge->has_one_clock &= axis < 0 || axis == input->from.axis;
		axis = input->from.axis;
	}
	/* With no log, nothing speaks against any of them. */
	for_each_timed(input, merge)
		if (input->is_unnamed && !is_by_convention(input) &&
		    !input->history && !merge->has_one_clock)
			return refuse(&merge->report, input, rivals,
				      list_rivals(input, rivals));
	return 0;
}

static wide_t distance(const struct reading *a, const struct reading *b)
{
	wide_t most = 0;

	for (int i = 0; i < 2; i++)
		if (a->times[i] != INT64_MIN && b->times[i] != INT64_MIN)
			most = wide_max(most, wide_abs((wide_t)a->times[i] -
						       b->times[i]));
	return most;
}

int merge_weigh_rivals(const struct merge *merge, struct merge_input *input,
		       struct scope_range own, struct report *report)
{
	const struct domain *rivals[RIVALS_MAX];
	int count = list_rivals(input, rivals), fitting = 0;
	struct reading chosen;
	bool agree = true;

	if (!count || !input->history)
		return 0;
	chosen = read_on(merge, input,
			 input->from.tsc_only ? DOMAIN(DOMAIN_TSC) :
						DOMAIN(input->from.axis),
			 own.first, own.last);
	for (int i = 0; i < count; i++) {
		struct reading rival =
			read_on(merge, input, rivals[i], own.first, own.last);
		wide_t apart = distance(&chosen, &rival);

		/* A tracer may have started just before the log, on its usual clock. */
		if (rival.fit_count < (i ? 2 : 1))
			continue;
		rivals[fitting++] = rivals[i];
		agree &= apart <=
			 (wide_t)AGREEMENT_NS + chosen.bound + rival.bound;
		input->bound = (uint64_t)wide_clamp(
			apart + rival.bound, input->bound, TIMELINE_UNBOUNDED);
	}
	if (!agree)
		input->doubt =
			"it names no clock, so its bound covers each that fits; --from says which";
	if (agree || is_by_convention(input) ||
	    (merge->has_one_clock && input->basis == CLOCK_BY_DEFAULT))
		return 0;
	return refuse(report, input, rivals, fitting);
}
