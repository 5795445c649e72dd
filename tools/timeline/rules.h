/* SPDX-License-Identifier: MIT */
/*
 * The rules by which both convert and merge take the times of an input through a
 * timeline: which options suit a domain, what --offset does, and what is refused.
 */
#ifndef TIMELINE_RULES_H
#define TIMELINE_RULES_H

#include "input/import.h"
#include "timeline.h"

/* Why @options cannot apply to an input in the domain @from, or NULL if they can. */
const char *rules_check_options(const struct input_options *options,
				const struct domain *from);

/*
 * What the importer of an input with these @options should know. @from is its
 * domain, or NULL. @timeline converts from that, or else from realtime, or is NULL.
 * @log is the one that it was opened with.
 */
struct import_options rules_for_importer(const struct input_options *options,
					 const struct domain *from,
					 const struct timeline *timeline,
					 const struct history *log);

/**
 * struct conversion - the way of one input's times to the output
 * @timeline: converts them
 * @log: what it was opened with. The caller keeps this and the next two loaded.
 * @from: likewise
 * @to: likewise
 * @same_hosts: the list after --same-host, or NULL
 * @offset: is added to each time before it is converted. The caller sets the members
 *	up to here, and zeroes the others.
 * @has_begun: the input's origin has been checked
 * @has_other_host: it has named a host that is not the log's, or two with no log
 * @on_kernel_clock: the present event is on the perf clock, unlike its input
 * @idle: the other timeline of an input that has such events, or NULL
 * @is_unbounded: some of them could not be converted from that clock
 * @refusal: what the timeline said to the latest time; a failure if it never got there
 * @at_end: that time was the end of its event
 * @cause: why it was refused, in words
 */
struct conversion {
	struct timeline *timeline;
	const struct history *log;
	const struct domain_spec *from;
	const struct domain_spec *to;
	const char *same_hosts;
	int64_t offset;
	bool has_begun;
	bool has_other_host;
	bool on_kernel_clock;
	struct timeline *idle;
	bool is_unbounded;
	enum timeline_refusal refusal;
	bool at_end;
	char cause[640];
};

/*
 * Check the input's origin, and choose the timeline for its present event. That is at
 * @time, in the process @pid or 0. Returns 0, or -1 with the cause in the report.
 */
int conversion_adapt(struct conversion *c, struct import *in, int64_t time,
		     int32_t pid);

/* Whether to call conversion_adapt() before the present event of @in is converted. */
static inline bool conversion_is_stale(const struct conversion *c,
				       const struct import *in)
{
	return !c->has_begun || in->has_new_host ||
	       in->text.on_kernel_clock != c->on_kernel_clock;
}

/*
 * Call this after the last event, or after a failure if @in is NULL. It leaves @c with
 * its first timeline, and sets *@bound to the error bound. Returns 0 or -1.
 */
int conversion_end(struct conversion *c, struct import *in, uint64_t *bound);

/* Set the cause to @cause and @more. Returns false. */
bool conversion_refuse(struct conversion *c, const char *cause,
		       const char *more);

/* These three return false, with the cause in @c, if an event must be refused. */

/* Convert *@time, which is the end of its event if @at_end. */
static inline bool convert_time(struct conversion *c, int64_t *time,
				bool at_end)
{
	c->at_end = at_end;
	c->refusal = TIMELINE_FAILED;
	if (__builtin_add_overflow(*time, c->offset, time))
		return conversion_refuse(c, "--offset ", TIME_OUT_OF_RANGE);
	c->refusal = timeline_convert(c->timeline, *time, time);
	return !c->refusal ||
	       conversion_refuse(c, timeline_cause(c->timeline),
				 at_end ? "; that is the end of this event" :
					  "");
}

/* Check the start and the end of an event, both converted. */
static inline bool check_duration(struct conversion *c, int64_t time,
				  int64_t end)
{
	int64_t length;

	if (end < time)
		return conversion_refuse(
			c, "the clock was set back during this event, ",
			"so its duration would be negative; use --to monotonic");
	return !__builtin_sub_overflow(end, time, &length) ||
	       conversion_refuse(c, "its duration ", TIME_OUT_OF_RANGE);
}

/* Convert the start and the end of an event, which may be equal. */
static inline bool convert_event(struct conversion *c, int64_t *time,
				 int64_t *end)
{
	bool lasts = *end != *time;

	if (!convert_time(c, time, false))
		return false;
	if (lasts)
		return convert_time(c, end, true) &&
		       check_duration(c, *time, *end);
	*end = *time;
	return true;
}

/* Whether --skip may leave out the event that was refused, and go on. */
static inline bool conversion_can_skip(const struct conversion *c)
{
	return c->refusal != TIMELINE_FAILED;
}

#endif /* TIMELINE_RULES_H */
