// SPDX-License-Identifier: MIT
/* Read the zone of a date, and find the instant that a local date stands for. */
#include "common/macros.h"
#include "date-zone.h"

/*
 * These tell a zone from the first word of a message. They give no offset, since
 * several of them have more than one meaning.
 */
static const char *const abbreviations[] = {
	"ACDT", "ACST", "ADT", "AEDT", "AEST", "AKDT", "AKST", "AST", "AWST",
	"BRT",	"BST",	"CAT", "CDT",  "CEST", "CET",  "CST",  "EAT", "EDT",
	"EEST", "EET",	"EST", "HKT",  "HST",  "IDT",  "IST",  "JST", "KST",
	"MDT",	"MSK",	"MST", "NDT",  "NST",  "NZDT", "NZST", "PDT", "PKT",
	"PST",	"SAST", "SGT", "WAT",  "WEST", "WET",  "WIB",
};

static bool ends_word(const char *p, const char *end)
{
	return p == end || !is_alnum(*p);
}

/* Read +01:00 or +0100, and if @terse also +01. Returns the end, or NULL. */
static const char *read_offset(const char *p, const char *end, bool terse,
			       long *offset)
{
	const char *digits = p + 1, *last;
	int hours, minutes = 0;

	if (p == end || (*p != '+' && *p != '-'))
		return NULL;
	last = skip_digits(digits, end);
	if (last - digits == 2 && last < end && *last == ':' &&
	    skip_digits(last + 1, end) == last + 3)
		last += 3;
	if (last - digits == 4 || (last - digits == 5 && digits[2] == ':'))
		minutes = two_digits(last - 2);
	else if (last - digits != 2 || !terse)
		return NULL;
	hours = two_digits(digits);
	if (hours > 23 || minutes > 59)
		return NULL;
	*offset = (*p == '-' ? -60L : 60L) * (hours * 60 + minutes);
	return last;
}

/* Read a zone that is a word, or GMT+0100. Returns the end, or NULL. */
static const char *read_name(const char *p, const char *end, struct zone *zone)
{
	struct slice word = { p, p };

	while (word.end < end && is_upper(*word.end))
		word.end++;
	/* This runs for most rows of a log, and INFO must fail quickly. */
	if (word.end - p < 3 || !ends_word(word.end, end) ||
	    word.end[-1] == 'O')
		return NULL;
	if (slice_is(word, "UTC") || slice_is(word, "GMT")) {
		zone->kind = ZONE_OFFSET;
		return read_offset(word.end, end, true, &zone->offset) ?:
									 word.end;
	}
	if (word.end - p > 4 || !strchr("TKB", word.end[-1]))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(abbreviations); i++) {
		if (*abbreviations[i] == *p &&
		    slice_is(word, abbreviations[i])) {
			zone->kind = ZONE_NAME;
			zone->name = abbreviations[i];
			return word.end;
		}
	}
	return NULL;
}

const char *zone_read(struct slice text, struct zone *zone)
{
	bool apart = starts_with(text, " ");
	const char *p = text.start + apart, *last;
	struct zone repeated = {};

	*zone = (struct zone){};
	if (p < text.end && (*p | 0x20) == 'z' && !apart &&
	    ends_word(p + 1, text.end)) {
		zone->kind = ZONE_OFFSET;
		return p + 1;
	}
	/* After a blank, "-12" is more likely the start of the message. */
	last = read_offset(p, text.end, !apart, &zone->offset);
	if (!last)
		return read_name(p, text.end, zone) ?: text.start;
	zone->kind = ZONE_OFFSET;
	/* Go writes the zone twice, as in "+0100 CET". */
	if (apart && last < text.end && *last == ' ')
		return read_name(last + 1, text.end, &repeated) ?: last;
	return last;
}

long zone_offset(struct zone_table table, time_t time)
{
	struct tm tm;

	if (!table.count)
		return localtime_r(&time, &tm)->tm_gmtoff;
	while (--table.count &&
	       table.zones[table.count].from / 1000000000 > time)
		;
	return table.zones[table.count].offset;
}

static bool is_named(const char *name, time_t time)
{
	struct tm tm;

	return !strcmp(name, localtime_r(&time, &tm)->tm_zone);
}

/*
 * mktime() would silently pick one of two instants, or invent one. So try the
 * offsets of the day before and of the day after, and count those that hold.
 */
const char *zone_to_unix_by(struct zone_table table, const struct zone *zone,
			    time_t *time)
{
	time_t local = *time;
	int count = 0;

	if (zone->kind == ZONE_OFFSET) {
		*time -= zone->offset;
		return NULL;
	}
	for (time_t day = -1; day <= 1; day += 2) {
		time_t instant =
			local -
			zone_offset(table, local + day * SECONDS_PER_DAY);

		if (instant + zone_offset(table, instant) != local ||
		    (zone->name && !table.count &&
		     !is_named(zone->name, instant)))
			continue;
		count += !count || instant != *time;
		*time = instant;
	}
	if (count > 1)
		return "is ambiguous: daylight saving repeats this hour";
	if (!count && zone->name)
		return "is in another zone than TZ, and its abbreviation does not tell the offset";
	return count ? NULL : "never occurred: daylight saving skips this hour";
}

const char *zone_to_unix(const struct zone *zone, time_t *time)
{
	return zone_to_unix_by((struct zone_table){}, zone, time);
}
