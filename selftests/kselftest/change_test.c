// SPDX-License-Identifier: GPL-2.0-only
/* The clocks stay exact, and tell their waiters, as the machine is changed. */
#include "lib/events.h"
#include "lib/machine.h"
#include "lib/readers.h"

/* Of every reader, after each change. */
#define ROUNDS 20

TEST_F(machine, ticks_wake_nobody)
{
	struct watch watch;

	ASSERT_TRUE(set_frequency_ppm(7));
	ASSERT_TRUE(watch_start(&watch, self->clock));
	ASSERT_TRUE(wait_for_ticks(self->clock, 100));
	ASSERT_TRUE(watch_saw(&watch, CHANGE_NOTHING));
	EXPECT_EQ(-ETIMEDOUT,
		  rawclock_wait(self->clock, watch.after.events, 10));
	EXPECT_EQ(0, rawclock_wait(self->clock, watch.after.events - 1, -1));
}

static long slope_change_ppb(const struct watch *watch)
{
	int64_t change =
		(int64_t)(watch->after.mono_rate - watch->before.mono_rate);

	return (long)((__int128)change * NSEC_PER_SEC / watch->after.raw_rate);
}

TEST_F(machine, frequency_changes_by_500_ppm)
{
	static const int ppm[] = { 0, 500, 0, -500, 0 };
	uint32_t seq = live_page(self->clock)->line.seq;
	struct watch watch;

	ASSERT_TRUE(set_frequency_ppm(ppm[0]));
	ASSERT_TRUE(readers_start(self->clock));
	for (size_t i = 1; i < ARRAY_SIZE(ppm); i++) {
		long expected = (ppm[i] - ppm[i - 1]) * 1000L;

		ASSERT_TRUE(watch_start(&watch, self->clock));
		ASSERT_TRUE(set_frequency_ppm(ppm[i]));
		ASSERT_TRUE(watch_saw(&watch, CHANGE_SLOPE));
		EXPECT_GT(1000, labs(slope_change_ppb(&watch) - expected));
		EXPECT_EQ(watch.before.raw_rate, watch.after.raw_rate);
		EXPECT_TRUE(clocks_are_exact(self->clock));
		ASSERT_TRUE(readers_pass(ROUNDS));
	}
	EXPECT_TRUE(readers_stop());
	EXPECT_EQ(seq, live_page(self->clock)->line.seq);
}

TEST_F(machine, clock_settime_is_one_step)
{
	static const int seconds[] = { 3600, -7200, 3600 };
	struct watch watch;

	ASSERT_TRUE(readers_start(self->clock));
	for (size_t i = 0; i < ARRAY_SIZE(seconds); i++) {
		ASSERT_TRUE(watch_start(&watch, self->clock));
		ASSERT_TRUE(step_wall_clock(seconds[i]));
		ASSERT_TRUE(watch_saw(&watch, CHANGE_STEP));
		EXPECT_EQ(watch.before.steps + 1, watch.after.steps);
		EXPECT_TRUE(clocks_are_exact(self->clock));
		ASSERT_TRUE(readers_pass(ROUNDS));
	}
	EXPECT_TRUE(readers_stop());
}

TEST_F(machine, many_steps_leave_the_line_alone)
{
	const volatile struct rawclock_page *page = live_page(self->clock);
	uint64_t steps = page->snapshot.steps;
	uint32_t seq = page->line.seq;

	ASSERT_TRUE(readers_start(self->clock));
	for (int i = 0; i < 200; i++) {
		ASSERT_TRUE(step_wall_clock(i & 1 ? -1 : 1));
		ASSERT_TRUE(domains_are_bracketed(self->clock, 1));
	}
	EXPECT_TRUE(readers_pass(ROUNDS));
	EXPECT_TRUE(readers_stop());
	EXPECT_EQ(steps + 200, page->snapshot.steps);
	EXPECT_EQ(seq, page->line.seq);
}

