// SPDX-License-Identifier: GPL-2.0-only
/* The module's line, snapshot and events, in cases that no guest can stage. */
#include "kselftest_harness.h"

#include "harness/fixtures/random.h"
#include "harness/fixtures/timekeeper.h"

static struct clocksource tsc = { "tsc", RAWCLOCK_COUNTER_TSC, ~0ULL, 6710887,
				  24 };
static struct clocksource twin = { "twin", RAWCLOCK_COUNTER_TSC, ~0ULL, 6710887,
				   24 };
static struct clocksource acpi_pm = { "acpi_pm", 0, 0xffffff, 2343484437, 23 };
static struct clocksource timer = { "timer", RAWCLOCK_COUNTER_CNTVCT,
				    ~0ULL >> 8, 699050667, 24 };

/* The hardware's count, before its mask. */
static uint64_t counter;

void rawclock_sample(struct clocksource *source, struct rawclock_sample *sample)
{
	*sample = (struct rawclock_sample){ .before = counter & source->mask,
					    .after = counter & source->mask };
}

FIXTURE(clock)
{
	struct timekeeper tk;
	struct rawclock_page *page;
};

FIXTURE_SETUP(clock)
{
	counter = 1ULL << 40;
	timekeeper_init(&self->tk, &tsc, counter);
	self->tk.now.sched_unstable = true;
	self->page = self->tk.fixture.page;
	ASSERT_TRUE(timekeeper_update(&self->tk));
}

FIXTURE_TEARDOWN(clock)
{
	fixture_destroy(&self->tk.fixture);
}

/* As in the kernel, the update comes a little after its cycle_last. */
static bool tick(struct timekeeper *tk, uint64_t cycles)
{
	counter += cycles;
	timekeeper_advance(tk, counter - cycles / 4);
	return timekeeper_update(tk);
}

static bool switch_to(struct timekeeper *tk, struct clocksource *source,
		      uint64_t at)
{
	counter = at;
	timekeeper_switch(tk, source, at);
	return timekeeper_update(tk);
}

static bool is_exact(const struct timekeeper *tk)
{
	const struct rawclock_page *page = tk->fixture.page;
	const struct rawclock_page_snapshot *snap = &page->snapshot;
	uint64_t mono = timekeeper_read(tk, &tk->now.mono, counter);

	return !rawclock_page_check(page) &&
	       snap->generation == page->line.generation &&
	       (page->line.reason ||
		snap->cycles == (counter & tk->now.mask)) &&
	       snap->raw == timekeeper_read(tk, &tk->now.raw, counter) &&
	       snap->raw == rawclock_fold_at(&page->line.fold, snap->cycles) &&
	       snap->monotonic == mono &&
	       snap->boottime == mono + tk->now.offs_boot &&
	       snap->realtime == mono + tk->now.offs_real &&
	       snap->tai == mono + tk->now.offs_tai;
}

TEST_F(clock, ticks_and_dither_leave_the_line_unwritten)
{
	struct clocksource *sources[] = { &twin, &acpi_pm, &timer };
	uint64_t seed = 1;

	for (size_t i = 0; i < ARRAY_SIZE(sources); i++) {
		uint64_t longest = sources[i]->mask >> 2 & 0xffffffffff;
		uint32_t seq;

		ASSERT_TRUE(switch_to(&self->tk, sources[i], 12345));
		seq = self->page->line.seq;
		for (int n = 0; n < 100000; n++) {
			self->tk.now.mono.mult = sources[i]->mult + n % 2;
			ASSERT_FALSE(
				tick(&self->tk, random_scale(&seed, longest)));
			ASSERT_TRUE(is_exact(&self->tk));
		}
		EXPECT_EQ(seq, self->page->line.seq);
	}
}

TEST_F(clock, slopes_and_steps_are_events_within_a_generation)
{
	const struct rawclock_page_snapshot *snap = &self->page->snapshot;
	uint64_t *offsets[] = { &self->tk.now.offs_real,
				&self->tk.now.offs_boot,
				&self->tk.now.offs_tai };
	struct rawclock_page_snapshot first = *snap;

	self->tk.now.mono.mult = ++self->tk.now.ntp_mult;
	EXPECT_TRUE(tick(&self->tk, 1000));
	EXPECT_EQ(first.events + 1, snap->events);
	EXPECT_EQ(snap->raw, snap->event_raw);
	EXPECT_EQ(first.step_raw, snap->step_raw);

	for (size_t i = 0; i < ARRAY_SIZE(offsets); i++) {
		*offsets[i] -= 1;
		EXPECT_TRUE(tick(&self->tk, 1000));
		EXPECT_EQ(first.steps + 1 + i, snap->steps);
		EXPECT_EQ(snap->raw, snap->step_raw);
		EXPECT_TRUE(is_exact(&self->tk));
	}
	EXPECT_EQ(first.generation, snap->generation);
}

