// SPDX-License-Identifier: MIT
/* Plan the stages between two domains, and build their maps. */
#include "route.h"
#include "service.h"

/* The stages of @route that have @basis, while they receive their spans. */
struct build {
	struct route *route;
	enum basis basis;
	const struct history *history;
};

static bool has_axis(const struct stage *stage, int axis)
{
	return stage->map.from == axis || stage->map.to == axis;
}

static bool is_wanted(const struct stage *stage, enum basis basis)
{
	return stage->basis == basis && !stage->is_shared;
}

static void take_span(void *context, const struct span *span)
{
	const struct build *build = context;

	for (int i = 0; i < build->route->count; i++) {
		struct stage *stage = &build->route->stages[i];
		struct span extended;

		if (!is_wanted(stage, build->basis))
			continue;
		if (!has_axis(stage, AXIS_NSYS) && !has_axis(stage, AXIS_UTC)) {
			map_add(&stage->map, span);
			continue;
		}
		/* These two axes are added only for a stage that needs them. */
		extended = *span;
		if (has_axis(stage, AXIS_NSYS))
			side_add_nsys(stage->side, &extended);
		else
			service_add_utc(build->history, &extended);
		map_add(&stage->map, &extended);
	}
}

/* BASIS_OFFSET has one span, which covers all of a session's host clock. */
static const struct span all_time = {
	.axes = AXIS_BIT(RAWCLOCK_MONOTONIC) | AXIS_BIT(RAWCLOCK_REALTIME),
	.end[RAWCLOCK_MONOTONIC] = INT64_MAX,
	.end[RAWCLOCK_REALTIME] = INT64_MAX,
};

int route_build(struct route *route, enum basis basis,
		const struct history *history, struct report *report)
{
	struct build build = { route, basis, history };
	bool needed = false;

	for (int i = 0; i < route->count; i++) {
		if (is_wanted(&route->stages[i], basis)) {
			map_clear(&route->stages[i].map);
			route->stages[i].formula.size = 0;
			needed = true;
		}
	}
	if (!needed)
		return 0;
	if (history)
		history_walk(history, &(struct span_sink){ take_span, &build });
	else
		take_span(&build, &all_time);
	for (int i = 0; i < route->count; i++)
		if (is_wanted(&route->stages[i], basis) &&
		    map_finish(&route->stages[i].map))
			return report_no_memory(report);
	return 0;
}

int route_refresh(struct route *route, struct report *report)
{
	if (history_refresh(route->live, report))
		return -1;
	return route_build(route, BASIS_LOG, route->live, report);
}

/**
 * struct plan - what a route borrows while it is being opened
 * @route: the route
 * @specs: the two domains, indexed by enum timeline_side
 * @histories: indexed by enum basis; NULL where there is none
 * @report: receives errors and warnings
 */
struct plan {
	struct route *route;
	const struct domain_spec *specs[2];
	const struct history *histories[BASIS_COUNT];
	struct report *report;
};

static const char *extent_of(const struct history *history)
{
	if (!history || history->kind == HISTORY_LIVE)
		return "is outside the clock's range, which is";
	if (history->kind == HISTORY_GO)
		return "is outside the Go trace, which covers";
	return "is outside the log, which covers";
}

/* Append @stage, of which only the axes, the basis and the side are set. */
static int add_stage(struct plan *plan, struct stage stage)
{
	const struct history *history = plan->histories[stage.basis];
	int from = stage.map.from, to = stage.map.to;

	if (from == to)
		return 0;
	stage.extent = extent_of(history);
	stage.has_absent = history &&
			   history->absent & (AXIS_BIT(from) | AXIS_BIT(to));
	stage.has_gaps = history && history->has_gaps;
	plan->route->stages[plan->route->count++] = stage;
	/* No history has the nsys axis: take_span() adds it. */
	if (has_axis(&stage, AXIS_NSYS))
		return 0;
	if (history_require(history, from, plan->report))
		return -1;
	return history_require(history, to, plan->report);
}

/* Add the stage between one side and its host clock. */
static int add_side_stage(struct plan *plan, enum timeline_side which)
{
	const struct domain_spec *spec = plan->specs[which];
	const struct side *side = &plan->route->sides[which];
	bool first = which == TIMELINE_FROM;
	struct stage stage = {
		.map.from = first ? side->axis : side->host_clock,
		.map.to = first ? side->host_clock : side->axis,
		.map.tsc_only = spec->tsc_only,
		.basis = BASIS_LOG,
		.side = side,
	};

	if (spec->trace)
		stage.basis = first ? BASIS_FROM_TRACE : BASIS_TO_TRACE;
	else if (side->axis == AXIS_NSYS && !side->unsure)
		stage.basis = BASIS_OFFSET;
	return add_stage(plan, stage);
}

static int add_stages(struct plan *plan)
{
	const struct domain_spec *from = plan->specs[TIMELINE_FROM];
	const struct domain_spec *to = plan->specs[TIMELINE_TO];
	const struct side *sides = plan->route->sides;
	struct stage middle = {
		.map.from = sides[TIMELINE_FROM].host_clock,
		.map.to = sides[TIMELINE_TO].host_clock,
		.basis = BASIS_LOG,
	};

	/* Going from cycles to raw and back would only round the value. */
	if (from->axis == to->axis && !from->path && !to->path)
		return 0;
	if (add_side_stage(plan, TIMELINE_FROM) || add_stage(plan, middle))
		return -1;
	return add_side_stage(plan, TIMELINE_TO);
}

