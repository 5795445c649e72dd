// SPDX-License-Identifier: MIT
/* List a recorder's logs, and tell from them whether it is at work. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "log-folder.h"

#define HEX8 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f]"
#define DIGITS4 "[0-9][0-9][0-9][0-9]"
#define OUR_LOGS HEX8 HEX8 HEX8 HEX8 "/" DIGITS4 DIGITS4 ".rclog"

/* A recorder writes every second. */
#define SILENCE_SECONDS 10

static int latest_first(const void *a, const void *b)
{
	return strcmp(strchr(*(char *const *)b, '/'),
		      strchr(*(char *const *)a, '/'));
}

bool log_folder_list(glob_t *logs)
{
	if (glob(OUR_LOGS, GLOB_NOSORT, NULL, logs))
		return false;
	qsort(logs->gl_pathv, logs->gl_pathc, sizeof(char *), latest_first);
	return true;
}

static bool is_being_written(const char *name)
{
	int fd = open(name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
	struct flock whole = { .l_type = F_RDLCK };
	struct stat status;
	bool written;

	if (fd < 0)
		return false;
	written = !fcntl(fd, F_OFD_GETLK, &whole) && whole.l_type == F_WRLCK &&
		  !fstat(fd, &status) &&
		  time(NULL) - status.st_mtime <= SILENCE_SECONDS;
	close(fd);
	return written;
}

bool log_folder_examine(const char *path, struct log_folder_health *health)
{
	struct statx oldest;
	glob_t logs;

	*health = (struct log_folder_health){ 0 };
	if (chdir(path))
		return errno != ENOENT;
	if (!log_folder_list(&logs))
		return true;
	health->is_recording = is_being_written(*logs.gl_pathv);
	health->has_logs = !statx(AT_FDCWD, logs.gl_pathv[logs.gl_pathc - 1], 0,
				  STATX_BTIME | STATX_MTIME, &oldest);
	/* Some filesystems do not know when a file began. Its end is then the nearest. */
	if (health->has_logs)
		health->oldest_age =
			time(NULL) - (oldest.stx_mask & STATX_BTIME ?
					      oldest.stx_btime.tv_sec :
					      oldest.stx_mtime.tv_sec);
	globfree(&logs);
	return true;
}
