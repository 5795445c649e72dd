/* SPDX-License-Identifier: MIT */
/* The names of the seven clocks, as people type them. */
#ifndef TOOLS_DOMAIN_H
#define TOOLS_DOMAIN_H

#include <rawclock.h>

#define NSEC_PER_SEC 1000000000L

#define DOMAIN_COUNT (RAWCLOCK_FTRACE + 1)

/* For help texts and messages. */
#define DOMAIN_NAMES "raw, monotonic, boottime, realtime, tai, perf, ftrace"

/* Takes any letter case, and other tools' names. 0, or -1 if it is unknown. */
int domain_parse(const char *name, enum rawclock_domain *domain);

/* What a process needs in order to get the perf or the ftrace clock by itself. */
const char *domain_permission(enum rawclock_domain domain);

/*
 * The error bound of the perf or the ftrace clock in @snapshot. If that clock is
 * absent, this is the bound of the other.
 */
uint32_t domain_error(const struct rawclock_snapshot *snapshot,
		      enum rawclock_domain domain);

/* The name in DOMAIN_NAMES. */
const char *domain_name(enum rawclock_domain domain);

#endif /* TOOLS_DOMAIN_H */
