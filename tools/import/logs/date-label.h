/* SPDX-License-Identifier: MIT */
/*
 * A row's date may come after a level, a host or another label, and a message may
 * quote a date too. These functions find the first date, and judge what precedes it.
 */
#ifndef IMPORT_LOGS_DATE_LABEL_H
#define IMPORT_LOGS_DATE_LABEL_H

#include "date.h"

/* What comes before a date, from the likeliest place of a timestamp on. */
enum label {
	LABEL_NONE, /* nothing, a bracket or quote, or glog's letter */
	LABEL_TAGS, /* capitals, numbers, and anything in brackets */
	LABEL_WORDS, /* other words, such as the name of a container */
	LABEL_PROSE, /* the start of a sentence */
};

enum label label_judge(struct slice text);

/*
 * Find the first @date of @row, and the flags for date_read() that its @place
 * calls for. Returns false if there is none.
 */
bool label_find_date(const struct import_options *options, struct slice row,
		     struct slice *date, int *place);

/* The colon of the first "1:23:4", or the T of the first "1T234", or NULL. */
const char *label_find_clock(struct slice row);

#endif /* IMPORT_LOGS_DATE_LABEL_H */
