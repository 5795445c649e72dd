// SPDX-License-Identifier: MIT
/* When no --log is named, try the folder that this machine's recorder keeps. */
#include <string.h>
#include <unistd.h>

#include "common/host.h"
#include "merge.h"
#include "timeline/timeline.h"

/* Load the folder once, and only if an input asks for it. */
static const struct history *system_log(struct merge_system *system,
					struct report *report)
{
	struct report own = { .warn = report_keep,
			      .context = &system->warnings };

	pthread_mutex_lock(&system->lock);
	if (!system->was_tried && !access(host_log_folder(), F_OK)) {
		system->history = history_load(host_log_folder(), &own);
		if (!system->history || history_share(system->history, &own))
			report_warning(&own, "warning: %s", own.error);
	}
	system->was_tried = true;
	pthread_mutex_unlock(&system->lock);
	/* Which input is first depends on the threads, so each gets the warnings. */
	report_replay(report, &system->warnings);
	return system->history;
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
				       int64_t first, struct report *report)
{
	const struct history *log;
	struct report ignored = {};
	struct timeline *probe;
	bool covers;

	if (merge->log_count || !needs_log(from, &merge->to))
		return NULL;
	log = system_log(&merge->system, report);
	if (!log || (*host && history_host(log) &&
		     strcmp(host, history_host(log)) != 0))
		return NULL;
	probe = timeline_open(log, from, &merge->to, &ignored);
	covers = probe && timeline_covers(probe, first);
	timeline_close(probe);
	if (!covers)
		return NULL;
	report_warning(report, "no --log, so this uses the logs in %s",
		       host_log_folder());
	return log;
}
