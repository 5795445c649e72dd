// SPDX-License-Identifier: MIT
/* The start of a session, from the SQLite export of Nsight Systems. */
#include <errno.h>
#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

#include "nsys.h"

#define QUERY(column) \
	"SELECT DISTINCT " column " FROM TARGET_INFO_SESSION_START_TIME"

static const char *read_row(sqlite3_stmt *query, int64_t *ns)
{
	if (sqlite3_step(query) != SQLITE_ROW)
		return "it holds no session start";
	if (sqlite3_column_type(query, 0) != SQLITE_INTEGER ||
	    sqlite3_column_int64(query, 0) <= 0)
		return "its session start is not a Unix time in nanoseconds";
	*ns = sqlite3_column_int64(query, 0);
	if (sqlite3_step(query) != SQLITE_DONE)
		return "it holds more than one session start";
	return NULL;
}

/* Older exports lack this column. */
static int64_t read_system_clock(sqlite3 *db)
{
	sqlite3_stmt *query = NULL;
	int64_t ns = 0;

	if (!sqlite3_prepare_v2(db, QUERY("systemClockNs"), -1, &query, NULL))
		read_row(query, &ns);
	sqlite3_finalize(query);
	return ns;
}

int nsys_read_session(const char *path, struct nsys_session *session,
		      struct report *report)
{
	sqlite3_stmt *query = NULL;
	sqlite3 *db = NULL;
	const char *cause;

	if (access(path, R_OK))
		return report_error(report, "%s: %s", path, strerror(errno));
	if (sqlite3_open_v2(path, &db, SQLITE_OPEN_READONLY, NULL) ||
	    sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL) ||
	    sqlite3_prepare_v2(db, QUERY("utcEpochNs"), -1, &query, NULL))
		cause = sqlite3_errmsg(db);
	else
		cause = read_row(query, &session->realtime);
	if (cause)
		report_error(
			report,
			"%s: not a usable Nsight Systems export: %s; make one with 'nsys export --type=sqlite'",
			path, cause);
	else
		session->system = read_system_clock(db);
	sqlite3_finalize(query);
	sqlite3_close(db);
	return cause ? -1 : 0;
}
