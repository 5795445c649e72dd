/* SPDX-License-Identifier: MIT */
/*
 * A row of a table consists of cells, with a delimiter between them. A cell may be
 * quoted as in CSV, and may then hold delimiters and even newlines. The cells of
 * the table's header are the titles of its columns.
 */
#ifndef IMPORT_LOGS_CELLS_H
#define IMPORT_LOGS_CELLS_H

#include "common/slice.h"

/* These two delimiters stand for a run of blanks. */
#define DELIMITER_BLANKS ' '
#define DELIMITER_TWO_BLANKS '_'

#define TITLE_MAX 64

/**
 * struct cells - a walk over the cells of a row
 * @rest: what is left of the row; its start is NULL after the last cell
 * @delimiter: the delimiter
 * @in_quotes: @rest starts, or the row has ended, inside a quoted cell
 */
struct cells {
	struct slice rest;
	char delimiter;
	bool in_quotes;
};

static inline bool cells_are_spaced(char delimiter)
{
	return delimiter == DELIMITER_BLANKS ||
	       delimiter == DELIMITER_TWO_BLANKS;
}

/* Get the next cell, without its quotes and padding. False if there is none. */
bool cells_next(struct cells *cells, struct slice *cell);

int cells_count(struct slice row, char delimiter);

/* Spreadsheets save an empty row as its delimiters, and reports rule theirs. */
static inline bool row_is_empty(struct slice row)
{
	for (const char *p = row.start; p < row.end; p++)
		if (!*p || !strchr(",;|\t -=+\"", *p))
			return false;
	return true;
}

/* Whether a title or key, such as "Start (ns)", suggests a point in time. */
bool title_names_time(struct slice title);

/* Whether it suggests that the column's numbers are no quantities, or is empty. */
bool title_names_id(struct slice title);

/* Whether @word is one of the words of @list, in any letter case. */
bool is_listed(struct slice word, const char *list);

/* The same for the letters and digits of @title, so that "GPU-Id" is "gpuid". */
bool title_is(struct slice title, const char *list);

enum edge {
	EDGE_NONE,
	EDGE_START,
	EDGE_END,
};

/* Which end of an interval a title such as "BeginNs" or "end_time" stands for. */
enum edge title_edge(struct slice title);

/* Whether @header has titles of nvidia-smi, such as "power.draw [W]". */
bool header_is_smi(struct slice header, char delimiter);

/* The unit that it ends in, as in "Start (ns)" or "time_us", or -1. */
int title_scale(struct slice title);

#endif /* IMPORT_LOGS_CELLS_H */
