// SPDX-License-Identifier: MIT
/* Load what a clock log, a Go trace or the live page tells about the clocks. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "common/array.h"
#include "clocklog/reader.h"
#include "folder.h"
#include "interval.h"
#include "service.h"
#include "snapshot.h"

/* A recorder's folder has a subfolder for each boot. */
#define FOLDER_DEPTH 2

/* How often to poll the kernel if no page is published. */
#define LIVE_POLL_MS 10

struct history *history_create(enum history_kind kind, const char *name,
			       struct report *report)
{
	struct history *history = calloc(1, sizeof(*history));

	if (history)
		history->name = strdup(name);
	if (!history || !history->name) {
		free(history);
		report_no_memory(report);
		return NULL;
	}
	history->kind = kind;
	history->axes = AXES_HOST;
	return history;
}

void history_free(struct history *history)
{
	while (history) {
		struct history *earlier = history->earlier;

		sample_store_free(&history->samples);
		shared_maps_free(history->shared);
		log_origin_free(&history->origin);
		free(history->service);
		free(history->reference.points);
		free(history->reference.epochs);
		free(history->go.partitions);
		live_page_close(&history->page);
		free(history->first_file);
		free(history->name);
		free(history);
		history = earlier;
	}
}

/* Warn, and return true, if the log does not date every step before @next. */
static bool warn_of_hidden_steps(const struct binfile *in,
				 const struct sample *last,
				 const struct sample *next)
{
	struct interval interval;

	if (next->snapshot.steps == last->snapshot.steps)
		return false;
	interval_init(&interval, last, next);
	/* A poll counts any step as several, and leaves only itself unknown. */
	if (!interval.hidden_steps || interval.tai_pair || interval.polled)
		return false;
	report_warning(
		in->report,
		"warning: %s: byte %" PRIu64 ": %" PRIu64
		" steps since the snapshot before, more than the log resolves; what the clocks showed between them is unknown",
		in->name, next->offset, (uint64_t)interval.steps);
	return true;
}

/*
 * Call @take with each sample of a log and the one before it, and then with the
 * last sample and NULL. It returns 0, or -1 if it is out of memory.
 */
static int each_sample(struct binfile *in, struct log_notes *notes,
		       int (*take)(void *context, const struct sample *last,
				   const struct sample *next),
		       void *context)
{
	struct sample pair[2], *last = NULL, *next = pair;
	struct log_reader reader;
	bool warned = false;
	int got;

	log_reader_init(&reader, in);
	log_reader_keep_notes(&reader, notes);
	while ((got = log_reader_next(&reader, next)) > 0) {
		if (last && !warned)
			warned = warn_of_hidden_steps(in, last, next);
		if (take(context, last, next))
			return report_no_memory(in->report);
		last = next;
		next = &pair[next == pair];
	}
	return got ? got : take(context, last, NULL);
}

int history_add_sample(struct history *log, const struct sample *sample)
{
	log->absent |= absent_in(&sample->snapshot);
	log->axes |= AXES_HOST & ~absent_in(&sample->snapshot);
	return sample_store_add(&log->samples, sample);
}

static int store_sample(void *log, const struct sample *last,
			const struct sample *next)
{
	return next ? history_add_sample(log, next) : 0;
}

int history_adopt(struct history *log, struct log_notes *notes,
		  struct report *report)
{
	int err;

	log->origin = notes->origin;
	service_adopt(log, notes->service, notes->service_count);
	err = reference_adopt(log, notes->exchanges, notes->exchange_count);
	free(notes->exchanges);
	return err ? report_no_memory(report) : 0;
}

static int read_log(struct history *history, struct binfile *in)
{
	struct log_notes notes = { 0 };
	int err;

	history->axes = 0;
	err = each_sample(in, &notes, store_sample, history);
	return history_adopt(history, &notes, in->report) ?: err;
}

static int stream_sample(void *sink, const struct sample *last,
			 const struct sample *next)
{
	spans_between(last, next, sink);
	return 0;
}

struct history *history_stream_log(struct binfile *in,
				   const struct span_sink *sink)
{
	struct history *log = history_create(HISTORY_LOG, in->name, in->report);
	struct log_notes notes = { 0 };
	int err;

	if (!log)
		return NULL;
	err = each_sample(in, &notes, stream_sample, (void *)sink);
	if (!history_adopt(log, &notes, in->report) && !err)
		return log;
	history_free(log);
	return NULL;
}

