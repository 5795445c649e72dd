// SPDX-License-Identifier: GPL-2.0-only
/* What converting one value costs, with the clock log of a day. */
#include <stdlib.h>

#include "bench.h"
#include "harness/fixtures/sim.h"
#include "../timeline/open.h"

#define DAY_SECONDS 86400
#define NEAR 10007 /* from one value to the next */

static struct sim sim;

static struct route {
	int from, to;
	struct timeline *timeline;
	int64_t at;
} routes[] = {
	{ .from = RAWCLOCK_PERF, .to = RAWCLOCK_REALTIME },
	{ .from = SIM_CYCLES, .to = RAWCLOCK_REALTIME },
	{ .from = RAWCLOCK_REALTIME, .to = SIM_CYCLES },
};

static int64_t next(struct route *route, int64_t stride)
{
	int64_t first = sim.marks[0][route->from], result;
	int64_t length = sim.marks[1][route->from] - first;

	route->at += stride - (route->at + stride < length ? 0 : length);
	if (timeline_convert(route->timeline, first + route->at, &result))
		abort();
	return result;
}

BENCH_LOOP(sorted, next(&routes[0], NEAR))
BENCH_LOOP(from_cycles, next(&routes[1], NEAR))
BENCH_LOOP(to_cycles, next(&routes[2], NEAR))
BENCH_LOOP(scattered, next(&routes[0], 33001700 * MS))

int main(void)
{
	static struct bench_case cases[] = {
		{ .name = "perf to realtime", .run = sorted },
		{ .name = "cycles to realtime", .run = from_cycles },
		{ .name = "realtime to cycles", .run = to_cycles },
		{ .name = "perf to realtime, unsorted", .run = scattered },
	};

	sim_start(&sim, 1);
	sim_script(&sim, "slew:21 snap run:1 mark");
	for (int i = 0; i < DAY_SECONDS; i++)
		sim_script(&sim, "run:1000 snap");
	sim_script(&sim, "mark run:1 snap");
	for (struct route *r = routes; r < routes + BENCH_COUNT(routes); r++) {
		r->timeline = open_timeline(sim.path, sim_names[r->from],
					    sim_names[r->to]);
		if (!r->timeline)
			return 1;
	}
	bench_run("One timestamp through a day's clock log", cases,
		  BENCH_COUNT(cases));
	return 0;
}
