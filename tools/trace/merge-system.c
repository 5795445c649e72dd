// SPDX-License-Identifier: MIT
/* When no --log is named, try the folder that this machine's recorder keeps. */
#include <string.h>
#include <unistd.h>

#include "common/host.h"
#include "merge.h"
#include "timeline/timeline.h"

/* Load the folder once, and only if an input asks for it. */
static const struct history *system_log(struct merge *merge)
{
	struct report report = { .warn = merge->report.warn,
				 .context = merge->report.context };

	if (merge->tried_system || access(host_log_folder(), F_OK))
		return merge->system;
	merge->tried_system = true;
	merge->system = history_load(host_log_folder(), &report);
	if (!merge->system)
		report_warning(&merge->report, "warning: %s", report.error);
	return merge->system;
}

/* A Go trace and an nsys export bring their own wall time. */
static bool needs_log(const struct domain_spec *from,
		      const struct domain_spec *to)
{
	return from->path ? to->axis != RAWCLOCK_REALTIME :
			    from->axis != to->axis;
}

const struct history *merge_system_log(struct merge *merge, const char *host,
				       const struct domain_spec *from,
				       int64_t first)
{
	const struct history *log;
	struct report ignored = {};
	struct timeline *probe;
	bool covers;

	if (merge->log_count || !needs_log(from, &merge->to))
		return NULL;
	log = system_log(merge);
	if (!log || (*host && history_host(log) &&
		     strcmp(host, history_host(log)) != 0))
		return NULL;
	probe = timeline_open(log, from, &merge->to, &ignored);
	covers = probe && timeline_covers(probe, first);
	timeline_close(probe);
	if (!covers)
		return NULL;
	if (!merge->used_system)
		report_warning(&merge->report,
			       "no --log, so this uses the logs in %s",
			       host_log_folder());
	merge->used_system = true;
	return log;
}
