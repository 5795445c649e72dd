/* SPDX-License-Identifier: MIT */
/*
 * The text of a date may stand for several instants: it may leave out its year or
 * its day or its zone, and 01/02 fits two layouts. Each such reading is weighed
 * against the clock log, and the nearest wins.
 */
#ifndef IMPORT_LOGS_DATE_CHOICE_H
#define IMPORT_LOGS_DATE_CHOICE_H

#include "input/date-layout.h"
#include "input/import.h"

#define DATE_ORDER_UNCLEAR \
	"is ambiguous: the order of day, month and year is not clear; give it with --time-format"

/**
 * struct date_choice - the best reading of a date so far
 * @scope: what the clock log covers
 * @zone: the zone of a date that gives no offset
 * @layouts: a bit for each layout that gives this reading, or 0 if there is none
 * @match: the date, in one of these layouts
 * @minute: the Unix time of the start of its minute
 * @year: its year
 * @offset: the seconds by which its zone is ahead of UTC
 * @flaw: why it is not exactly one instant, or NULL
 * @distance: how far it lies outside the clock log
 * @rival: why another reading is as good, or NULL
 */
struct date_choice {
	const struct clock_scope *scope;
	struct zone_table zone;
	uint64_t layouts;
	struct date_match match;
	time_t minute;
	int year;
	long offset;
	const char *flaw;
	uint64_t distance;
	const char *rival;
};

/* Weigh the @count @matches of one date. Each is in the layout of its @layouts. */
struct date_choice date_choose(struct import *in,
			       const struct date_match *matches,
			       const uint64_t *layouts, int count);

/* Weigh each reading of @m, which is in the layout with the bit @layout. */
void date_weigh(struct date_choice *best, uint64_t layout,
		const struct date_match *m);

#endif /* IMPORT_LOGS_DATE_CHOICE_H */
