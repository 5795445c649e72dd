/* SPDX-License-Identifier: MIT */
/*
 * The parts of the shim. It links no libc and calls next to nothing in one: it
 * must load into any image, and may be called before that libc is set up, or by
 * an allocator that is starting. Nothing here locks or allocates.
 */
#ifndef RAWCLOCK_PRELOAD_H
#define RAWCLOCK_PRELOAD_H

#include <time.h>

#include "served.h"

#define WEAK __attribute__((weak))

typedef int (*gettime_t)(clockid_t id, struct timespec *time);

/* The clock_gettime() that the program would call without us, or NULL. */
gettime_t find_next_gettime(void);

/* The vDSO's, which returns -errno, or NULL. */
gettime_t find_vdso_gettime(void);

/* Whether the program has rights that its caller lacks, as a setuid one has. */
bool is_privileged(void);

/* A variable's value; NULL if it is unset or empty, or the program is privileged. */
const char *trusted_variable(const char *name);

/* The path for rawclock_attach() in a privileged program. */
const char *privileged_path(void);

/* What the kernel has told this process at its start. */
struct rawclock_auxv process_auxv(void);

/* The host's clock, or NULL to leave RAW alone. Decided once for a process. */
const struct rawclock *host_clock(void);

/*
 * The raw time, for a handle whose reads can fail: the module's, or a served page's
 * in a sandbox. This never fails, stands still or goes back; see steady.c.
 */
uint64_t steady_time(const struct rawclock *clock);

/* Whether a read of the module's page has failed. Use only steady_time() then. */
bool steady_has_taken_over(void);

enum warning {
	WARNING_NO_PAGE,
	WARNING_LAST_LINE,
	WARNING_LOCAL_CLOCK,
};

/* Remember standard error as it is now, and the page's @path, for warn_once(). */
void prepare_warnings(const char *path, bool has_page);

void warn_once(enum warning which);

/* What follows @prefix in @text, or NULL if @text starts otherwise. */
static inline const char *after_prefix(const char *text, const char *prefix)
{
	while (*prefix)
		if (*text++ != *prefix++)
			return NULL;
	return text;
}

/* `rawclock check` knows the shim by this, whatever its file is called. */
extern const char rawclock_preload_version[]
	__attribute__((visibility("default")));

#endif /* RAWCLOCK_PRELOAD_H */
