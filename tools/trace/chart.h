/* SPDX-License-Identifier: MIT */
/* What rawclock plot gathers from the spans, and draws. */
#ifndef CHART_H
#define CHART_H

#include <stdio.h>

#include "timeline/span.h"

/*
 * A chart has room for this many points in a curve, and as many marks. When that
 * is full, those that the picture could not show are dropped.
 */
#define CHART_ROOM 16384

/*
 * A point of a curve, in nanoseconds. @time counts from the start of the log,
 * and @offset from the clock's offset at its first point.
 */
struct point {
	double time, offset;
	bool joined; /* the curve runs here from the previous point */
};

/**
 * struct chart_series - one clock's offset from the base clock
 * @points: the curve, in the order of time
 * @count: how many there are; 0 if the log lacks this clock
 * @first: the offset at the first point
 * @broken: the clock is unknown since the last point
 */
struct chart_series {
	struct point points[CHART_ROOM];
	size_t count;
	wide_t first;
	bool broken;
};

enum mark_kind {
	MARK_GENERATION,
	MARK_STEP,
	MARK_KINDS
};

/**
 * struct mark - an event on the time axis
 * @time: nanoseconds since the start of the log
 * @kind: what it was
 * @what: the new clocksource, or the kind of step
 * @size: the size of a step in nanoseconds, or 0
 */
struct mark {
	double time;
	enum mark_kind kind;
	char what[32];
	double size;
};

/**
 * struct chart - all that is drawn
 * @title: the name of the log, which may hold any bytes
 * @base: the clock of the time axis: raw, or monotonic for a Go trace
 * @length: the length of the time axis, in nanoseconds
 * @series: the curves, indexed by their axes
 * @marks: the events; those of each kind are in the order of time
 * @mark_count: how many there are
 */
struct chart {
	const char *title;
	int base;
	double length;
	struct chart_series series[AXIS_COUNT];
	struct mark marks[CHART_ROOM];
	size_t mark_count;
};

/* Append a point or a mark, which lies within @chart->length. */
void chart_add_point(struct chart *chart, int axis, struct point point);
void chart_add_mark(struct chart *chart, const struct mark *mark);

void chart_draw(FILE *out, const struct chart *chart);

#endif /* CHART_H */