TEST_F(machine, tai_offset_is_one_step)
{
	struct watch watch;

	ASSERT_TRUE(watch_start(&watch, self->clock));
	ASSERT_TRUE(set_tai_offset(self->host.ntp.tai + 37));
	ASSERT_TRUE(watch_saw(&watch, CHANGE_STEP));
	EXPECT_EQ(watch.before.steps + 1, watch.after.steps);
	EXPECT_TRUE(clocks_are_exact(self->clock));
}

static bool switch_is_seen(const struct rawclock *clock, const char *name)
{
	struct clocksource old = clocksource_current();
	struct watch watch;

	if (watch_start(&watch, clock) && clocksource_select(name) &&
	    watch_saw(&watch, CHANGE_GENERATION) && clocks_are_exact(clock) &&
	    readers_pass(ROUNDS))
		return true;
	return fail("on the switch from %s to %s", old.name, name);
}

TEST_F(machine, to_an_unreadable_clocksource_and_back)
{
	SKIP_IF(lacks_counter(self->clock));
	SKIP_IF(lacks_unreadable_clocksource());
	ASSERT_TRUE(readers_start(self->clock));
	ASSERT_TRUE(switch_is_seen(self->clock, clocksource_unreadable()));
	EXPECT_EQ(RAWCLOCK_SOURCE_SYSCALL, rawclock_source(self->clock));
	ASSERT_TRUE(switch_is_seen(self->clock, self->host.clocksource.name));
	EXPECT_EQ(RAWCLOCK_SOURCE_COUNTER, rawclock_source(self->clock));
	EXPECT_TRUE(readers_stop());
}

TEST_F(machine, between_every_pair_of_clocksources)
{
	struct clocksource list[MAX_CLOCKSOURCES];
	int count = clocksource_list(list);

	if (count < 2)
		SKIP(return, "there is one clocksource");
	ASSERT_TRUE(readers_start(self->clock));
	for (int i = 0; i < count; i++) {
		note("clocksource %s", list[i].name);
		ASSERT_TRUE(clocksource_select(list[i].name));
		for (int j = i + 1; j < count; j++) {
			ASSERT_TRUE(switch_is_seen(self->clock, list[j].name));
			ASSERT_TRUE(switch_is_seen(self->clock, list[i].name));
		}
	}
	EXPECT_TRUE(readers_stop());
}

TEST_F(machine, only_a_change_of_state_is_logged)
{
	int log = log_open();
	char text[256];

	SKIP_IF(lacks_counter(self->clock));
	SKIP_IF(lacks_unreadable_clocksource());
	ASSERT_LE(0, log);

	snprintf(text, sizeof(text), "rawclock: not ready on clocksource %s",
		 clocksource_unreadable());
	ASSERT_TRUE(clocksource_select(clocksource_unreadable()));
	ASSERT_TRUE(log_wait_for(log, text));

	snprintf(text, sizeof(text), "rawclock: ready on clocksource %s",
		 self->host.clocksource.name);
	ASSERT_TRUE(clocksource_select(self->host.clocksource.name));
	ASSERT_TRUE(log_wait_for(log, text));

	ASSERT_TRUE(step_wall_clock(1));
	ASSERT_TRUE(set_frequency_ppm(100));
	ASSERT_TRUE(wait_for_ticks(self->clock, 20));
	EXPECT_TRUE(log_is_quiet(log));
}

TEST_F(machine, cpu_hotplug)
{
	uint64_t generation = live_page(self->clock)->line.generation;
	int cpu = cpu_removable();

	if (cpu < 0)
		SKIP(return, "no CPU can go offline");
	ASSERT_TRUE(readers_start(self->clock));
	for (int i = 0; i < 6; i++) {
		ASSERT_TRUE(cpu_set_online(cpu, i & 1));
		ASSERT_TRUE(readers_pass(ROUNDS));
		EXPECT_TRUE(clocks_are_exact(self->clock));
	}
	EXPECT_TRUE(readers_stop());
	ASSERT_TRUE(pin_to_cpu(cpu));
	EXPECT_TRUE(clocks_are_exact(self->clock));
	EXPECT_EQ(generation, live_page(self->clock)->line.generation);
}

TEST_HARNESS_MAIN
