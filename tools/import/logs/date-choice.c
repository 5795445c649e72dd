// SPDX-License-Identifier: MIT
/* Settle what a date leaves open, by the clock log. */
#include <stdlib.h>

#include "date-choice.h"

/* The seconds of Unix time whose nanoseconds fit in 64 bits, with some to spare. */
#define SECONDS_MAX (INT64_MAX / NS_PER_SECOND - 3L * SECONDS_PER_DAY)

/* Weigh the reading of @m that has the fields of @tm. Returns false if invalid. */
static bool weigh(struct date_choice *best, uint64_t layout,
		  const struct date_match *m, struct tm tm)
{
	int day = m->by_yday ? tm.tm_yday + 1 : tm.tm_mday;
	uint64_t distance = 0;
	time_t local, minute;
	const char *flaw;

	tm.tm_mon = m->by_yday ? 0 : tm.tm_mon;
	tm.tm_mday = day;
	local = timegm(&tm);
	minute = local;
	if (day != (m->by_yday ? tm.tm_yday + 1 : tm.tm_mday) ||
	    local < -SECONDS_MAX || local > SECONDS_MAX)
		return false;
	flaw = zone_to_unix_by(best->zone, &m->zone, &minute);
	if (best->scope->count)
		distance = scope_distance(best->scope, minute * NS_PER_SECOND +
							       m->nanoseconds);
	if (!best->layouts || distance < best->distance)
		*best = (struct date_choice){
			.scope = best->scope,
			.zone = best->zone,
			.layouts = layout,
			.match = *m,
			.minute = minute,
			.year = tm.tm_year + 1900,
			.offset = local - minute,
			.flaw = flaw,
			.distance = distance,
		};
	else if (minute == best->minute)
		best->layouts |= layout;
	else if (!distance && !(best->layouts & layout))
		best->rival = DATE_ORDER_UNCLEAR;
	else if (!distance)
		best->rival =
			"is ambiguous: it leaves out the year or the day, and the clock log covers more than one; use a shorter clock log";
	return true;
}

/* The UTC date of @ns, moved by @days. */
static struct tm utc_date(int64_t ns, long days)
{
	time_t time = ns / NS_PER_SECOND + days * SECONDS_PER_DAY;
	struct tm tm;

	gmtime_r(&time, &tm);
	return tm;
}

/* Weigh each year, or each day, that @m could have in or beside @range. */
static void weigh_range(struct date_choice *best, uint64_t layout,
			const struct date_match *m,
			const struct scope_range *range)
{
	struct tm tm = m->tm;

	if (m->has_day) {
		int last = utc_date(range->last, 0).tm_year + 1;

		tm.tm_year = utc_date(range->first, 0).tm_year - 1;
		for (; tm.tm_year <= last; tm.tm_year++)
			weigh(best, layout, m, tm);
		return;
	}
	/* If the range is longer, two of these days already lie inside it. */
	for (long days = -1; days <= 3; days++) {
		tm = utc_date(range->first, days);
		tm.tm_hour = m->tm.tm_hour;
		tm.tm_min = m->tm.tm_min;
		tm.tm_sec = 0;
		weigh(best, layout, m, tm);
	}
}

/* With no clock log, take the latest year that keeps @m out of the future. */
static void weigh_recent(struct date_choice *best, uint64_t layout,
			 const struct date_match *m)
{
	/* The date's zone may be a day ahead. */
	struct tm limit = utc_date(time(NULL) * NS_PER_SECOND, 1);
	struct tm tm = m->tm;
	bool later = m->by_yday ? tm.tm_yday > limit.tm_yday :
				  tm.tm_mon * 32 + tm.tm_mday >
					  limit.tm_mon * 32 + limit.tm_mday;

	tm.tm_year = limit.tm_year - later;
	/* The 29th of February may lie up to eight years back. */
	for (int i = 0; i < 8 && !weigh(best, layout, m, tm); i++)
		tm.tm_year--;
}

void date_weigh(struct date_choice *best, uint64_t layout,
		const struct date_match *m)
{
	if (m->has_year && m->has_day)
		weigh(best, layout, m, m->tm);
	else if (!best->scope->count && m->has_day)
		weigh_recent(best, layout, m);
	else
		for (int i = 0; i < best->scope->count; i++)
			weigh_range(best, layout, m, &best->scope->ranges[i]);
}

/* For the @local_zone of struct text, which is 0 before the first such date. */
enum {
	ZONE_OF_LOG = 1,
	ZONE_OF_TZ
};

/* Whether libc has the offsets of the clock log, as it has if there are none. */
static bool libc_agrees(const struct clock_scope *scope)
{
	for (int i = 0; i < scope->zone_count; i++)
		if (zone_offset((struct zone_table){},
				scope->zones[i].from / NS_PER_SECOND) !=
		    scope->zones[i].offset)
			return false;
	return true;
}

/*
 * TZ and the clock log disagree. Take the zone that puts the date inside the log.
 * An input has only one, so its other dates must not have needed the other.
 */
static struct date_choice settle_zone(int *used, struct date_choice by_log,
				      struct date_choice by_tz)
{
	bool log_fits = by_log.layouts && !by_log.distance;
	bool tz_fits = by_tz.layouts && !by_tz.distance;

	if (by_log.minute == by_tz.minute)
		return by_log;
	if (!*used)
		*used = tz_fits ? ZONE_OF_TZ : ZONE_OF_LOG;
	if (*used == ZONE_OF_TZ ? log_fits : tz_fits) {
		by_log.rival =
			"is ambiguous: TZ is not the zone of the clock log, and either puts dates of this file inside that log; name their zone with --zone";
		return by_log;
	}
	return *used == ZONE_OF_TZ ? by_tz : by_log;
}

struct date_choice date_choose(struct import *in,
			       const struct date_match *matches,
			       const uint64_t *layouts, int count)
{
	const struct clock_scope *scope = &in->options.scope;
	struct date_choice best = { .scope = scope }, by_tz = best;
	bool has_rival = false;

	if (input_has(&in->options.input, INPUT_ZONE)) {
		best.zone = (struct zone_table){ &in->options.input.zone, 1 };
	} else if (!matches->zone.kind && !libc_agrees(scope)) {
		best.zone =
			(struct zone_table){ scope->zones, scope->zone_count };
		has_rival = getenv("TZ");
	}
	for (int i = 0; i < count; i++) {
		date_weigh(&best, layouts[i], &matches[i]);
		if (has_rival)
			date_weigh(&by_tz, layouts[i], &matches[i]);
	}
	return has_rival ? settle_zone(&in->text.local_zone, best, by_tz) :
			   best;
}