/* With no log, tie a Go trace to the other side's host clock if it has that. */
static void share_host_clock(struct plan *plan)
{
	struct side *sides = plan->route->sides;

	for (int i = 0; i < 2; i++) {
		const struct history *trace = plan->specs[i]->trace;

		if (trace && trace->axes & AXIS_BIT(sides[!i].host_clock))
			sides[i].host_clock = sides[!i].host_clock;
	}
}

static bool needs_page(const struct side *sides)
{
	return sides[0].host_clock != sides[1].host_clock ||
	       sides[0].axis == AXIS_CYCLES || sides[1].axis == AXIS_CYCLES;
}

static int open_live(struct plan *plan)
{
	struct route *route = plan->route;

	/*
	 * An old Go trace has no realtime. The live page's offset cannot supply
	 * it, because the offset may have been different at the time.
	 */
	for (int i = 0; i < 2; i++) {
		const struct history *trace = plan->specs[i]->trace;

		if (trace && route->sides[!i].host_clock == RAWCLOCK_REALTIME &&
		    history_require(trace, RAWCLOCK_REALTIME, plan->report))
			return -1;
	}
	route->live = history_open_live(
		route->sides[0].host_clock == RAWCLOCK_FTRACE ||
			route->sides[1].host_clock == RAWCLOCK_FTRACE,
		plan->report);
	if (!route->live)
		return -1;
	plan->histories[BASIS_LOG] = route->live;
	report_warning(
		plan->report,
		"warning: no --log, so this uses the live page: past steps, suspends and changes of frequency are unknown");
	return history_refresh(route->live, plan->report);
}

/*
 * Two Go traces may come from two sandboxes, each with its own monotonic clock.
 * With no log to check them against, check the first against the second.
 */
static int link_traces(struct plan *plan)
{
	const struct domain_spec *from = plan->specs[TIMELINE_FROM];
	const struct domain_spec *to = plan->specs[TIMELINE_TO];
	struct side *sides = plan->route->sides;

	if (!from->trace || !to->trace)
		return 0;
	if (side_place(&sides[TIMELINE_FROM], from, to->trace, plan->report))
		return -1;
	sides[TIMELINE_TO].host_clock = sides[TIMELINE_FROM].host_clock;
	return 0;
}

/* Choose the host clock of each side, and open the live page if it is needed. */
static int tie_sides(struct plan *plan)
{
	const struct history *log = plan->histories[BASIS_LOG];
	struct side *sides = plan->route->sides;

	for (int i = 0; i < 2; i++) {
		side_init(&sides[i], plan->specs[i]);
		if (sides[i].axis == AXIS_GO && !plan->specs[i]->trace &&
		    !(log && log->kind == HISTORY_GO))
			return report_error(
				plan->report,
				"the domain 'go' needs a trace: write go=FILE, or pass the trace as --log");
	}
	if (!log) {
		share_host_clock(plan);
		if (!needs_page(sides))
			return link_traces(plan);
		if (open_live(plan))
			return -1;
		log = plan->route->live;
	}
	for (int i = 0; i < 2; i++)
		if (side_place(&sides[i], plan->specs[i], log, plan->report))
			return -1;
	return 0;
}

/* Refuse x86-tsc if the counter was never the TSC. */
static int check_counter(const struct plan *plan, const struct stage *stage)
{
	const struct history *log = plan->histories[BASIS_LOG];

	if (!stage->map.tsc_only || stage->map.line_count)
		return 0;
	return report_error(plan->report,
			    "x86-tsc: the counter of %s is not the TSC",
			    plan->route->live ? "this machine" : log->name);
}

int route_open(struct route *route, const struct history *log,
	       const struct domain_spec *from, const struct domain_spec *to,
	       struct report *report)
{
	static const struct domain_spec boottime = { .axis = RAWCLOCK_BOOTTIME };
	const struct steps *steps = history_steps(log);
	struct plan plan = {
		.route = route,
		.specs = { from, to },
		.histories[BASIS_LOG] = log,
		.histories[BASIS_FROM_TRACE] = from->trace,
		.histories[BASIS_TO_TRACE] = to->trace,
		.report = report,
	};

	/* On the other side, the values themselves give such an export away. */
	if (to->session.unix_times)
		return report_error(
			report,
			"%s: this export holds Unix times, because it was made with --ts-normalize; use --to realtime",
			to->path);
	if (to->without_steps && steps->count > 1 && !log->earlier) {
		plan.specs[TIMELINE_TO] = &boottime;
		route->steps = steps;
		route->lead = steps->all[steps->count - 1].lead;
	}
	if (tie_sides(&plan) || add_stages(&plan))
		return -1;
	for (int basis = 0; basis < BASIS_COUNT; basis++)
		if (basis == BASIS_LOG && log && log->shared ?
			    route_build_shared(route, log, report) :
			    route_build(route, basis, plan.histories[basis],
					report))
			return -1;
	for (int i = 0; i < route->count; i++)
		if (check_counter(&plan, &route->stages[i]))
			return -1;
	return 0;
}

void route_move(struct route *to, struct route *from)
{
	*to = *from;
	for (int i = 0; i < to->count; i++)
		if (to->stages[i].side)
			to->stages[i].side =
				&to->sides[from->stages[i].side - from->sides];
	*from = (struct route){ 0 };
}

void route_close(struct route *route)
{
	for (int i = 0; i < route->count; i++)
		if (!route->stages[i].is_shared)
			map_clear(&route->stages[i].map);
	history_free(route->live);
}
