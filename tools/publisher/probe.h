/* SPDX-License-Identifier: MIT */
/*
 * No system call returns the perf or the ftrace clock. A probe gets one of them
 * from the tracer that uses it, between two reads of the counter.
 */
#ifndef PUBLISHER_PROBE_H
#define PUBLISHER_PROBE_H

#include "counter.h"

/* The clock showed @ns at some counter value from @before to @after. */
struct bracket {
	uint64_t before;
	uint64_t ns;
	uint64_t after;
};

/**
 * struct perf_probe - all zeros while it is closed
 * @ring: the mapping of a perf event that samples this thread's page faults
 * @bait: a page to fault on
 */
struct perf_probe {
	const struct perf_event_mmap_page *ring;
	char *bait;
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
bool perf_probe_read(const struct perf_probe *probe,
		     const struct counter *counter, struct bracket *bracket);
void perf_probe_close(struct perf_probe *probe);

void ftrace_probe_open(struct ftrace_probe *probe);
bool ftrace_probe_read(const struct ftrace_probe *probe,
		       const struct counter *counter, struct bracket *bracket);
void ftrace_probe_close(struct ftrace_probe *probe);

#endif /* PUBLISHER_PROBE_H */
