/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The benchmark harness. Link $(BENCH_HARNESS) and add the program to BENCHES.
 *
 * Cases take turns in many short rounds, so that a change in the machine's
 * speed hits all alike. A ratio is the median of the ratios within each round.
 */
#ifndef BENCH_H
#define BENCH_H

#include <stddef.h>
#include <stdint.h>
#include <time.h>

#include "rawclock.h"

#define BENCH_ROUNDS 201
#define BENCH_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Make the compiler produce @value, at no cost. */
#define bench_keep(value) __asm__ volatile("" : : "r"(value))

/* Define a case's function that evaluates @expression once per call. */
#define BENCH_LOOP(name, expression)               \
	static void name(size_t calls)             \
	{                                          \
		for (size_t i = 0; i < calls; i++) \
			bench_keep(expression);    \
	}

struct bench_case {
	const char *name;
	/* Do the thing @calls times. */
	void (*run)(size_t calls);
	/* Values that one call handles, if more than one. */
	size_t batch;
	/* Filled in: nanoseconds per value in each round. */
	double ns[BENCH_ROUNDS];
};

/* Measure @cases, and print the median and interquartile range of each. */
void bench_run(const char *title, struct bench_case *cases, size_t count);

void bench_sort(double *values, size_t count);
double bench_median(const struct bench_case *result);

enum bench_goal {
	BENCH_NO_GOAL,
	BENCH_AT_MOST,
	BENCH_AT_LEAST
};

/* Print a figure and whether it meets its goal. A miss is not an error. */
void bench_verdict(const char *label, double value, enum bench_goal goal,
		   double limit);

/* The same for the cost of @a over the cost of @b. */
void bench_ratio(const struct bench_case *a, const struct bench_case *b,
		 enum bench_goal goal, double limit);

/* One of libc's clocks in nanoseconds, as a caller who wants those gets it. */
static inline uint64_t bench_vdso(clockid_t id)
{
	struct timespec now;

	clock_gettime(id, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static inline uint64_t bench_now(void)
{
	return bench_vdso(CLOCK_MONOTONIC);
}

/* The live page if it is ready, else a page file. Says which. */
struct rawclock *bench_open_clock(void);

#endif /* BENCH_H */
