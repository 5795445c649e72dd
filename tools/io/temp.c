// SPDX-License-Identifier: MIT
/* Temporary files, for data that must not be kept in memory. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "temp.h"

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
