/* SPDX-License-Identifier: MIT */
/*
 * Which tables and columns an export of Nsight Systems has depends on its version
 * and on what was traced. So the query for each table is put together from the
 * expressions that work on it, and all queries have the same first columns.
 */
#ifndef IMPORT_NSYS_QUERY_H
#define IMPORT_NSYS_QUERY_H

#include <sqlite3.h>

/* A global id holds a tid in its lowest bits, and a pid in as many above them. */
#define NSYS_ID_BITS 24
#define NSYS_ID_MASK ((1 << NSYS_ID_BITS) - 1)

#define NSYS_ARGS_MAX 32

/**
 * enum nsys_layout - what the rows of a table are
 * @NSYS_GPU: work that a stream of a GPU did
 * @NSYS_CALL: calls that a thread made
 * @NSYS_NVTX: a program's own marks and ranges
 * @NSYS_OTHER: events that are left out
 * @NSYS_NO_EVENTS: they have no time
 */
enum nsys_layout {
	NSYS_GPU,
	NSYS_CALL,
	NSYS_NVTX,
	NSYS_OTHER,
	NSYS_NO_EVENTS,
};

/* The columns of a query. One that the table lacks is NULL. */
enum nsys_column {
	NSYS_ROW,
	NSYS_START,
	NSYS_END,
	NSYS_NAME,
	NSYS_GLOBAL_ID,
	NSYS_CORRELATION, /* joins a call to the GPU work that it has caused */
	NSYS_DEVICE,
	NSYS_STREAM,
	NSYS_NVTX_TYPE,
	NSYS_FIRST_ARG, /* from here on, each column is named as its argument */
};

/**
 * struct nsys_table - a table that rawclock knows by name
 * @name: its name
 * @category: the category of its events, and the name of one that has none
 * @skipped: if its rows are left out, what they are
 */
struct nsys_table {
	const char *name;
	const char *category;
	const char *skipped;
};

/* Make what the queries need. Call this once, before nsys_query(). */
void nsys_prepare(sqlite3 *db);

/* Never NULL. For a table that is not known, all members are. */
const struct nsys_table *nsys_find_table(const char *name);

enum nsys_layout nsys_layout_of(sqlite3 *db, const char *table);

/*
 * Select the events of @table, or for NSYS_OTHER their number. Returns an SQLite
 * status. The caller finalizes *@query.
 */
int nsys_query(sqlite3 *db, const char *table, enum nsys_layout layout,
	       sqlite3_stmt **query);

#endif /* IMPORT_NSYS_QUERY_H */
