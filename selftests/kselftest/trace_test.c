// SPDX-License-Identifier: GPL-2.0-only
/* The perf and ftrace clocks keep to their published bound. */
#include <sys/syscall.h>

#include "lib/machine.h"
#include "lib/stamps.h"

FIXTURE(sched)
{
	struct rawclock *clock;
};

FIXTURE_SETUP(sched)
{
	SKIP_IF(lacks_enabled_module());
	self->clock = open_clock(NULL);
	ASSERT_NE(NULL, self->clock);
}

FIXTURE_TEARDOWN(sched)
{
	rawclock_close(self->clock);
}

TEST_F(sched, encloses_perf_samples)
{
	SKIP_IF(lacks_perf());
	EXPECT_TRUE(perf_samples_are_enclosed());
}

TEST_F(sched, encloses_markers_by_local)
{
	SKIP_IF(lacks_ftrace());
	EXPECT_TRUE(trace_markers_are_enclosed("local", RAWCLOCK_FTRACE));
}

TEST_F(sched, encloses_markers_by_perf)
{
	SKIP_IF(lacks_ftrace());
	EXPECT_TRUE(trace_markers_are_enclosed("perf", RAWCLOCK_PERF));
}

TEST_F(sched, encloses_markers_by_mono_raw)
{
	SKIP_IF(lacks_ftrace());
	EXPECT_TRUE(trace_markers_are_enclosed("mono_raw", RAWCLOCK_RAW));
}

/* An event takes longer than the bound is wide; a formula has no such slack. */
TEST_F(sched, keeps_to_perfs_own_formula)
{
	SKIP_IF(lacks_perf_formula(self->clock));
	ASSERT_TRUE(sched_becomes_ready(self->clock));
	EXPECT_TRUE(perf_formula_agrees(self->clock));
}

TEST_F(sched, bound_stays_under_a_microsecond)
{
	uint64_t generation;

	SKIP_IF(lacks_sched_formula(self->clock));
	ASSERT_TRUE(sched_becomes_ready(self->clock));
	generation = live_page(self->clock)->sched.generation;
	for (int i = 0; i < 250; i++) {
		struct rawclock_snapshot latest;

		ASSERT_TRUE(wait_for_ticks(self->clock, 1));
		ASSERT_EQ(0, rawclock_snapshot_latest(self->clock, &latest));
		ASSERT_EQ(generation, latest.sched_generation);
		ASSERT_GE(MAX_SCHED_ERROR_NS, latest.sched_error);
	}
}

#define BATCH 100

static bool are_in_order(enum rawclock_domain domain,
			 const struct rawclock_snapshot *first,
			 const uint64_t ns[BATCH],
			 const struct rawclock_snapshot *last)
{
	for (int i = 0; i < BATCH; i++)
		if (!in_order(domain_names[domain],
			      i ? ns[i - 1] : first->ns[domain], ns[i],
			      last->ns[domain]))
			return false;
	return true;
}

/* Fast reads and fresh snapshots in turn, over many corrections of the line. */
static bool never_steps_back(int cpu, void *clock)
{
	uint64_t end = kernel_ns(CLOCK_MONOTONIC) + NSEC_PER_SEC / 2;
	struct rawclock_snapshot last = { 0 }, next;

	while (kernel_ns(CLOCK_MONOTONIC) < end) {
		uint64_t ns[2][BATCH];

		for (int i = 0; i < BATCH; i++)
			if (rawclock_gettime(clock, RAWCLOCK_PERF, &ns[0][i]) ||
			    rawclock_gettime(clock, RAWCLOCK_FTRACE, &ns[1][i]))
				return fail("cannot read the clocks");
		if (rawclock_snapshot_fresh(clock, &next, NULL))
			return fail("cannot get a snapshot");
		if (next.sched_generation == last.sched_generation &&
		    (!are_in_order(RAWCLOCK_PERF, &last, ns[0], &next) ||
		     !are_in_order(RAWCLOCK_FTRACE, &last, ns[1], &next)))
			return false;
		last = next;
	}
	return true;
}

TEST_F(sched, never_steps_back_on_one_cpu)
{
	ASSERT_TRUE(become_nobody());
	EXPECT_TRUE(on_first_and_last_cpu(never_steps_back, self->clock));
}

static int read_both(const struct rawclock *clock)
{
	uint64_t ns;

	for (int i = 0; i < 200; i++)
		if (rawclock_gettime(clock, RAWCLOCK_PERF, &ns) ||
		    rawclock_gettime(clock, RAWCLOCK_FTRACE, &ns))
			return -1;
	return 0;
}

TEST_F(sched, no_system_call)
{
	SKIP_IF(lacks_sched_formula(self->clock));
	ASSERT_TRUE(sched_becomes_ready(self->clock));
	ASSERT_TRUE(become_nobody());
	EXPECT_TRUE(needs_no_syscall(read_both, self->clock));
}

static bool takes_the_slow_path(const struct rawclock *clock)
{
	struct rawclock_snapshot latest;
	struct rawclock_info info;

	if (rawclock_info(clock, &info) ||
	    rawclock_snapshot_latest(clock, &latest))
		return fail("cannot get the state");
	if (info.flags & RAWCLOCK_INFO_SCHED_READY ||
	    info.sched_error != RAWCLOCK_UNBOUNDED ||
	    latest.sched_error != RAWCLOCK_UNBOUNDED)
		return fail("a bound of %u ns is claimed", latest.sched_error);
	return run_sealed(read_both, clock, -1) == SEALED_SYSCALL &&
	       run_sealed(read_both, clock, SYS_pread64) == SEALED_OK;
}

/* The tests above then show that the slow path's stamps are right. */
TEST_F(sched, unstable_clock_takes_the_slow_path)
{
	if (!sched_clock_is_unstable())
		SKIP(return, "the scheduler clock is not known to be unstable");
	EXPECT_TRUE(takes_the_slow_path(self->clock));
}

TEST_F(machine, slow_path_on_an_unreadable_clocksource)
{
	SKIP_IF(lacks_unreadable_clocksource());
	ASSERT_TRUE(clocksource_select(clocksource_unreadable()));
	EXPECT_TRUE(takes_the_slow_path(self->clock));
}

/* The scheduler clock stays on its counter while timekeeping changes. */
TEST_F(machine, stamps_hold_on_every_clocksource)
{
	struct clocksource list[MAX_CLOCKSOURCES];
	int count = clocksource_list(list);

	SKIP_IF(lacks_perf());
	SKIP_IF(lacks_ftrace());
	ASSERT_TRUE(set_frequency_ppm(500));
	for (int i = 0; i < count; i++) {
		note("clocksource %s", list[i].name);
		ASSERT_TRUE(clocksource_select(list[i].name));
		if (!lacks_sched_formula(self->clock))
			ASSERT_TRUE(sched_becomes_ready(self->clock));
		EXPECT_TRUE(perf_samples_are_enclosed());
		EXPECT_TRUE(
			trace_markers_are_enclosed("local", RAWCLOCK_FTRACE));
	}
}

TEST_HARNESS_MAIN
