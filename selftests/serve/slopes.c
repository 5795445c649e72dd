// SPDX-License-Identifier: GPL-2.0-only
/* What a poll makes of monotonic's line, on a 1 GHz counter. */
#include <kselftest_harness.h>

#include "publisher/slopes.h"

#define SHIFT 23
#define ONE (1U << SHIFT)
#define MS 1000000

static struct rawclock_reading now;
static struct slopes slopes;

/* Run for @cycles with the multiplier @mult, as the kernel's updates do. */
static void run(uint32_t mult, uint64_t cycles)
{
	now.mono.mult = mult;
	now.mono.frac += cycles * mult;
	now.mono.ns += now.mono.frac >> SHIFT;
	now.mono.frac %= ONE;
	now.mono.cycle_last = (now.mono.cycle_last + cycles) & now.mask;
}

static uint32_t poll_now(void)
{
	return slopes_count(&slopes, &now, now.mono.cycle_last);
}

static uint32_t start(uint64_t mask)
{
	now = (struct rawclock_reading){ .mask = mask, .mono.shift = SHIFT };
	run(ONE, 1000 * MS);
	return poll_now();
}

TEST(the_first_poll_knows_nothing_of_the_past)
{
	EXPECT_EQ(3, start(UINT64_MAX));
}

TEST(the_dither_is_no_event)
{
	start(UINT64_MAX >> 8);
	for (int i = 0; i < 100; i++) {
		run(ONE + i % 2, 99 * MS);
		run(ONE + i / 3 % 2, MS);
		ASSERT_EQ(0, poll_now());
	}
}

TEST(a_creeping_frequency_is_one)
{
	start(UINT64_MAX);
	run(ONE + 1, 100 * MS);
	EXPECT_EQ(0, poll_now());
	run(ONE + 2, 100 * MS);
	EXPECT_EQ(2, poll_now());
}

TEST(one_change_counts_with_its_poll)
{
	start(UINT64_MAX);
	run(ONE, 30 * MS);
	run(ONE - 4000, 70 * MS);
	EXPECT_EQ(2, poll_now());
	run(ONE - 4000, 100 * MS);
	EXPECT_EQ(0, poll_now());
}

TEST(a_slew_that_is_over_by_the_next_poll_is_found)
{
	start(UINT64_MAX);
	run(ONE, 30 * MS);
	run(ONE + 4000, MS);
	run(ONE, 69 * MS);
	EXPECT_EQ(3, poll_now());
}

TEST_HARNESS_MAIN
