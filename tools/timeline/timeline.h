/* SPDX-License-Identifier: MIT */
/*
 * The converter: timestamps of one domain as timestamps of another.
 *
 * A value is a whole number of nanoseconds, or of ticks, and may be negative.
 * A converter is for one thread.
 */
#ifndef TIMELINE_H
#define TIMELINE_H

#include <stdbool.h>
#include <stdint.h>

struct timeline;

enum timeline_side {
	TIMELINE_FROM,
	TIMELINE_TO,
};

enum timeline_refusal {
	TIMELINE_OK,
	TIMELINE_AMBIGUOUS, /* the clock showed this value more than once */
	TIMELINE_SUSPENDED, /* the machine was asleep */
	TIMELINE_SKIPPED, /* the clock jumped over this value */
	TIMELINE_UNRESOLVED, /* the log does not tell what the clocks did */
	TIMELINE_OUTSIDE, /* before or after the log */
};

/**
 * timeline_open() - build a converter
 * @timeline: receives it
 * @log: the path of a clock log or of a Go trace, or NULL for the live page
 * @from: a domain as the user wrote it, such as "boot" or "go=trace.out"
 * @to: likewise
 *
 * Prints its own warnings and errors.
 *
 * Return: 0, or the exit status: 1 for a failure, 2 for an unknown domain
 */
int timeline_open(struct timeline **timeline, const char *log, const char *from,
		  const char *to);

/* @timeline may be NULL. */
void timeline_close(struct timeline *timeline);

/* True if this side counts ticks (cycles, go=FILE), false for nanoseconds. */
bool timeline_counts_ticks(const struct timeline *timeline,
			   enum timeline_side side);

/* This side's usual name: "raw", "cycles", "go", "nsys" and so on. */
const char *timeline_domain(const struct timeline *timeline,
			    enum timeline_side side);

/* Convert one value. Fastest when it is near the one before. */
enum timeline_refusal timeline_convert(struct timeline *timeline, int64_t value,
				       int64_t *result);

/*
 * The cause of the latest refusal, with no newline, to follow "FILE:LINE: ".
 * It names the value, and lasts until the next conversion.
 */
const char *timeline_cause(const struct timeline *timeline);

/* As a bound: a clock that was used follows no formula. */
#define TIMELINE_UNBOUNDED UINT64_MAX

/* The widest error bound of any result so far, in nanoseconds. */
uint64_t timeline_bound(const struct timeline *timeline);

/*
 * Warn, with the cause, if that bound is above 1 us and has grown since the
 * last warning. Until the @last value, only tenfold growth counts.
 */
void timeline_report(struct timeline *timeline, bool last);

#endif /* TIMELINE_H */