static int read_go(struct history *history, struct binfile *in)
{
	struct go_trace *trace = &history->go;
	struct go_partition partition;
	struct go_reader reader;
	int got;

	if (go_reader_start(&reader, in))
		return -1;
	trace->version = reader.batches.version;
	while ((got = go_reader_next(&reader, &partition)) > 0)
		if (ARRAY_APPEND(trace->partitions, trace->count, partition))
			return report_no_memory(in->report);
	if (got < 0)
		return -1;

	history->axes = axes_of_go(trace);
	if (trace->version < GO_SNAPSHOTS_SINCE)
		report_warning(
			in->report,
			"warning: %s: a Go 1.%d trace lacks clock snapshots, which came with Go 1.%d, and so has no realtime; %s",
			in->name, trace->version, GO_SNAPSHOTS_SINCE,
			history->axes & AXIS_BIT(RAWCLOCK_MONOTONIC) ?
				"its ticks are taken for monotonic / 64" :
				"its ticks follow no known clock");
	return 0;
}

static struct history *read_as(enum history_kind kind, struct binfile *in)
{
	struct history *history = history_create(kind, in->name, in->report);

	if (!history)
		return NULL;
	if (kind == HISTORY_GO ? read_go(history, in) : read_log(history, in)) {
		history_free(history);
		return NULL;
	}
	return history;
}

struct history *history_read(struct binfile *in)
{
	return read_as(go_detect(in) ? HISTORY_GO : HISTORY_LOG, in);
}

static struct history *load(const char *path, bool only_go,
			    struct report *report)
{
	struct history *history;
	struct binfile in;

	if (binfile_open(&in, path, report))
		return NULL;
	history = only_go ? read_as(HISTORY_GO, &in) : history_read(&in);
	binfile_close(&in);
	return history;
}

struct history *history_load(const char *path, struct report *report)
{
	struct stat status;

	if (!stat(path, &status) && S_ISDIR(status.st_mode))
		return folder_load(path, FOLDER_DEPTH, report);
	return load(path, false, report);
}

struct history *history_load_go(const char *path, struct report *report)
{
	return load(path, true, report);
}

struct history *history_open_live(bool with_ftrace, struct report *report)
{
	struct history *live =
		history_create(HISTORY_LIVE, "the live page", report);
	struct report opening = { .warn = report->warn,
				  .context = report->context };

	if (!live ||
	    !live_page_open(&live->page,
			    (struct poll_options){ LIVE_POLL_MS, with_ftrace },
			    &opening))
		return live;
	/* The user gets two messages: what the page lacks, and why it matters. */
	report_warning(report, "%s", opening.error);
	report_error(report,
		     "without --log LOG, conversion needs the live page");
	history_free(live);
	return NULL;
}

int history_refresh(struct history *live, struct report *report)
{
	const struct rawclock *clock = live->page.clock;
	struct rawclock_moment now;
	int err = rawclock_snapshot_fresh(clock, &now.snapshot, &now.line);

	/* A page that is polled counts an event only at its next poll. */
	if (!err && now.snapshot.flags & RAWCLOCK_SNAPSHOT_INEXACT)
		err = rawclock_moment_observed(clock, &now);
	if (err)
		return report_error(report, "no snapshot of the clocks: %s",
				    rawclock_strerror(err));
	live->now.snapshot = now.snapshot;
	live->now.line = now.line;
	live->absent = absent_in(&live->now.snapshot);
	live->axes = AXES_HOST & ~live->absent;
	return 0;
}

void history_walk(const struct history *history, const struct span_sink *sink)
{
	if (history->kind == HISTORY_LOG)
		spans_of_log(&history->samples, sink);
	else if (history->kind == HISTORY_GO)
		spans_of_go(&history->go, sink);
	else
		spans_of_live(&history->now, sink);
}

int history_require(const struct history *history, int axis,
		    struct report *report)
{
	char why[SERVICE_TEXT_SIZE];

	if (history->axes & AXIS_BIT(axis))
		return 0;
	if (history->absent & AXIS_BIT(axis))
		return report_error(
			report,
			"%s lacks the %s clock: without the module, reading that clock needs %s",
			history->name, axis_name(axis),
			domain_permission(axis));
	if (axis == AXIS_UTC)
		return report_error(
			report,
			"%s lacks utc: %s%s; the host's own wall clock is 'realtime'",
			history->name,
			*history->origin.reference ?
				"it has no exchange with the reference, and " :
				"",
			service_describe(history, why));
	return report_error(
		report,
		"%s: this Go trace lacks the %s clock; pass a log from 'rawclock record' as --log, and name the trace as go=FILE",
		history->name, axis_name(axis));
}
