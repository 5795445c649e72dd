// SPDX-License-Identifier: MIT
/* Name the logs of a job whose tasks all run the same command. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "recorder.h"

#define SUFFIX ".rclog"
#define LAST_NUMBER 99999

/* The name must not lead into another folder, or make a hidden file or an option. */
static void make_safe(char *host)
{
	if (!*host)
		memcpy(host, "_", sizeof("_"));
	for (char *at = host; *at; at++)
		if (!isalnum((unsigned char)*at) &&
		    (at == host || !strchr("-.", *at)))
			*at = '_';
}

bool log_name_expand(const char *pattern, char name[PATH_MAX])
{
	struct utsname names = { 0 };
	size_t length = 0;

	uname(&names);
	make_safe(names.nodename);
	for (const char *at = pattern; *at && length < PATH_MAX; at++) {
		if (!strncmp(at, "%h", 2))
			length += snprintf(name + length, PATH_MAX - length,
					   "%s", names.nodename);
		else
			name[length++] = *at;
		at += *at == '%' && (at[1] == 'h' || at[1] == '%');
	}
	if (length < PATH_MAX)
		name[length] = '\0';
	return length < PATH_MAX;
}

/* Returns a file that no other recorder writes, or -1 with EBUSY if @path is taken. */
static int claim(const char *path, bool force)
{
	struct flock whole = { .l_type = F_WRLCK };
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	bool is_new = fd >= 0;
	struct stat status;

	if (!is_new && errno != EEXIST)
		return -1;
	if (!is_new && !force) {
		/* A device or a folder is no other task's log. */
		errno = lstat(path, &status) || S_ISREG(status.st_mode) ?
				EBUSY :
				EEXIST;
		return -1;
	}
	if (!is_new)
		fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	if (fd < 0 || fstat(fd, &status) || !S_ISREG(status.st_mode))
		return fd;
	/* On a filesystem with no locks, only a new file is sure to be ours. */
	if (fcntl(fd, F_OFD_SETLK, &whole) ? is_new && errno != EAGAIN :
					     !ftruncate(fd, 0))
		return fd;
	close(fd);
	errno = EBUSY;
	return -1;
}

int log_name_claim(const char *name, bool force, char path[PATH_MAX])
{
	const char *dot = strrchr(name, '.');
	const char *suffix = dot && !strcmp(dot, SUFFIX) ? dot : "";
	int stem = (int)(strlen(name) - strlen(suffix));

	for (int number = 1; number <= LAST_NUMBER; number++) {
		int fd, length = number == 1 ?
					 snprintf(path, PATH_MAX, "%s", name) :
					 snprintf(path, PATH_MAX, "%.*s.%d%s",
						  stem, name, number, suffix);

		errno = ENAMETOOLONG;
		fd = length < PATH_MAX ? claim(path, force) : -1;
		if (fd >= 0 || errno != EBUSY)
			return fd;
	}
	return -1;
}
