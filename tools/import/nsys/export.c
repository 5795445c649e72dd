// SPDX-License-Identifier: MIT
/*
 * Only nsys can read its own reports, so it is asked to export them. That is slow,
 * and merge opens a file several times. So each export is made once, and stays open
 * with no name until the program ends.
 */
#include <errno.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "io/temp.h"
#include "io/tool.h"
#include "nsys.h"

#define CURE \
	"run 'nsys export --type sqlite' where it was recorded, and give the result instead"

/* The export @db, or NULL, of one @file. Whoever makes it holds the @lock. */
struct kept_export {
	struct kept_export *next;
	struct stat file;
	pthread_mutex_t lock;
	sqlite3 *db;
};

static struct kept_export *find_kept(const struct stat *file)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static struct kept_export *all;
	struct kept_export *kept;

	pthread_mutex_lock(&lock);
	for (kept = all; kept; kept = kept->next)
		if (kept->file.st_dev == file->st_dev &&
		    kept->file.st_ino == file->st_ino)
			break;
	if (!kept) {
		kept = malloc(sizeof(*kept));
		if (kept)
			*kept = (struct kept_export){
				all, *file, .lock = PTHREAD_MUTEX_INITIALIZER
			};
		all = kept ?: all;
	}
	pthread_mutex_unlock(&lock);
	return kept;
}

static void run_export(const char *path, sqlite3 **db, struct report *report)
{
	struct temp_folder folder;
	struct unpacked file;
	char export[PATH_MAX + 16];
	const char *const argv[] = { "nsys",	     "export",	 "--type",
				     "sqlite",	     "--output", export,
				     "--quiet=true", file.path,	 NULL };
	const struct tool_command command = { argv, "Nsight Systems", path,
					      &file };
	struct rlimit files;

	/* Each export keeps a descriptor, and a job may have thousands of reports. */
	if (!getrlimit(RLIMIT_NOFILE, &files))
		setrlimit(RLIMIT_NOFILE,
			  &(struct rlimit){ files.rlim_max, files.rlim_max });
	if (temp_folder_make(&folder)) {
		report_error(report,
			     "%s: cannot export it to %s: %s; set TMPDIR", path,
			     temp_directory(), strerror(errno));
		return;
	}
	snprintf(export, sizeof(export), "%s/export.sqlite", folder.path);
	if (unpack_file(&file, path, report)) {
		/* The report has the cause. */
	} else if (tool_run(&command, report)) {
		size_t length = strlen(report->error);

		snprintf(report->error + length, REPORT_SIZE - length,
			 "; or " CURE);
	} else if (sqlite3_open_v2(export, db,
				   SQLITE_OPEN_READONLY | SQLITE_OPEN_FULLMUTEX,
				   NULL)) {
		report_error(report,
			     "%s: nsys export has written no file; " CURE,
			     path);
		sqlite3_close(*db);
		*db = NULL;
	}
	unpack_close(&file);
	temp_folder_remove(&folder);
}

sqlite3 *nsys_export(const char *path, struct report *report)
{
	struct stat file;
	struct kept_export *kept = stat(path, &file) ? NULL : find_kept(&file);
	sqlite3 *db;

	if (!kept) {
		report_error(report, "%s: %s", path, strerror(errno));
		return NULL;
	}
	pthread_mutex_lock(&kept->lock);
	if (!kept->db)
		run_export(path, &kept->db, report);
	db = kept->db;
	pthread_mutex_unlock(&kept->lock);
	return db;
}
