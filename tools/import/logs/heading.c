// SPDX-License-Identifier: MIT
/* Notice a table that needs --field. */
#include "cells.h"
#include "date.h"
#include "heading.h"

#define DELIMITERS "\t;,| "

bool heading_fits(const struct import *in, struct slice row, char delimiter)
{
	int count = cells_count(in->text.heading, delimiter);

	return count > 1 && count == cells_count(row, delimiter);
}

/* The delimiter that the row above shares with @row, or 0. */
static char shared_delimiter(const struct import *in, struct slice row)
{
	for (const char *delimiter = DELIMITERS; *delimiter; delimiter++)
		if (heading_fits(in, row, *delimiter))
			return *delimiter;
	return 0;
}

static bool looks_like_time(const struct import *in, struct slice cell)
{
	struct number number;

	return date_find(&in->options, cell, 0) ||
	       (find_leading_number(cell, &number) &&
		number.text.end == cell.end && !number_is_short(&number));
}

/* Count the cells that could be times, and whose titles say that they are. */
static int count_titled_times(const struct import *in, struct slice row,
			      char delimiter)
{
	struct cells titles = { in->text.heading, .delimiter = delimiter };
	struct cells cells = { row, .delimiter = delimiter };
	struct slice title, cell;
	int count = 0;

	while (cells_next(&titles, &title) && cells_next(&cells, &cell))
		count += title_names_time(title) && looks_like_time(in, cell);
	return count;
}

static bool has_later_time(const struct import *in, struct slice row,
			   char delimiter)
{
	struct cells cells = { row, .delimiter = delimiter };
	struct slice cell;

	cells_next(&cells, &cell);
	while (cells_next(&cells, &cell))
		if (looks_like_time(in, cell))
			return true;
	return false;
}

/* Whether the row starts like "1,5;", as spreadsheets write 1.5 in some lands. */
static bool has_decimal_comma(struct slice row, const struct number *number)
{
	const char *p = number->text.end, *last;

	if (number->point || p == row.end || *p != ',')
		return false;
	last = skip_digits(p + 1, row.end);
	return last > p + 1 && last < row.end && *last &&
	       strchr(";\t\"", *last);
}

int heading_check_number(struct import *in, struct slice row,
			 const struct number *number, int *scale)
{
	const char *after = number->text.end;
	char delimiter = shared_delimiter(in, row);
	struct cells titles = { in->text.heading, .delimiter = delimiter };
	struct slice title;
	bool misplaced = false;

	*scale = -1;
	if (has_decimal_comma(row, number))
		return import_refuse(
			in, row,
			"may start with a decimal comma; if so, name its column with --field");
	if (delimiter && cells_next(&titles, &title)) {
		/* Words above a log that blanks divide are more likely prose. */
		if (title_names_time(title) || delimiter != DELIMITER_BLANKS)
			*scale = title_scale(title);
		if (title_names_time(title))
			return 0;
		misplaced = count_titled_times(in, row, delimiter);
	}
	after += after < row.end && *after == '"';
	if (!misplaced && *scale < 0 && number_is_short(number) &&
	    after < row.end && *after && strchr("\t;,|", *after))
		misplaced = has_later_time(in, row, *after);
	if (misplaced)
		return import_refuse(
			in, number->text,
			"starts a row of columns, and another column seems to hold the time; name the columns to convert with --field");
	return 0;
}

char heading_find_delimiter(const struct import *in, struct slice row,
			    struct slice time)
{
	char delimiter = shared_delimiter(in, row);
	struct cells titles = { in->text.heading, .delimiter = delimiter };
	struct cells cells = { row, .delimiter = delimiter };
	struct slice title, cell;

	while (delimiter && !cells_are_spaced(delimiter) &&
	       cells_next(&titles, &title) && cells_next(&cells, &cell))
		if (cell.start == time.start && title_names_time(title))
			return delimiter;
	return 0;
}

int heading_check_others(struct import *in, struct slice row)
{
	char delimiter = shared_delimiter(in, row);

	/* merge shows the whole row at its first time. */
	if (in->sink.event || !delimiter ||
	    count_titled_times(in, row, delimiter) <= 1)
		return 0;
	return import_fail_at(
		in, row.start,
		"several columns seem to hold times; name those to convert with --field");
}
