/* SPDX-License-Identifier: MIT */
/*
 * A date reader turns the dates of one input, or of one of its fields, into
 * nanoseconds, and writes other times in the same layout. Calendars are slow, so
 * it remembers the latest minute: while the text around the seconds stays the
 * same, only the seconds are read.
 */
#ifndef IMPORT_LOGS_DATE_H
#define IMPORT_LOGS_DATE_H

#include "input/date-layout.h"
#include "input/import.h"

/**
 * struct date_minute - the text that all dates of one minute share
 * @start: the time of the minute's second 0
 * @head: the number of bytes of @text that come before the seconds
 * @tail: the number that follow them in @text, and come after the seconds
 * @text: those bytes
 */
struct date_minute {
	int64_t start;
	size_t head;
	size_t tail;
	char text[DATE_PRINT_MAX];
};

/**
 * struct date_reader - the state of a date reader, which starts as zeros
 * @no_comma: the caller knows that a comma after the seconds is not decimal
 * @colon_digits: the digits after the seconds and a colon in the first date, or 0
 * @known: a bit for each layout that was read so far, or 0 before the first date
 * @latest: the same for the latest date, which may fit more than one layout
 * @match: the first date of the latest minute; its slices point into @copy
 * @copy: the bytes of that date
 * @offset: the seconds by which its zone is ahead of UTC
 * @zone: the zone that it was read in, unless it gave an offset
 * @read: the latest minute that was read
 * @has_written: @written is valid, and is spelled as @read is
 * @written: the latest minute that was written
 */
struct date_reader {
	bool no_comma;
	size_t colon_digits;
	uint64_t known;
	uint64_t latest;
	struct date_match match;
	char copy[DATE_MAX];
	long offset;
	struct zone_table zone;
	struct date_minute read;
	bool has_written;
	struct date_minute written;
};

/* What the caller knows about a place where a date may stand. */
enum {
	/* It may be part of a message, so a doubt about it costs only its row. */
	DATE_DOUBTFUL = 1,
	/* glog's letter for the level comes before it. */
	DATE_AFTER_LEVEL = 2,
	/* It may be the end of a date in an unknown layout, so it needs a day. */
	DATE_NEEDS_DAY = 4,
};

/* The end of the date that @text starts with, or NULL if there is none. */
const char *date_find(const struct import_options *options, struct slice text,
		      int place);

/* Take that date apart, in the first layout that fits. False if there is none. */
bool date_parse(const struct import_options *options, struct slice text,
		int place, struct date_match *match);

/* The year of @match, which has none, by the order of the rows; see date-year.c. */
int date_infer_year(struct import *in, const struct date_match *match);

/* If @text starts with a date of the latest minute, fill in @stamp. */
bool date_read_again(struct date_reader *dates, struct slice text,
		     struct stamp *stamp);

/* Read the date that @text starts with. Returns 1, 0 if there is none, or -1. */
int date_read(struct import *in, struct date_reader *dates, struct slice text,
	      int place, struct stamp *stamp);

/*
 * Write @value in the layout of @stamp, which must be the latest date of its
 * reader. Decimals are added only if @value needs them. Returns the length.
 */
size_t date_print(char out[DATE_PRINT_MAX], const struct stamp *stamp,
		  int64_t value);

#endif /* IMPORT_LOGS_DATE_H */
