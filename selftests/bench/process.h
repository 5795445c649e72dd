/* SPDX-License-Identifier: GPL-2.0-only */
/* Measure a whole process, for the benchmarks of the command. */
#ifndef BENCH_PROCESS_H
#define BENCH_PROCESS_H

/* CPU time, in the kernel too, and the most memory that was resident. */
struct process_cost {
	double seconds;
	double megabytes;
};

/*
 * Run @argv with the file @input, rewound, as its standard input and /dev/null as
 * its standard output. Exits if it fails, and only then shows its messages.
 */
struct process_cost bench_process(const char *const *argv, int input);

#endif /* BENCH_PROCESS_H */
