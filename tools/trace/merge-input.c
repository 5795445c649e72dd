// SPDX-License-Identifier: MIT
/* Import one input into its part of the store, with its events on the output's clock. */
#include <inttypes.h>
#include <stdio.h>

#include "merge-intake.h"
#include "timeline/origin.h"
#include "timeline/steps.h"

#define EVENTS_PER_PROGRESS 65536

/* Only pairing an end that has args with its begin reads from the spool. */
#define IMPORT_CACHE_SIZE (1 << 20)

#define SKIP_ADVICE "; --skip leaves such events out"

static int open_timeline(struct intake *in)
{
	struct merge_input *input = in->input;
	struct conversion *c = &in->conversion;
	struct report *report = &in->job->report;
	const char *name = in->import.stream.name;

	if (!input->clock)
		return import_fail(&in->import, "the file grew as it was read");
	in->is_hidden = !input->may_be_local &&
			merge_hides_rank(in->merge, input->rank);
	if (!*in->import.host)
		import_note_host(&in->import, slice_of(input->host));
	*c = (struct conversion){ NULL,
				  input->history,
				  &input->from,
				  merge_target(in->merge, input->history),
				  in->merge->same_hosts,
				  .offset = input->offset };
	c->timeline = timeline_open(c->log, c->from, c->to, &in->notes);
	if (c->timeline)
		return 0;
	if (c->log)
		return report_error(report, "%s: %s", name, in->notes.error);
	return report_error(
		report,
		"%s: to go from %s to %s, put --log LOG before it, from 'rawclock record'. With no log: %s",
		name, input->clock, axis_name(c->to->axis), in->notes.error);
}

static int adapt(struct intake *in, int64_t time, uint32_t track)
{
	if (!in->conversion.timeline && open_timeline(in))
		return -1;
	return conversion_adapt(&in->conversion, &in->import, time,
				tracks_pid(&in->import.tracks, track));
}

/* Whether the output can have an event at this converted @time. */
static inline bool fits_output(struct intake *in, int64_t time)
{
	if (time < 0 && in->merge->exporter == export_perfetto)
		return conversion_refuse(&in->conversion,
					 "the time is negative",
					 ", and Perfetto drops such events");
	return time != END_NEVER ||
	       conversion_refuse(&in->conversion, "the time is out of range",
				 "");
}

int intake_skip_or_fail(struct intake *in)
{
	const struct conversion *c = &in->conversion;
	bool has_others = in->part->count > in->undecided;

	if (!conversion_can_skip(c))
		return import_fail(&in->import, "%s", c->cause);
	if (!in->merge->skip)
		return import_fail(&in->import, "%s%s", c->cause,
				   has_others ? SKIP_ADVICE : "");
	if (!in->has_skipped)
		import_warn_at(&in->import, NULL,
			       "warning: the first skipped event: %s",
			       c->cause);
	in->has_skipped = true;
	return 0;
}

/* Whether the order of a log's lines may yet place the message that was refused. */
static bool is_undecided(const struct intake *in, const struct event *event)
{
	return event->kind == EVENT_LOG &&
	       in->conversion.refusal == TIMELINE_AMBIGUOUS &&
	       in->input->from.axis == RAWCLOCK_REALTIME &&
	       history_steps(in->input->history)->count > 1;
}

static int take_refused(struct intake *in, struct event *event,
			int64_t own_time)
{
	if (in->has_failed)
		return -!conversion_can_skip(&in->conversion);
	if (is_undecided(in, event)) {
		in->undecided++;
		return part_add(in->part, event, own_time, true);
	}
	if (intake_skip_or_fail(in)) {
		in->has_failed = in->part->count == in->undecided &&
				 conversion_can_skip(&in->conversion);
		return -!in->has_failed;
	}
	if (event->kind == EVENT_BEGIN || event->kind == EVENT_END)
		return part_add(in->part, event, own_time, true);
	in->input->refused++;
	return 0;
}

static int advise_skip(struct report *report)
{
	size_t length = strlen(report->error);

	snprintf(report->error + length, REPORT_SIZE - length, SKIP_ADVICE);
	return -1;
}

/* The calls of a rank count for the alignment, even if --rank leaves it out. */
static int keep_event(struct intake *in, struct event *event, int64_t own_time)
{
	struct part *part = in->part;
	uint64_t *slot = NULL;

	if (may_be_call(&in->input->calls, event) &&
	    calls_note(&in->input->calls, event, &in->import.tracks,
		       in->is_hidden ? NULL : &slot))
		return report_no_memory(&in->job->report);
	if (in->is_hidden || (event->kind == EVENT_LOG &&
			      merge_hides_rank(in->merge, event->rank))) {
		in->input->unchosen += event->kind != EVENT_END;
		return 0;
	}
	if (part_add(part, event, own_time, false))
		return -1;
	if (slot)
		*slot = part->records[part->count - 1].body;
	return 0;
}

static int take_event(struct import *import, struct event *event)
{
	struct intake *in = import->sink.context;
	struct conversion *c = &in->conversion;
	int64_t own_time = event->time, own_end;
	size_t count = in->part->count + in->input->unchosen + 1;

	if (UNLIKELY(conversion_is_stale(c, import)) &&
	    adapt(in, own_time, event->track))
		return -1;
	/* The stream's own watcher shows the progress of what comes from there. */
	if (count % EVENTS_PER_PROGRESS == 0 &&
	    (import->tool || format_is_binary(import->format)) &&
	    intake_progress(in, import->percent, count, "events"))
		return -1;
	if (event->kind != EVENT_SLICE)
		event->end = event->time;
	own_end = event->end;
	if (!convert_event(c, &event->time, &event->end) ||
	    !fits_output(in, event->time))
		return take_refused(in, event, own_time);
	if (UNLIKELY(in->has_failed))
		return advise_skip(import->report);
	if (own_time + c->offset < in->own.first)
		in->own.first = own_time + c->offset;
	if (own_end + c->offset > in->own.last)
		in->own.last = own_end + c->offset;
	return keep_event(in, event, own_time);
}

