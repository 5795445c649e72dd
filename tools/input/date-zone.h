/* SPDX-License-Identifier: MIT */
/*
 * A date names an instant only together with its zone. The text may give the
 * zone as an offset, as an abbreviation, or not at all. In the last two cases
 * the offset comes from --zone or the clock log, as a table, or else from libc.
 */
#ifndef INPUT_DATE_ZONE_H
#define INPUT_DATE_ZONE_H

#include <time.h>

#include "common/slice.h"
#include "scope.h"

#define SECONDS_PER_DAY 86400

/**
 * struct zone - the zone of a date, as its text gives it
 * @kind: whether the text has no zone, an offset, or an abbreviation like CET
 * @offset: for ZONE_OFFSET, the seconds by which it is ahead of UTC
 * @name: for ZONE_NAME, the abbreviation
 */
struct zone {
	enum {
		ZONE_NONE,
		ZONE_OFFSET,
		ZONE_NAME
	} kind;
	long offset;
	const char *name;
};

/* The offsets of a zone, in the order of time. With no @count, libc knows them. */
struct zone_table {
	const struct scope_zone *zones;
	int count;
};

static inline int two_digits(const char *p)
{
	return (p[0] - '0') * 10 + p[1] - '0';
}

/*
 * Read the zone that @text starts with, perhaps after a blank. Returns its end,
 * which is @text.start if there is none.
 */
const char *zone_read(struct slice text, struct zone *zone);

/*
 * Turn *@time, which counts seconds as if its date were in UTC, into Unix time.
 * Returns NULL, or the words that say why that date is not exactly one instant.
 */
const char *zone_to_unix(const struct zone *zone, time_t *time);

/* The same, with @table for a date whose text has no offset. */
const char *zone_to_unix_by(struct zone_table table, const struct zone *zone,
			    time_t *time);

/* The seconds by which the zone of @table is ahead of UTC at @time. */
long zone_offset(struct zone_table table, time_t time);

#endif /* INPUT_DATE_ZONE_H */
