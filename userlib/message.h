/* SPDX-License-Identifier: MIT */
/* The pieces of rawclock_explain()'s message, which the command shows apart. */
#ifndef RAWCLOCK_MESSAGE_H
#define RAWCLOCK_MESSAGE_H

/**
 * struct rawclock_diagnosis - why a page did not open
 * @path: the file or files that were tried
 * @origin: text to follow @path, which says where it came from; may be ""
 * @cause: what is wrong with it
 * @fix: what to do about that, or NULL
 */
struct rawclock_diagnosis {
	const char *path;
	const char *origin;
	const char *cause;
	const char *fix;
};

/* The arguments are as for rawclock_explain(). This may change errno. */
struct rawclock_diagnosis rawclock_diagnose(const char *path, int error);

#endif /* RAWCLOCK_MESSAGE_H */
