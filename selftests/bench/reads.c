// SPDX-License-Identifier: GPL-2.0-only
/* What a read costs, beside the bare counter, the vDSO and the system call. */
#include <err.h>
#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"
#include "harness/fixtures/fixture.h"

/* The page that is being measured. */
static const struct rawclock *host;
static const char *host_path;

static inline long system_call(void)
{
	struct timespec now;

	return syscall(SYS_clock_gettime, CLOCK_MONOTONIC_RAW, &now);
}

/* The ordered read that the vDSO makes on most x86 CPUs. */
RAWCLOCK_HOT uint64_t rdtscp(void)
{
#ifdef __x86_64__
	unsigned int cpu;

	return __builtin_ia32_rdtscp(&cpu);
#else
	return rawclock_arch_counter(RAWCLOCK_ORDERED(host));
#endif
}

RAWCLOCK_HOT uint64_t gettime(enum rawclock_domain domain, bool relaxed)
{
	uint64_t ns;
	int error = relaxed ? rawclock_gettime_relaxed(host, domain, &ns) :
			      rawclock_gettime(host, domain, &ns);

	if (error)
		errx(1, "a read failed: %s", rawclock_strerror(error));
	return ns;
}

RAWCLOCK_HOT uint64_t counter(bool relaxed)
{
	uint64_t cycles, generation;
	int error =
		relaxed ? rawclock_counter_relaxed(host, &cycles, &generation) :
			  rawclock_counter(host, &cycles, &generation);

	if (error)
		errx(1, "a read failed: %s", rawclock_strerror(error));
	bench_keep(generation);
	return cycles;
}

static uint64_t first_timestamp(void)
{
	struct rawclock *clock = rawclock_open(host_path, RAWCLOCK_OPEN_SAVED);
	uint64_t ns = rawclock_now(clock);

	rawclock_close(clock);
	return ns;
}

BENCH_LOOP(run_bare, rawclock_arch_counter(0))
BENCH_LOOP(run_fenced, rawclock_arch_counter(RAWCLOCK_ORDERED(host)))
BENCH_LOOP(run_rdtscp, rdtscp())
BENCH_LOOP(run_now, rawclock_now(host))
BENCH_LOOP(run_now_relaxed, rawclock_now_relaxed(host))
BENCH_LOOP(run_counter, counter(false))
BENCH_LOOP(run_counter_relaxed, counter(true))
BENCH_LOOP(run_perf, gettime(RAWCLOCK_PERF, false))
BENCH_LOOP(run_perf_relaxed, gettime(RAWCLOCK_PERF, true))
BENCH_LOOP(run_ftrace, gettime(RAWCLOCK_FTRACE, false))
BENCH_LOOP(run_ftrace_relaxed, gettime(RAWCLOCK_FTRACE, true))
BENCH_LOOP(run_raw, gettime(RAWCLOCK_RAW, false))
BENCH_LOOP(run_realtime, gettime(RAWCLOCK_REALTIME, false))
BENCH_LOOP(run_vdso, bench_vdso(CLOCK_MONOTONIC_RAW))
BENCH_LOOP(run_syscall, system_call())
BENCH_LOOP(run_open, first_timestamp())

/* Each measurement takes the cases up to some point in this list. */
enum {
	BARE,
	FENCED,
	RDTSCP,
	NOW,
	NOW_RELAXED,
	COUNTER,
	COUNTER_RELAXED,
	RAW,
	REALTIME,
	VDSO,
	SYSCALL,
	OPEN,
	PERF,
	PERF_RELAXED,
	FTRACE,
	FTRACE_RELAXED
};

