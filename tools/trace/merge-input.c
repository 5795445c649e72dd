// SPDX-License-Identifier: MIT
/*
 * Read one input into the store, and move its events to the clock of the output.
 *
 * Each time is converted twice. When its event is decoded, a refusal can still
 * name the place in the input. But begins must be paired with ends on their own
 * clock, which a step may put in another order, so the results that count are made
 * when the input is over.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "io/input.h"
#include "merge.h"
#include "timeline/timeline.h"

#define NOT_FOR_TICKS                                           \
	(INPUT_BIT(INPUT_UNIT) | INPUT_BIT(INPUT_TIME_FORMAT) | \
	 INPUT_BIT(INPUT_OFFSET))
#define RECORDS_PER_PROGRESS 65536

/**
 * struct intake - an input that is being read
 * @merge: the run
 * @input: the input's entry
 * @log: its clock log, or NULL
 * @file: its bytes
 * @name: what messages call it
 * @unpacked: how many bytes were read since the start or the rewind
 * @doing: the start of the progress line
 * @timeline: converts its times, from its first event on
 * @notes: the timeline's report. It adds @name to each warning.
 * @previous: the latest converted time
 * @set_back: a later event got an earlier time
 * @cause: why the latest event could not be converted
 */
struct intake {
	struct merge *merge;
	struct merge_input *input;
	const struct history *log;
	struct input *file;
	const char *name;
	uint64_t unpacked;
	char doing[48];
	struct timeline *timeline;
	struct report notes;
	int64_t previous;
	bool set_back;
	char cause[640];
};

static ssize_t on_read(void *context, void *data, size_t size)
{
	struct intake *in = context;
	ssize_t got = input_read(in->file, data, size);
	uint64_t done, total;

	in->unpacked += got > 0 ? got : 0;
	if (in->unpacked >= PROGRESS_AFTER) {
		input_position(in->file, &done, &total);
		progress_show(&in->merge->progress, in->doing,
			      percent_of(done, total), in->unpacked / 1000000,
			      "MB");
	}
	return got;
}

static int on_rewind(void *context)
{
	struct intake *in = context;

	in->unpacked = 0;
	return input_rewind(in->file);
}

static void on_note(void *context, const char *text)
{
	struct intake *in = context;

	report_warning(&in->merge->report, "%s%s%s",
		       strstr(text, in->name) ? "" : in->name,
		       strstr(text, in->name) ? "" : ": ", text);
}

/* What the reader may know before the input has shown its clock. */
static struct reader_options options_for(const struct intake *in)
{
	struct reader_options options = { .input = in->input->options };
	struct domain_spec from, other = { .axis = RAWCLOCK_RAW };
	struct report ignored = {};
	struct timeline *probe;

	domain_spec_parse(&from, options.input.from ?: "realtime", &ignored);
	if (in->merge->skip)
		options.input.given |= INPUT_BIT(INPUT_SKIP);
	options.clock = options.input.from ? axis_name(from.axis) : NULL;
	options.ticks = counts_ticks(&from);
	if (!in->log || from.path)
		return options;
	if (from.axis == other.axis || in->log->kind == HISTORY_GO)
		other.axis = RAWCLOCK_MONOTONIC;
	probe = timeline_open(in->log, &from, &other, &ignored);
	if (probe)
		options.scope = timeline_scope(probe);
	timeline_close(probe);
	return options;
}

/* Settle the input's clock, from what the user and the input say. */
static int choose_clock(struct intake *in, const struct decoder *decoder,
			struct domain_spec *from)
{
	struct input_clock clock = decoder_clock(decoder);
	const char *named = in->input->options.from;
	struct report ignored = {};
	struct domain_spec stated;

