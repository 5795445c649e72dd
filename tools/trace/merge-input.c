// SPDX-License-Identifier: MIT
/*
 * Import one input into its part of the store, with its events on the clock of the
 * output. Several threads do this at once. Each changes only its own input and part.
 */
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "merge.h"
#include "timeline/rules.h"

#define EVENTS_PER_PROGRESS 65536

/* Only pairing an end that has args with its begin reads from the spool. */
#define IMPORT_CACHE_SIZE (1 << 20)

/**
 * struct intake - an input that is being read
 * @merge: the run
 * @job: the task of reading it
 * @input: its entry
 * @part: its part
 * @log: its clock log, or NULL
 * @file: its bytes
 * @conversion: converts its times. It has a timeline from the first event on.
 * @notes: the timeline's report. It adds the input's name to each warning.
 * @has_skipped: --skip has left out one of its events
 * @import: reads it
 */
struct intake {
	struct merge *merge;
	struct job *job;
	struct merge_input *input;
	struct part *part;
	const struct history *log;
	struct input *file;
	struct conversion conversion;
	struct report notes;
	bool has_skipped;
	struct import import;
};

/* Returns -1 if there is no point in going on. */
static int show_progress(struct intake *in, int percent, uint64_t amount,
			 const char *unit)
{
	char doing[48];

	if (job_has_turn(in->job)) {
		snprintf(doing, sizeof(doing), "reading file %zu of %zu",
			 in->job->number + 1, in->merge->input_count);
		progress_show(&in->merge->progress, doing, percent, amount,
			      unit);
	}
	return job_is_vain(in->job) ? -1 : 0;
}

static int watch_stream(void *context, uint64_t bytes, bool is_over)
{
	struct intake *in = context;

	if (bytes < PROGRESS_AFTER)
		return -job_is_vain(in->job);
	return show_progress(in, input_percent(in->file), bytes / 1000000,
			     "MB");
}

static void on_note(void *context, const char *text)
{
	struct intake *in = context;
	const char *name = in->import.stream.name;

	if (strstr(text, name))
		report_warning(&in->job->report, "%s", text);
	else
		import_warn_at(&in->import, NULL, "%s", text);
}

/* What the importer may know before the input has shown its clock. */
static struct import_options options_for(const struct intake *in)
{
	const struct domain_spec *to = merge_target(in->merge, in->log);
	struct domain_spec from;
	struct input_options given = in->input->options;
	struct import_options options;
	struct timeline *probe = NULL;
	struct report ignored = {};

	domain_spec_parse(&from, given.from ?: "realtime", &ignored);
	if (in->merge->skip)
		given.given |= INPUT_BIT(INPUT_SKIP);
	if (in->log && !from.path)
		probe = timeline_open(in->log, &from, to, &ignored);
	options = rules_for_importer(
		&given, given.from ? DOMAIN(from.axis) : NULL, probe);
	timeline_close(probe);
	return options;
}

/* Settle the input's clock, from what the user and the input say. */
static int choose_clock(struct intake *in, struct domain_spec *from)
{
	const struct import *import = &in->import;
	struct input_clock clock = import_clock(import);
	const char *named = in->input->options.from, *misfit;

	if (!clock.domain && !named)
		return import_fail(
			import,
			"nothing says which clock this time is on; put --from DOMAIN before the file's name");
	if (named && clock.domain && clock.domain->has_file)
		return import_fail_at(
			import, NULL,
			"this file has a clock of its own, so --from does not apply");
	if (named)
		domain_spec_parse(from, named, import->report);
	else
		*from = domain_spec_of(clock.domain, import->path);
	if (import->clock.basis == CLOCK_BY_FILE &&
	    from->axis != import->clock.domain->axis)
		import_warn_at(
			import, NULL,
			"warning: the file says that its clock is %s, not %s",
			import->clock.domain->name, named);

	in->input->clock = axis_name(from->axis);
	in->input->basis = named ? CLOCK_BY_OPTION : clock.basis;
	misfit = rules_check_options(&in->input->options, DOMAIN(from->axis));
	return misfit ? import_fail_at(import, NULL, "%s", misfit) : 0;
}

