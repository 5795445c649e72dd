/* SPDX-License-Identifier: MIT */
/*
 * A history is what is known about the clocks over time. It comes from a clock
 * log, a Go trace or the live page, and yields spans. A file is read once, when
 * its history is loaded. After that the history does not change, so any number
 * of timelines can be built from it.
 *
 * A function that fails returns NULL or -1, and leaves the cause in its report.
 */
#ifndef TIMELINE_HISTORY_H
#define TIMELINE_HISTORY_H

#include "import/go/partition.h"
#include "publisher/live.h"
#include "clocklog/notes.h"
#include "reference.h"
#include "sample-store.h"
#include "span.h"

/* The clocks of a whole Go trace. @version is the minor number. */
struct go_trace {
	int version;
	struct go_partition *partitions;
	size_t count;
};

enum history_kind {
	HISTORY_LOG,
	HISTORY_GO,
	HISTORY_LIVE,
};

/**
 * struct history - what is known about the clocks; callers only read it
 * @kind: where it comes from
 * @name: the name of its file, or "the live page"
 * @axes: the axes that it ties together
 * @absent: the axes that its publisher was at some time not allowed to read
 * @origin: for a clock log, where it was recorded
 * @service: for a clock log, the notes of its time service, in the order of time.
 *	If any has an error bound, only those that have one are kept.
 * @service_count: how many there are
 * @reference: for a clock log, what it knows of the reference
 * @samples: for a clock log, its samples, of which there is at least one
 * @go: for a Go trace, its partitions, of which there is at least one
 * @page: for the live page, that page
 * @now: for the live page, the latest sample
 * @has_gaps: it joins the logs of several pages, and lacks the times in between
 * @begun: for a boot in a folder of logs, the realtime of its first sample
 * @first_file: and the path of its first log
 * @earlier: the boot before it in that folder, which it owns, or NULL
 * @shared: the maps that its timelines share, or NULL; see history_share()
 */
struct history {
	enum history_kind kind;
	char *name;
	unsigned int axes, absent;
	struct log_origin origin;
	struct service_note *service;
	size_t service_count;
	struct reference reference;
	struct sample_store samples;
	struct go_trace go;
	struct live_page page;
	struct sample now;
	bool has_gaps;
	uint64_t begun;
	char *first_file;
	struct history *earlier;
	struct shared_maps *shared;
};

/* Load a clock log or a Go trace, whichever the file holds, or a folder of logs. */
struct history *history_load(const char *path, struct report *report);

/* The same for a file that is open and unread. It uses the file's report. */
struct history *history_read(struct binfile *in);

/*
 * Hand the spans of the clock log @in to @sink while it is read. The history has only
 * the notes.
 */
struct history *history_stream_log(struct binfile *in,
				   const struct span_sink *sink);

/* Load a file that must be a Go trace. */
struct history *history_load_go(const char *path, struct report *report);

/* Open the live page. Call history_refresh() before the first walk. */
struct history *history_open_live(bool with_ftrace, struct report *report);

/* Take a new sample of the live page. */
int history_refresh(struct history *live, struct report *report);

/* For folder.c: make an empty history, and append to one of a log. */
struct history *history_create(enum history_kind kind, const char *name,
			       struct report *report);
int history_add_sample(struct history *log, const struct sample *sample);

/* Hand all of @notes over to @log. Returns 0 or -1. */
int history_adopt(struct history *log, struct log_notes *notes,
		  struct report *report);

/*
 * From now on, build each map of @history only once, for all of its timelines and
 * any number of threads. It must then outlive those timelines.
 */
int history_share(struct history *history, struct report *report);
void shared_maps_free(struct shared_maps *shared);

/* @history may be NULL. */
void history_free(struct history *history);

/* The name of the host that recorded @history, or NULL if it is not known. */
static inline const char *history_host(const struct history *history)
{
	return history && *history->origin.host ? history->origin.host : NULL;
}

/* Hand every span to @sink, in the order of time. */
void history_walk(const struct history *history, const struct span_sink *sink);

/* Fail, with advice for the user, unless @history has @axis. */
int history_require(const struct history *history, int axis,
		    struct report *report);

/* The walk for each kind, in span-log.c, span-go.c and span-live.c. */
void spans_of_log(const struct sample_store *samples,
		  const struct span_sink *sink);
void spans_of_go(const struct go_trace *trace, const struct span_sink *sink);
void spans_of_live(const struct sample *now, const struct span_sink *sink);

/* The spans from one sample of a log to the next. NULL stands for either end. */
void spans_between(const struct sample *last, const struct sample *next,
		   const struct span_sink *sink);

/* The axes that the spans of @trace have. */
unsigned int axes_of_go(const struct go_trace *trace);

#endif /* TIMELINE_HISTORY_H */
