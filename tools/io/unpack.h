/* SPDX-License-Identifier: MIT */
/*
 * Some files are read by another program or by a library, which wants a path and
 * knows nothing of gzip. This gives such a reader a path that it can use.
 */
#ifndef IO_UNPACK_H
#define IO_UNPACK_H

#include "input.h"

/**
 * struct unpacked - a file that is not compressed
 * @path: starts with "/" or "./", so that it is not taken for an option, for
 *	standard input or for a URI
 * @copy: if the file is gzipped, the descriptor of its content, and otherwise -1
 * @input: the file itself
 */
struct unpacked {
	char path[PATH_MAX + 2];
	int copy;
	struct input *input;
};

/*
 * A copy loses its name before it is filled, so that no signal can leave it behind.
 * A library must therefore open @file->path between these two calls. After them
 * the path is for a program that has @file->copy as its standard input.
 *
 * They return 0, or -1 with the cause in @report. Either way, call unpack_close().
 */
int unpack_start(struct unpacked *file, const char *path,
		 struct report *report);
int unpack_finish(struct unpacked *file, struct report *report);

static inline int unpack_file(struct unpacked *file, const char *path,
			      struct report *report)
{
	return unpack_start(file, path, report) ?: unpack_finish(file, report);
}

void unpack_close(struct unpacked *file);

#endif /* IO_UNPACK_H */