	if (!clock.domain && !named)
		return decoder_fail(
			decoder,
			"nothing says which clock this time is on; put --from DOMAIN before the file's name");
	/* For "nsys" with no file this fails, but it has set the axis. */
	domain_spec_parse(&stated, clock.domain ?: named, &ignored);
	if (clock.domain &&
	    (stated.axis == AXIS_GO || stated.axis == AXIS_NSYS)) {
		if (named)
			return report_error(
				decoder->report,
				"%s: this file has a clock of its own, so --from does not apply",
				in->name);
		stated.path = decoder->source.path;
	}
	*from = stated;
	if (named)
		domain_spec_parse(from, named, &ignored);
	if (decoder->clock.basis == CLOCK_BY_FILE && from->axis != stated.axis)
		report_warning(
			decoder->report,
			"%s: warning: the file says that its clock is %s, not %s",
			in->name, clock.domain, named);
	in->input->clock = axis_name(from->axis);
	in->input->basis = named ? CLOCK_BY_OPTION : clock.basis;
	return 0;
}

static int open_timeline(struct intake *in, const struct decoder *decoder,
			 int64_t first)
{
	struct report *report = &in->merge->report;
	const struct domain_spec *to = merge_target(in->merge, in->log);
	struct domain_spec from = {};

	if (choose_clock(in, decoder, &from))
		return -1;
	if (counts_ticks(&from) && in->input->options.given & NOT_FOR_TICKS)
		return report_error(
			report,
			"%s: --unit, --time-format and --offset do not apply to ticks",
			in->name);
	if (domain_spec_load(&from, report))
		return -1;
	if (!in->log)
		in->log = merge_system_log(in->merge, decoder->origin.host,
					   &from, first);
	in->timeline = timeline_open(in->log, &from, to, &in->notes);
	domain_spec_unload(&from);
	if (in->timeline)
		return 0;
	if (in->log)
		return report_error(report, "%s: %s", in->name,
				    in->notes.error);
	return report_error(
		report,
		"%s: to go from %s to %s, put --log LOG before it, from 'rawclock record'; or use --to %s if all inputs are on that clock. With no log: %s",
		in->name, in->input->clock, axis_name(to->axis),
		from.axis == AXIS_GO ? "monotonic" : in->input->clock,
		in->notes.error);
}

static bool refuse(struct intake *in, const char *cause, const char *more)
{
	snprintf(in->cause, sizeof(in->cause), "%s%s", cause, more);
	return false;
}

/* Convert a time and its end. Returns false, and sets the cause, if it cannot. */
static inline bool convert(struct intake *in, int64_t *time, int64_t *end)
{
	bool lasts = *end != *time;

	if (timeline_convert(in->timeline, *time, time))
		return refuse(in, timeline_cause(in->timeline), "");
	if (!lasts)
		*end = *time;
	else if (*end != END_NEVER && timeline_convert(in->timeline, *end, end))
		return refuse(in, timeline_cause(in->timeline),
			      "; that is the end of this event");
	if (*end < *time)
		return refuse(
			in, "the clock was set back during this event",
			", so it would end before it starts; use --to monotonic");
	if (*time < 0 && in->merge->exporter == &perfetto_exporter)
		return refuse(in, "the time is negative",
			      ", and Perfetto drops such events");
	if (*time == END_NEVER ||
	    (*time < 0 && *end > INT64_MAX + *time && *end != END_NEVER))
		return refuse(in, "the time is out of range", "");
	return true;
}

static int take_event(struct decoder *decoder, struct event *event)
{
	struct intake *in = decoder->sink.context;
	int64_t offset = in->input->options.offset, time, end;

	if (event->kind != EVENT_SLICE)
		event->end = event->time;
	/* A reader has added the offset already. */
	if (offset && !decoder->reader &&
	    (__builtin_add_overflow(event->time, offset, &event->time) ||
	     __builtin_add_overflow(event->end, offset, &event->end)))
		return decoder_fail(decoder, "--offset " TIME_OUT_OF_RANGE);
	if (!in->timeline && open_timeline(in, decoder, event->time))
		return -1;
	time = event->time;
	end = event->end;
	if (!in->merge->skip && !convert(in, &time, &end))
		return decoder_fail(decoder, "%s%s", in->cause,
				    timeline_has_failed(in->timeline) ?
					    "" :
					    "; --skip leaves such events out");
	return store_add(&in->merge->store, event);
}

