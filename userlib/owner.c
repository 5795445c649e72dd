// SPDX-License-Identifier: MIT
/*
 * Whose page a process may believe. Whoever can write the file sets its readers'
 * clock, and whoever owns the folder can put another file in its place. So both
 * must be root's or our own, or else on a read-only mount: that is how someone
 * who has power over this process, such as a container's runtime, vouches for them.
 */
#include <errno.h>
#include <limits.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>

#include "handle.h"

/* What a user namespace shows for every user that it does not map, even root. */
#define OVERFLOW_UID 65534

/* The kernel gives the host's user namespace this inode number. */
#define HOST_USER_NAMESPACE 0xeffffffdU

/* makedev(), which is a function of libc. */
#define DEVICE(major, minor) \
	((dev_t)(major) << 8 | ((minor)&0xff) | (dev_t)((minor) >> 8) << 20)

static bool is_standard(const char *path)
{
	const char *standard = RAWCLOCK_FS_PATH;

	while (*standard && *path == *standard) {
		path++;
		standard++;
	}
	return *path == *standard;
}

/* Only root can have made the standard folder, so there it may be unmapped. */
static bool is_trusted(uid_t owner, const char *path)
{
	struct stat users;

	if (!owner || owner == (uid_t)sys_call(SYS_geteuid, 0, 0, 0, 0, 0))
		return true;
	return owner == OVERFLOW_UID && is_standard(path) &&
	       (sys_stat("/proc/self/ns/user", &users, 0) ||
		users.st_ino != HOST_USER_NAMESPACE);
}

/*
 * Whether the list of mounts at @fd has one of @device that is read-only. Of each
 * line's fields, the third is MAJOR:MINOR, and the sixth starts with "ro" or "rw".
 */
static bool lists_read_only(int fd, dev_t device)
{
	unsigned int field = 0, column = 0, numbers[2] = { 0 }, which = 0;
	char text[512];
	long got;

	while ((got = sys_call(SYS_read, fd, (long)text, sizeof(text), 0, 0)) >
	       0) {
		sys_filled(text);
		for (long i = 0; i < got; i++) {
			if (text[i] == '\n')
				field = which = numbers[0] = numbers[1] = 0;
			else if (text[i] == ' ')
				field++;
			else if (field == 2 && text[i] == ':')
				which = 1;
			else if (field == 2)
				numbers[which] =
					numbers[which] * 10 + text[i] - '0';
			else if (field == 5 && column == 1 && text[i] == 'o' &&
				 device == DEVICE(numbers[0], numbers[1]))
				return true;
			column = text[i] == ' ' ? 0 : column + 1;
		}
	}
	return false;
}

static bool is_read_only(int fd, dev_t device)
{
	struct statfs mount;
	long err = sys_call(SYS_fstatfs, fd, (long)&mount, 0, 0, 0);
	bool listed;

	sys_filled(&mount);
	if (err || mount.f_flags)
		return !err && mount.f_flags & ST_RDONLY;
	/* Linux always sets some flag. gVisor sets none, but gives each mount a device. */
	fd = sys_open("/proc/self/mountinfo");
	if (fd < 0)
		return false;
	listed = lists_read_only(fd, device);
	sys_close(fd);
	return listed;
}

/* The kernel has opened @path, so it is shorter than PATH_MAX. */
static long stat_folder(const char *path, struct stat *status)
{
	char folder[PATH_MAX + 1];
	size_t end = 0;

	for (size_t i = 0; path[i] && i < PATH_MAX - 1; i++) {
		folder[i] = path[i];
		if (path[i] == '/')
			end = i + 1;
	}
	folder[end] = '.';
	folder[end + 1] = '\0';
	return sys_stat(folder, status, 0);
}

int rawclock_owner_check(int fd, const char *path)
{
	struct stat file, folder;
	long err = sys_fstat(fd, &file);

	/* No ordinary user can make a device. */
	if (err || !S_ISREG(file.st_mode))
		return (int)err;
	if (!(file.st_mode & 022) && is_trusted(file.st_uid, path) &&
	    !stat_folder(path, &folder) && is_trusted(folder.st_uid, path))
		return 0;
	return is_read_only(fd, file.st_dev) ? 0 : -EKEYREJECTED;
}
