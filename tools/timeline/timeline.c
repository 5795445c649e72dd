// SPDX-License-Identifier: MIT
/* The converter: run a value through the stages, and put failures in words. */
#include <inttypes.h>
#include <stdlib.h>

#include "common/cli.h"
#include "route.h"

#define PROMISED_NS 1000

/* How long to believe that values lie in the future, before looking again. */
#define RECHECK_NS 10000000

/**
 * struct timeline - a converter
 * @route: its stages
 * @recheck: the raw time before which the live page is not asked again
 * @reported: the bound in the latest warning
 * @cause: of the latest refusal
 */
struct timeline {
	struct route route;
	uint64_t recheck;
	uint64_t reported;
	char cause[512];
};

int timeline_open(struct timeline **timeline, const char *log, const char *from,
		  const char *to)
{
	int status;

	*timeline = calloc(1, sizeof(**timeline));
	if (!*timeline)
		return cli_fail("out of memory");
	status = route_open(&(*timeline)->route, log, from, to);
	if (status) {
		timeline_close(*timeline);
		*timeline = NULL;
	}
	return status;
}

void timeline_close(struct timeline *timeline)
{
	if (timeline)
		route_close(&timeline->route);
	free(timeline);
}

bool timeline_counts_ticks(const struct timeline *timeline,
			   enum timeline_side side)
{
	int axis = timeline->route.ends[side].axis;

	return axis == AXIS_CYCLES || axis == AXIS_GO;
}

const char *timeline_domain(const struct timeline *timeline,
			    enum timeline_side side)
{
	return axis_name(timeline->route.ends[side].axis);
}

static const char *ambiguity(int axis)
{
	if (axis == AXIS_CYCLES)
		return "is ambiguous: the counter restarted or was replaced, and passed more than once through";
	if (AXIS_BIT(axis) & AXES_WALL)
		return "is ambiguous: the wall clock was set back, and passed more than once through";
	return "is ambiguous: the clock jumped back, and passed more than once through";
}

static const char *extent(const struct stage *stage)
{
	if (!stage->source || stage->source->clock)
		return "is outside the clock's range, which is";
	if (stage->source->go.count)
		return "is outside the Go trace, which covers";
	return "is outside the log, which covers";
}

/* The words between a value and the range that it lies in, or outside. */
static const char *phrase(const struct stage *stage,
			  enum timeline_refusal refusal)
{
	switch (refusal) {
	case TIMELINE_AMBIGUOUS:
		return ambiguity(stage->map.from);
	case TIMELINE_SUSPENDED:
		return "is inside a suspend: the machine slept through";
	case TIMELINE_SKIPPED:
		return "never occurred: the clock was stepped, or replaced, and jumped over";
	case TIMELINE_UNRESOLVED:
		if (stage->map.tsc_only)
			return "is unresolved: the log does not show the TSC as the counter during";
		return "is unresolved: the clocks were stepped at a time that the log does not show, within";
	default:
		return extent(stage);
	}
}

static void explain(struct timeline *timeline, const struct stage *stage,
		    int64_t value, int64_t reached, const struct segment *found)
{
	char via[64] = "";

	if (stage != timeline->route.stages)
		snprintf(via, sizeof(via), " (%s %" PRId64 ")",
			 axis_name(stage->map.from), reached);
	snprintf(timeline->cause, sizeof(timeline->cause),
		 "%s %" PRId64 "%s %s %" PRId64 " to %" PRId64,
		 timeline_domain(timeline, TIMELINE_FROM), value, via,
		 phrase(stage, found->refusal), found->low, found->high - 1);
}

/* Set @found to the segment of the last stage that @value reached. */
static void look_up(struct timeline *timeline, int64_t value, int64_t *result,
		    struct segment *found)
{
	struct route *route = &timeline->route;
	int64_t at = value;

	for (int i = 0; i < route->count; i++) {
		struct stage *stage = &route->stages[i];

		found[i] = map_find(&stage->map, at, &stage->window);
		if (found[i].refusal) {
			explain(timeline, stage, value, at, &found[i]);
			return;
		}
		at = window_apply(&stage->window, at);
	}
	*result = at;
}

