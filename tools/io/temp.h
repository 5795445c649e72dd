/* SPDX-License-Identifier: MIT */
/* Temporary files, for data that must not be kept in memory. */
#ifndef IO_TEMP_H
#define IO_TEMP_H

#include <limits.h>
#include <sys/types.h>

/* Where they are made. A message about one should name it, and suggest TMPDIR. */
const char *temp_directory(void);

/* Returns a descriptor, or -1 and errno. The caller must unlink @path. */
int temp_create(char path[PATH_MAX]);

/* The same for a file with no name, which is gone when it is closed. */
int temp_open(void);

/* A folder at @path, with the @pid of the process that will remove it and a @socket to that. */
struct temp_folder {
	char path[PATH_MAX];
	pid_t pid;
	int socket;
};

/*
 * Make a folder for another program, which writes only to files that have names. It
 * goes with its content even if this process is killed. Returns 0, or -1 and errno.
 */
int temp_folder_make(struct temp_folder *folder);
void temp_folder_remove(struct temp_folder *folder);

/* Write all @size bytes at @offset. Returns 0, or -1 and errno. */
int temp_write(int fd, const char *data, size_t size, off_t offset);

#endif /* IO_TEMP_H */
