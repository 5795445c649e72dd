/* SPDX-License-Identifier: MIT */
/*
 * How the layers below the verbs tell of trouble. They never print or exit. A
 * function that fails stores the cause in its caller's report and returns an
 * error, and a warning goes to a function that the caller has chosen.
 */
#ifndef TOOLS_REPORT_H
#define TOOLS_REPORT_H

#include <limits.h>

#include "buffer.h"

#define REPORT_SIZE (2 * PATH_MAX + 1024)

/**
 * struct report - where a layer leaves its messages
 * @warn: takes each warning, as text with no newline; NULL drops them
 * @context: the first argument of @warn
 * @error: the cause of the first failure, as text with no newline, or ""
 */
struct report {
	void (*warn)(void *context, const char *text);
	void *context;
	char error[REPORT_SIZE];
};

/* Store the cause of a failure, unless an earlier one is stored. Returns -1. */
__attribute__((format(printf, 2, 3))) int report_error(struct report *report,
						       const char *format, ...);

/* The same for a failed allocation. */
int report_no_memory(struct report *report);

/* Hand a warning to @report->warn. The text includes any "warning: ". */
__attribute__((format(printf, 2, 3))) void
report_warning(struct report *report, const char *format, ...);

/* Keep a warning in the struct buffer @kept, and later hand on all that it has. */
void report_keep(void *kept, const char *text);
void report_replay(struct report *report, const struct buffer *kept);

#endif /* TOOLS_REPORT_H */
