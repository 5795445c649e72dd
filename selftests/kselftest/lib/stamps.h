/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Our stamps against the kernel's own, on real perf samples and trace events.
 * Root sets the tracers up; a child that has given up root reads our clocks.
 */
#ifndef RAWCLOCK_TEST_STAMPS_H
#define RAWCLOCK_TEST_STAMPS_H

#include "util.h"

#define STAMP_EVENTS 200

/* The most that the published error may be. */
#define MAX_SCHED_ERROR_NS 999

/* A tracer on one CPU, set up by root. */
struct tracer {
	const char *name;
	enum rawclock_domain domain;
	/* Cause event number @index, and nothing else that is recorded. */
	bool (*emit)(struct tracer *tracer, int index);
	/* The kernel's times of all STAMP_EVENTS events. */
	bool (*collect)(struct tracer *tracer, uint64_t *times);
};

/* Give up root. Our stamps enclose each event, within the published bound. */
bool stamps_enclose(struct tracer *tracer);

/* Run @fn in a child on the first CPU, and then in one on the last. */
bool on_first_and_last_cpu(bool (*fn)(int cpu, void *arg), void *arg);

/* Reasons to skip, or NULL. */
const char *lacks_perf(void);
const char *lacks_ftrace(void);
const char *lacks_sched_formula(const struct rawclock *clock);
const char *lacks_perf_formula(const struct rawclock *clock);

bool perf_samples_are_enclosed(void);
bool trace_markers_are_enclosed(const char *trace_clock,
				enum rawclock_domain domain);

/* The perf clock is within its bound of the formula on perf's own page. */
bool perf_formula_agrees(const struct rawclock *clock);

/* By the kernel's own word, which only root can get, from debugfs. */
bool sched_clock_is_unstable(void);

/* Wait until the perf and ftrace clocks are offered, as after a break. */
bool sched_becomes_ready(const struct rawclock *clock);

#endif /* RAWCLOCK_TEST_STAMPS_H */
