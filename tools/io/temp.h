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

/* Write all @size bytes at @offset. Returns 0, or -1 and errno. */
int temp_write(int fd, const char *data, size_t size, off_t offset);

#endif /* IO_TEMP_H */