/* For store_close_part(). */
static int convert_record(void *context, int64_t *time, int64_t *end)
{
	struct intake *in = context;
	int64_t before = *time;

	if (convert(in, time, end)) {
		in->set_back |= *time < in->previous;
		in->previous = *time;
		return 1;
	}
	if (!in->merge->skip || timeline_has_failed(in->timeline))
		return report_error(&in->merge->report,
				    "%s: the event at %s %" PRId64 ": %s",
				    in->name, in->input->clock, before,
				    in->cause);
	if (!in->input->refused++)
		report_warning(&in->merge->report,
			       "%s: warning: the first skipped event: %s",
			       in->name, in->cause);
	return 0;
}

static int decode(struct intake *in, struct decoder *decoder)
{
	const struct store *store = &in->merge->store;
	size_t first = store->count, next = first + RECORDS_PER_PROGRESS;
	int status;

	while ((status = decoder_next(decoder)) > 0) {
		/* on_read() shows the progress of what comes from the stream. */
		if (store->count < next || in->unpacked)
			continue;
		next = store->count + RECORDS_PER_PROGRESS;
		progress_show(&in->merge->progress, in->doing, decoder->percent,
			      store->count - first, "events");
	}
	return status;
}

/* Keep what the output and the summary need, and convert the events. */
static int conclude(struct intake *in, struct decoder *decoder,
		    struct part *part)
{
	struct merge_input *input = in->input;

	part->origin = decoder->origin;
	part->tracks = decoder->tracks;
	decoder->tracks = (struct tracks){};
	input->format = decoder->format ? decoder->format->name : NULL;
	input->format = decoder->label ?: input->format;
	input->refused = decoder->rejected;
	memcpy(input->skips, decoder->skips, sizeof(input->skips));
	if (!in->timeline) {
		report_warning(decoder->report, "%s: warning: it has no events",
			       in->name);
		return 0;
	}
	if (store_close_part(&in->merge->store, convert_record, in))
		return -1;
	if (in->set_back)
		report_warning(
			decoder->report,
			"%s: warning: %s was set back, so later events are shown among earlier ones; --to monotonic keeps their order",
			in->name, axis_name(in->merge->to.axis));
	input->bound = timeline_bound(in->timeline);
	/* The closing lines on the hosts tell of the time service. */
	if (in->merge->host_count <= 1 ||
	    !timeline_is_limited_by_service(in->timeline))
		timeline_report(in->timeline, true);
	return 0;
}

static bool is_regular(const char *path)
{
	struct stat status;

	return strcmp(path, "-") != 0 && !stat(path, &status) &&
	       S_ISREG(status.st_mode);
}

static int read_file(struct intake *in)
{
	struct merge *merge = in->merge;
	const struct merge_input *input = in->input;
	const struct decoder_source source = {
		.name = in->name,
		.path = is_regular(input->path) ? input->path : NULL,
		.stream = { in->name, in, on_read, on_rewind },
		.options = options_for(in),
	};
	struct part *part = store_add_part(&merge->store, input->path);
	struct decoder *decoder;
	int status;

	if (!part)
		return -1;
	/* With one log at most, a file that has none is taken to go with it. */
	part->log = merge->log_count <= 1 ? 0 : input->log;
	part->host_name = history_host(in->log);
	decoder = decoder_open(&source, &(struct event_sink){ in, take_event },
			       &merge->report);
	if (!decoder)
		return -1;
	status = decode(in, decoder) ?: conclude(in, decoder, part);
	decoder_close(decoder);
	return status;
}

int merge_read_input(struct merge *merge, struct merge_input *input)
{
	struct intake in = {
		.merge = merge,
		.input = input,
		.log = input->log < 0 ? NULL : merge->logs[input->log].history,
		.file = input_open(input->path, &merge->report),
		.notes = { .warn = on_note, .context = &in },
		.previous = INT64_MIN,
	};
	int status;

	if (!in.file)
		return -1;
	in.name = input_name(in.file);
	snprintf(in.doing, sizeof(in.doing), "reading file %td of %zu",
		 input - merge->inputs + 1, merge->input_count);
	status = read_file(&in);
	timeline_close(in.timeline);
	input_close(in.file);
	return status;
}
