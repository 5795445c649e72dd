// SPDX-License-Identifier: MIT
/* Plan the stages between two domains, and build their maps. */
#include <stdlib.h>

#include "common/cli.h"
#include "route.h"

struct build {
	struct route *route;
	const struct source *source;
};

static void take_span(void *context, const struct span *span)
{
	const struct build *build = context;

	for (int i = 0; i < build->route->count; i++) {
		struct stage *stage = &build->route->stages[i];

		if (stage->source != build->source)
			continue;
		if (stage->end && stage->end->axis == AXIS_NSYS) {
			struct span extended = *span;

			end_extend(stage->end, &extended);
			map_add(&stage->map, &extended);
		} else {
			map_add(&stage->map, span);
		}
	}
}

/* A session that is one of the clocks, less its start. */
static void walk_offset(struct build *build)
{
	struct span span = {
		.axes = AXIS_BIT(RAWCLOCK_MONOTONIC) |
			AXIS_BIT(RAWCLOCK_REALTIME),
		.end[RAWCLOCK_MONOTONIC] = INT64_MAX,
		.end[RAWCLOCK_REALTIME] = INT64_MAX,
	};

	take_span(build, &span);
}

int route_build(struct route *route, struct source *source)
{
	struct build build = { route, source };
	int err = 0;

	for (int i = 0; i < route->count; i++) {
		if (route->stages[i].source == source) {
			map_clear(&route->stages[i].map);
			route->stages[i].window.size = 0;
		}
	}
	if (source)
		err = source_walk(source,
				  &(struct span_sink){ take_span, &build });
	else
		walk_offset(&build);
	for (int i = 0; i < route->count; i++)
		if (route->stages[i].source == source)
			map_finish(&route->stages[i].map);
	return err;
}

static struct source *source_of(struct route *route, struct end *end)
{
	if (end->axis == AXIS_GO && end->path)
		return &end->trace;
	if (end->axis == AXIS_NSYS && !end->unsure)
		return NULL;
	return &route->main;
}

static int add_stage(struct route *route, struct end *end, int from, int to)
{
	struct stage *stage = &route->stages[route->count];
	struct source *source = end ? source_of(route, end) : &route->main;

	if (from == to)
		return 0;
	*stage = (struct stage){
		.map = { .from = from, .to = to },
		.source = source,
		.end = end,
	};
	stage->map.tsc_only = end && end->tsc_only;
	route->count++;
	if (from == AXIS_NSYS || to == AXIS_NSYS)
		return 0;
	return source_require(source, from) || source_require(source, to);
}

/* With no log, a Go trace that has the other side's clock needs no page. */
static bool needs_page(struct route *route)
{
	struct end *ends = route->ends;

	for (int i = 0; i < 2; i++)
		if (ends[i].axis == AXIS_GO &&
		    ends[i].trace.axes & AXIS_BIT(ends[!i].anchor))
			ends[i].anchor = ends[!i].anchor;
	return ends[0].anchor != ends[1].anchor ||
	       ends[0].axis == AXIS_CYCLES || ends[1].axis == AXIS_CYCLES;
}

static int open_live(struct route *route)
{
	for (int i = 0; i < 2; i++) {
		struct end *end = &route->ends[i];

		/* Today's offset is no stand-in for one that was not kept. */
		if (end->axis == AXIS_GO &&
		    route->ends[!i].anchor == RAWCLOCK_REALTIME &&
		    source_require(&end->trace, RAWCLOCK_REALTIME))
			return -1;
	}
	if (source_open(&route->main, NULL))
		return -1;
	cli_warn(
		"warning: no --log, so this uses the live page: past steps, suspends and changes of frequency are unknown");
	return 0;
}

/* Two sandboxes each have a monotonic clock, and both may start near 0. */
static int link_traces(struct end *ends)
{
	if (ends[0].axis != AXIS_GO || ends[1].axis != AXIS_GO)
		return 0;
	if (end_place(&ends[0], &ends[1].trace))
		return -1;
	ends[1].anchor = ends[0].anchor;
	return 0;
}

static int open_sources(struct route *route, const char *log)
{
	struct end *ends = route->ends;
	struct source *main = &route->main;

	if ((log && source_open(main, log)) || end_open(&ends[0], main) ||
	    end_open(&ends[1], main))
		return -1;
	if (!log && !needs_page(route))
		return link_traces(ends);
	if (!log && open_live(route))
		return -1;
	return end_place(&ends[0], main) || end_place(&ends[1], main);
}

static int check_counter(const struct stage *stage)
{
	if (!stage->map.tsc_only || stage->map.line_count)
		return 0;
	cli_warn("x86-tsc: the counter of %s is not the TSC",
		 stage->source->path ? stage->source->path : "this machine");
	return -1;
}

static int build_all(struct route *route, const char *log)
{
	struct source *main = &route->main;

	/* Even a log that no stage needs is read, and refused if damaged. */
	if ((log || main->clock) && route_build(route, main))
		return -1;
	route_build(route, NULL);
	for (int i = 0; i < 2; i++)
		if (route->ends[i].trace.path)
			route_build(route, &route->ends[i].trace);
	for (int i = 0; i < route->count; i++)
		if (check_counter(&route->stages[i]))
			return -1;
	return 0;
}

int route_open(struct route *route, const char *log, const char *from,
	       const char *to)
{
	struct end *a = &route->ends[0], *b = &route->ends[1];

	if (end_parse(a, from) || end_parse(b, to))
		return EXIT_USAGE;
	if (open_sources(route, log))
		return EXIT_FAILURE;
	/* Through raw and back would round a counter value for nothing. */
	if (a->axis == b->axis && !a->path && !b->path)
		return build_all(route, log) ? EXIT_FAILURE : 0;
	if (add_stage(route, a, a->axis, a->anchor) ||
	    add_stage(route, NULL, a->anchor, b->anchor) ||
	    add_stage(route, b, b->anchor, b->axis) || build_all(route, log))
		return EXIT_FAILURE;
	return 0;
}

void route_close(struct route *route)
{
	for (int i = 0; i < route->count; i++)
		map_clear(&route->stages[i].map);
	source_close(&route->ends[0].trace);
	source_close(&route->ends[1].trace);
	source_close(&route->main);
}
