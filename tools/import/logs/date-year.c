// SPDX-License-Identifier: MIT
/*
 * syslog and glog write no year. But a log is in the order of time, so a new year
 * begins where its dates go back by months. That leaves the year of the first row.
 * It is counted back from a row further on: the first that has a year, or else the
 * last of those that are nearest to the clock log, or with no log the very last.
 */
#include "date-choice.h"
#include "date-label.h"

/* Rotated logs that were joined in the wrong order go back by fewer days. */
#define DAYS_BACK_MAX 62
/* Rows around New Year that are out of order seem to go ahead by more days. */
#define DAYS_AHEAD_MAX 364
#define DAYS_AFTER_MAX 31

/* This counts 31 days for each month, so it needs no year. */
static int day_of(const struct date_match *m)
{
	return m->by_yday ? m->tm.tm_yday : m->tm.tm_mon * 31 + m->tm.tm_mday;
}

/* The years that pass between two rows with these days. */
static int years_between(int before, int after)
{
	return (before - after > DAYS_BACK_MAX) -
	       (after - before > DAYS_AHEAD_MAX);
}

/**
 * struct year_walk - a walk over the rows ahead
 * @day: the day of the latest one
 * @years: how many years have begun since the first
 * @distance: the days by which the best row so far misses the clock log
 * @first_year: the year of the first row, by that row, as in struct tm
 */
struct year_walk {
	int day;
	int years;
	uint64_t distance;
	int first_year;
};

static void visit(const struct import *in, struct year_walk *walk,
		  const struct date_match *m)
{
	struct date_choice best = { .scope = &in->options.scope };
	uint64_t distance;

	walk->years += years_between(walk->day, day_of(m));
	walk->day = day_of(m);
	date_weigh(&best, 1, m);
	distance = best.distance / NS_PER_SECOND / SECONDS_PER_DAY;
	/* A file may well start months before its log, but not months after it. */
	if (!m->has_year && distance > DAYS_AFTER_MAX &&
	    best.minute > best.scope->ranges[0].last / NS_PER_SECOND) {
		best.year--;
		distance = 365 - distance;
	}
	if (best.layouts && (m->has_year || distance <= walk->distance)) {
		walk->distance = distance;
		walk->first_year = best.year - 1900 - walk->years;
	}
}

static int find_first_year(struct import *in, const struct date_match *first)
{
	struct slice rest = text_look_ahead(in, first->text), day = {}, row;
	struct year_walk walk = { day_of(first), .distance = UINT64_MAX };
	size_t offset = 0;

	visit(in, &walk, first);
	while ((row.start = memchr(rest.start, '\n', slice_length(rest)))) {
		struct date_match m;
		struct slice date;
		int place;

		rest.start = ++row.start;
		row.end = memchr(row.start, '\n', slice_length(rest)) ?:
									rest.end;
		/* Most rows have the day of the one before, in the same place. */
		if (day.start &&
		    offset + slice_length(day) < slice_length(row) &&
		    !memcmp(row.start + offset, day.start, slice_length(day)))
			continue;
		if (!label_find_date(&in->options, row, &date, &place) ||
		    is_blank(*row.start) ||
		    label_judge((struct slice){ row.start, date.start }) ==
			    LABEL_PROSE ||
		    !date_parse(&in->options, date, place, &m) || !m.has_day ||
		    (m.has_year && m.pieces[0].directive != 'Y'))
			continue;
		visit(in, &walk, &m);
		if (m.has_year)
			break;
		offset = date.start - row.start;
		day = (struct slice){ date.start,
				      date.start + m.pieces[1].end + 1 };
	}
	return walk.first_year;
}

int date_infer_year(struct import *in, const struct date_match *match)
{
	struct date_match before = { .by_yday = match->by_yday };
	time_t time = in->text.latest / NS_PER_SECOND;

	if (!in->text.seen_stamp)
		return find_first_year(in, match);
	gmtime_r(&time, &before.tm);
	return before.tm.tm_year +
	       years_between(day_of(&before), day_of(match));
}
