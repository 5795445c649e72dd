// SPDX-License-Identifier: MIT
/* Read each input of a merge as far as its first event, to learn its clock and host. */
#include "merge-intake.h"

/* No program writes a trace within a second of the boot. */
#define BOOT_NS NSEC_PER_SEC

/* What an input's clock is taken for, if only its format's default speaks. */
static void judge_default(struct intake *in, struct input_clock *clock)
{
	struct merge_input *input = in->input;

	if (clock->basis != CLOCK_BY_DEFAULT ||
	    clock->domain != DOMAIN(RAWCLOCK_MONOTONIC))
		return;
	if ((wide_t)input->first + input->offset >= UNIX_TIME_MIN)
		*clock = (struct input_clock){ DOMAIN(RAWCLOCK_REALTIME),
					       CLOCK_BY_VALUES };
	else if (input->first < BOOT_NS &&
		 !(in->merge->has_to &&
		   in->merge->to.axis == RAWCLOCK_MONOTONIC))
		input->stamping.is_relative = true;
}

/* Settle the input's clock, from what the user and the input say. */
static int choose_clock(struct intake *in)
{
	const struct import *import = &in->import;
	struct input_clock clock = import_clock(import);
	struct merge_input *input = in->input;
	const char *named = input->options.from, *misfit;

	if (!clock.domain && !named)
		return import_fail(
			import,
			"nothing says which clock this time is on; put --from DOMAIN before the file's name");
	if (named && clock.domain && clock.domain->has_file)
		return import_fail_at(
			import, NULL,
			"this file has a clock of its own, so --from does not apply");
	if (named) {
		domain_spec_parse(&input->from, named, import->report);
	} else {
		judge_default(in, &clock);
		input->from = domain_spec_of(clock.domain, import->path);
	}
	/* Text may have been converted since its header was written, but not this. */
	if (import->tool && clock.domain && clock.basis == CLOCK_BY_FILE &&
	    input->from.axis != clock.domain->axis)
		return import_fail_at(
			import, NULL,
			"the file says that its clock is %s, not %s; leave out --from",
			clock.domain->name, named);
	input->clock = axis_name(input->from.axis);
	input->basis = named ? CLOCK_BY_OPTION : clock.basis;
	input->usual = input->from.axis;
	misfit = rules_check_options(&input->options, DOMAIN(input->from.axis));
	return misfit ? import_fail_at(import, NULL, "%s", misfit) : 0;
}

/* Both of these fail, since one time is all that is wanted. */
static int take_time(struct import *import, int64_t *time)
{
	struct intake *in = import->sink.context;
	struct merge_input *input = in->input;

	input->first = *time;
	input->offset = input->options.offset;
	input->stamping = import->stamping;
	input->rank = import->origin.rank;
	if (input->rank == RANK_NONE)
		input->rank = merge_rank_in_name(input->path);
	memcpy(input->host, *import->host ? import->host : import->origin.host,
	       HOST_NAME_SIZE);
	if (choose_clock(in))
		input->clock = NULL;
	return -1;
}

static int take_event(struct import *import, struct event *event)
{
	struct intake *in = import->sink.context;

	in->input->may_be_local = event->kind == EVENT_LOG;
	return take_time(import, &event->time);
}

static int survey(struct intake *in)
{
	struct report *report = &in->job->report;
	const struct report loud = *report;
	struct merge_input *input = in->input;
	int status;

	/* The import itself will give the warnings. */
	report->warn = NULL;
	input_hold(in->file);
	status = import_open(&in->import) || import_read(&in->import);
	report->warn = loud.warn;
	input->is_timeless = in->import.is_timeless;
	if (job_is_vain(in->job))
		return -1;
	/* A folder may hold anything, and only a file of some format is worth a line. */
	input->is_passed_over =
		input->found_path && !input->clock &&
		!in->import.skips->count &&
		(!status || !in->import.format || in->import.is_timeless);
	input->is_done = input->is_passed_over;
	if (status && !input->clock &&
	    merge_leave_out(in->merge, input, report))
		return -1;
	*report->error = '\0';
	if (!in->import.path && !input->is_done) {
		if (input_restart(in->file))
			return -1;
		input->pipe = in->file;
		in->file = NULL;
	}
	return domain_spec_load(&input->from, report);
}

int merge_survey_input(struct job *job)
{
	const struct import_sink sink = { .event = take_event,
					  .move = take_time };
	struct intake in;
	int status = intake_open(&in, job, sink);

	if (!status)
		status = survey(&in);
	else
		status = merge_leave_out(in.merge, in.input, &job->report);
	intake_close(&in);
	return status;
}
