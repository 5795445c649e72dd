/* SPDX-License-Identifier: GPL-2.0-only */
/* The stress tests. As in the kselftests, whatever returns false has said why. */
#ifndef RAWCLOCK_STRESS_H
#define RAWCLOCK_STRESS_H

#include <stdatomic.h>
#include <sys/types.h>

#include "kselftest/lib/check.h"
#include "kselftest/lib/host.h"
#include "kselftest/lib/module.h"
#include "kselftest/lib/readers.h"
#include "kselftest/lib/sandbox.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))

#define DOORS 2
extern const char *const doors[DOORS];

/* These load the module themselves. */
bool stress_reload(long cycles);
bool stress_failed_load(long sweeps);
bool stress_failed_use(long sweeps);
bool stress_passed(long descriptors);

/* These run under readers on every CPU, through both doors at once. */
bool stress_switches(long count);
bool stress_steps(long count);
bool stress_leaps(long count);
bool stress_hotplugs(long count);
bool stress_suspends(long count);
bool stress_soak(long seconds);

/* These run once for each door. */
bool stress_crowd(const char *door, long pollers);
bool stress_killed(const char *door, long victims);
bool stress_odd_reads(const char *door, long unused);
bool stress_odd_mappings(const char *door, long unused);
bool stress_hammer(const char *door, long calls);

/* Zeroed memory that children share. Exits if there is none. */
void *shared_alloc(size_t size);

/* Say how far a long test is, at each tenth. */
void progress(long done, long total);

/* Wait until another process has brought @counter to @goal. */
bool wait_for_count(const atomic_long *counter, long goal);

/* How many references pin the module, or -1 if it is not loaded. */
long module_users(void);
bool wait_for_users(long users);

/* No module, device or filesystem type is left. */
bool module_is_gone(void);

/* Take all of the kernel's messages from @log, and count those with @phrase. */
long log_count(int log, const char *phrase);

/* Whether an injected fault explains @error. */
bool is_a_shortage(int error);

enum visit {
	VISIT_DONE,
	VISIT_REFUSED, /* a call failed, and errno says how */
	VISIT_WRONG,
};

/* Map, read and poll the open file @fd, and check what each gives. */
enum visit visit_file(int fd);

/* The same for the page at @path, and for that of a new mount on @dir. */
enum visit visit_path(const char *path);
enum visit visit_mount(const char *dir);

#endif /* RAWCLOCK_STRESS_H */
