// SPDX-License-Identifier: GPL-2.0-only
/* Logs are loaded once and shared, and every failure comes back to the caller. */
#include <kselftest_harness.h>

#include "timeline/domain-spec.h"
#include "harness/fixtures/fixture.h"
#include "harness/fixtures/sim.h"

static struct sim sim;
static struct report report;

/* The allocation that brings this down to 0 fails. */
static int countdown;

static bool fails_now(void)
{
	return countdown && !--countdown;
}

/* The linker sends the time model's calls to these wrappers; see build.mk. */
typeof(calloc) __real_calloc, __wrap_calloc;
typeof(realloc) __real_realloc, __wrap_realloc;
typeof(reallocarray) __real_reallocarray, __wrap_reallocarray;
typeof(strdup) __real_strdup, __wrap_strdup;

void *__wrap_calloc(size_t count, size_t size)
{
	return fails_now() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
	return fails_now() ? NULL : __real_realloc(old, size);
}

void *__wrap_reallocarray(void *old, size_t count, size_t size)
{
	return fails_now() ? NULL : __real_reallocarray(old, count, size);
}

char *__wrap_strdup(const char *text)
{
	return fails_now() ? NULL : __real_strdup(text);
}

/* The live page is a saved one, and its snapshots come from the simulation. */
static struct fixture page;
static int snapshot_error;

typeof(rawclock_open) __real_rawclock_open, __wrap_rawclock_open;
typeof(rawclock_snapshot_fresh) __wrap_rawclock_snapshot_fresh;

struct rawclock *__wrap_rawclock_open(const char *path, unsigned int flags)
{
	return __real_rawclock_open(page.path, RAWCLOCK_OPEN_SAVED);
}

int __wrap_rawclock_snapshot_fresh(const struct rawclock *clock,
				   struct rawclock_snapshot *snapshot,
				   struct rawclock_line *line)
{
	*snapshot = sim.snapshot;
	*line = sim.line;
	return snapshot_error;
}

static struct timeline *open_pair(const struct history *log, const char *from,
				  const char *to)
{
	struct domain_spec specs[2];

	if (domain_spec_parse(&specs[0], from, &report) ||
	    domain_spec_parse(&specs[1], to, &report))
		return NULL;
	return timeline_open(log, &specs[0], &specs[1], &report);
}

TEST(two_conversions_share_a_log_whose_file_is_gone)
{
	const int64_t *mark = sim.marks[0];
	struct timeline *wall, *counter;
	struct history *log;
	int64_t value;

	sim_start(&sim, 1);
	sim_script(&sim, "snap run:300 step:5000 run:9 mark run:700 snap");
	log = history_load(sim.path, &report);
	ASSERT_NE(NULL, log);
	sim_stop(&sim);
	ASSERT_NE(0, access(sim.path, F_OK));

	wall = open_pair(log, "monotonic", "realtime");
	counter = open_pair(log, "cycles", "raw");
	ASSERT_TRUE(wall && counter);
	history_free(log);
	ASSERT_EQ(0, timeline_convert(wall, mark[RAWCLOCK_MONOTONIC], &value));
	EXPECT_EQ(mark[RAWCLOCK_REALTIME], value);
	ASSERT_EQ(0, timeline_convert(counter, mark[SIM_CYCLES], &value));
	EXPECT_EQ(mark[RAWCLOCK_RAW], value);
}

static struct timeline *load_and_open(const char *path, const char *from,
				      const char *to)
{
	struct history *log = history_load(path, &report);
	struct timeline *timeline = log ? open_pair(log, from, to) : NULL;

	history_free(log);
	return timeline;
}

TEST(any_failed_allocation_is_returned)
{
	const char *const cases[][3] = {
		{ sim.path, "realtime", "cycles" },
		{ "selftests/timeline/samples/go1.26.trace", "go", "realtime" },
	};

	sim_start(&sim, 1);
	sim_script(
		&sim,
		"snap run:500 step:-200 snap run:9 sleep:50 snap run:9 snap");
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct timeline *timeline = NULL;
		int nth = 0;

		while (!timeline) {
			*report.error = '\0';
			countdown = ++nth;
			timeline = load_and_open(cases[i][0], cases[i][1],
						 cases[i][2]);
			/* It succeeds exactly when no allocation has failed. */
			ASSERT_EQ(countdown > 0, !!timeline);
			ASSERT_EQ(countdown > 0, !*report.error);
		}
		EXPECT_GT(nth, 5);
	}
}

TEST(a_live_page_that_stops_answering_fails_the_conversion)
{
	struct timeline *timeline;
	int64_t now, value;

	fixture_create(&page, FIXTURE_NATIVE, 1000 * MS);
	sim_start(&sim, 1);
	sim_script(&sim, "run:1000 snap");
	now = (int64_t)sim.snapshot.ns[RAWCLOCK_RAW];
	timeline = open_pair(NULL, "raw", "realtime");
	ASSERT_NE(NULL, timeline);
	ASSERT_EQ(TIMELINE_OK, timeline_convert(timeline, now, &value));

	snapshot_error = -EIO;
	EXPECT_EQ(TIMELINE_FAILED,
		  timeline_convert(timeline, now + MS, &value));
	EXPECT_EQ(TIMELINE_FAILED, timeline_convert(timeline, now, &value));
	EXPECT_NE(NULL, strstr(timeline_cause(timeline), "no snapshot"));
}

TEST_HARNESS_MAIN
