// SPDX-License-Identifier: GPL-2.0-only
/* The benchmark harness: interleaved rounds, medians and ratios. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "harness/fixtures/fixture.h"

/* Short enough that most rounds meet no interrupt. */
#define ROUND_NS 400000

static int compare(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

void bench_sort(double *values, size_t count)
{
	qsort(values, count, sizeof(*values), compare);
}

static double quartile(const double *rounds, int which)
{
	double sorted[BENCH_ROUNDS];

	memcpy(sorted, rounds, sizeof(sorted));
	bench_sort(sorted, BENCH_ROUNDS);
	return sorted[(BENCH_ROUNDS - 1) * which / 4];
}

double bench_median(const struct bench_case *result)
{
	return quartile(result->ns, 2);
}

static uint64_t time_calls(const struct bench_case *c, size_t calls)
{
	uint64_t start = bench_now();

	c->run(calls);
	return bench_now() - start;
}

/* Two long rounds in a row, since one may be a page fault or a preemption. */
static size_t calls_per_round(const struct bench_case *c)
{
	size_t calls = 1;

	for (int long_rounds = 0; long_rounds < 2;) {
		if (time_calls(c, calls) >= ROUND_NS) {
			long_rounds++;
		} else {
			long_rounds = 0;
			calls *= 2;
		}
	}
	return calls;
}

void bench_run(const char *title, struct bench_case *cases, size_t count)
{
	size_t *calls = calloc(count, sizeof(*calls));

	if (!calls)
		abort();
	for (size_t i = 0; i < count; i++)
		calls[i] = calls_per_round(&cases[i]);
	for (int round = 0; round < BENCH_ROUNDS; round++) {
		for (size_t i = 0; i < count; i++) {
			struct bench_case *c = &cases[i];
			size_t values = calls[i] * (c->batch ? c->batch : 1);

			c->ns[round] = (double)time_calls(c, calls[i]) /
				       (double)values;
		}
	}
	free(calls);

	printf("\n%-58s %9s %9s\n", title, "median ns", "spread");
	for (size_t i = 0; i < count; i++)
		printf("  %-56s %9.2f %9.2f\n", cases[i].name,
		       bench_median(&cases[i]),
		       quartile(cases[i].ns, 3) - quartile(cases[i].ns, 1));
}

void bench_verdict(const char *label, double value, enum bench_goal goal,
		   double limit)
{
	int met = goal == BENCH_AT_MOST ? value <= limit : value >= limit;

	printf("  %-56s %9.3f", label, value);
	if (goal != BENCH_NO_GOAL)
		printf("  %s %g: %s",
		       goal == BENCH_AT_MOST ? "at most" : "at least", limit,
		       met ? "met" : "MISSED");
	printf("\n");
}

void bench_ratio(const struct bench_case *a, const struct bench_case *b,
		 enum bench_goal goal, double limit)
{
	double ratios[BENCH_ROUNDS];
	char label[128];

	for (int round = 0; round < BENCH_ROUNDS; round++)
		ratios[round] = a->ns[round] / b->ns[round];
	snprintf(label, sizeof(label), "%s / %s", a->name, b->name);
	bench_verdict(label, quartile(ratios, 2), goal, limit);
}

struct rawclock *bench_open_clock(void)
{
	struct rawclock *clock = rawclock_open(NULL, 0);
	static struct fixture fixture;
	struct rawclock_info info;

	if (clock && rawclock_source(clock) == RAWCLOCK_SOURCE_COUNTER) {
		rawclock_info(clock, &info);
		printf("Page: live, from %s.\n",
		       info.flags & RAWCLOCK_INFO_SERVED ? "rawclock serve" :
							   "the module");
		return clock;
	}
	rawclock_close(clock);
	printf("Page: a file, through the same reader; no live page is ready.\n");
	fixture_create(&fixture, FIXTURE_NATIVE, bench_now());
	return fixture_open(&fixture);
}
