// SPDX-License-Identifier: MIT
/* Run a value through the stages of a route, and put refusals into words. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "boots.h"

/* A bound up to this is what users expect, and gets no warning. */
#define PROMISED_NS 1000

/*
 * If a value is in the future even by a new sample of the live page, more like it
 * will follow. The page is then left alone for this long.
 */
#define RECHECK_NS 10000000

/* No nsys session lasts ten years, and every Unix time is beyond that. */
#define NSYS_MAX_NS (10L * 365 * 24 * 3600 * NSEC_PER_SEC)

/**
 * struct timeline - a conversion between two domains
 * @route: its stages
 * @boots: while the boot is not chosen, the routes to choose from. @route then
 *	has only its sides, and one empty stage that sends each value the slow way.
 * @log: what they are built from, or NULL
 * @report: receives its warnings
 * @recheck: the raw time before which the live page is not sampled again
 * @reported: the bound in the latest warning
 * @failed: the stages could not be rebuilt, and are of no more use
 * @cause: the cause of the latest refusal
 */
struct timeline {
	struct route route;
	struct boots boots;
	const struct history *log;
	struct report *report;
	uint64_t recheck;
	uint64_t reported;
	bool failed;
	char cause[512];
};

static int open_routes(struct timeline *timeline, const struct history *log,
		       const struct domain_spec *from,
		       const struct domain_spec *to)
{
	struct route *route = &timeline->route;
	struct boots *boots = &timeline->boots;

	timeline->log = log;
	if (!log || !log->earlier)
		return route_open(route, log, from, to, timeline->report);
	if (boots_open(boots, log, from, to, timeline->report))
		return -1;
	memcpy(route->sides, boots->all->route.sides, sizeof(route->sides));
	/* A conversion with no stage needs no log, and so no choice. */
	route->count = !!boots->all->route.count;
	return 0;
}

struct timeline *timeline_open(const struct history *log,
			       const struct domain_spec *from,
			       const struct domain_spec *to,
			       struct report *report)
{
	struct timeline *timeline = calloc(1, sizeof(*timeline));

	if (!timeline) {
		report_no_memory(report);
		return NULL;
	}
	timeline->report = report;
	if (!open_routes(timeline, log, from, to))
		return timeline;
	timeline_close(timeline);
	return NULL;
}

void timeline_close(struct timeline *timeline)
{
	if (!timeline)
		return;
	route_close(&timeline->route);
	boots_close(&timeline->boots);
	free(timeline);
}

const struct domain *timeline_domain(const struct timeline *timeline,
				     enum timeline_side side)
{
	return DOMAIN(timeline->route.sides[side].axis);
}

struct clock_scope timeline_scope(const struct timeline *timeline)
{
	const struct boots *boots = &timeline->boots;
	struct clock_scope scope = {};

	for (size_t i = 0; i < boots->count; i++)
		route_scope(&boots->all[i].route, boots->all[i].log, &scope);
	if (!boots->count)
		route_scope(&timeline->route, timeline->log, &scope);
	return scope;
}

static const char *ambiguity(int axis)
{
	if (axis == AXIS_CYCLES)
		return "is ambiguous: the counter restarted or was replaced, and passed more than once through";
	if (AXIS_BIT(axis) & AXES_WALL)
		return "is ambiguous: the wall clock was set back, and passed more than once through";
	return "is ambiguous: the clock jumped back, and passed more than once through";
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
		if (stage->has_gaps)
			return "is unresolved: the logs lack this clock, or nothing was recorded, within";
		if (stage->has_absent)
			return "is unresolved: the log lacks one of the two clocks, or the time of a step, within";
		return "is unresolved: the clocks were stepped at a time that the log does not show, within";
	default:
		return stage->extent;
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
		 timeline_domain(timeline, TIMELINE_FROM)->name, value, via,
		 phrase(stage, found->refusal), found->low, found->high - 1);
}

/* Refuse a Unix time that is passed off as a time in an nsys session. */
static bool is_normalized(struct timeline *timeline, int64_t value)
{
	if (timeline->route.sides[TIMELINE_FROM].axis != AXIS_NSYS ||
	    value <= NSYS_MAX_NS)
		return false;
	snprintf(
		timeline->cause, sizeof(timeline->cause),
		"nsys %" PRId64
		" is a Unix time already, as in an export that was made with --ts-normalize; use --from realtime",
		value);
	return true;
}

/* Set @found[i] to the segment of stage i, for each stage that @value reaches. */
static void look_up(struct timeline *timeline, int64_t value, int64_t *result,
		    struct segment *found)
{
	struct route *route = &timeline->route;
	int64_t at = value;

