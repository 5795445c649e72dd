// SPDX-License-Identifier: GPL-2.0-only
/* The five POSIX clocks are exact, in snapshots and by rawclock_gettime(). */
#include "lib/harness.h"

FIXTURE(posix)
{
	struct rawclock *clock;
};

FIXTURE_SETUP(posix)
{
	SKIP_IF(lacks_enabled_module());
	ASSERT_TRUE(become_nobody());
	self->clock = open_clock(NULL);
	ASSERT_NE(NULL, self->clock);
}

FIXTURE_TEARDOWN(posix)
{
	rawclock_close(self->clock);
}

TEST_F(posix, gettime_lies_between_kernel_reads)
{
	long tries = lacks_counter(self->clock) ? 1000 : 100000;

	EXPECT_TRUE(domains_are_bracketed(self->clock, tries));
}

TEST_F(posix, fresh_lies_between_kernel_reads)
{
	for (int i = 0; i < 1000; i++)
		ASSERT_TRUE(fresh_is_bracketed(self->clock));
}

TEST_F(posix, latest_lies_between_kernel_reads)
{
	for (int i = 0; i < 10; i++) {
		uint64_t before[RAWCLOCK_TAI + 1];
		struct rawclock_snapshot latest;

		for (int domain = 0; domain <= RAWCLOCK_TAI; domain++)
			before[domain] = kernel_ns(posix_clocks[domain]);
		/* The first may have been under way already. */
		ASSERT_TRUE(wait_for_ticks(self->clock, 2));
		ASSERT_EQ(0, rawclock_snapshot_latest(self->clock, &latest));
		EXPECT_EQ(0, latest.flags);
		for (int domain = 0; domain <= RAWCLOCK_TAI; domain++)
			ASSERT_TRUE(in_order(domain_names[domain],
					     before[domain], latest.ns[domain],
					     kernel_ns(posix_clocks[domain])));
	}
}

TEST_F(posix, no_skew_between_clocks)
{
	for (int i = 0; i < 50; i++) {
		ASSERT_TRUE(wait_for_ticks(self->clock, 1));
		ASSERT_TRUE(snapshots_have_no_skew(self->clock));
	}
}

/*
 * exact_test shows that the latest snapshot, carried forward, equals the vDSO.
 * This ties the fresh one to it, by the ABI alone and in wide arithmetic.
 */
TEST_F(posix, fresh_continues_latest)
{
	const volatile struct rawclock_page *page = live_page(self->clock);

	for (int compared = 0; compared < 1000;) {
		uint32_t seq = rawclock_seq_begin((void *)&page->snapshot.seq);
		struct rawclock_page_snapshot latest = page->snapshot;
		struct rawclock_snapshot fresh;
		__uint128_t passed;

		ASSERT_EQ(0,
			  rawclock_snapshot_fresh(self->clock, &fresh, NULL));
		if (seq & 1 || seq != page->snapshot.seq)
			continue;
		passed = (__uint128_t)(fresh.cycles - latest.cycles) *
			 latest.mono_rate;
		ASSERT_LE(latest.cycles, fresh.cycles);
		ASSERT_EQ(latest.monotonic +
				  (uint64_t)((passed + latest.mono_frac) >> 32),
			  fresh.ns[RAWCLOCK_MONOTONIC]);
		compared++;
	}
}

TEST_F(posix, ticks_are_no_steps)
{
	struct rawclock_snapshot before, after;

	ASSERT_EQ(0, rawclock_snapshot_latest(self->clock, &before));
	ASSERT_TRUE(wait_for_ticks(self->clock, 20));
	ASSERT_EQ(0, rawclock_snapshot_latest(self->clock, &after));
	EXPECT_LT(before.cycles, after.cycles);
	EXPECT_EQ(before.generation, after.generation);
	EXPECT_EQ(before.steps, after.steps);
	EXPECT_EQ(before.step_raw, after.step_raw);
}

static int read_posix_clocks(const struct rawclock *clock)
{
	struct rawclock_snapshot latest;
	uint64_t ns;

	for (int i = 0; i < 100; i++)
		for (int domain = 0; domain <= RAWCLOCK_TAI; domain++)
			if (rawclock_gettime(clock, domain, &ns) ||
			    rawclock_snapshot_latest(clock, &latest))
				return -1;
	return 0;
}

TEST_F(posix, no_system_call)
{
	SKIP_IF(lacks_counter(self->clock));
	EXPECT_TRUE(needs_no_syscall(read_posix_clocks, self->clock));
}

TEST_HARNESS_MAIN