static int open_timeline(struct intake *in, int64_t first)
{
	const struct domain_spec *to = merge_target(in->merge, in->log);
	struct report *report = &in->job->report;
	const char *name = in->import.stream.name;
	struct domain_spec from = {};

	if (choose_clock(in, &from) || domain_spec_load(&from, report))
		return -1;
	if (!in->log &&
	    !__builtin_add_overflow(first, in->conversion.offset, &first))
		in->log = merge_system_log(in->merge, in->import.origin.host,
					   &from, first, report);
	in->conversion.timeline = timeline_open(in->log, &from, to, &in->notes);
	domain_spec_unload(&from);
	if (in->conversion.timeline)
		return 0;

	if (in->log)
		return report_error(report, "%s: %s", name, in->notes.error);
	return report_error(
		report,
		"%s: to go from %s to %s, put --log LOG before it, from 'rawclock record'; or use --to %s if all inputs are on that clock. With no log: %s",
		name, in->input->clock, axis_name(to->axis),
		from.axis == AXIS_GO ? "monotonic" : in->input->clock,
		in->notes.error);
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

/* An event was refused. Returns 0 if it is to be left out, or -1. */
static int skip_or_fail(struct intake *in)
{
	const struct conversion *c = &in->conversion;

	if (!conversion_can_skip(c))
		return import_fail(&in->import, "%s", c->cause);
	if (!in->merge->skip)
		return import_fail(&in->import,
				   "%s; --skip leaves such events out",
				   c->cause);
	if (!in->has_skipped)
		import_warn_at(&in->import, NULL,
			       "warning: the first skipped event: %s",
			       c->cause);
	in->has_skipped = true;
	return 0;
}

static int take_event(struct import *import, struct event *event)
{
	struct intake *in = import->sink.context;
	int64_t own_time = event->time;
	size_t count = in->part->count + 1;
	bool fits;

	if (!in->conversion.timeline && open_timeline(in, own_time))
		return -1;
	/* watch_stream() shows the progress of what comes from the stream. */
	if (count % EVENTS_PER_PROGRESS == 0 &&
	    (import->tool || format_is_binary(import->format)) &&
	    show_progress(in, import->percent, count, "events"))
		return -1;

	if (event->kind != EVENT_SLICE)
		event->end = event->time;
	fits = convert_event(&in->conversion, &event->time, &event->end) &&
	       fits_output(in, event->time);
	if (!fits && skip_or_fail(in))
		return -1;
	if (fits || event->kind == EVENT_BEGIN || event->kind == EVENT_END)
		return part_add(in->part, event, own_time, !fits);
	in->input->refused++;
	return 0;
}

static int move_time(struct import *import, int64_t *time)
{
	struct intake *in = import->sink.context;

	if (!in->conversion.timeline && open_timeline(in, *time))
		return -1;
	if (convert_time(&in->conversion, time, false))
		return 1;
	return conversion_can_skip(&in->conversion) ? 0 : skip_or_fail(in);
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
		status = skip_or_fail(in);
		in->import.place = (struct input_place){};
	}
	in->input->refused++;
	return status;
}

/* Keep what the output and the summary need, and sort the events. */
static int conclude(struct intake *in)
{
	struct timeline *timeline = in->conversion.timeline;
	struct merge_input *input = in->input;
	struct import *import = &in->import;

	import_skip(import, "end of the gzip data, which is cut off",
		    input_is_cut(in->file));
	in->part->origin = import->origin;
	in->part->tracks = tracks_take(&import->tracks);
	input->format = import->format ? import->format->name : NULL;
	input->format = import->label ?: input->format;
	input->refused += import->rejected;
	memcpy(input->skips, import->skips, sizeof(input->skips));
	if (!timeline) {
		import_warn(import, "warning: it has no events");
		return 0;
	}
	if (part_close(in->part, keep_slice, in))
		return -1;

	if (in->part->was_set_back)
		import_warn(
			import,
			"warning: %s was set back, so later events are shown among earlier ones; --to monotonic keeps their order",
			axis_name(in->merge->to.axis));
	input->bound = timeline_bound(timeline);
	/* The closing lines on the hosts tell of the time service. */
	if (in->merge->host_count <= 1 ||
	    !timeline_is_limited_by_service(timeline))
		timeline_report(timeline, true);
	return 0;
}

static bool is_regular(const char *path)
{
	struct stat status;

	return strcmp(path, "-") != 0 && !stat(path, &status) &&
	       S_ISREG(status.st_mode);
}

int merge_read_input(struct job *job)
{
	struct merge *merge = job->context;
	struct merge_input *input = &merge->inputs[job->number];
	struct part *part = &merge->store.parts[job->number];
	struct intake in = {
		merge,
		job,
		input,
		part,
		.log = input->log < 0 ? NULL : merge->logs[input->log].history,
		.file = input_open(input->path, &job->report),
		.conversion.offset = input->options.offset,
		.notes = { .warn = on_note, .context = &in },
	};
	int status;

	if (!in.file)
		return -1;
	input_allow_cut(in.file);
	part->name = input->path;
	/* With one log at most, a file that has none is taken to go with it. */
	part->log = merge->log_count <= 1 ? 0 : input->log;
	part->host_name = history_host(in.log);
	part->spool.report = &job->report;
	part->spool.cache_size = IMPORT_CACHE_SIZE;
	in.import = (struct import){
		input_stream(in.file, watch_stream, &in),
		is_regular(input->path) ? input->path : NULL,
		options_for(&in),
		{ &in, .event = take_event, .move = move_time },
		.report = &job->report,
	};

	status = import_open(&in.import) || import_read(&in.import) ||
		 conclude(&in);
	import_close(&in.import);
	timeline_close(in.conversion.timeline);
	input_close(in.file);
	return -status;
}
