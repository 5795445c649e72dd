// SPDX-License-Identifier: MIT
/*
 * Which page a setuid program may believe. Whoever can write a served page sets
 * the program's clock, and can kill it at a chosen moment by truncating the file.
 * Whoever can write the folder can have it open any device, through a link.
 */
#include <sys/statfs.h>
#include <sys/statvfs.h>

#include "preload.h"
#include "sys.h"

#define PAGE_FOLDER "/run/rawclock"

static bool is_read_only(const char *path)
{
	struct statfs mount;
	long err = sys_call(SYS_statfs, (long)path, (long)&mount, 0, 0, 0);

	sys_filled(&mount);
	return !err && mount.f_flags & ST_RDONLY;
}

/* In a user namespace, the host's root is not uid 0. There the mount counts. */
static bool is_protected(const char *path, mode_t type)
{
	struct stat file;
	long err = sys_stat(path, &file, AT_SYMLINK_NOFOLLOW);

	if (err || (file.st_mode & S_IFMT) != type)
		return false;
	return (!file.st_uid && !(file.st_mode & 022)) || is_read_only(path);
}

const char *privileged_path(void)
{
	if (is_protected(PAGE_FOLDER, S_IFDIR) &&
	    is_protected(RAWCLOCK_FS_PATH, S_IFREG))
		return NULL;
	return RAWCLOCK_DEV_PATH;
}
