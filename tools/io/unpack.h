/* SPDX-License-Identifier: MIT */
/*
 * Some files are read by another program or by a library, which wants a path and
 * knows nothing of gzip. This gives such a reader a path that it can use.
 */
#ifndef IO_UNPACK_H
#define IO_UNPACK_H

#include <stdbool.h>

#include "common/report.h"

/**
 * struct unpacked - a file that is not compressed
 * @path: starts with "/" or "./", so that it is not taken for an option, for
 *	standard input or for a URI
 * @temporary: the file is a copy
 */
struct unpacked {
	char path[PATH_MAX + 2];
	bool temporary;
};

/* Returns 0, or -1 with the cause in @report. */
int unpack_file(struct unpacked *file, const char *path, struct report *report);

/* Remove any copy. Do so as soon as the reader has opened the file. */
void unpack_release(struct unpacked *file);

#endif /* IO_UNPACK_H */
