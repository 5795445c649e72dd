// SPDX-License-Identifier: MIT
/* The names of the seven clocks, as people type them. */
#include <strings.h>

#include "domain.h"

#define MAX_NAMES 4

/* Ours first, then those of POSIX, ftrace, perf and the kernel's source. */
static const char *const names[DOMAIN_COUNT][MAX_NAMES] = {
	[RAWCLOCK_RAW] = { "raw", "clock_monotonic_raw", "monotonic_raw",
			   "mono_raw" },
	[RAWCLOCK_MONOTONIC] = { "monotonic", "clock_monotonic", "mono" },
	[RAWCLOCK_BOOTTIME] = { "boottime", "clock_boottime", "boot" },
	[RAWCLOCK_REALTIME] = { "realtime", "clock_realtime", "real", "wall" },
	[RAWCLOCK_TAI] = { "tai", "clock_tai" },
	[RAWCLOCK_PERF] = { "perf", "local_clock" },
	[RAWCLOCK_FTRACE] = { "ftrace", "local", "sched_clock" },
};

int domain_parse(const char *name, enum rawclock_domain *domain)
{
	for (int d = 0; d < DOMAIN_COUNT; d++) {
		for (int i = 0; i < MAX_NAMES && names[d][i]; i++) {
			if (!strcasecmp(name, names[d][i])) {
				*domain = d;
				return 0;
			}
		}
	}
	return -1;
}

const char *domain_name(enum rawclock_domain domain)
{
	return names[domain][0];
}

const char *domain_permission(enum rawclock_domain domain)
{
	return domain == RAWCLOCK_PERF ?
		       "CAP_PERFMON, or kernel.perf_event_paranoid at 2 or less" :
		       "write access to tracefs at /sys/kernel/tracing";
}

uint32_t domain_error(const struct rawclock_snapshot *snapshot,
		      enum rawclock_domain domain)
{
	if (snapshot->flags &
	    (RAWCLOCK_SNAPSHOT_NO_PERF | RAWCLOCK_SNAPSHOT_NO_FTRACE))
		return snapshot->partial_error;
	if (domain == RAWCLOCK_PERF &&
	    snapshot->flags & RAWCLOCK_SNAPSHOT_PERF_ERROR &&
	    snapshot->partial_error)
		return snapshot->partial_error;
	return snapshot->sched_error;
}
