// SPDX-License-Identifier: MIT
/*
 * Each thread takes the next task that has not started. A thread that completes the
 * oldest unfinished task finishes that, and any later ones that are waiting.
 */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "buffer.h"
#include "jobs.h"

/* A task that runs a tool has nearly this many files open at once. */
#define FILES_PER_TASK 10

/* @warnings and @error wait for the task's turn. */
struct outcome {
	struct buffer warnings;
	char *error;
	bool failed;
	bool is_done;
};

/* @lock guards @started and each is_done, and the changes of the last two members. */
struct job_run {
	const struct jobs *jobs;
	struct report *report;
	struct outcome *outcomes;
	pthread_mutex_t lock;
	size_t started;
	atomic_size_t finished;
	atomic_bool failed;
};

bool job_has_turn(const struct job *job)
{
	return job->run->finished == job->number;
}

bool job_is_vain(const struct job *job)
{
	return job->run->failed;
}

static void pass_on(struct job_run *run, struct outcome *outcome)
{
	report_replay(run->report, &outcome->warnings);
	buffer_free(&outcome->warnings);
}

static void keep_warning(void *context, const char *text)
{
	struct job *job = context;
	struct outcome *outcome = &job->run->outcomes[job->number];

	report_keep(&outcome->warnings, text);
	if (job_has_turn(job))
		pass_on(job->run, outcome);
}

static void work(struct job_run *run, size_t number)
{
	struct outcome *outcome = &run->outcomes[number];
	struct job job = { run->jobs->context,
			   number,
			   { .warn = keep_warning, .context = &job },
			   run };

	outcome->failed = run->jobs->work(&job);
	if (outcome->failed)
		outcome->error = strdup(job.report.error);
}

static int finish(struct job_run *run, size_t number)
{
	struct outcome *outcome = &run->outcomes[number];
	const struct jobs *jobs = run->jobs;

	pass_on(run, outcome);
	if (outcome->failed)
		return report_error(run->report, "%s",
				    outcome->error ?: "out of memory");
	return jobs->finish ? jobs->finish(jobs->context, number) : 0;
}

static void *take_tasks(void *context)
{
	struct job_run *run = context;
	const struct jobs *jobs = run->jobs;

	pthread_mutex_lock(&run->lock);
	while (!run->failed && run->started < jobs->count) {
		size_t number = run->started++;

		pthread_mutex_unlock(&run->lock);
		work(run, number);
		pthread_mutex_lock(&run->lock);
		run->outcomes[number].is_done = true;

		for (; number == run->finished && !run->failed &&
		       run->outcomes[number].is_done;
		     number++) {
			int status;

			pthread_mutex_unlock(&run->lock);
			status = finish(run, number);
			pthread_mutex_lock(&run->lock);
			run->failed = status;
			run->finished += !status;
		}
	}
	pthread_mutex_unlock(&run->lock);
	return NULL;
}

int jobs_run(const struct jobs *jobs, struct report *report)
{
	/* The outcome after the last is never done. */
	struct job_run run = { jobs, report,
			       calloc(jobs->count + 1, sizeof(*run.outcomes)),
			       .lock = PTHREAD_MUTEX_INITIALIZER };
	size_t count = 0, most = sysconf(_SC_OPEN_MAX) / FILES_PER_TASK;
	pthread_t others[JOBS_MAX];

	if (!run.outcomes)
		return report_no_memory(report);
	/* This thread is one of them. If no more can start, fewer will do. */
	while (count + 1 < (size_t)jobs->threads && count + 1 < most &&
	       count + 1 < jobs->count &&
	       !pthread_create(&others[count], NULL, take_tasks, &run))
		count++;
	take_tasks(&run);
	while (count)
		pthread_join(others[--count], NULL);

	for (size_t i = 0; i < jobs->count; i++) {
		buffer_free(&run.outcomes[i].warnings);
		free(run.outcomes[i].error);
	}
	free(run.outcomes);
	return run.failed ? -1 : 0;
}

int jobs_default(void)
{
	FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
	long count = sysconf(_SC_NPROCESSORS_ONLN), quota = 0, period = 0;
	char text[64], *rest;
	cpu_set_t allowed;

	if (!sched_getaffinity(0, sizeof(allowed), &allowed))
		count = CPU_COUNT(&allowed);
	if (file && fgets(text, sizeof(text), file)) {
		quota = strtol(text, &rest, 10);
		period = strtol(rest, NULL, 10);
	}
	if (file)
		fclose(file);
	if (quota > 0 && period > 0 && quota / period < count)
		count = (quota - 1) / period + 1;
	return (int)(count < JOBS_MAX ? count : JOBS_MAX);
}
