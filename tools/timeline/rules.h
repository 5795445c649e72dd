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
 */
struct import_options rules_for_importer(const struct input_options *options,
					 const struct domain *from,
					 const struct timeline *timeline);

/**
 * struct conversion - the way of one input's times to the output
 * @timeline: converts them
 * @offset: is added to each before that
 * @refusal: what the timeline said to the latest time; a failure if it never got there
 * @at_end: that time was the end of its event
 * @cause: why it was refused, in words
 */
struct conversion {
	struct timeline *timeline;
	int64_t offset;
	enum timeline_refusal refusal;
	bool at_end;
	char cause[640];
};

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