	for (int i = 0; i < route->count; i++) {
		struct stage *stage = &route->stages[i];

		found[i] = map_find(&stage->map, at, &stage->formula);
		if (found[i].refusal) {
			explain(timeline, stage, value, at, &found[i]);
			return;
		}
		at = formula_apply(&stage->formula, at);
	}
	*result = (int64_t)((uint64_t)at + route->lead);
}

static bool is_future(const struct segment *found)
{
	for (int i = 0; i < MAX_STAGES; i++)
		if (found[i].doubt == DOUBT_FUTURE)
			return true;
	return false;
}

/*
 * A stream brings values that are newer than our sample of the live page. Take a
 * new sample, and look @value up again.
 */
static __attribute__((noinline)) void catch_up(struct timeline *timeline,
					       int64_t value, int64_t *result,
					       struct segment *found)
{
	struct route *route = &timeline->route;
	uint64_t now = rawclock_now(route->live->page.clock);
	struct report report;

	if (now < timeline->recheck)
		return;
	/* A failure reaches the caller as a refusal, not through its report. */
	report = (struct report){ 0 };
	if (route_refresh(route, &report)) {
		timeline->failed = true;
		snprintf(timeline->cause, sizeof(timeline->cause), "%.*s",
			 (int)sizeof(timeline->cause) - 1, report.error);
		return;
	}
	look_up(timeline, value, result, found);
	if (is_future(found))
		timeline->recheck = now + RECHECK_NS;
}

/* End the range of the first formula where is_normalized() must see the values. */
static void keep_out_unix_times(struct route *route)
{
	struct formula *formula = &route->stages[0].formula;

	if (route->sides[TIMELINE_FROM].axis == AXIS_NSYS && formula->size)
		formula->size = (uint64_t)wide_min(
			formula->size, (wide_t)NSYS_MAX_NS + 1 - formula->low);
}

static size_t count_covering(const struct boots *boots, int64_t value)
{
	size_t count = 0;

	for (size_t i = 0; i < boots->count; i++)
		count += route_covers(&boots->all[i].route, value);
	return count;
}

bool timeline_covers(const struct timeline *timeline, int64_t value)
{
	if (timeline->boots.count)
		return count_covering(&timeline->boots, value);
	return route_covers(&timeline->route, value);
}

/* Take the route of the one boot that covers @value, and tell the user which. */
static enum timeline_refusal choose_boot(struct timeline *timeline,
					 int64_t value)
{
	struct boots *boots = &timeline->boots;
	size_t count = count_covering(boots, value);

	for (size_t i = 0; i < boots->count; i++) {
		struct boot *boot = &boots->all[i];

		if (!route_covers(&boot->route, value))
			continue;
		report_warning(timeline->report, "%s the boot in %s",
			       count == 1 ? "using" : "it may be from",
			       boot->label);
		if (count == 1) {
			route_move(&timeline->route, &boot->route);
			timeline->log = boot->log;
			boots_close(boots);
			return TIMELINE_OK;
		}
	}
	snprintf(
		timeline->cause, sizeof(timeline->cause), "%s %" PRId64 " %s",
		timeline_domain(timeline, TIMELINE_FROM)->name, value,
		count ? "occurred in several boots; name the logs of one with --log" :
			"is outside the logs of every boot in the folder");
	timeline->failed = count;
	return count ? TIMELINE_FAILED : TIMELINE_OUTSIDE;
}

/* Convert a value that the formula of some stage does not hold for. */
static __attribute__((noinline)) enum timeline_refusal
convert_slowly(struct timeline *timeline, int64_t value, int64_t *result)
{
	struct segment found[MAX_STAGES] = { { 0 } };
	struct route *route = &timeline->route;
	enum timeline_refusal refusal = TIMELINE_OK;

	if (timeline->failed)
		return TIMELINE_FAILED;
	if (is_normalized(timeline, value))
		return TIMELINE_OUTSIDE;
	if (timeline->boots.count) {
		refusal = choose_boot(timeline, value);
		if (refusal)
			return refusal;
	}
	look_up(timeline, value, result, found);
	if (is_future(found))
		catch_up(timeline, value, result, found);
	if (timeline->failed)
		refusal = TIMELINE_FAILED;
	for (int i = 0; i < route->count && !refusal; i++)
		refusal = found[i].refusal;

	for (int i = 0; i < route->count; i++) {
		struct stage *stage = &route->stages[i];

		/*
		 * Values that have a formula skip this function. So keep none whose
		 * bound was not counted, or that a new sample would change.
		 */
		if (refusal || is_future(found))
			stage->formula.size = 0;
		if (!refusal && found[i].bound > stage->bound) {
			stage->bound = found[i].bound;
			stage->doubt = found[i].doubt;
		}
	}
	keep_out_unix_times(route);
	/* A wall time needs no log, so one outside the log is no fault. */
	if (refusal == TIMELINE_OUTSIDE && route->steps &&
	    route->stages->map.from == RAWCLOCK_REALTIME &&
	    steps_extend(route->steps, &value)) {
		*result = value;
		return TIMELINE_OK;
	}
	return refusal;
}

