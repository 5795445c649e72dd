// SPDX-License-Identifier: GPL-2.0-only
/*
 * What clock_gettime() costs through the shim, beside libc's own. Both are
 * called through a pointer in one process, which has the shim preloaded.
 * With the argument "sandbox" it leaves out the goals, which are for a host.
 */
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "bench.h"

typedef int (*gettime_t)(clockid_t id, struct timespec *time);

static gettime_t libc, shim;
static const struct rawclock *host;

static inline long call(gettime_t gettime, clockid_t id)
{
	struct timespec now;

	if (gettime(id, &now))
		err(1, "clock_gettime");
	return now.tv_sec * 1000000000L + now.tv_nsec;
}

BENCH_LOOP(libc_raw, call(libc, CLOCK_MONOTONIC_RAW))
BENCH_LOOP(shim_raw, call(shim, CLOCK_MONOTONIC_RAW))
BENCH_LOOP(libc_monotonic, call(libc, CLOCK_MONOTONIC))
BENCH_LOOP(shim_monotonic, call(shim, CLOCK_MONOTONIC))
BENCH_LOOP(libc_realtime, call(libc, CLOCK_REALTIME))
BENCH_LOOP(shim_realtime, call(shim, CLOCK_REALTIME))
BENCH_LOOP(libc_coarse, call(libc, CLOCK_MONOTONIC_COARSE))
BENCH_LOOP(shim_coarse, call(shim, CLOCK_MONOTONIC_COARSE))
BENCH_LOOP(library_now, rawclock_now(host))

/* In pairs, and the library last. */
static struct bench_case cases[] = {
	{ .name = "vDSO RAW", .run = libc_raw },
	{ .name = "shim RAW", .run = shim_raw },
	{ .name = "vDSO MONOTONIC", .run = libc_monotonic },
	{ .name = "shim MONOTONIC", .run = shim_monotonic },
	{ .name = "vDSO REALTIME", .run = libc_realtime },
	{ .name = "shim REALTIME", .run = shim_realtime },
	{ .name = "vDSO COARSE", .run = libc_coarse },
	{ .name = "shim COARSE", .run = shim_coarse },
	{ .name = "rawclock_now", .run = library_now },
};

static void set_up(void)
{
	uint64_t before, now;

	libc = dlsym(dlopen("libc.so.6", RTLD_NOW), "clock_gettime");
	shim = dlsym(RTLD_DEFAULT, "clock_gettime");
	host = rawclock_open(NULL, RAWCLOCK_OPEN_SAVED);
	if (!host || !libc || libc == shim)
		errx(1, "run this through selftests/bench/shim");
	before = rawclock_now(host);
	now = call(shim, CLOCK_MONOTONIC_RAW);
	if (now < before || now > rawclock_now(host))
		errx(1, "the shim does not serve the page's clock");
	printf("Page: %s\n", rawclock_source(host) == RAWCLOCK_SOURCE_SAVED ?
				     "a page file, through the same reader" :
				     "live");
}

int main(int argc, char **argv)
{
	enum bench_goal goal = argc > 1 ? BENCH_NO_GOAL : BENCH_AT_MOST;

	set_up();
	/* gVisor's vDSO makes system calls until it has calibrated itself. */
	if (argc > 1)
		nanosleep(&(struct timespec){ .tv_sec = 3 }, NULL);
	bench_run(argc > 1 ? "Inside runsc, beside the sandbox's own vDSO" :
			     "The shim",
		  cases, BENCH_COUNT(cases));
	for (size_t i = 0; i + 1 < BENCH_COUNT(cases); i += 2)
		bench_ratio(&cases[i + 1], &cases[i], goal, i ? 1.10 : 1.0);
	bench_ratio(&cases[BENCH_COUNT(cases) - 1], cases, BENCH_NO_GOAL, 0);
	return 0;
}
