// SPDX-License-Identifier: MIT
/* One timestamp: read it, convert it, write it, or refuse it with its line. */
#include <string.h>

#include "decimal.h"
#include "stamp.h"

#define QUOTE_MAX 40

int stamp_refuse(struct stream *s, struct span text, const char *why)
{
	char quote[QUOTE_MAX + 1] = "";
	const char *p = text.start;

	/* The file's bytes must not drive the terminal. */
	for (int i = 0; i < QUOTE_MAX && p < text.end; i++, p++)
		quote[i] = (char)(*p >= ' ' && *p <= '~' ? *p : '?');
	return stream_fail(s, text.start, "'%s%s' %s", quote,
			   p < text.end ? "..." : "", why);
}

int stamp_read(struct stream *s, struct span text, int scale, int64_t *value)
{
	switch (decimal_parse(text.start, text.end, scale, value)) {
	case DECIMAL_EXACT:
		return 0;
	case DECIMAL_ROUNDED:
		if (s->from_ticks)
			return stamp_refuse(s, text,
					    "is not a whole number of ticks");
		stream_warn(
			s, WARNING_ROUNDED, text.start,
			"warning: digits below a nanosecond are rounded off");
		return 0;
	case DECIMAL_RANGE:
		return stamp_refuse(s, text, "is too large for a timestamp");
	default:
		return stamp_refuse(s, text, "is not a number");
	}
}

/* To the nearest multiple of @step. False if that is out of range. */
static bool round_to(int64_t *value, int64_t step)
{
	int64_t rest = *value % step;

	*value -= rest;
	if (2 * rest >= step)
		return !__builtin_add_overflow(*value, step, value);
	if (2 * rest < -step)
		return !__builtin_sub_overflow(*value, step, value);
	return true;
}

int stamp_convert(struct stream *s, struct span text, const char *hint,
		  int64_t *value)
{
	const struct rewrite_job *job = s->job;
	enum timeline_refusal refusal;

	refusal = timeline_convert(job->timeline, *value, value);
	if (refusal != TIMELINE_OK)
		return stream_fail(s, text.start, "%s%s",
				   timeline_cause(job->timeline),
				   refusal == TIMELINE_OUTSIDE ? hint : "");
	if (job->coarse &&
	    !round_to(value, (int64_t)decimal_power(job->coarse)))
		return stamp_refuse(s, text, "gives a result out of range");
	s->stamps++;
	return 0;
}

void stamp_write(struct stream *s, struct span text, int scale, int64_t value)
{
	int dropped = s->job->coarse < scale ? s->job->coarse : scale;

	/* A round time is not a round distance from a base that is not round. */
	if (dropped && value % (int64_t)decimal_power(dropped))
		dropped = 0;
	if (dropped)
		value /= (int64_t)decimal_power(dropped);
	stream_replace(s, text.start, text.end, value, scale - dropped);
}

bool stamp_domain_is(const struct stream *s, enum timeline_side side,
		     const char *name)
{
	return !strcmp(timeline_domain(s->job->timeline, side), name);
}

void stamp_doubt_clock(struct stream *s, const char *at, const char *evidence,
		       const char *clock)
{
	if (stamp_domain_is(s, TIMELINE_FROM, clock))
		return;
	stream_warn(
		s, WARNING_CLOCK, at,
		"warning: %s %s, not %s; unless the file was converted before, use --from %s",
		evidence, clock,
		timeline_domain(s->job->timeline, TIMELINE_FROM), clock);
}