TEST_F(clock, the_least_break_is_a_new_generation)
{
	uint64_t generation = self->page->line.generation;

	self->tk.now.raw.frac++;
	EXPECT_TRUE(tick(&self->tk, 1000));
	EXPECT_EQ(++generation, self->page->line.generation);

	timekeeper_advance(&self->tk, counter);
	EXPECT_TRUE(switch_to(&self->tk, &tsc, 7));
	EXPECT_EQ(++generation, self->page->line.generation);
	EXPECT_TRUE(is_exact(&self->tk));

	EXPECT_TRUE(switch_to(&self->tk, &twin, 7));
	EXPECT_EQ(++generation, self->page->line.generation);
	EXPECT_STREQ("twin", self->page->line.name);
}

TEST_F(clock, a_lagging_cpu_is_clamped_as_in_the_kernel)
{
	uint64_t raw = self->page->snapshot.raw;

	counter -= 50;
	EXPECT_FALSE(timekeeper_update(&self->tk));
	EXPECT_EQ(raw, self->page->snapshot.raw);
}

TEST_F(clock, a_read_past_half_a_wrap_stands_still_as_the_kernel_does)
{
	struct rawclock_page_snapshot snapshot;
	struct rawclock_sample sample = { .before = acpi_pm.mask / 2 };

	switch_to(&self->tk, &acpi_pm, 0);
	rawclock_snapshot_at(&self->tk.writer, &sample, &snapshot);
	EXPECT_EQ(timekeeper_read(&self->tk, &self->tk.now.raw, sample.before),
		  snapshot.raw);

	sample.before++;
	rawclock_snapshot_at(&self->tk.writer, &sample, &snapshot);
	EXPECT_EQ(self->page->snapshot.raw, snapshot.raw);
}

TEST_F(clock, readers_never_meet_a_wrap)
{
	struct clocksource *sources[] = { &twin, &timer };

	for (size_t i = 0; i < ARRAY_SIZE(sources); i++) {
		switch_to(&self->tk, sources[i], sources[i]->mask - 999500);
		for (int n = 0; n < 2000; n++) {
			ASSERT_TRUE(is_exact(&self->tk));
			ASSERT_EQ(n < 1000 ? RAWCLOCK_REASON_WRAP : 0,
				  self->page->line.reason);
			tick(&self->tk, 1000);
		}
		EXPECT_EQ(RAWCLOCK_MODE_READY(sources[i]->counter),
			  self->page->line.mode);
	}
}

static void spoil(struct timekeeper *tk, int how)
{
	if (how == 0)
		tk->now.raw.mult = 0;
	else if (how == 1)
		tk->now.raw.shift = tk->now.mono.shift = 64;
	else if (how == 2)
		tk->now.mono.cycle_last++;
	else if (how == 3)
		tk->now.raw.ns--;
	else
		tk->writer.fault = "found outside the update";
}

TEST(an_inconsistency_is_one_event_and_not_ready_for_good)
{
	for (int how = 0; how < 5; how++) {
		struct rawclock_reading good;
		struct rawclock_page *page;
		struct timekeeper tk;

		timekeeper_init(&tk, &tsc, counter);
		page = tk.fixture.page;
		timekeeper_update(&tk);
		good = tk.now;
		spoil(&tk, how);
		EXPECT_TRUE(timekeeper_update(&tk));
		tk.now = good;
		EXPECT_FALSE(tick(&tk, 1000));

		EXPECT_NE(NULL, tk.writer.fault);
		EXPECT_EQ(RAWCLOCK_REASON_FAULT, page->line.reason);
		EXPECT_EQ(RAWCLOCK_STATE_NOT_READY, page->line.mode);
		EXPECT_EQ(RAWCLOCK_STATE_NOT_READY, page->sched.mode);
		EXPECT_EQ(RAWCLOCK_STATE_NOT_READY, page->snapshot.mode);
		EXPECT_EQ(0, rawclock_page_check(page));
		fixture_destroy(&tk.fixture);
	}
}

TEST_HARNESS_MAIN
