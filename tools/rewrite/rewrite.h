/* SPDX-License-Identifier: MIT */
/* Copy a stream, rewriting its timestamps and nothing else. */
#ifndef REWRITE_H
#define REWRITE_H

#include <stdint.h>
#include <sys/types.h>

#include "timeline/timeline.h"

/* The longest line, JSON event, or JSON value outside the events. */
#define REWRITE_MAX_MIB 4
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define REWRITE_MAX 1024 /* so that short inputs reach every boundary */
#else
#define REWRITE_MAX (REWRITE_MAX_MIB << 20)
#endif
#define REWRITE_MAX_DEPTH 128

enum format {
	FORMAT_AUTO,
	FORMAT_PLAIN,
	FORMAT_FTRACE,
	FORMAT_PERF,
	FORMAT_CHROME,
};

/**
 * struct rewrite_job - what to rewrite, and how
 * @timeline: converts each value
 * @format: the input's
 * @coarse: round results to 10^@coarse nanoseconds; 0, 3 or 6, and 0 for ticks
 * @context: the first argument of each function
 * @read: as read(2)
 * @rewind: go back to the first byte; called once, after looking ahead
 * @write: take all of the bytes
 * @report: print a warning or a refusal; line 0 stands for the whole input
 *
 * A function that fails has said why, and returns -1.
 */
struct rewrite_job {
	struct timeline *timeline;
	enum format format;
	int coarse;
	void *context;
	ssize_t (*read)(void *context, void *data, size_t size);
	int (*rewind)(void *context);
	int (*write)(void *context, const void *data, size_t size);
	void (*report)(void *context, uint64_t line, const char *text);
};

/* 0, or -1 after a message. */
int rewrite(const struct rewrite_job *job);

#endif /* REWRITE_H */
