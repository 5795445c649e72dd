/* SPDX-License-Identifier: MIT */
/* One line on a terminal that shows how far a long run has come. */
#ifndef PROGRESS_H
#define PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* A smaller input is done before anyone could read a report of progress. */
#define PROGRESS_AFTER (16 << 20)

/**
 * struct progress - that line; it starts as zeros
 * @wanted: it is to be shown
 * @next_ms: when it is due again
 * @width: how much of it is on the terminal
 */
struct progress {
	bool wanted;
	int64_t next_ms;
	int width;
};

/* Want it if standard error is a terminal that @output will not write over. */
void progress_start(struct progress *progress, const char *output);

/*
 * Show "@doing PERCENT @amount @unit", at most a few times a second. A negative
 * @percent is left out.
 */
void progress_show(struct progress *progress, const char *doing, int percent,
		   uint64_t amount, const char *unit);

void progress_clear(struct progress *progress);

/* For a struct report whose context is the progress: clear it, and warn. */
void progress_warn(void *progress, const char *text);

#endif /* PROGRESS_H */
