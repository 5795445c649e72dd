/* SPDX-License-Identifier: MIT */
/*
 * Libraries write to one stream in several ways, so a row that is not in the format
 * of its log may still have a time. It must not pass for the rest of the message
 * before it, as a line of a traceback does. It gets its own time if that can be
 * read, and otherwise goes to text_lose().
 */
#ifndef IMPORT_LOGS_STRAY_H
#define IMPORT_LOGS_STRAY_H

#include "field.h"

#define UNKNOWN_LAYOUT \
	"has a time in no known layout; give the layout with --time-format"

/* What reads the times of such rows, apart from those of the others. */
struct strays {
	struct field keyed;
	struct date_reader dates;
};

/* As a read_row_fn, for a row in which the format has found no timestamp. */
int stray_read(struct import *in, struct strays *strays, struct slice row,
	       struct item *item);

/* Abseil stamps its first messages as in "E0000 00:00:1798596001.223456". */
bool find_early_time(struct slice row, struct number *number);

/* Whether @row starts with what can only be a time of day, perhaps after a day. */
bool starts_like_date(struct slice row);

/* Find the first number of @row that has the size of a Unix time, in any unit. */
bool find_unix_time(struct slice row, struct number *number);

#endif /* IMPORT_LOGS_STRAY_H */
