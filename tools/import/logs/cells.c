// SPDX-License-Identifier: MIT
/* Split a row into cells, and read what the title of a column tells. */
#include "cells.h"
#include "common/macros.h"
#include "input/options.h"

static const char *skip_padding(const char *p, const char *end, char delimiter)
{
	while (p < end && is_blank(*p) && (*p == ' ' || delimiter != '\t'))
		p++;
	return p;
}

/* The first delimiter from @p on, or NULL. */
static const char *find_delimiter(const char *p, const char *end,
				  char delimiter)
{
	if (!cells_are_spaced(delimiter))
		return memchr(p, delimiter, end - p);
	for (; p < end; p++)
		if (is_blank(*p) && (delimiter == DELIMITER_BLANKS ||
				     (p + 1 < end && is_blank(p[1]))))
			return p;
	return NULL;
}

/* The quote that ends a cell, or NULL. Two in a row stand for one in its text. */
static const char *find_closing_quote(const char *p, const char *end)
{
	while ((p = memchr(p, '"', end - p)) && p + 1 < end && p[1] == '"')
		p += 2;
	return p;
}

bool cells_next(struct cells *cells, struct slice *cell)
{
	const char *p = cells->rest.start, *end = cells->rest.end, *next;

	if (!p)
		return false;
	p = skip_padding(p, end, cells->delimiter);
	if (p == end && cells_are_spaced(cells->delimiter))
		return false;
	/* In columns that blanks divide, a quote is just part of a message. */
	if (!cells->in_quotes && p < end && *p == '"' &&
	    !cells_are_spaced(cells->delimiter)) {
		cells->in_quotes = true;
		p++;
	}
	if (cells->in_quotes) {
		next = find_closing_quote(p, end);
		*cell = (struct slice){ p, next ?: end };
		cells->in_quotes = !next;
		next = next ? find_delimiter(next, end, cells->delimiter) :
			      NULL;
	} else {
		next = find_delimiter(p, end, cells->delimiter);
		*cell = (struct slice){ p, next ?: end };
	}
	cell->start = skip_blanks(cell->start, cell->end);
	drop_all(cell, is_blank);
	cells->rest.start = next ? next + 1 : NULL;
	return true;
}

int cells_count(struct slice row, char delimiter)
{
	struct cells cells = { row, .delimiter = delimiter };
	struct slice cell;
	int count = 0;

	while (cells_next(&cells, &cell))
		count++;
	return count;
}

/* Take the last word off @rest, and return it. A capital starts a word too. */
static struct slice drop_word(struct slice *rest)
{
	struct slice word;

	drop_all(rest, is_not_alpha);
	word.end = rest->end;
	if (!drop_all(rest, is_lower))
		drop_all(rest, is_upper);
	else if (rest->end > rest->start && is_upper(rest->end[-1]))
		rest->end--;
	word.start = rest->end;
	return word;
}

bool title_names_time(struct slice title)
{
	static const char *const words[] = {
		"time",	  "timestamp", "datetime", "date",  "ts",
		"t",	  "start",     "begin",	   "end",   "stop",
		"finish", "epoch",     "when",	   "clock", "raw",
		"mono",	  "monotonic", "realtime", "ticks", "cycles",
		"tsc",	  "nsecs",     "stamp",
	};

	while (title.end > title.start)
		if (slice_is_any(drop_word(&title), words, ARRAY_SIZE(words)))
			return true;
	return false;
}

bool title_names_id(struct slice title)
{
	return !has_text(title) ||
	       is_listed(drop_word(&title),
			 "id index idx uuid ppid version seq port");
}

bool is_listed(struct slice word, const char *list)
{
	for (const char *end; *list; list = end + !!*end) {
		end = strchrnul(list, ' ');
		if (slice_equal(word, (struct slice){ list, end }))
			return true;
	}
	return false;
}

bool title_is(struct slice title, const char *list)
{
	char room[TITLE_MAX], *end = room;

	for (; title.start < title.end && slice_length(title) <= TITLE_MAX;
	     title.start++)
		if (is_alnum(*title.start))
			*end++ = *title.start;
	return is_listed((struct slice){ room, end }, list);
}

enum edge title_edge(struct slice title)
{
	enum edge edge = EDGE_NONE;

	while (title.end > title.start) {
		struct slice word = drop_word(&title);

		if (is_listed(word, "start started begin"))
			edge = EDGE_START;
		else if (is_listed(word, "end ended stop finish finished"))
			edge = EDGE_END;
		else if (has_text(word) && title_scale(word) < 0 &&
			 !is_listed(word, "time timestamp ts t at"))
			return EDGE_NONE;
	}
	return edge;
}

bool header_is_smi(struct slice header, char delimiter)
{
	struct cells cells = { header, .delimiter = delimiter };
	struct slice title;

	while (cells_next(&cells, &title)) {
		title.end = memchr(title.start, '.', slice_length(title));
		if (title.end &&
		    is_listed(
			    title,
			    "utilization memory power clocks temperature fan pci pcie ecc"))
			return true;
	}
	return memmem(header.start, slice_length(header), "_memory [MiB]", 13);
}

int title_scale(struct slice title)
{
	static const char *const units[][4] = {
		{ "ns", "nsec", "nanos", "nanoseconds" },
		{ "us", "usec", "micros", "microseconds" },
		{ "ms", "msec", "millis", "milliseconds" },
		{ "s", "sec", "secs", "seconds" },
	};
	struct slice word = drop_word(&title);

	/* The micro sign and Greek mu end in these bytes, and are no letters. */
	if (slice_is(word, "s") &&
	    (drop_char(&title, '\xb5') || drop_char(&title, '\xbc')))
		return 3;
	for (int i = 0; i < (int)ARRAY_SIZE(units); i++)
		if (slice_is_any(word, units[i], ARRAY_SIZE(units[i])))
			return 3 * i;
	return -1;
}
