/* SPDX-License-Identifier: MIT */
/*
 * Every boot starts its clocks again, so the logs of several boots give several
 * routes between two domains. The first value of an input chooses among them.
 */
#ifndef TIMELINE_BOOTS_H
#define TIMELINE_BOOTS_H

#include "route.h"

/* One boot's route and logs, and the words that name that boot to the user. */
struct boot {
	struct route route;
	const struct history *log;
	char *label;
};

/* The boots that are still to choose from; all zeros if there is no choice. */
struct boots {
	struct boot *all;
	size_t count;
};

/*
 * Open a route for each boot from @latest back. The other arguments are those of
 * timeline_open(). Returns 0 or -1. Close @boots in either case.
 */
int boots_open(struct boots *boots, const struct history *latest,
	       const struct domain_spec *from, const struct domain_spec *to,
	       struct report *report);
void boots_close(struct boots *boots);

/* Whether @value is within what @route covers, even if it is refused there. */
bool route_covers(const struct route *route, int64_t value);

#endif /* TIMELINE_BOOTS_H */
