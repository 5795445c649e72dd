/* SPDX-License-Identifier: MIT */
/*
 * Without --field, the first number or date of a row is its timestamp. In a table
 * that may well be an id, or only one of several times. The row above the first
 * event often gives this away.
 */
#ifndef IMPORT_LOGS_HEADING_H
#define IMPORT_LOGS_HEADING_H

#include "logs.h"

/* Whether the row above the first event is a header for the cells of @row. */
bool heading_fits(const struct import *in, struct slice row, char delimiter);

/*
 * Refuse the @number that the first event starts with if another column seems to
 * hold the time. Otherwise set *@scale to the unit that its title names, or -1.
 */
int heading_check_number(struct import *in, struct slice row,
			 const struct number *number, int *scale);

/* Refuse to convert only one of several times that the header has titles for. */
int heading_check_others(struct import *in, struct slice row);

/* If the heading has a title for the @time of the first @row, its delimiter; else 0. */
char heading_find_delimiter(const struct import *in, struct slice row,
			    struct slice time);

#endif /* IMPORT_LOGS_HEADING_H */
