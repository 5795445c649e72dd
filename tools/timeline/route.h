/* SPDX-License-Identifier: MIT */
/*
 * A route is the way from one domain to another, in up to three stages:
 *
 *	from --> its host clock --> the other side's host clock --> to
 *
 * side.h explains host clocks. A stage that would change nothing is left out, so
 * perf to realtime takes one stage, and cycles to go=FILE takes three.
 */
#ifndef TIMELINE_ROUTE_H
#define TIMELINE_ROUTE_H

#include <pthread.h>

#include "map.h"
#include "side.h"
#include "steps.h"

#define MAX_STAGES 3

/* Which spans a stage is built from. */
enum basis {
	BASIS_LOG, /* the log's, or the live page's */
	BASIS_OFFSET, /* none: an nsys session is its host clock less its start */
	BASIS_FROM_TRACE, /* those of the Go trace that "from" names */
	BASIS_TO_TRACE, /* those of the Go trace that "to" names */
	BASIS_COUNT,
};

/**
 * struct stage - one map on the route
 * @formula: the formula for the latest value and its neighbours
 * @map: the map
 * @is_shared: it is a copy of one that the history owns
 * @basis: which spans the map is built from
 * @extent: for a message, the words between a value and the range of the map
 * @has_absent: one of its axes is absent from a part of the log
 * @has_gaps: the log lacks some times altogether
 * @side: the side that it leads to or from; NULL between two host clocks
 * @bound: the widest error bound of any value that has passed through it
 * @doubt: the cause of that bound
 */
struct stage {
	struct formula formula;
	struct map map;
	bool is_shared;
	enum basis basis;
	const char *extent;
	bool has_absent;
	bool has_gaps;
	const struct side *side;
	uint32_t bound;
	enum doubt doubt;
};

/**
 * struct route - the stages between two domains
 * @stages: the stages, in the order in which a value passes through them
 * @count: how many there are
 * @sides: indexed by enum timeline_side
 * @steps: if the results have the wall clock's steps taken out, those steps. The
 *	stages then lead to boottime.
 * @lead: is added to what the stages give
 * @live: the live page, if it stands in for a log; the route owns it
 */
struct route {
	struct stage stages[MAX_STAGES];
	int count;
	struct side sides[2];
	const struct steps *steps;
	int64_t lead;
	struct history *live;
};

/**
 * struct shared_maps - what the routes of one history build only once
 * @lock: is held while a route borrows, builds and lends
 * @all: the maps
 * @count: how many there are
 * @scopes: what the history covers of each axis, where that has been asked
 * @steps: the steps of its wall clock, which need no lock
 */
struct shared_maps {
	pthread_mutex_t lock;
	struct map *all;
	size_t count;
	struct clock_scope scopes[AXIS_COUNT];
	struct steps steps;
};

/*
 * Plan and build @route, which must be all zero. The other arguments are those of
 * timeline_open(). Returns 0 or -1. Close @route in either case.
 */
int route_open(struct route *route, const struct history *log,
	       const struct domain_spec *from, const struct domain_spec *to,
	       struct report *report);
void route_close(struct route *route);

/* Hand all of @from over to @to, which must be closed. @from becomes all zero. */
void route_move(struct route *to, struct route *from);

/* Add to @scope, which starts as zeros, what @route covers. It is built from @log. */
void route_scope(const struct route *route, const struct history *log,
		 struct clock_scope *scope);

/*
 * Build the stages that have @basis and are not shared. @history is NULL for
 * BASIS_OFFSET. The second does that for a @log whose maps are shared.
 */
int route_build(struct route *route, enum basis basis,
		const struct history *history, struct report *report);
int route_build_shared(struct route *route, const struct history *log,
		       struct report *report);

/* Rebuild the stages from a new sample of the live page. Returns 0 or -1. */
int route_refresh(struct route *route, struct report *report);

#endif /* TIMELINE_ROUTE_H */
