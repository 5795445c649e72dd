// SPDX-License-Identifier: MIT
/*
 * Replace a file atomically. The new one has no name until it is complete, so
 * even SIGKILL leaves nothing. Where a filesystem cannot do that, it has a
 * hidden name, which a signal handler removes.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/macros.h"
#include "replace.h"

#define MAX_LINKS 40
#define FD_DIRECTORY "/proc/self/fd"

static char target[PATH_MAX];
static char temporary[PATH_MAX];
static volatile sig_atomic_t named;

static void on_signal(int number)
{
	replace_finish();
	raise(number);
}

static void catch_signals(void)
{
	static const int fatal[] = { SIGHUP,  SIGINT,  SIGQUIT,
				     SIGPIPE, SIGALRM, SIGTERM,
				     SIGUSR1, SIGUSR2, SIGXCPU };
	struct sigaction old,
		new = { .sa_handler = on_signal, .sa_flags = SA_RESETHAND };

	for (size_t i = 0; i < ARRAY_SIZE(fatal); i++)
		if (!sigaction(fatal[i], NULL, &old) &&
		    old.sa_handler == SIG_DFL)
			sigaction(fatal[i], &new, NULL);
}

/* Put into @path the name that @name has in the directory of the target. */
static int beside_target(char path[PATH_MAX], const char *name)
{
	const char *slash = strrchr(target, '/');
	size_t directory = slash && *name != '/' ? slash + 1 - target : 0;

	if (directory + strlen(name) >= PATH_MAX) {
		errno = ENAMETOOLONG;
		return -1;
	}
	memmove(path, target, directory);
	memcpy(path + directory, name, strlen(name) + 1);
	return 0;
}

/* Unlike realpath(), this follows a link to a file that is yet to be made. */
static int find_target(const char *path)
{
	char link[PATH_MAX];

	*target = '\0';
	for (int i = 0; i < MAX_LINKS; i++) {
		ssize_t length;

		if (beside_target(target, path))
			return -1;
		length = readlink(target, link, sizeof(link) - 1);
		if (length < 0)
			return 0;
		link[length] = '\0';
		path = link;
	}
	errno = ELOOP;
	return -1;
}

static int create(mode_t mode)
{
	char directory[PATH_MAX], name[32];
	uint64_t unique;
	int fd = -1;

	if (getrandom(&unique, sizeof(unique), 0) < 0)
		return -1;
	snprintf(name, sizeof(name), ".rawclock-%016" PRIx64, unique);
	if (beside_target(temporary, name) || beside_target(directory, "."))
		return -1;
	catch_signals();
	if (!access(FD_DIRECTORY, X_OK))
		fd = open(directory, O_TMPFILE | O_WRONLY, mode);
	if (fd >= 0)
		return fd;
	named = 1;
	return open(temporary, O_CREAT | O_EXCL | O_WRONLY, mode);
}

/* Give the new file as much of @mode as @readers allow. Returns @fd. */
static int permit(int fd, mode_t mode, struct readers readers)
{
	struct stat status;

	if (fd < 0)
		return -1;
	if (readers.not_all)
		mode &= !readers.no_group && !fstat(fd, &status) &&
					status.st_gid == readers.group ?
				0770 :
				0700;
	fchmod(fd, mode & 0777);
	return fd;
}

static int create_new(struct readers readers)
{
	mode_t mask;

	if (!readers.not_all)
		return create(0666);
	mask = umask(0077);
	umask(mask);
	return permit(create(0600), 0666 & ~mask, readers);
}

int replace_begin(const char *path, struct readers readers)
{
	struct stat old;
	int fd;

	if (find_target(path))
		return -1;
	if (stat(target, &old))
		return errno == ENOENT ? create_new(readers) : -1;
	/* A rename would get past a file's write protection. */
	if (access(target, W_OK))
		return -1;
	fd = create(0600);
	/* If the old group cannot be kept, ours must not inherit its rights. */
	if (fd >= 0 && fchown(fd, old.st_uid, old.st_gid) &&
	    fchown(fd, -1, old.st_gid))
		old.st_mode &= 0707 | (old.st_mode & 0007) << 3;
	return permit(fd, old.st_mode, readers);
}

int replace_commit(int fd)
{
	char self[64];

	/*
	 * Some filesystems report a full disk only at close(). The fsync() keeps
	 * a crash from losing both the old content and the new.
	 */
	if (close(dup(fd)) ||
	    (!access(target, F_OK) && fsync(fd) && errno != EINVAL))
		return -1;
	if (!named) {
		named = 1;
		snprintf(self, sizeof(self), FD_DIRECTORY "/%d", fd);
		if (linkat(AT_FDCWD, self, AT_FDCWD, temporary,
			   AT_SYMLINK_FOLLOW))
			return -1;
	}
	if (rename(temporary, target))
		return -1;
	named = 0;
	return 0;
}

void replace_finish(void)
{
	if (named)
		unlink(temporary);
	named = 0;
}
