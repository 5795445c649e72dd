/* SPDX-License-Identifier: GPL-2.0-only */
/* Measure a whole process, for the benchmarks of the command. */
#ifndef BENCH_PROCESS_H
#define BENCH_PROCESS_H

#include <limits.h>

/*
 * CPU time, in the kernel too, the most memory that was resident, and real time.
 * @said is the number that its standard error starts with, or 0.
 */
struct process_cost {
	double seconds;
	double megabytes;
	double elapsed;
	double said;
};

/*
 * Run @argv with the file @input, rewound, as its standard input and /dev/null as
 * its standard output. Exits if it fails, and only then shows its messages.
 */
struct process_cost bench_process(const char *const *argv, int input);

/*
 * Change to a new folder, which is removed at the exit, and in which null.pftrace
 * discards a trace. This sets @program to the path of rawclock.
 */
void bench_enter_scratch(char program[PATH_MAX]);

/* What the memory of merge depends on. */
struct merge_size {
	int jobs;
	int files;
	int events;
	int tracks;
	int snapshots;
	int calls;
};

/* The most memory that the manual allows for it, if the inputs are on one clock. */
static inline double merge_megabytes(struct merge_size size)
{
	return 48 + 24.0 * size.jobs + 0.03 * size.files +
	       (100.0 * size.events + 200.0 * size.tracks +
		200.0 * size.snapshots + 80.0 * size.calls) /
		       1e6;
}

#endif /* BENCH_PROCESS_H */
