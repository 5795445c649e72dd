/* SPDX-License-Identifier: GPL-2.0-only */
/* Open a timeline in one call, for tests that name a log and two clocks. */
#ifndef SELFTESTS_TIMELINE_OPEN_H
#define SELFTESTS_TIMELINE_OPEN_H

#include "timeline/domain-spec.h"

/* Returns NULL on failure. Neither domain may name a file. */
static inline struct timeline *open_timeline(const char *path, const char *from,
					     const char *to)
{
	static struct report report;
	struct timeline *timeline = NULL;
	struct domain_spec specs[2];
	struct history *log;

	*report.error = '\0';
	log = history_load(path, &report);
	if (log && !domain_spec_parse(&specs[0], from, &report) &&
	    !domain_spec_parse(&specs[1], to, &report))
		timeline = timeline_open(log, &specs[0], &specs[1], &report);
	history_free(log);
	if (!timeline)
		fprintf(stderr, "%s\n", report.error);
	return timeline;
}

#endif /* SELFTESTS_TIMELINE_OPEN_H */
