// SPDX-License-Identifier: MIT
/* The table of domains. */
#include <strings.h>

#include "domain.h"
#include "macros.h"

#define CLOCK(number, name, ...) \
	[number] = { name, number, number, __VA_ARGS__ }
#define ALIASES(...) .aliases = { __VA_ARGS__ }

const struct domain domain_table[DOMAIN_TOTAL] = {
	CLOCK(RAWCLOCK_RAW, "raw",
	      ALIASES("clock_monotonic_raw", "monotonic_raw", "mono_raw")),
	CLOCK(RAWCLOCK_MONOTONIC, "monotonic",
	      ALIASES("clock_monotonic", "mono")),
	CLOCK(RAWCLOCK_BOOTTIME, "boottime", ALIASES("clock_boottime", "boot")),
	CLOCK(RAWCLOCK_REALTIME, "realtime", .is_wall = true,
	      ALIASES("clock_realtime", "real", "wall")),
	CLOCK(RAWCLOCK_TAI, "tai", .is_wall = true, ALIASES("clock_tai")),
	CLOCK(RAWCLOCK_PERF, "perf", ALIASES("local_clock")),
	CLOCK(RAWCLOCK_FTRACE, "ftrace", ALIASES("local", "sched_clock")),
	[AXIS_GO] = { "go", AXIS_GO, RAWCLOCK_MONOTONIC, .counts_ticks = true,
		      .has_file = true, .help = "the ticks of a Go trace" },
	[AXIS_NSYS] = { "nsys", AXIS_NSYS, RAWCLOCK_REALTIME, .has_file = true,
			.help = "nanoseconds of an Nsight Systems session, exported to SQLite" },
	[AXIS_UTC] = { "utc", AXIS_UTC, AXIS_UTC, .is_wall = true,
		       .help = "the reference's time, or realtime as the time service corrects it" },
	[AXIS_CYCLES] = { "cycles", AXIS_CYCLES, RAWCLOCK_RAW,
			  .counts_ticks = true, .help = "the counter" },
	[DOMAIN_TSC] = { "x86-tsc", AXIS_CYCLES, RAWCLOCK_RAW,
			 .counts_ticks = true, ALIASES("tsc"),
			 .help = "the counter, where it is the TSC" },
};

static bool is_name(const char *known, const char *name, size_t length)
{
	return known && !strncasecmp(known, name, length) && !known[length];
}

const struct domain *domain_find(const char *name, size_t length)
{
	for (int i = 0; i < DOMAIN_TOTAL; i++) {
		if (is_name(DOMAIN(i)->name, name, length))
			return DOMAIN(i);
		for (size_t j = 0; j < ARRAY_SIZE(DOMAIN(i)->aliases); j++)
			if (is_name(DOMAIN(i)->aliases[j], name, length))
				return DOMAIN(i);
	}
	return NULL;
}

int domain_parse(const char *name, enum rawclock_domain *clock)
{
	const struct domain *domain = domain_find(name, strlen(name));

	if (!domain || domain->axis >= DOMAIN_COUNT)
		return -1;
	*clock = domain->axis;
	return 0;
}

void domain_list_others(struct buffer *out, bool help)
{
	for (int i = DOMAIN_COUNT; i < DOMAIN_TOTAL; i++) {
		const char *name = DOMAIN(i)->name;
		const char *file = DOMAIN(i)->has_file ? "=FILE" : "";

		if (help)
			buffer_printf(out, "  %s%-*s %s\n", name,
				      11 - (int)strlen(name), file,
				      DOMAIN(i)->help);
		else
			buffer_printf(out, ", %s%s", name, file);
	}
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
