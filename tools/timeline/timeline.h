/* SPDX-License-Identifier: MIT */
/*
 * The time model's interface. A timeline converts timestamps of one domain into
 * timestamps of another. To make one:
 *
 *  1. Load the clock log with history_load(), from history.h.
 *  2. Parse and load the two domains, with domain-spec.h.
 *  3. Call timeline_open().
 *
 * What steps 1 and 2 have loaded can serve any number of timelines. Nothing in
 * this folder prints or exits: errors and warnings go to a struct report.
 *
 * A value is a whole number of nanoseconds, or of ticks, and may be negative.
 * Only one thread at a time may use a timeline.
 */
#ifndef TIMELINE_H
#define TIMELINE_H

#include <stdbool.h>
#include <stdint.h>

#include "common/domain.h"
#include "common/report.h"
#include "input/scope.h"

struct domain_spec;
struct history;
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
	TIMELINE_FAILED, /* the timeline has failed, and converts no more */
};

/**
 * timeline_open() - prepare the conversion from one domain to another
 * @log: a clock log or a Go trace, or NULL to use the live page where needed
 * @from: the domain of the values, with its file loaded
 * @to: the domain of the results, likewise
 * @report: receives errors and warnings, and must outlive the timeline
 *
 * If @log has several boots, the first value that one of them covers chooses that
 * boot. If several cover it, the timeline fails.
 *
 * The timeline copies what it needs from @log, @from and @to, and changes none
 * of them. The caller may free them, unless @log shares its maps, or open more
 * timelines with them.
 *
 * Return: the timeline, or NULL on failure
 */
struct timeline *timeline_open(const struct history *log,
			       const struct domain_spec *from,
			       const struct domain_spec *to,
			       struct report *report);

/* @timeline may be NULL. */
void timeline_close(struct timeline *timeline);

const struct domain *timeline_domain(const struct timeline *timeline,
				     enum timeline_side side);

/*
 * What the log covers of the values to convert. The live page has no range. Ask
 * before the first conversion, and before the log is freed.
 */
struct clock_scope timeline_scope(const struct timeline *timeline);

/* Whether @value is within the log, or in the past, even if it does not convert. */
bool timeline_covers(const struct timeline *timeline, int64_t value);

/* Convert one value. This is fastest when it is near the one before. */
enum timeline_refusal timeline_convert(struct timeline *timeline, int64_t value,
				       int64_t *result);

/* Convert a single @value to @axis, with no message. Returns whether it converts. */
bool timeline_try(const struct history *log, const struct domain_spec *from,
		  int axis, int64_t value, int64_t *result);

/* Whether the results depend on the log, or on the live page that stands in for it. */
bool timeline_uses_clocks(const struct timeline *timeline);

/* The log of the boot that the first value has chosen, or NULL. */
const struct history *timeline_boot(const struct timeline *timeline);

/*
 * How far the results for the values from @first to @last stray at most from a
 * straight line between the two ends. The timeline must be between two host clocks.
 */
uint64_t timeline_bend(const struct timeline *timeline, int64_t first,
		       int64_t last);

/*
 * The cause of the latest refusal, with no newline, to follow "FILE:LINE: ".
 * It names the value, and lasts until the next conversion.
 */
const char *timeline_cause(const struct timeline *timeline);

/* The bound of a result whose error has no known limit. */
#define TIMELINE_UNBOUNDED UINT64_MAX

/* The widest error bound of any result so far, in nanoseconds. */
uint64_t timeline_bound(const struct timeline *timeline);

/* Whether there is such a bound, and it is mostly that of the axis utc itself. */
bool timeline_is_limited_by_service(const struct timeline *timeline);

/*
 * Send a warning to the timeline's report if that bound is above 1 us and has
 * grown since the previous warning. Set @last after the last value. Until then,
 * only tenfold growth gets a new warning, so that a stream is not flooded.
 */
void timeline_report(struct timeline *timeline, bool last);

#endif /* TIMELINE_H */
