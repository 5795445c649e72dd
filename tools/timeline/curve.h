/* SPDX-License-Identifier: MIT */
/* Monotonic's lead over raw (monotonic minus raw) during one interval. */
#ifndef TIMELINE_CURVE_H
#define TIMELINE_CURVE_H

#include "interval.h"

/* The two samples, and at most two points between them. */
#define CURVE_POINTS 4

/* The lead runs straight from each point to the next. */
struct curve {
	struct {
		wide_t raw, lead;
		struct bound bound; /* holds up to the next point */
	} points[CURVE_POINTS];
	int count;
};

void curve_fit(struct curve *curve, const struct interval *interval);

/* The lead at @raw, and the bound just after it if @bound is not NULL. */
wide_t curve_at(const struct curve *curve, wide_t raw, struct bound *bound);

#endif /* TIMELINE_CURVE_H */
