/* SPDX-License-Identifier: MIT */
/*
 * Do many tasks on several threads, with the outcome of doing them one after the
 * other. Tasks are numbered from 0. They work at once, but they finish in order, and
 * their warnings come in that order too. The first one that fails ends the run.
 */
#ifndef TOOLS_JOBS_H
#define TOOLS_JOBS_H

#include <stdbool.h>
#include <stddef.h>

#include "report.h"

#define JOBS_MAX 256

/* @report takes the task's messages. @run belongs to jobs.c. */
struct job {
	void *context;
	size_t number;
	struct report report;
	struct job_run *run;
};

/**
 * struct jobs - tasks to do
 * @threads: how many may work at once
 * @count: how many there are
 * @context: is given to each
 * @work: does a task. It returns 0, or -1 with the cause in the job's report.
 * @finish: concludes a task whose work has succeeded, or is NULL. It returns 0, or
 *	-1 with the cause in the report of jobs_run().
 */
struct jobs {
	int threads;
	size_t count;
	void *context;
	int (*work)(struct job *job);
	int (*finish)(void *context, size_t number);
};

/* Returns 0, or -1 with the cause in @report. */
int jobs_run(const struct jobs *jobs, struct report *report);

/* Whether all earlier tasks have finished, so that @job may use the terminal. */
bool job_has_turn(const struct job *job);

/* Whether an earlier task has failed, so that @job may as well stop. */
bool job_is_vain(const struct job *job);

/* How many cores this process may use, by its affinity and its container's quota. */
int jobs_default(void);

#endif /* TOOLS_JOBS_H */
