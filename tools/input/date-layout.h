/* SPDX-License-Identifier: MIT */
/*
 * A layout describes the text of a date, with the directives of strptime(3).
 * libc reads and writes the fields, one directive at a time. The seconds and the
 * zone are read here, since strptime() knows no decimals, and ignores %Z.
 *
 * %S takes decimals after a point or a comma. If another byte or none comes
 * between, the layout says so with %f, as in "%S:%f". %o is a zone that may be
 * absent, and %z and %Z are one that may not.
 */
#ifndef INPUT_DATE_LAYOUT_H
#define INPUT_DATE_LAYOUT_H

#include <stdint.h>

#include "date-zone.h"

#define NS_PER_SECOND 1000000000LL

/* The longest text of a date that is read, and the room for one to be written. */
#define DATE_MAX 96
#define DATE_PRINT_MAX (4 * DATE_MAX)
#define DATE_MAX_PIECES 16
/* Room for the longest fields, "September" and "Wednesday". */
#define DATE_FIELD_MAX 10

/* What comes before the decimals, if it is not a certain byte. */
enum {
	SEPARATOR_USUAL = -1, /* a point, or a comma that looks decimal */
	SEPARATOR_POINT = '.',
	SEPARATOR_NONE = 0,
	SEPARATOR_NEVER = '\n', /* no row has this byte */
};

/**
 * struct date_match - the text of a date, taken apart
 * @text: all of it
 * @seconds: the seconds with their decimals
 * @nanoseconds: their value
 * @separator: what the layout allows before the decimals
 * @tm: the other fields
 * @has_year: the layout has a year
 * @has_day: the layout has a day
 * @by_yday: it counts that day from the start of the year
 * @afternoon: the text says PM
 * @zone: the zone
 * @count: the number of @pieces
 * @pieces: the directive and the place in @text of each field of @tm
 */
struct date_match {
	struct slice text;
	struct slice seconds;
	int64_t nanoseconds;
	struct tm tm;
	int separator;
	bool has_year;
	bool has_day;
	bool by_yday;
	bool afternoon;
	struct zone zone;
	int count;
	struct date_piece {
		char directive;
		uint8_t start;
		uint8_t end;
	} pieces[DATE_MAX_PIECES];
};

/* How date_match() reads. */
enum {
	/*
	 * For the built-in layouts: a number has all of its digits, unless the
	 * layout says "%-d", and AM or PM may follow the seconds.
	 */
	MATCH_STRICT = 1,
	/* A comma after the seconds starts the next column. */
	MATCH_NO_COMMA = 2,
};

/* Whether @text starts with a date in @layout. */
bool date_match(const char *layout, int flags, struct slice text,
		struct date_match *match);

/* Read the seconds that @text starts with. Returns their end, or NULL. */
const char *date_read_seconds(struct slice text, int separator,
			      int64_t *nanoseconds);

/* NULL if users may give @layout, or else the words that say why not. */
const char *date_check_layout(const char *layout);

#endif /* INPUT_DATE_LAYOUT_H */
