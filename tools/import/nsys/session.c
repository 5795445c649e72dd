// SPDX-License-Identifier: MIT
/* The start of a session, from the SQLite export of Nsight Systems. */
#include <sqlite3.h>
#include <stddef.h>

#include "input/format.h"
#include "io/unpack.h"
#include "nsys.h"

#define QUERY(column) \
	"SELECT DISTINCT " column " FROM TARGET_INFO_SESSION_START_TIME"
#define NORMALIZED \
	"SELECT value = 'true' FROM META_DATA_EXPORT WHERE name = 'EXPORT_PARAM_TIME_NORMALIZE'"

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

int64_t nsys_select_int(sqlite3 *db, const char *sql)
{
	sqlite3_stmt *query = NULL;
	int64_t value = 0;

	if (!sqlite3_prepare_v2(db, sql, -1, &query, NULL) &&
	    sqlite3_step(query) == SQLITE_ROW)
		value = sqlite3_column_int64(query, 0);
	sqlite3_finalize(query);
	return value;
}

static bool is_report(const char *path)
{
	char start[sizeof(NSYS_REPORT_MAGIC)] = "";
	struct report ignored = {};
	struct input *file =
		strcmp(path, "-") != 0 ? input_open(path, &ignored) : NULL;

	if (file)
		input_read(file, start, sizeof(start) - 1);
	input_close(file);
	return !strcmp(start, NSYS_REPORT_MAGIC);
}

static sqlite3 *open_export(const char *path, struct report *report)
{
	struct unpacked file;
	sqlite3 *db = NULL;
	int status;

	/* SQLite wants a name, so it opens any copy while that is still empty. */
	status = unpack_start(&file, path, report);
	if (!status)
		sqlite3_open_v2(file.path, &db,
				SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX,
				NULL);
	status = status ?: unpack_finish(&file, report);
	unpack_close(&file);
	if (!status && db)
		return db;
	if (!status)
		report_no_memory(report);
	sqlite3_close(db);
	return NULL;
}

/* Only the exports that nsys_export() keeps have a mutex. */
void nsys_close(sqlite3 *db)
{
	if (db && sqlite3_db_mutex(db))
		sqlite3_db_release_memory(db);
	else
		sqlite3_close(db);
}

sqlite3 *nsys_open(const char *path, struct nsys_session *session,
		   struct report *report)
{
	sqlite3 *db =
		(is_report(path) ? nsys_export : open_export)(path, report);
	sqlite3_stmt *query = NULL;
	const char *cause;

	if (!db)
		return NULL;
	if ((!sqlite3_db_mutex(db) && sqlite3_errcode(db)) ||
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
	sqlite3_finalize(query);
	if (cause) {
		nsys_close(db);
		return NULL;
	}
	session->system = nsys_select_int(db, QUERY("systemClockNs"));
	session->unix_times = nsys_select_int(db, NORMALIZED);
	return db;
}

int nsys_read_session(const char *path, struct nsys_session *session,
		      struct report *report)
{
	sqlite3 *db = nsys_open(path, session, report);

	if (!db)
		return -1;
	nsys_close(db);
	return 0;
}