static struct bench_case cases[] = {
	[BARE] = { .name = "bare counter", .run = run_bare },
	[FENCED] = { .name = "fenced counter", .run = run_fenced },
	[RDTSCP] = { .name = "rdtscp", .run = run_rdtscp },
	[NOW] = { .name = "rawclock_now", .run = run_now },
	[NOW_RELAXED] = { .name = "rawclock_now_relaxed",
			  .run = run_now_relaxed },
	[COUNTER] = { .name = "rawclock_counter", .run = run_counter },
	[COUNTER_RELAXED] = { .name = "rawclock_counter_relaxed",
			      .run = run_counter_relaxed },
	[RAW] = { .name = "rawclock_gettime RAW", .run = run_raw },
	[REALTIME] = { .name = "rawclock_gettime REALTIME",
		       .run = run_realtime },
	[VDSO] = { .name = "vDSO RAW", .run = run_vdso },
	[SYSCALL] = { .name = "system call", .run = run_syscall },
	[OPEN] = { .name = "open, first timestamp, close", .run = run_open },
	[PERF] = { .name = "rawclock_gettime PERF", .run = run_perf },
	[PERF_RELAXED] = { .name = "rawclock_gettime_relaxed PERF",
			   .run = run_perf_relaxed },
	[FTRACE] = { .name = "rawclock_gettime FTRACE", .run = run_ftrace },
	[FTRACE_RELAXED] = { .name = "rawclock_gettime_relaxed FTRACE",
			     .run = run_ftrace_relaxed },
};

static void at_most(double limit, int read, int baseline)
{
	bench_ratio(&cases[read], &cases[baseline], BENCH_AT_MOST, limit);
}

/* Measure the first @count cases, with @limit for rawclock_now() over FENCED. */
static void measure(const char *title, size_t count, double limit)
{
	errno = 0;
	bench_run(title, cases, count);
	if (errno)
		errx(1, "a read failed: %s", rawclock_strerror(errno));
	at_most(limit, NOW, FENCED);
	if (count == RAW)
		at_most(limit, NOW, RDTSCP);
	at_most(1.05, NOW_RELAXED, BARE);
	at_most(1.05, COUNTER_RELAXED, BARE);
	if (count <= PERF)
		return;
	at_most(1.12, PERF, FENCED);
	at_most(1.12, FTRACE, FENCED);
	at_most(1.05, PERF_RELAXED, BARE);
	at_most(1.05, FTRACE_RELAXED, BARE);
}

/* A served page lacks these clocks if its publisher is not allowed them. */
static bool has_trace_clocks(void)
{
	uint64_t ns;

	return !rawclock_gettime(host, RAWCLOCK_PERF, &ns) &&
	       !rawclock_gettime(host, RAWCLOCK_FTRACE, &ns);
}

static void measure_host(void)
{
	struct rawclock_info info;

	host = bench_open_clock();
	if (rawclock_info(host, &info))
		errx(1, "the page cannot be read");
	host_path = info.path;

	measure("Reads", has_trace_clocks() ? BENCH_COUNT(cases) : PERF, 1.15);
	at_most(0.90, NOW, VDSO);
	bench_verdict("open to first timestamp, us",
		      bench_median(&cases[OPEN]) / 1000, BENCH_AT_MOST, 100);
	bench_verdict("bytes a handle",
		      (double)malloc_usable_size((void *)host), BENCH_AT_MOST,
		      1023);
}

static void measure_file(const char *title, uint32_t mode, size_t count,
			 double limit)
{
	struct fixture fixture;

	fixture_create(&fixture, RAWCLOCK_MODE_COUNTER(mode), bench_now());
	fixture_set_mode(&fixture, mode);
	host = fixture_open(&fixture);
	host_path = fixture.path;
	measure(title, count, limit);
}

int main(void)
{
	measure_host();
	measure_file("Reads of a file like the module's page",
		     RAWCLOCK_MODE_READY(FIXTURE_NATIVE), BENCH_COUNT(cases),
		     1.12);
	if (FIXTURE_NATIVE != RAWCLOCK_COUNTER_TSC)
		return 0;
	measure_file("Reads of a file on kvm-clock",
		     RAWCLOCK_MODE_READY(RAWCLOCK_COUNTER_PVCLOCK), RAW, 1.18);
	measure_file("Reads of a file on Hyper-V",
		     RAWCLOCK_MODE_READY(RAWCLOCK_COUNTER_HVCLOCK), RAW, 1.18);
	return 0;
}
