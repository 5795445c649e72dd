// SPDX-License-Identifier: GPL-2.0-only
/* What a read costs, beside the bare counter, the vDSO and the system call. */
#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"
#include "harness/fixtures/fixture.h"

static const struct rawclock *host, *kvm, *hyperv;
static const char *host_path;

static inline long system_call(void)
{
	struct timespec now;

	return syscall(SYS_clock_gettime, CLOCK_MONOTONIC_RAW, &now);
}

static inline uint64_t gettime(enum rawclock_domain domain)
{
	uint64_t ns;

	rawclock_gettime(host, domain, &ns);
	return ns;
}

static inline uint64_t counter(void)
{
	uint64_t cycles, generation;

	rawclock_counter(host, &cycles, &generation);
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
BENCH_LOOP(run_fenced, rawclock_arch_counter(1))
BENCH_LOOP(run_vdso, bench_vdso(CLOCK_MONOTONIC_RAW))
BENCH_LOOP(run_syscall, system_call())
BENCH_LOOP(run_now, rawclock_now(host))
BENCH_LOOP(run_relaxed, rawclock_now_relaxed(host))
BENCH_LOOP(run_counter, counter())
BENCH_LOOP(run_raw, gettime(RAWCLOCK_RAW))
BENCH_LOOP(run_realtime, gettime(RAWCLOCK_REALTIME))
BENCH_LOOP(run_perf, gettime(RAWCLOCK_PERF))
BENCH_LOOP(run_ftrace, gettime(RAWCLOCK_FTRACE))
BENCH_LOOP(run_open, first_timestamp())
BENCH_LOOP(run_kvm, rawclock_now(kvm))
BENCH_LOOP(run_hyperv, rawclock_now(hyperv))

enum {
	BARE,
	FENCED,
	VDSO,
	SYSCALL,
	NOW,
	RELAXED,
	COUNTER,
	RAW,
	REALTIME,
	PERF,
	FTRACE,
	OPEN,
	KVM,
	HYPERV
};

static struct bench_case cases[] = {
	[BARE] = { .name = "bare counter", .run = run_bare },
	[FENCED] = { .name = "fenced counter", .run = run_fenced },
	[VDSO] = { .name = "vDSO RAW", .run = run_vdso },
	[SYSCALL] = { .name = "system call", .run = run_syscall },
	[NOW] = { .name = "rawclock_now", .run = run_now },
	[RELAXED] = { .name = "rawclock_now_relaxed", .run = run_relaxed },
	[COUNTER] = { .name = "rawclock_counter", .run = run_counter },
	[RAW] = { .name = "rawclock_gettime RAW", .run = run_raw },
	[REALTIME] = { .name = "rawclock_gettime REALTIME",
		       .run = run_realtime },
	[PERF] = { .name = "rawclock_gettime PERF", .run = run_perf },
	[FTRACE] = { .name = "rawclock_gettime FTRACE", .run = run_ftrace },
	[OPEN] = { .name = "open, first timestamp, close", .run = run_open },
	[KVM] = { .name = "rawclock_now, kvm-clock fixture", .run = run_kvm },
	[HYPERV] = { .name = "rawclock_now, Hyper-V fixture",
		     .run = run_hyperv },
};

static const struct rawclock *open_fixture(uint32_t kind)
{
	struct fixture fixture;

	fixture_create(&fixture, kind, bench_now());
	return fixture_open(&fixture);
}

int main(void)
{
	bool x86 = FIXTURE_NATIVE == RAWCLOCK_COUNTER_TSC;
	struct rawclock_info info;

	host = bench_open_clock();
	if (rawclock_info(host, &info))
		return 1;
	host_path = info.path;
	if (x86) {
		kvm = open_fixture(RAWCLOCK_COUNTER_PVCLOCK);
		hyperv = open_fixture(RAWCLOCK_COUNTER_HVCLOCK);
	}

	errno = 0;
	bench_run("Reads", cases, x86 ? BENCH_COUNT(cases) : KVM);
	if (errno) {
		fprintf(stderr, "a read failed: %s\n",
			rawclock_strerror(errno));
		return 1;
	}
	bench_ratio(&cases[NOW], &cases[VDSO], BENCH_AT_MOST, 0.90);
	bench_ratio(&cases[NOW], &cases[FENCED], BENCH_AT_MOST, 1.12);
	bench_ratio(&cases[RELAXED], &cases[BARE], BENCH_AT_MOST, 1.05);
	bench_ratio(&cases[PERF], &cases[VDSO], BENCH_AT_MOST, 1.15);
	bench_ratio(&cases[FTRACE], &cases[VDSO], BENCH_AT_MOST, 1.15);
	if (x86) {
		bench_ratio(&cases[KVM], &cases[FENCED], BENCH_AT_MOST, 1.35);
		bench_ratio(&cases[HYPERV], &cases[FENCED], BENCH_AT_MOST,
			    1.35);
	}
	bench_verdict("open to first timestamp, us",
		      bench_median(&cases[OPEN]) / 1000, BENCH_AT_MOST, 100);
	bench_verdict("bytes a handle",
		      (double)malloc_usable_size((void *)host), BENCH_AT_MOST,
		      1023);
	return 0;
}
