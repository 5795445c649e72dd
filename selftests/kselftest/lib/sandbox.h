/* SPDX-License-Identifier: GPL-2.0-only */
/* Surroundings for one test process, which end with it. */
#ifndef RAWCLOCK_TEST_SANDBOX_H
#define RAWCLOCK_TEST_SANDBOX_H

#include "util.h"

#define RAWCLOCK_FS_DIR "/run/rawclock"

/* A reason to skip, or NULL. */
const char *lacks_root(void);

/* Give up root for good. Does nothing for another user. */
bool become_nobody(void);

/* In a new mount namespace, put RAWCLOCK_FS_PATH on an empty /run. */
bool mount_rawclockfs(void);

enum sealed {
	SEALED_OK,
	SEALED_FAILED,
	SEALED_SYSCALL,
};

/*
 * Run @fn, which returns zero for success, in a child that seccomp stops at
 * its first system call other than number @allowed, which may be -1.
 */
enum sealed run_sealed(int (*fn)(const struct rawclock *clock),
		       const struct rawclock *clock, int allowed);

/*
 * @fn succeeds with no system call. It gets a few tries, because a reader asks
 * the module when a hypervisor stops the writer's CPU in mid-update.
 */
bool needs_no_syscall(int (*fn)(const struct rawclock *clock),
		      const struct rawclock *clock);

/* Call every function that reads the raw clock, many times; for the above. */
int read_raw_every_way(const struct rawclock *clock);

#endif /* RAWCLOCK_TEST_SANDBOX_H */
