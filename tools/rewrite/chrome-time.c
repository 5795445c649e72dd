// SPDX-License-Identifier: MIT
/* The times of a Chrome trace: its base, and each event's start and length. */
#include "chrome.h"

#define OUT_OF_RANGE "gives a time out of range"
#define UNIX_TIME_2001 1000000000000000000

static bool is_unix_time(const struct stream *s, enum timeline_side side)
{
	return stamp_domain_is(s, side, "realtime") ||
	       stamp_domain_is(s, side, "tai");
}

int chrome_read_base(struct stream *s, struct span text, struct base *base)
{
	if (stamp_read(s, text, 0, &base->from))
		return -1;
	if (base->from >= UNIX_TIME_2001 && !is_unix_time(s, TIMELINE_FROM))
		stamp_doubt_clock(s, text.start, "baseTimeNanoseconds suggests",
				  "realtime");
	/*
	 * Viewers ignore the base, so ts alone should line up with other
	 * traces. But they read doubles, and Unix time needs the base to fit.
	 */
	base->to = is_unix_time(s, TIMELINE_TO) ? base->from : 0;
	return 0;
}

int chrome_rewrite_base(struct stream *s, struct span text,
			const struct base *base)
{
	int64_t value;

	if (stamp_read(s, text, 0, &value))
		return -1;
	if (value != base->from)
		return stamp_refuse(
			s, text, "contradicts an earlier baseTimeNanoseconds");
	if (value != base->to)
		stamp_write(s, text, 0, base->to);
	return 0;
}

static int scale_of(bool ticks)
{
	return ticks ? 0 : SCALE_MICROSECONDS;
}

/*
 * Convert the event's end, so that events that nested or touched still do.
 * Returns 1 if *@length is to be written, and 0 if the text can stay.
 */
static int convert_length(struct stream *s, struct span text, int64_t from,
			  int64_t to, int64_t *length)
{
	int64_t old, end;

	if (stamp_read(s, text, scale_of(s->from_ticks), &old))
		return -1;
	/* Tracers give -1 to an event that never ended. */
	if (old <= 0)
		return 0;
	if (__builtin_add_overflow(from, old, &end))
		return stamp_refuse(s, text, OUT_OF_RANGE);
	if (stamp_convert(s, text, "; that is the end of this event", &end))
		return -1;
	if (__builtin_sub_overflow(end, to, length))
		return stamp_refuse(s, text, OUT_OF_RANGE);
	if (*length < 0)
		return stamp_refuse(
			s, text,
			"would be negative: the clock was set back during this event");
	return *length != old || s->from_ticks != s->to_ticks;
}

int chrome_rewrite_event(struct stream *s, const struct event *event,
			 const struct base *base)
{
	struct span ts = field_text(s, event->ts), dur = ts;
	int scale = scale_of(s->to_ticks), new_length = 0;
	int64_t from, to, length = 0;

	if (stamp_read(s, ts, scale_of(s->from_ticks), &from))
		return -1;
	/* Chrome fills in 0 for names of threads and the like. */
	if (event->metadata && !from)
		return 0;
	if (__builtin_add_overflow(from, base->from, &from))
		return stamp_refuse(s, ts, OUT_OF_RANGE);
	to = from;
	if (stamp_convert(s, ts, "", &to))
		return -1;
	if (event->dur.end) {
		dur = field_text(s, event->dur);
		new_length = convert_length(s, dur, from, to, &length);
		if (new_length < 0)
			return -1;
	}
	if (__builtin_sub_overflow(to, base->to, &to))
		return stamp_refuse(s, ts, OUT_OF_RANGE);

	if (new_length && dur.start < ts.start)
		stamp_write(s, dur, scale, length);
	stamp_write(s, ts, scale, to);
	if (new_length && dur.start > ts.start)
		stamp_write(s, dur, scale, length);
	return 0;
}
