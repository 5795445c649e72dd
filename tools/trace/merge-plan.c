// SPDX-License-Identifier: MIT
/* From the survey of all inputs, choose the clock of the output and the log of each. */
#include "merge.h"
#include "timeline/origin.h"
#include "timeline/steps.h"

#define AXES_OF_GO (AXIS_BIT(RAWCLOCK_MONOTONIC) | AXIS_BIT(RAWCLOCK_REALTIME))

unsigned int merge_clocks_of(const struct merge_input *input)
{
	const struct domain_spec *from = &input->from;

	if (from->trace)
		return from->trace->axes & AXES_OF_GO;
	if (DOMAIN(from->axis)->counts_ticks)
		return 0;
	if (input->stamping.wall_lead && input->basis != CLOCK_BY_OPTION)
		return AXES_OF_GO;
	return AXIS_BIT(DOMAIN(from->axis)->host_clock);
}

/* An input that counts from its own start can be shown only alone. */
static int place_relative(struct merge *merge, struct merge_input *input,
			  size_t count)
{
	if (!input->stamping.is_relative ||
	    input_has(&input->options, INPUT_OFFSET))
		return 0;
	if (count > 1 || (merge->has_to && merge->to.axis != input->from.axis))
		return report_error(&merge->report, "%s: " RELATIVE_ADVICE,
				    input->path);
	merge->to.axis = input->from.axis;
	merge->has_to = true;
	input->history = NULL;
	input->clock = "its own";
	input->basis = CLOCK_BY_FILE;
	return 0;
}

/* Returns whether some input cannot reach the output's clock with no log. */
static bool choose_output(struct merge *merge)
{
	bool has_dates = (merge->start.text && !merge->start.relative) ||
			 (merge->end.text && !merge->end.relative);
	unsigned int common = ~0U;
	struct merge_input *input;

	for_each_timed(input, merge)
		common &= merge_clocks_of(input);
	if (common && !(common & AXIS_BIT(merge->to.axis)) && !merge->has_to &&
	    !merge->log_count && !has_dates)
		merge->to.axis = __builtin_ctz(common);
	return !(common & AXIS_BIT(merge->to.axis));
}

int64_t merge_first_time(const struct merge_input *input)
{
	return (int64_t)wide_clamp((wide_t)input->first + input->offset,
				   INT64_MIN, INT64_MAX);
}

/* Give @input the one boot of its log that covers it, if there is one. */
static const struct history *choose_boot(struct merge *merge,
					 struct merge_input *input)
{
	const struct domain_spec raw = { .axis = RAWCLOCK_RAW };
	const struct history *boot = NULL;
	struct buffer said = {};
	struct report report = { .warn = report_keep, .context = &said };
	struct timeline *timeline = timeline_open(
		input->history, &input->from,
		input->from.axis == RAWCLOCK_RAW ? &merge->to : &raw, &report);

	if (timeline) {
		timeline_convert(timeline, merge_first_time(input),
				 &(int64_t){ 0 });
		boot = timeline_boot(timeline);
	}
	if (boot && !(merge_clocks_of(input) & AXIS_BIT(merge->to.axis)))
		report_replay(&merge->report, &said);
	timeline_close(timeline);
	buffer_free(&said);
	return boot;
}

static void set_boot(struct merge_input *input, const struct history *boot)
{
	input->boot = *boot;
	input->boot.earlier = NULL;
	input->history = &input->boot;
}

/* A log with dates may span many boots. It goes with that of the other inputs. */
static void choose_boots(struct merge *merge)
{
	const struct history *folder = NULL, *latest = NULL, *boot;
	struct merge_input *input;

	for_each_timed(input, merge) {
		if (!input->history || !input->history->earlier ||
		    DOMAIN(input->from.axis)->is_wall)
			continue;
		boot = choose_boot(merge, input);
		if (!boot)
			continue;
		folder = input->history;
		latest = boot;
		set_boot(input, boot);
	}
	for_each_timed(input, merge) {
		if (!input->history || !input->history->earlier ||
		    !DOMAIN(input->from.axis)->is_wall)
			continue;
		boot = input->history == folder ? latest :
						  choose_boot(merge, input);
		if (boot)
			set_boot(input, boot);
	}
}

/*
 * VizTracer's own lead of realtime holds only until the first step. A log is better,
 * if it is of the same monotonic clock.
 */
static void weigh_wall_lead(struct merge *merge, struct merge_input *input)
{
	const struct history *log = input->history;
	int64_t first = merge_first_time(input), realtime;
	int64_t lead = input->stamping.wall_lead;

	if (!lead || input->basis == CLOCK_BY_OPTION ||
	    (!log && merge->to.axis == RAWCLOCK_MONOTONIC))
		return;
	if (log &&
	    timeline_try(log, &input->from, RAWCLOCK_REALTIME, first,
			 &realtime) &&
	    wide_abs((wide_t)realtime - first - lead) <=
		    (wide_t)steps_between(history_steps(log), INT64_MIN,
					  INT64_MAX) +
			    NSEC_PER_SEC)
		return;
	if (__builtin_add_overflow(input->offset, lead, &input->offset))
		input->offset = INT64_MAX;
	input->from.axis = RAWCLOCK_REALTIME;
	input->clock = axis_name(RAWCLOCK_REALTIME);
}

/* A lone log serves every file, but one of another host may do without it. */
static void spare_other_host(const struct merge *merge,
			     struct merge_input *input)
{
	if (input->history && merge->log_count <= 1 &&
	    merge_clocks_of(input) & AXIS_BIT(merge->to.axis) &&
	    !origin_is_host(input->history, input->host, merge->same_hosts)) {
		input->history = NULL;
		input->log = -1;
	}
}

/* A folder comes from elsewhere, so the live clocks never stand in for its logs. */
static int lacks_log(struct merge *merge, const struct merge_input *input)
{
	int to = merge->to.axis == AXIS_NSYS ? RAWCLOCK_REALTIME :
					       merge->to.axis;

	if (!input->found_path || input->history ||
	    merge_clocks_of(input) & AXIS_BIT(to))
		return 0;
	return report_error(
		&merge->report,
		"%s: it is on %s, and no clock log is known to be its own; put it into a subfolder with that log",
		input->path, input->clock);
}

int merge_plan(struct merge *merge)
{
	struct merge_input *input;
	size_t count = 0;

	for_each_timed(input, merge)
		count++;
	for (size_t i = 0; i < merge->input_count; i++)
		merge->passed_inputs += merge->inputs[i].is_passed_over;
	for_each_timed(input, merge)
		if (place_relative(merge, input, count) &&
		    merge_leave_out(merge, input, &merge->report))
			return -1;
	if (merge_assign_logs(merge))
		return -1;
	if (choose_output(merge) && !merge->log_count)
		merge_offer_system_logs(merge);
	for_each_timed(input, merge)
		spare_other_host(merge, input);
	for_each_timed(input, merge)
		if (lacks_log(merge, input) &&
		    merge_leave_out(merge, input, &merge->report))
			return -1;
	choose_boots(merge);
	for_each_timed(input, merge)
		weigh_wall_lead(merge, input);
	return merge_choose_rivals(merge) ?: merge_check_hosts(merge);
}
