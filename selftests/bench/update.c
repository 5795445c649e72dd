// SPDX-License-Identifier: GPL-2.0-only
/* What the module adds to a timekeeping update: its own code, in userspace. */
#include <stdio.h>

#include "bench.h"
#include "harness/fixtures/timekeeper.h"

static struct timekeeper tk;

void rawclock_sample(struct clocksource *source, struct rawclock_sample *sample)
{
	timekeeper_sample_cpu(source, sample);
}

/* The callback's copy of the timekeeper's fields is part of the cost. */
static bool update(void)
{
	struct rawclock_reading now = tk.now;
	struct rawclock_sample sample;

	rawclock_sample(now.clocksource, &sample);
	return rawclock_update(&tk.writer, &now, &sample);
}

static uint64_t sample(void)
{
	struct rawclock_sample sample;

	rawclock_sample(&cpu_source, &sample);
	return sample.after;
}

BENCH_LOOP(run_update, update())
BENCH_LOOP(run_sample, sample())

int main(void)
{
	static struct bench_case cases[] = {
		{ .name = "one update", .run = run_update },
		{ .name = "its four counter reads alone", .run = run_sample },
	};

	timekeeper_init(&tk, &cpu_source, rawclock_arch_counter(1));
	bench_run("The module's update code, caches warm", cases,
		  BENCH_COUNT(cases));
	if (tk.fixture.page->sched.mode != RAWCLOCK_ARCH_MODE) {
		fprintf(stderr,
			"the page is not ready: that was not the full update\n");
		return 1;
	}
	bench_verdict("ns an update", bench_median(&cases[0]), BENCH_AT_MOST,
		      150);
	return 0;
}