static int move_time(struct import *import, int64_t *time)
{
	struct intake *in = import->sink.context;

	if (conversion_is_stale(&in->conversion, import) &&
	    adapt(in, *time, TRACK_TOP))
		return -1;
	if (convert_time(&in->conversion, time, false))
		return 1;
	return conversion_can_skip(&in->conversion) ? 0 :
						      intake_skip_or_fail(in);
}

/* For part_close(). */
static int keep_slice(void *context, const struct record *slice)
{
	struct intake *in = context;
	char unit[32];
	int status = 0;

	if (!slice->is_refused) {
		if (slice->end == END_NEVER ||
		    check_duration(&in->conversion, slice->time, slice->end))
			return 1;
		snprintf(unit, sizeof(unit), "the event at %s",
			 in->input->clock);
		in->import.place =
			(struct input_place){ NULL, unit, slice->own_time };
		status = intake_skip_or_fail(in);
		in->import.place = (struct input_place){};
	}
	in->input->refused++;
	return status;
}

/* Note the date that this machine's clocks give an input that has no --log. */
static void note_guess(struct intake *in)
{
	struct merge_input *input = in->input;

	if (in->merge->log_count || !in->part->count ||
	    merge_clocks_of(input) & (AXES_WALL | AXIS_BIT(AXIS_UTC)) ||
	    !timeline_uses_clocks(in->conversion.timeline))
		return;
	if (in->merge->to.axis == RAWCLOCK_REALTIME)
		input->guessed_end = in->part->last;
	else if (!timeline_try(input->history, &input->from, RAWCLOCK_REALTIME,
			       in->own.last, &input->guessed_end))
		input->guessed_end = -1;
}

/* Keep what the output and the summary need. */
static void keep_findings(struct intake *in)
{
	struct merge_input *input = in->input;
	struct import *import = &in->import;

	import_skip(import, "end of the gzip data, which is cut off",
		    input_is_cut(in->file));
	if (import->origin.rank != RANK_NONE || import->origin.kernel_pids)
		input->rank = import->origin.rank;
	in->part->origin = import->origin;
	in->part->origin.rank = input->rank;
	in->part->tracks = tracks_take(&import->tracks);
	input->format = import->format ? import->format->name : NULL;
	input->format = import->label ?: input->format;
	input->refused += import->rejected;
	input->stamping = import->stamping;
	input->own = in->own;
	memcpy(input->host, import->host, HOST_NAME_SIZE);
	memcpy(input->skips, import->skips, sizeof(input->skips));
}

static int conclude(struct intake *in)
{
	struct conversion *c = &in->conversion;
	struct import *import = &in->import;

	keep_findings(in);
	if (calls_finish(&in->input->calls, &import->origin.groups))
		return report_no_memory(import->report);
	if (!c->timeline) {
		import_warn(import, "warning: it has no events");
		return 0;
	}
	if (conversion_end(c, import, &in->input->bound) ||
	    merge_place_by_order(in) || part_close(in->part, keep_slice, in) ||
	    merge_widen_bound(in))
		return -1;
	in->input->has_other_host = c->has_other_host;
	in->part->clock = in->input->clock;
	in->part->bound = in->input->bound;
	note_guess(in);
	if (in->part->was_set_back && in->merge->has_to)
		import_warn(
			import,
			"warning: %s was set back, so later events are shown among earlier ones; leave out --to to keep their order",
			axis_name(in->merge->to.axis));
	/* The closing lines on the hosts tell of the time service. */
	if (in->merge->host_count <= 1 ||
	    !timeline_is_limited_by_service(c->timeline))
		timeline_report(c->timeline, true);
	return 0;
}

int merge_read_input(struct job *job)
{
	const struct import_sink sink = { .event = take_event,
					  .move = move_time };
	struct merge *merge = job->context;
	struct merge_input *input = &merge->inputs[job->number];
	struct part *part = &merge->store.parts[job->number];
	struct intake in;
	int status;

	part->name = input->path;
	if (input->is_done)
		return 0;
	input->is_done = true;
	part->log = input->log;
	part->host_name = history_host(input->history);
	part->spool.report = &job->report;
	part->spool.cache_size = IMPORT_CACHE_SIZE;
	status = intake_open(&in, job, sink) || import_open(&in.import) ||
		 import_read(&in.import) || in.has_failed || conclude(&in);
	/* A fault in the middle of a file may be the machine's, and stops the run. */
	if (status && !job_is_vain(job) && (!part->count || input->doubt))
		status = merge_leave_out(merge, input, &job->report);
	intake_close(&in);
	return status ? -1 : 0;
}

/* Only the import can tell the place and the cause of a fault, so it runs at once. */
int merge_check_input(struct job *job)
{
	struct merge *merge = job->context;
	const struct merge_input *input = &merge->inputs[job->number];
	const struct history *log = input->history;
	struct report ignored = {};
	struct timeline *timeline;
	bool is_sound;

	if (!input->clock)
		return 0;
	timeline = timeline_open(log, &input->from, merge_target(merge, log),
				 &ignored);
	is_sound = timeline &&
		   (!timeline_uses_clocks(timeline) ||
		    (origin_is_host(log, input->host, merge->same_hosts) &&
		     (merge->skip ||
		      !timeline_convert(timeline, merge_first_time(input),
					&(int64_t){ 0 }))));
	timeline_close(timeline);
	return is_sound ? 0 : merge_read_input(job);
}
