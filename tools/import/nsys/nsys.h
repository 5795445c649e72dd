/* SPDX-License-Identifier: MIT */
/*
 * The importer of the SQLite export of Nsight Systems. session.c opens an export
 * and reads when its session began, which is all that the time model needs. nsys.c
 * goes through the tables and makes events of their rows, with the queries that
 * query.c puts together for the columns that this export has. For a report,
 * export.c gets the export from nsys.
 */
#ifndef IMPORT_NSYS_NSYS_H
#define IMPORT_NSYS_NSYS_H

#include <stdbool.h>
#include <stdint.h>

#include "common/report.h"

/**
 * struct nsys_session - the moment from which an export's timestamps count
 * @realtime: that moment as Unix time, in nanoseconds
 * @system: the same moment on the session's own clock, or 0 if the export lacks
 *	it. The export does not say which of the host's clocks that is.
 * @unix_times: the export was made with --ts-normalize, so its timestamps are
 *	Unix times, and do not count from that moment
 */
struct nsys_session {
	int64_t realtime;
	int64_t system;
	bool unix_times;
};

/* Returns 0, or -1 with the cause in @report. */
int nsys_read_session(const char *path, struct nsys_session *session,
		      struct report *report);

/*
 * The same, but the export stays open for queries. Returns NULL on failure, and
 * otherwise a database for nsys_close().
 */
struct sqlite3 *nsys_open(const char *path, struct nsys_session *session,
			  struct report *report);

void nsys_close(struct sqlite3 *db);

/* For session.c: the export of the report @path, which threads share, or NULL. */
struct sqlite3 *nsys_export(const char *path, struct report *report);

/* The integer that @sql selects first, or 0. Exports lack many tables. */
int64_t nsys_select_int(struct sqlite3 *db, const char *sql);

#endif /* IMPORT_NSYS_NSYS_H */
