/* SPDX-License-Identifier: MIT */
/* What rawclock status has found, and its three ways of printing that. */
#ifndef TOOLS_STATUS_H
#define TOOLS_STATUS_H

#include "common/domain.h"
#include "command.h"

/**
 * struct status - the state of the page
 * @readable: the page could be read. If not, only the findings are valid.
 * @info: as the library gives it
 * @source: likewise
 * @id: the page's id in hexadecimal
 * @has_clock: @line and @snapshot are valid
 * @line: the current line
 * @snapshot: a fresh snapshot
 * @findings: what is wrong
 * @count: the number of @findings
 */
struct status {
	bool readable;
	struct rawclock_info info;
	enum rawclock_source source;
	char id[2 * sizeof(((struct rawclock_info *)0)->id) + 1];
	bool has_clock;
	struct rawclock_line line;
	struct rawclock_snapshot snapshot;
	struct finding findings[3];
	size_t count;
};

void status_print_text(const struct status *s);
void status_print_json(const struct status *s);
void status_print_metrics(const struct status *s);

/* The words for these in JSON and in metrics. */
const char *status_source_name(const struct status *s);
const char *status_counter_name(const struct status *s);

static inline bool sched_is_ready(const struct status *s)
{
	return s->info.flags & RAWCLOCK_INFO_SCHED_READY;
}

static inline bool is_served(const struct status *s)
{
	return s->info.flags & RAWCLOCK_INFO_SERVED;
}

static inline bool is_absent(const struct status *s,
			     enum rawclock_domain domain)
{
	if (domain == RAWCLOCK_PERF)
		return s->snapshot.flags & RAWCLOCK_SNAPSHOT_NO_PERF;
	return domain == RAWCLOCK_FTRACE &&
	       s->snapshot.flags & RAWCLOCK_SNAPSHOT_NO_FTRACE;
}

/* The bound of the perf and ftrace clocks, or of the one that is not absent. */
static inline uint32_t sched_error(const struct status *s)
{
	return domain_error(&s->snapshot, RAWCLOCK_FTRACE);
}

/* The bound of the perf clock alone. */
static inline uint32_t perf_error(const struct status *s)
{
	return is_absent(s, RAWCLOCK_PERF) ?
		       RAWCLOCK_UNBOUNDED :
		       domain_error(&s->snapshot, RAWCLOCK_PERF);
}

static inline int64_t offset_from_raw(const struct status *s,
				      enum rawclock_domain domain)
{
	return (int64_t)(s->snapshot.ns[domain] - s->snapshot.ns[RAWCLOCK_RAW]);
}

static inline const char *publisher_name(const struct status *s)
{
	return is_served(s) ? "serve" : "module";
}

#endif /* TOOLS_STATUS_H */
