// SPDX-License-Identifier: MIT
/* Temporary files, for data that must not be kept in memory. */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "temp.h"

/* Older headers lack this number, which is the same on all our architectures. */
#ifndef SYS_close_range
#define SYS_close_range 436
#endif

const char *temp_directory(void)
{
	const char *directory = getenv("TMPDIR");

	return directory && *directory ? directory : P_tmpdir;
}

int temp_create(char path[PATH_MAX])
{
	snprintf(path, PATH_MAX, "%s/rawclock-XXXXXX", temp_directory());
	return mkostemp(path, O_CLOEXEC);
}

int temp_open(void)
{
	char path[PATH_MAX];
	int fd = temp_create(path);

	if (fd >= 0)
		unlink(path);
	return fd;
}

static int remove_entry(const char *path, const struct stat *status, int type,
			struct FTW *place)
{
	return remove(path) && errno == ENOTEMPTY;
}

/* Make the folder, send its name or the error, and remove it when @socket ends. */
static __attribute__((noreturn)) void keep_folder(char path[PATH_MAX],
						  int socket)
{
	int error = mkdtemp(path) ? 0 : errno;

	setsid();
	dup2(socket, 0);
	/* A copy of a pipe or a socket would keep its reader from seeing the end. */
	if (syscall(SYS_close_range, 1, ~0U, 0))
		for (int fd = getdtablesize(); fd > 0; fd--)
			close(fd);
	send(0, &error, sizeof(error), MSG_NOSIGNAL);
	send(0, path, PATH_MAX, MSG_NOSIGNAL);
	recv(0, &(char){ 0 }, 1, 0);
	/* The program may still be adding files. */
	for (int i = 0; !error && i < 100 &&
			nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS) > 0;
	     i++)
		;
	_exit(0);
}

int temp_folder_make(struct temp_folder *folder)
{
	sigset_t all, old;
	int ends[2], error = EIO;

	snprintf(folder->path, PATH_MAX, "%s/rawclock-XXXXXX",
		 temp_directory());
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return -1;
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &old);
	folder->pid = fork();
	if (!folder->pid)
		keep_folder(folder->path, ends[1]);
	if (folder->pid < 0)
		error = errno;
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	close(ends[1]);
	folder->socket = ends[0];
	if (recv(ends[0], &error, sizeof(error), 0) > 0 && !error &&
	    recv(ends[0], folder->path, PATH_MAX, 0) > 0)
		return 0;
	temp_folder_remove(folder);
	errno = error;
	return -1;
}

void temp_folder_remove(struct temp_folder *folder)
{
	shutdown(folder->socket, SHUT_WR);
	if (folder->pid > 0)
		TEMP_FAILURE_RETRY(waitpid(folder->pid, NULL, 0));
	close(folder->socket);
}

int temp_write(int fd, const char *data, size_t size, off_t offset)
{
	while (size) {
		ssize_t wrote = pwrite(fd, data, size, offset);

		if (wrote < 0)
			return -1;
		data += wrote;
		size -= wrote;
		offset += wrote;
	}
	return 0;
}
