/* SPDX-License-Identifier: MIT */
/*
 * A conversion has two sides: the domain of its values and that of its results.
 * Each side is tied to one of the host's seven clocks, its host clock. Cycles are
 * tied to raw, and a clock to itself. For a Go trace or an nsys session, the
 * choice depends on how its file agrees with the log.
 */
#ifndef TIMELINE_SIDE_H
#define TIMELINE_SIDE_H

#include "domain-spec.h"

/**
 * struct side - one side of a conversion
 * @axis: what its timestamps count
 * @host_clock: the clock of the host to which it is tied
 * @start: when the nsys session began, on @host_clock
 * @unsure: the session's clock is taken for monotonic, but may be raw
 * @lead: if so, monotonic's lead over raw when the session began
 */
struct side {
	int axis, host_clock;
	int64_t start;
	bool unsure;
	wide_t lead;
};

/* Set up @side with the usual host clock for @spec. */
void side_init(struct side *side, const struct domain_spec *spec);

/*
 * Find where the file of @spec lies in @log, and correct the host clock by that.
 * Returns 0, or -1 with the cause in @report.
 */
int side_place(struct side *side, const struct domain_spec *spec,
	       const struct history *log, struct report *report);

/* Add the axis of the nsys session of @side to @span. */
void side_add_nsys(const struct side *side, struct span *span);

#endif /* TIMELINE_SIDE_H */
