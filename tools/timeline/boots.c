// SPDX-License-Identifier: MIT
/* Open a route for each boot in a folder of logs. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/domain.h"
#include "boots.h"

static char *label_of(const struct history *log)
{
	time_t begun = (time_t)(log->begun / NSEC_PER_SEC);
	char date[32] = "", *label;
	struct tm fields;

	if (gmtime_r(&begun, &fields))
		strftime(date, sizeof(date), "%F %T UTC", &fields);
	return asprintf(&label, "%s (from %s on)", log->name, date) < 0 ? NULL :
									  label;
}

/* A boot that lacks a clock cannot be left out: the input may be from it. */
static int require(const struct history *log, const struct domain_spec *spec,
		   struct report *report)
{
	if (DOMAIN(spec->axis)->has_file)
		return 0;
	return history_require(log, spec->axis, report);
}

int boots_open(struct boots *boots, const struct history *latest,
	       const struct domain_spec *from, const struct domain_spec *to,
	       struct report *report)
{
	const struct history *log, *fitting = NULL;
	struct report misfit = { 0 };
	size_t count = 0;

	for (log = latest; log; log = log->earlier, count++)
		if (from->axis != to->axis &&
		    (require(log, from, report) || require(log, to, report)))
			return -1;
	boots->all = calloc(count ?: 1, sizeof(*boots->all));
	if (!boots->all)
		return report_no_memory(report);

	for (log = latest; log; log = log->earlier) {
		struct boot *boot = &boots->all[boots->count];

		/* A Go trace or an nsys session may not fit into this boot. */
		if (route_open(&boot->route, log, from, to, &misfit)) {
			route_close(&boot->route);
			boot->route = (struct route){ 0 };
			if (!from->path && !to->path && !from->tsc_only)
				return report_error(report, "%s", misfit.error);
			continue;
		}
		boots->count++;
		boot->label = label_of(log);
		if (!boot->label)
			return report_no_memory(report);
		boot->log = log;
		fitting = log;
	}
	if (!fitting)
		return report_error(report, "%s", misfit.error);
	if (boots->count > 1)
		return 0;
	/* Plan the only route once more, now with its warnings. */
	route_close(&boots->all->route);
	boots->all->route = (struct route){ 0 };
	return route_open(&boots->all->route, fitting, from, to, report);
}

void boots_close(struct boots *boots)
{
	for (size_t i = 0; i < boots->count; i++) {
		route_close(&boots->all[i].route);
		free(boots->all[i].label);
	}
	free(boots->all);
	*boots = (struct boots){ 0 };
}

bool route_covers(const struct route *route, int64_t value)
{
	for (int i = 0; i < route->count; i++) {
		struct formula formula;
		struct segment found =
			map_find(&route->stages[i].map, value, &formula);

		if (found.refusal)
			return found.refusal != TIMELINE_OUTSIDE;
		if (found.doubt == DOUBT_FUTURE)
			return false;
		value = formula_apply(&formula, value);
	}
	return true;
}
