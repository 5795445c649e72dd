/* SPDX-License-Identifier: MIT */
/*
 * The way from one domain to another, in up to three stages: from the domain
 * to a clock of the host, to another such clock, and on to the other domain.
 */
#ifndef ROUTE_H
#define ROUTE_H

#include "map.h"
#include "source.h"

#define MAX_STAGES 3

/**
 * struct end - the domain on one side
 * @axis: what it counts
 * @anchor: the clock of the host through which it is reached
 * @tsc_only: it was named x86-tsc
 * @path: the FILE of go=FILE or nsys=FILE, or NULL
 * @trace: that Go trace
 * @start: when the nsys session began, on @anchor
 * @system: the same on the session's own clock, or 0
 * @unsure: that clock is taken for monotonic, but may be raw
 * @lead: monotonic's lead over raw at the start, if so
 */
struct end {
	int axis, anchor;
	bool tsc_only;
	const char *path;
	struct source trace;
	int64_t start, system;
	bool unsure;
	wide_t lead;
};

/**
 * struct stage - one map on the way
 * @window: where the latest value fell
 * @map: the map
 * @source: what it is built from; NULL for a plain offset
 * @end: the side that it leads to or from; NULL between two clocks
 * @bound: the widest one used
 * @doubt: its cause
 */
struct stage {
	struct window window;
	struct map map;
	struct source *source;
	const struct end *end;
	uint32_t bound;
	enum doubt doubt;
};

struct route {
	struct stage stages[MAX_STAGES];
	int count;
	struct end ends[2];
	struct source main;
};

/* 0, or an exit status after a message. Close @route in either case. */
int route_open(struct route *route, const char *log, const char *from,
	       const char *to);
void route_close(struct route *route);

/* Build the stages of @source afresh. 0, or -1 after a message. */
int route_build(struct route *route, struct source *source);

/* Parse a domain: 0, or EXIT_USAGE after a message. */
int end_parse(struct end *end, const char *text);

/* Read its file, if it has one. This and the next give 0, or -1. */
int end_open(struct end *end, const struct source *main);

/* Find where the file lies on the clocks of @main, and choose its anchor. */
int end_place(struct end *end, struct source *main);

/* Add the nsys axis of @end to @span. */
void end_extend(const struct end *end, struct span *span);

#endif /* ROUTE_H */
