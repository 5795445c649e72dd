/* SPDX-License-Identifier: MIT */
/*
 * merge shows the rows of a table that has a header as what they stand for. A row
 * with a start and an end is a slice. In any other, each number is a point of its
 * column's counter. A row is also a message if that would leave out some of it, and
 * only a message if the table is a log.
 */
#ifndef IMPORT_LOGS_ROWS_H
#define IMPORT_LOGS_ROWS_H

#include "input/import.h"

/**
 * struct rows - the state of a table; it starts as zeros
 * @delimiter: its delimiter, or 0 if the input is no table
 * @header: a copy of the header
 * @columns: one for each title
 * @width: the number of @columns
 * @args: room for an arg from each
 * @name: room for the name of a track
 * @name_column: the column that names a slice, or -1
 * @has_slices: several columns hold times
 * @is_log: a column holds messages or their levels
 * @is_smi: nvidia-smi has written it
 * @may_mix: and no column tells one GPU from another
 * @latest: the time of the row before
 * @is_used: a row has become a slice or counters
 */
struct rows {
	char delimiter;
	struct buffer header;
	struct column *columns;
	int width;
	struct arg *args;
	struct buffer name;
	int name_column;
	bool has_slices;
	bool is_log;
	bool is_smi;
	bool may_mix;
	int64_t latest;
	bool is_used;
};

/* Take @header for that of the rows from here on. Returns 0 or -1. */
int rows_start(struct import *in, struct rows *rows, struct slice header,
	       char delimiter, bool has_slices);

/* Whether @row is a header again, as where two runs have written to one file. */
bool rows_is_header(const struct rows *rows, struct slice row);

/*
 * Emit the events of @row, which has the times of @item, and note its writer in its
 * @message. Returns 1 if that must be emitted too, or 0, or -1.
 */
int rows_take(struct import *in, struct rows *rows, struct slice row,
	      const struct item *item, struct event *message);

void rows_free(struct rows *rows);

#endif /* IMPORT_LOGS_ROWS_H */
