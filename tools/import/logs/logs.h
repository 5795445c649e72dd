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
 * series.c then reads a number, and date.c a date, with date-choice.c and
 * date-year.c for what its text leaves open. field.c takes a value that may be either.
 * heading.c checks the first event against the titles above it. A row in which the
 * format finds no timestamp goes to stray.c, which looks for one of another kind.
 *
 * For merge, logs.c makes a message of each such row and those that follow it, with
 * the level that writer.c finds, and rows.c makes slices and counters of a table. For
 * convert, date-print.c writes a date as the input has spelled it.
 */
#ifndef IMPORT_LOGS_LOGS_H
#define IMPORT_LOGS_LOGS_H

#include "input/number.h"

#define OTHER_CLOCK \
	"is a time on another clock than those before it; give such lines as a file of their own"

/* As text_read(), with @state as the import's while it runs. */
int log_read(struct import *in, void *state, read_row_fn *read_row,
	     is_filler_fn *is_filler);

/* The import's state, as it was given to log_read(). */
static inline void *log_state(const struct import *in)
{
	return *(void **)in->state;
}

/* The present row starts an event whose time may come in a later row. 0 or -1. */
int log_await_time(struct import *in);

/* The input is a table with this @header; see rows.h. Returns 0 or -1. */
int log_take_header(struct import *in, struct slice header, char delimiter,
		    bool has_slices);

/* Whether @row starts with a time as dmesg prints it. */
bool dmesg_has_time(struct slice row);

/* The host in " HOST TASK[PID]: " or " HOST kernel: ", or two NULLs. */
struct slice syslog_host(struct slice rest);

#endif /* IMPORT_LOGS_LOGS_H */
