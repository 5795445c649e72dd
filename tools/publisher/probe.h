/* SPDX-License-Identifier: MIT */
/*
 * No system call returns the perf or the ftrace clock. A probe gets one of them
 * from the tracer that uses it, between two reads of the counter.
 */
#ifndef PUBLISHER_PROBE_H
#define PUBLISHER_PROBE_H

#include "counter.h"
#include "writer.h"

/* The clock showed @ns at some counter value from @before to @after. */
struct bracket {
	uint64_t before;
	uint64_t ns;
	uint64_t after;
};

/* The first and the last of these events stamp with raw, and the other with perf. */
#define PERF_RINGS 3

/**
 * struct perf_probe - all zeros while it is closed
 * @rings: the mappings of perf events that record this thread's new mappings
 * @bait: a page whose protection we change, which counts as a new mapping
 * @readable: whether it may be read now
 */
struct perf_probe {
	const struct perf_event_mmap_page *rings[PERF_RINGS];
	char *bait;
	bool readable;
};

/**
 * struct ftrace_probe - all zeros while it is closed
 * @instance: the folder of our own instance of ftrace
 * @marker: its trace_marker
 * @pipe: its trace_pipe
 */
struct ftrace_probe {
	char instance[96];
	int marker;
	int pipe;
};

/*
 * A probe that is not allowed stays closed, and reading it fails. The thread that
 * opens a probe must be the one that reads it.
 */
void perf_probe_open(struct perf_probe *probe);
void perf_probe_close(struct perf_probe *probe);

/* @raw is the kernel's line on @counter. */
bool perf_probe_read(struct perf_probe *probe, const struct counter *counter,
		     const struct rawclock_base *raw, struct bracket *bracket);

/* Get the kernel's own formula for the perf clock, if it has one on @counter. */
bool perf_probe_formula(const struct perf_probe *probe,
			const struct counter *counter,
			struct rawclock_fold *fold);

void ftrace_probe_open(struct ftrace_probe *probe);
bool ftrace_probe_read(const struct ftrace_probe *probe,
		       const struct counter *counter, struct bracket *bracket);
void ftrace_probe_close(struct ftrace_probe *probe);

#endif /* PUBLISHER_PROBE_H */
