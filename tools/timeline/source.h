/* SPDX-License-Identifier: MIT */
/* Where spans come from: a clock log, a Go trace or the live page. */
#ifndef SOURCE_H
#define SOURCE_H

#include "span.h"

/**
 * struct source - an open source; all zero is a closed one
 * @path: the file, or NULL for the live page
 * @axes: those that it ties together
 * @in: a clock log that is open and unread
 * @walked: the clock log was read before
 * @go: a Go trace, if its count is not zero
 * @clock: the live page
 */
struct source {
	const char *path;
	unsigned int axes;
	struct infile in;
	bool walked;
	struct go_trace go;
	struct rawclock *clock;
};

/* The functions that return int give 0, or -1 after a message. */
int source_open(struct source *source, const char *path);
int source_open_go(struct source *source, const char *path);

/* Hand over all spans. The live page gives a newer set each time. */
int source_walk(struct source *source, const struct span_sink *sink);

/* Fail, saying what it lacks, unless @source has @axis. */
int source_require(const struct source *source, int axis);

void source_close(struct source *source);

/*
 * When the session of an Nsight Systems export began: in Unix time, and on the
 * session's own clock, which the export does not name, or 0.
 */
int nsys_read_start(const char *path, int64_t *realtime, int64_t *system);

const char *axis_name(int axis);

#endif /* SOURCE_H */