static bool is_future(const struct segment *found)
{
	for (int i = 0; i < MAX_STAGES; i++)
		if (found[i].doubt == DOUBT_FUTURE)
			return true;
	return false;
}

/* A stream brings values that are newer than the live page's snapshot. */
static void catch_up(struct timeline *timeline, int64_t value, int64_t *result,
		     struct segment *found)
{
	struct route *route = &timeline->route;
	uint64_t now = rawclock_now(route->main.clock);

	if (now < timeline->recheck)
		return;
	route_build(route, &route->main);
	look_up(timeline, value, result, found);
	if (is_future(found))
		timeline->recheck = now + RECHECK_NS;
}

static __attribute__((noinline)) enum timeline_refusal
convert_slowly(struct timeline *timeline, int64_t value, int64_t *result)
{
	struct segment found[MAX_STAGES] = { { 0 } };
	struct route *route = &timeline->route;
	enum timeline_refusal refusal = TIMELINE_OK;

	look_up(timeline, value, result, found);
	if (is_future(found))
		catch_up(timeline, value, result, found);
	for (int i = 0; i < route->count && !refusal; i++)
		refusal = found[i].refusal;

	for (int i = 0; i < route->count; i++) {
		struct stage *stage = &route->stages[i];

		/* A window stays only if its bound is counted, and will last. */
		if (refusal || is_future(found))
			stage->window.size = 0;
		if (!refusal && found[i].bound > stage->bound) {
			stage->bound = found[i].bound;
			stage->doubt = found[i].doubt;
		}
	}
	return refusal;
}

enum timeline_refusal timeline_convert(struct timeline *timeline, int64_t value,
				       int64_t *result)
{
	const struct route *route = &timeline->route;
	int64_t at = value;

	for (int i = 0; i < route->count; i++) {
		const struct window *window = &route->stages[i].window;

		if (!window_holds(window, at))
			return convert_slowly(timeline, value, result);
		at = window_apply(window, at);
	}
	*result = at;
	return TIMELINE_OK;
}

const char *timeline_cause(const struct timeline *timeline)
{
	return timeline->cause;
}

uint64_t timeline_bound(const struct timeline *timeline)
{
	uint64_t sum = 0;

	for (int i = 0; i < timeline->route.count; i++) {
		if (timeline->route.stages[i].bound == SEGMENT_UNBOUNDED)
			return TIMELINE_UNBOUNDED;
		sum += timeline->route.stages[i].bound;
	}
	return sum;
}

static const char *const doubts[] = {
	[DOUBT_DISTANCE] = "they lie far from the nearest snapshot",
	[DOUBT_SLOPES] =
		"the frequency changed more often than the log resolves",
	[DOUBT_SCHED] =
		"the module could not follow the perf and ftrace clocks more closely",
	[DOUBT_FAULT] = "the module had faulted, and counted no events",
	[DOUBT_PAST] =
		"they lie before the clocks' latest change or the module's load; record a log",
	[DOUBT_FUTURE] =
		"they lie in the future; are they from this boot, and this clock?",
	[DOUBT_GO_TICKS] = "the Go trace's ticks are not its monotonic clock",
	[DOUBT_GO_WALL] = "the Go trace's snapshots disagree about realtime",
	[DOUBT_NSYS] =
		"NTP slewed the clocks, and the export does not say whether nsys followed",
};

void timeline_report(struct timeline *timeline, bool last)
{
	const struct stage *worst = timeline->route.stages;
	uint64_t bound = timeline_bound(timeline);

	if (bound <= PROMISED_NS ||
	    (last ? bound : bound / 10) <= timeline->reported)
		return;
	timeline->reported = bound;
	for (int i = 1; i < timeline->route.count; i++)
		if (timeline->route.stages[i].bound > worst->bound)
			worst = &timeline->route.stages[i];
	if (bound == TIMELINE_UNBOUNDED)
		cli_warn("warning: some times have no error bound: %s",
			 doubts[worst->doubt]);
	else
		cli_warn("warning: the error bound of some times is %" PRIu64
			 " ns: %s",
			 bound, doubts[worst->doubt]);
}
