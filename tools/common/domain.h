/* SPDX-License-Identifier: MIT */
/*
 * The table of domains. A domain is what the timestamps of an input or an output
 * count. Options, help texts, importers and the time model all consult this table.
 */
#ifndef TOOLS_DOMAIN_H
#define TOOLS_DOMAIN_H

#include <rawclock.h>
#include <stdbool.h>

#include "buffer.h"

#define NSEC_PER_SEC 1000000000L

/* The host's seven clocks, which enum rawclock_domain numbers. */
#define DOMAIN_COUNT (RAWCLOCK_FTRACE + 1)
#define DOMAIN_NAMES "raw, monotonic, boottime, realtime, tai, perf, ftrace"

/* An axis is one of those clocks, or anything else along which time is measured. */
enum {
	AXIS_GO = DOMAIN_COUNT,
	AXIS_NSYS,
	AXIS_UTC,
	AXIS_CYCLES,
	AXIS_COUNT,
};

/* The usual domain of each axis has the axis's number. These come after them. */
enum {
	DOMAIN_TSC = AXIS_COUNT,
	DOMAIN_TOTAL,
};

/**
 * struct domain - a row of the table
 * @name: its usual name
 * @axis: what it counts
 * @host_clock: the axis of a clock log to which it is usually tied
 * @is_wall: its times are Unix times, and may be written as dates
 * @counts_ticks: its unit is not the nanosecond
 * @has_file: it belongs to one trace, and is named as NAME=FILE
 * @aliases: its names in POSIX, ftrace, perf and the kernel's source
 * @help: a few words for --help, unless it is one of the seven clocks
 */
struct domain {
	const char *name;
	int axis;
	int host_clock;
	bool is_wall;
	bool counts_ticks;
	bool has_file;
	const char *aliases[3];
	const char *help;
};

extern const struct domain domain_table[DOMAIN_TOTAL];

#define DOMAIN(number) (&domain_table[number])

static inline const char *axis_name(int axis)
{
	return DOMAIN(axis)->name;
}

/* The domain whose name or alias is @length bytes of @name, in any case, or NULL. */
const struct domain *domain_find(const char *name, size_t length);

/* The same for only the seven clocks. 0, or -1 if @name is none of them. */
int domain_parse(const char *name, enum rawclock_domain *clock);

/* Add the other domains to @out: with @help a text line for each, or else ", NAME". */
void domain_list_others(struct buffer *out, bool help);

/* What a process needs in order to get the perf or the ftrace clock by itself. */
const char *domain_permission(enum rawclock_domain domain);

/*
 * The error bound of the perf or the ftrace clock in @snapshot. If that clock is
 * absent, this is the bound of the other.
 */
uint32_t domain_error(const struct rawclock_snapshot *snapshot,
		      enum rawclock_domain domain);

#endif /* TOOLS_DOMAIN_H */
