// SPDX-License-Identifier: GPL-2.0-only
/* Every clock is right after a suspend, for readers that slept through it. */
#include "lib/events.h"
#include "lib/machine.h"
#include "lib/readers.h"
#include "lib/stamps.h"

/* In seconds. It must not ring before the machine sleeps. */
#define ALARM "+5"

TEST_F(machine, resume_starts_an_exact_generation)
{
	int64_t offset = wall_offset();
	struct watch watch;
	bool stopped;

	SKIP_IF(lacks_suspend());
	ASSERT_TRUE(readers_start(self->clock));
	ASSERT_TRUE(watch_start(&watch, self->clock));
	ASSERT_TRUE(host_suspend(&self->host, ALARM));
	stopped = wall_offset() != offset;

	ASSERT_TRUE(watch_saw(&watch,
			      stopped ? CHANGE_GENERATION : CHANGE_NOTHING));
	ASSERT_TRUE(clocks_are_exact(self->clock));
	ASSERT_TRUE(readers_pass(lacks_counter(self->clock) ? 20 : 1000));
	ASSERT_TRUE(readers_stop());
	if (!stopped)
		SKIP(return,
			   "this machine's clocks run on while it is suspended");
	EXPECT_NE(watch.before.sched_generation, watch.after.sched_generation);
}

TEST_F(machine, stamps_hold_after_resume)
{
	SKIP_IF(lacks_suspend());
	SKIP_IF(lacks_perf());
	SKIP_IF(lacks_ftrace());
	ASSERT_TRUE(host_suspend(&self->host, ALARM));

	/* At once, whichever path reads take, and then on the fast one. */
	EXPECT_TRUE(perf_samples_are_enclosed());
	if (!lacks_sched_formula(self->clock))
		ASSERT_TRUE(sched_becomes_ready(self->clock));
	EXPECT_TRUE(perf_samples_are_enclosed());
	EXPECT_TRUE(trace_markers_are_enclosed("local", RAWCLOCK_FTRACE));
	EXPECT_TRUE(trace_markers_are_enclosed("perf", RAWCLOCK_PERF));
	EXPECT_TRUE(trace_markers_are_enclosed("mono_raw", RAWCLOCK_RAW));
	if (!lacks_perf_formula(self->clock))
		EXPECT_TRUE(perf_formula_agrees(self->clock));
}

TEST_HARNESS_MAIN
