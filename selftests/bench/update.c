// SPDX-License-Identifier: GPL-2.0-only
/* What the module adds to a timekeeping update: its own code, in userspace. */
#include <err.h>
#include <stdio.h>

#include "bench.h"
#include "harness/fixtures/timekeeper.h"

/* A sample this much wider never gives a bound that is good enough. */
#define WIDE_CYCLES 10000
#define MAX_SAMPLES 4

static struct timekeeper usual, wide, worst;
static struct clocksource wide_sources[2];
static uint64_t samples;

void rawclock_sample(struct clocksource *source, struct rawclock_sample *sample)
{
	timekeeper_sample_cpu(source, sample);
	if (source != &cpu_source)
		sample->after += WIDE_CYCLES;
	samples++;
}

/* The callback's copy of the timekeeper's fields is part of the cost. */
static bool update(struct timekeeper *tk)
{
	struct rawclock_reading now = tk->now;
	struct rawclock_sample sample;

	rawclock_sample(now.clocksource, &sample);
	return rawclock_update(&tk->writer, &now, &sample);
}

/* A clocksource switch rewrites every part of the page, and the journal. */
static bool switch_and_update(void)
{
	worst.now.clocksource =
		&wide_sources[worst.now.clocksource == &wide_sources[0]];
	return update(&worst);
}

static uint64_t sample(void)
{
	struct rawclock_sample sample;

	rawclock_sample(&cpu_source, &sample);
	return sample.after;
}

BENCH_LOOP(run_usual, update(&usual))
BENCH_LOOP(run_wide, update(&wide))
BENCH_LOOP(run_worst, switch_and_update())
BENCH_LOOP(run_sample, sample())

/* Make sure that a case does the work that its name says. */
static void expect(void (*run)(size_t), const struct timekeeper *tk,
		   uint64_t want_samples, uint64_t want_events)
{
	const struct rawclock_page *page = tk->fixture.page;
	uint64_t events = page->snapshot.events;

	samples = 0;
	run(1);
	if (page->sched.mode != RAWCLOCK_ARCH_MODE || samples < want_samples ||
	    page->snapshot.events - events != want_events)
		errx(1, "that was not the full update");
}

int main(void)
{
	static struct bench_case cases[] = {
		{ .name = "the usual update, with one sample",
		  .run = run_usual },
		{ .name = "an update with four samples", .run = run_wide },
		{ .name = "the worst: four samples and a new generation",
		  .run = run_worst },
		{ .name = "one sample alone: four counter reads",
		  .run = run_sample },
	};

	wide_sources[0] = cpu_source;
	wide_sources[1] = cpu_source;
	timekeeper_init(&usual, &cpu_source, rawclock_arch_counter(1));
	timekeeper_init(&wide, wide_sources, rawclock_arch_counter(1));
	timekeeper_init(&worst, wide_sources, rawclock_arch_counter(1));
	bench_run("The module's update code, caches warm", cases,
		  BENCH_COUNT(cases));
	expect(run_usual, &usual, 1, 0);
	expect(run_wide, &wide, MAX_SAMPLES, 0);
	expect(run_worst, &worst, MAX_SAMPLES, 1);
	bench_verdict("ns the usual update", bench_median(&cases[0]),
		      BENCH_AT_MOST, 150);
	bench_verdict("ns the worst update", bench_median(&cases[2]),
		      BENCH_NO_GOAL, 0);
	return 0;
}