enum timeline_refusal timeline_convert(struct timeline *timeline, int64_t value,
				       int64_t *result)
{
	const struct route *route = &timeline->route;
	int64_t at = value;

	for (int i = 0; i < route->count; i++) {
		const struct formula *formula = &route->stages[i].formula;

		if (!formula_holds(formula, at))
			return convert_slowly(timeline, value, result);
		at = formula_apply(formula, at);
	}
	*result = (int64_t)((uint64_t)at + route->lead);
	return TIMELINE_OK;
}

bool timeline_try(const struct history *log, const struct domain_spec *from,
		  int axis, int64_t value, int64_t *result)
{
	const struct domain_spec to = { .axis = axis };
	struct report ignored = {};
	struct timeline *timeline = timeline_open(log, from, &to, &ignored);
	bool converts = timeline && !timeline_convert(timeline, value, result);

	timeline_close(timeline);
	return converts;
}

bool timeline_uses_clocks(const struct timeline *timeline)
{
	const struct route *route = &timeline->route;

	for (int i = 0; i < route->count; i++)
		if (route->stages[i].basis == BASIS_LOG)
			return true;
	return route->steps;
}

const struct history *timeline_boot(const struct timeline *timeline)
{
	return timeline->boots.count ? NULL : timeline->log;
}

uint64_t timeline_bend(const struct timeline *timeline, int64_t first,
		       int64_t last)
{
	return map_bend(&timeline->route.stages[0].map, first, last);
}

const char *timeline_cause(const struct timeline *timeline)
{
	return timeline->cause;
}

uint64_t timeline_bound(const struct timeline *timeline)
{
	uint64_t sum = 0;

	for (int i = 0; i < timeline->route.count; i++) {
		const struct stage *stage = &timeline->route.stages[i];

		if (stage->bound == SEGMENT_UNBOUNDED)
			return TIMELINE_UNBOUNDED;
		sum = map_stretch(&stage->map, sum + stage->bound);
	}
	return sum;
}

static const char *const doubts[] = {
	[DOUBT_DISTANCE] = "they lie far from the nearest snapshot",
	[DOUBT_SLOPES] =
		"the frequency changed more often than the log resolves",
	[DOUBT_UPDATE] = "the kernel was just then changing the frequency",
	[DOUBT_POLL] =
		"the frequency changed between two polls; the module would have dated that",
	[DOUBT_JUMP] = "they lie in a suspend, or next to a step",
	[DOUBT_STEP_ORDER] =
		"realtime and TAI were each stepped between two snapshots, and the log dates only the later step",
	[DOUBT_SERVICE] = "the time service did not know UTC more closely",
	[DOUBT_REFERENCE] =
		"the exchanges did not tell the reference's time more closely",
	[DOUBT_SCHED] =
		"the perf and ftrace clocks could not be followed more closely",
	[DOUBT_FAULT] = "the module had faulted, and counted no events",
	[DOUBT_PAST] =
		"they lie before the clocks' latest change, or the page's start; record a log",
	[DOUBT_FUTURE] =
		"they lie in the future; are they from this boot, and this clock?",
	[DOUBT_GO_TICKS] = "the Go trace's ticks are not its monotonic clock",
	[DOUBT_GO_WALL] = "the Go trace's snapshots disagree about realtime",
	[DOUBT_NSYS] =
		"NTP slewed the clocks, and the export does not say whether nsys followed",
};

/* The main cause of the widest bound so far. */
static enum doubt main_doubt(const struct route *route)
{
	const struct stage *worst = route->stages;

	for (int i = 1; i < route->count; i++)
		if (route->stages[i].bound > worst->bound)
			worst = &route->stages[i];
	return worst->doubt;
}

bool timeline_is_limited_by_service(const struct timeline *timeline)
{
	enum doubt doubt = main_doubt(&timeline->route);

	return (doubt == DOUBT_SERVICE || doubt == DOUBT_REFERENCE) &&
	       timeline_bound(timeline) != TIMELINE_UNBOUNDED;
}

void timeline_report(struct timeline *timeline, bool last)
{
	uint64_t bound = timeline_bound(timeline);

	if (bound <= PROMISED_NS ||
	    (last ? bound : bound / 10) <= timeline->reported)
		return;
	timeline->reported = bound;
	if (bound == TIMELINE_UNBOUNDED)
		report_warning(timeline->report,
			       "warning: some times have no error bound: %s",
			       doubts[main_doubt(&timeline->route)]);
	else
		report_warning(
			timeline->report,
			"warning: the error bound of some times is %" PRIu64
			" ns: %s",
			bound, doubts[main_doubt(&timeline->route)]);
}
