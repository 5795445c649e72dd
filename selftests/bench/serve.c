// SPDX-License-Identifier: GPL-2.0-only
/* What `rawclock serve` costs, and how exact its page is. */
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

#define STARTS 11
#define IDLE_SECONDS 10
#define READS 10000000

static char page[PATH_MAX];
static pid_t server;

/* Returns NULL if serve refuses this machine. */
static struct rawclock *start(void)
{
	char program[PATH_MAX];
	char *words[] = { program, "serve", "--page", page, NULL };
	posix_spawn_file_actions_t quiet;
	struct rawclock *clock;

	snprintf(program, sizeof(program), "%s/bin/rawclock",
		 getenv("BUILD") ?: "build");
	posix_spawn_file_actions_init(&quiet);
	posix_spawn_file_actions_addopen(&quiet, STDERR_FILENO, "/dev/null",
					 O_WRONLY, 0);
	if (posix_spawn(&server, program, &quiet, NULL, words, environ))
		errx(1, "cannot run %s", program);
	posix_spawn_file_actions_destroy(&quiet);
	while (!(clock = rawclock_open(page, 0))) {
		if (waitpid(server, NULL, WNOHANG))
			return NULL;
		usleep(100);
	}
	bench_keep(rawclock_now(clock));
	return clock;
}

static void stop(struct rawclock *clock)
{
	rawclock_close(clock);
	kill(server, SIGTERM);
	waitpid(server, NULL, 0);
	unlink(page);
}

/* The median, or 0 if serve refuses this machine. */
static double start_ms(void)
{
	double ms[STARTS];

	for (int i = 0; i < STARTS; i++) {
		uint64_t begin = bench_now();
		struct rawclock *clock = start();

		if (!clock)
			return 0;
		ms[i] = (double)(bench_now() - begin) / 1e6;
		stop(clock);
		/* The first perf event costs more, so let the kernel forget it. */
		usleep(1100000);
	}
	bench_sort(ms, STARTS);
	return ms[STARTS / 2];
}

static double peak_megabytes(void)
{
	char text[128];
	double kib = 0;
	FILE *status;

	snprintf(text, sizeof(text), "/proc/%d/status", server);
	status = fopen(text, "re");
	if (!status)
		err(1, "%s", text);
	while (fgets(text, sizeof(text), status))
		if (!strncmp(text, "VmHWM:", 6))
			kib = strtod(text + 6, NULL);
	fclose(status);
	return kib * 1024 / 1e6;
}

static void measure_idle(const struct rawclock *clock)
{
	double bounds[IDLE_SECONDS];
	struct rawclock_info info;
	uint64_t begin, used;
	clockid_t cpu;

	clock_getcpuclockid(server, &cpu);
	begin = bench_now();
	used = bench_vdso(cpu);
	for (int i = 0; i < IDLE_SECONDS; i++) {
		sleep(1);
		rawclock_info(clock, &info);
		bounds[i] = info.perf_error / 1e3;
	}
	bench_verdict("idle, % of a CPU",
		      100.0 * (double)(bench_vdso(cpu) - used) /
			      (double)(bench_now() - begin),
		      BENCH_AT_MOST, 0.1);
	bench_verdict("peak memory, MB", peak_megabytes(), BENCH_AT_MOST, 2);
	bench_sort(bounds, IDLE_SECONDS);
	if (info.sched_error == RAWCLOCK_UNBOUNDED)
		printf("The perf clock is absent or has no formula here.\n");
	else
		bench_verdict("widest bound of the perf clock, us",
			      bounds[IDLE_SECONDS - 1], BENCH_AT_MOST, 0.6);
}

/* How far the worst read lies outside the kernel's reads around it. */
static double worst_error(const struct rawclock *clock)
{
	int64_t worst = 0;

	for (int i = 0; i < READS; i++) {
		int64_t before = (int64_t)bench_vdso(CLOCK_MONOTONIC_RAW);
		int64_t ours = (int64_t)rawclock_now(clock);
		int64_t after = (int64_t)bench_vdso(CLOCK_MONOTONIC_RAW);

		if (before - ours > worst)
			worst = before - ours;
		if (ours - after > worst)
			worst = ours - after;
	}
	return (double)worst;
}

int main(void)
{
	char folder[] = "/dev/shm/rawclock-bench-XXXXXX";
	struct rawclock *clock;
	double ms;

	if (!mkdtemp(folder))
		err(1, "%s", folder);
	snprintf(page, sizeof(page), "%s/page", folder);
	printf("rawclock serve\n");
	ms = start_ms();
	clock = ms ? start() : NULL;
	if (clock) {
		bench_verdict("start to first read, ms", ms, BENCH_AT_MOST, 50);
		measure_idle(clock);
		bench_verdict("error of a raw read, ns", worst_error(clock),
			      BENCH_AT_MOST, 0);
		stop(clock);
	} else {
		printf("Skipped, as it refuses this machine.\n");
	}
	return rmdir(folder);
}
