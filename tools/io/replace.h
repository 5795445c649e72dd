/* SPDX-License-Identifier: MIT */
/* Replace a file atomically, and leave nothing behind after a failure. */
#ifndef REPLACE_H
#define REPLACE_H

/*
 * Start the new content of the regular file @path, which need not exist.
 * Returns a descriptor for the caller to close, or -1 and errno.
 * A process replaces one file at a time.
 */
int replace_begin(const char *path);

/* 0, or -1 and errno. Either way, call replace_finish(). */
int replace_commit(int fd);

/* Discard the new content, unless it was committed. */
void replace_finish(void);

#endif /* REPLACE_H */
