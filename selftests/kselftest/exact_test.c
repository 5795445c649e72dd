// SPDX-License-Identifier: GPL-2.0-only
/* An unprivileged reader gets the kernel's raw clock, to the nanosecond. */
#include <sys/syscall.h>

#include "lib/frozen.h"
#include "lib/harness.h"
#include "lib/readers.h"

FIXTURE(page)
{
	struct rawclock *clock;
	long tries;
};

FIXTURE_VARIANT(page)
{
	const char *path;
};

FIXTURE_VARIANT_ADD(page, dev){ RAWCLOCK_DEV_PATH };
FIXTURE_VARIANT_ADD(page, fs){ RAWCLOCK_FS_PATH };

FIXTURE_SETUP(page)
{
	SKIP_IF(lacks_enabled_module());
	require_door(_metadata, variant->path);
	ASSERT_TRUE(become_nobody());
	self->clock = open_clock(variant->path);
	ASSERT_NE(NULL, self->clock);
	self->tries = lacks_counter(self->clock) ? 10000 : 1000000;
}

FIXTURE_TEARDOWN(page)
{
	rawclock_close(self->clock);
}

TEST_F(page, counter_matches_clocksource)
{
	EXPECT_TRUE(counter_matches_clocksource(self->clock));
	note("clocksource %s", clocksource_current().name);
}

TEST_F(page, lies_between_kernel_reads)
{
	EXPECT_TRUE(now_is_bracketed(self->clock, CLOCK_MONOTONIC_RAW,
				     self->tries));
}

static uint64_t raw_by_syscall(void)
{
	struct timespec now;

	syscall(SYS_clock_gettime, CLOCK_MONOTONIC_RAW, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

/* System calls stand in for the fence, and for the vDSO as the witness. */
TEST_F(page, relaxed_lies_between_system_calls)
{
	uint64_t after = raw_by_syscall();

	for (long i = 0; i < self->tries / 50; i++) {
		uint64_t before = after;
		uint64_t ours = rawclock_now_relaxed(self->clock);

		after = raw_by_syscall();
		ASSERT_TRUE(in_order("relaxed", before, ours, after));
	}
}

TEST_F(page, counter_converts_later)
{
	enum {
		COUNT = 1000
	};
	uint64_t kernel[COUNT + 1], values[COUNT], generation;
	struct rawclock_line line;

	ASSERT_EQ(0, rawclock_line_get(self->clock, &line));
	for (int i = 0; i < COUNT; i++) {
		kernel[i] = kernel_ns(CLOCK_MONOTONIC_RAW);
		ASSERT_EQ(0, rawclock_counter(self->clock, &values[i],
					      &generation));
		ASSERT_EQ(line.generation, generation);
	}
	kernel[COUNT] = kernel_ns(CLOCK_MONOTONIC_RAW);

	rawclock_line_to_ns_array(&line, values, values, COUNT);
	for (int i = 0; i < COUNT; i++)
		ASSERT_TRUE(in_order("converted", kernel[i], values[i],
				     kernel[i + 1]));
}

TEST_F(page, equals_vdso_at_one_counter_value)
{
	SKIP_IF(lacks_counter_trap(self->clock));
	EXPECT_TRUE(equals_frozen_vdso(self->clock, 300));
}

TEST_F(page, snapshot_equals_conversion)
{
	for (int i = 0; i < 50; i++) {
		ASSERT_TRUE(wait_for_ticks(self->clock, 1));
		ASSERT_TRUE(snapshots_are_on_line(self->clock));
	}
}

TEST_F(page, no_step_back_across_threads)
{
	ASSERT_TRUE(readers_start(self->clock));
	EXPECT_TRUE(readers_pass(self->tries / 400));
	EXPECT_TRUE(readers_stop());
}

TEST_F(page, no_step_back_across_cpus)
{
	uint64_t last = 0;
	cpu_set_t allowed;

	ASSERT_EQ(0, sched_getaffinity(0, sizeof(allowed), &allowed));
	if (CPU_COUNT(&allowed) < 2)
		SKIP(return, "there is one CPU");
	for (int cpu = 0, moves = 0; moves < 200;
	     cpu = (cpu + 1) % CPU_SETSIZE) {
		uint64_t now;

		if (!CPU_ISSET(cpu, &allowed))
			continue;
		ASSERT_TRUE(pin_to_cpu(cpu));
		now = rawclock_now(self->clock);
		ASSERT_LE(last, now);
		last = rawclock_now(self->clock);
		moves++;
	}
}

TEST_F(page, ticks_leave_the_line_alone)
{
	const volatile struct rawclock_page *page = live_page(self->clock);
	struct rawclock_page_line before = page->line, after;

	ASSERT_TRUE(wait_for_ticks(self->clock, 50));
	after = page->line;
	EXPECT_EQ(before.seq, after.seq);
	EXPECT_EQ(before.generation, after.generation);
	EXPECT_EQ(0, memcmp(&before, &after, sizeof(before)));
}

static int read_fresh(const struct rawclock *clock)
{
	struct rawclock_snapshot snapshot;

	return rawclock_snapshot_fresh(clock, &snapshot, NULL);
}

TEST_F(page, ready_makes_no_system_call)
{
	SKIP_IF(lacks_counter(self->clock));
	EXPECT_EQ(SEALED_OK, run_sealed(read_raw_every_way, self->clock, -1));

	/* The control: the filter does catch a call. */
	EXPECT_EQ(SEALED_SYSCALL, run_sealed(read_fresh, self->clock, -1));
	EXPECT_EQ(SEALED_OK, run_sealed(read_fresh, self->clock, SYS_pread64));
}

TEST_HARNESS_MAIN
