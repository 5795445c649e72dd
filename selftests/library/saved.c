// SPDX-License-Identifier: GPL-2.0-only
/*
 * Pages that a released module wrote must open for good. pages/ has them, as
 * `cat /dev/rawclock` saved them. Add to these files and figures; change none.
 */
#include "kselftest_harness.h"

#include "rawclock.h"

FIXTURE(saved){};

FIXTURE_VARIANT(saved)
{
	const char *path;
	const char *clocksource;
	uint32_t state;
	uint64_t frequency;
	uint64_t raw;
	uint64_t realtime;
};

FIXTURE_VARIANT_ADD(saved, version_1_tsc){
	.path = "selftests/library/pages/1-tsc.page",
	.clocksource = "tsc",
	.state = RAWCLOCK_STATE_READY,
	.frequency = 2445406995,
	.raw = 12473753028,
	.realtime = 1798203290456233266,
};

FIXTURE_VARIANT_ADD(saved, version_1_hpet){
	.path = "selftests/library/pages/1-hpet.page",
	.clocksource = "hpet",
	.state = RAWCLOCK_STATE_NOT_READY,
	.frequency = 100000000,
	.raw = 13578229989,
	.realtime = 1798203291560710227,
};

FIXTURE_SETUP(saved)
{
}

FIXTURE_TEARDOWN(saved)
{
}

TEST_F(saved, opens_whole)
{
	struct rawclock_snapshot snapshot;
	struct rawclock_line line;
	struct rawclock_info info;
	struct rawclock *clock;

	clock = rawclock_open(variant->path, RAWCLOCK_OPEN_SAVED);
	ASSERT_NE(NULL, clock);
	ASSERT_EQ(0, rawclock_info(clock, &info));
	ASSERT_EQ(0, rawclock_line_get(clock, &line));
	ASSERT_EQ(0, rawclock_snapshot_latest(clock, &snapshot));

	EXPECT_STREQ(variant->clocksource, info.clocksource);
	EXPECT_EQ(variant->state, info.state);
	EXPECT_EQ(variant->frequency, line.frequency);
	EXPECT_EQ(variant->raw, snapshot.ns[RAWCLOCK_RAW]);
	EXPECT_EQ(variant->realtime, snapshot.ns[RAWCLOCK_REALTIME]);
	EXPECT_EQ(variant->raw, rawclock_line_to_ns(&line, snapshot.cycles));
	EXPECT_EQ(line.generation, snapshot.generation);
	rawclock_close(clock);
}

TEST_HARNESS_MAIN
