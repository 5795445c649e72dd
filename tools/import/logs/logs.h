/* SPDX-License-Identifier: MIT */
/*
 * The importers of logs and tables. Each finds the timestamps of one row:
 *
 *	plain.c		a number at its start
 *	dated.c		a date at or near its start, which date-label.c looks for
 *	keyed.c		values of JSON Lines or logfmt, which pairs.c looks up
 *	columns.c	cells of a table, which cells.c cuts out
 *	kmsg.c		the third field of a record of /dev/kmsg
 *
 * series.c then reads a number, and date.c a date, with date-choice.c for what its
 * text leaves open. field.c takes a value that may be either. heading.c checks the
 * first event against the titles above it.
 *
 * For merge, logs.c makes a message of each such row and those that follow it. For
 * convert, date-print.c writes a date as the input has spelled it.
 */
#ifndef IMPORT_LOGS_LOGS_H
#define IMPORT_LOGS_LOGS_H

#include "input/number.h"

/* As text_read(), with @state as the import's while it runs. */
int log_read(struct import *in, void *state, read_row_fn *read_row,
	     is_filler_fn *is_filler);

/* The import's state, as it was given to log_read(). */
static inline void *log_state(const struct import *in)
{
	return *(void **)in->state;
}

/* The host in " HOST TASK[PID]: " or " HOST kernel: ", or two NULLs. */
struct slice syslog_host(struct slice rest);

#endif /* IMPORT_LOGS_LOGS_H */
