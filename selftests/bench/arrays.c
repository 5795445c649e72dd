// SPDX-License-Identifier: GPL-2.0-only
/* Converting an array of counter values that fits the first-level cache. */
#include "bench.h"
#include "line.h"

#define VALUES 1024

static uint64_t cycles[VALUES] __attribute__((aligned(64)));
static uint64_t ns[VALUES] __attribute__((aligned(64)));
static struct rawclock_line line;

static void run_scalar(size_t calls)
{
	while (calls--)
		rawclock_line_to_ns_scalar(&line, cycles, ns, VALUES);
}

static void run_array(size_t calls)
{
	while (calls--)
		rawclock_line_to_ns_array(&line, cycles, ns, VALUES);
}

int main(void)
{
	static struct bench_case cases[] = {
		{ .name = "scalar loop", .run = run_scalar, .batch = VALUES },
		{ .name = "rawclock_line_to_ns_array",
		  .run = run_array,
		  .batch = VALUES },
	};

	if (rawclock_line_get(bench_open_clock(), &line))
		return 1;
	for (size_t i = 0; i < VALUES; i++)
		cycles[i] = line.cycles + i * 1234567891;
	bench_run("Array conversion, per value", cases, BENCH_COUNT(cases));
	bench_ratio(&cases[0], &cases[1], BENCH_AT_LEAST, 3);
	return 0;
}
