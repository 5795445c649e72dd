/* SPDX-License-Identifier: MIT */
/* Replace a file atomically, and leave nothing behind after a failure. */
#ifndef REPLACE_H
#define REPLACE_H

#include <stdbool.h>
#include <sys/types.h>

/**
 * struct readers - who may read all of some files; zeros stand for everyone
 * @not_all: one of them is not for everyone
 * @no_group: nor are all such files for one group
 * @group: otherwise, that group
 */
struct readers {
	bool not_all;
	bool no_group;
	gid_t group;
};

/*
 * Start the new content of the regular file @path, which need not exist. Besides
 * its owner, only @readers get any right to it.
 * Returns a descriptor for the caller to close, or -1 and errno.
 * A process replaces one file at a time.
 */
int replace_begin(const char *path, struct readers readers);

/* 0, or -1 and errno. Either way, call replace_finish(). */
int replace_commit(int fd);

/* Discard the new content, unless it was committed. */
void replace_finish(void);

#endif /* REPLACE_H */
