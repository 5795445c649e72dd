// SPDX-License-Identifier: GPL-2.0-only
/* The module's perf and ftrace lines against simulated scheduler clocks. */
#include "kselftest_harness.h"

#include "harness/fixtures/random.h"
#include "harness/fixtures/timekeeper.h"

#define TICK_NS 4000000
#define PERF_OFFSET_NS (-570000000LL)

/**
 * struct world - a machine whose true time is known
 * @source: its counter
 * @ppb: how much faster the scheduler clock runs than raw
 * @step: the scheduler clock's resolution, in nanoseconds
 * @ns: the true time
 * @jump: added to the scheduler clock
 * @seed: for the time that each read takes
 */
static struct world {
	struct clocksource source;
	int64_t ppb;
	uint64_t step;
	uint64_t ns;
	int64_t jump;
	uint64_t seed;
} world;

static uint64_t counter(void)
{
	return ((unsigned __int128)world.ns << world.source.shift) /
	       world.source.mult;
}

static uint64_t sched_clock(void)
{
	uint64_t ns = world.ns + (int64_t)world.ns / 1000 * world.ppb / 1000000;

	return ns / world.step * world.step + world.jump;
}

/* A read takes 20 ns, but now and then the vCPU is stopped for a while. */
static void pass_time(void)
{
	world.ns += random_u64(&world.seed) % 1000 ? 20 : 50000;
}

void rawclock_sample(struct clocksource *source, struct rawclock_sample *sample)
{
	sample->before = counter();
	pass_time();
	sample->ftrace = sched_clock();
	pass_time();
	sample->perf = sched_clock() + PERF_OFFSET_NS;
	pass_time();
	sample->after = counter();
}

static void tick(struct timekeeper *tk, uint64_t ns)
{
	world.ns += ns;
	timekeeper_advance(tk, counter());
	timekeeper_update(tk);
}

static bool is_ready(const struct timekeeper *tk)
{
	return RAWCLOCK_MODE_STATE(tk->fixture.page->sched.mode) ==
	       RAWCLOCK_STATE_READY;
}

static bool is_within_bound(const struct rawclock_page_sched *sched)
{
	int64_t ftrace =
		sched_clock() - rawclock_fold_at(&sched->ftrace, counter());
	int64_t perf = sched_clock() + PERF_OFFSET_NS -
		       rawclock_fold_at(&sched->perf, counter());

	return llabs(ftrace) <= sched->error && llabs(perf) <= sched->error;
}

FIXTURE(machine)
{
	struct timekeeper tk;
	const struct rawclock_page_sched *sched;
};

FIXTURE_VARIANT(machine)
{
	uint32_t mult;
	int64_t ppb;
	uint64_t step;
};

FIXTURE_VARIANT_ADD(machine, tsc){ 6710887, 60, 1 };
FIXTURE_VARIANT_ADD(machine, fast_sched_clock){ 6710887, 900, 1 };
FIXTURE_VARIANT_ADD(machine, slow_sched_clock){ 6710887, -900, 1 };
FIXTURE_VARIANT_ADD(machine, coarse_sched_clock){ 6710887, -300, 100 };
FIXTURE_VARIANT_ADD(machine, coarse_counter){ 100 << 24, 300, 1 };
FIXTURE_VARIANT_ADD(machine, both_coarse){ 100 << 24, 0, 100 };

FIXTURE_SETUP(machine)
{
	world = (struct world){
		.source = { "counter", FIXTURE_NATIVE, ~0ULL, variant->mult,
			    24 },
		.ppb = variant->ppb,
		.step = variant->step,
		.ns = 10000000000,
	};
	timekeeper_init(&self->tk, &world.source, counter());
	self->sched = &self->tk.fixture.page->sched;
	tick(&self->tk, 0);
}

FIXTURE_TEARDOWN(machine)
{
	fixture_destroy(&self->tk.fixture);
}

TEST_F(machine, stays_in_bound_and_never_steps_back)
{
	uint64_t generation = self->sched->generation;
	uint32_t seq = self->sched->seq;
	int ticks = 200000;

	for (int n = 0; n < ticks; n++) {
		struct rawclock_page_sched before = *self->sched;

		/* An idle kernel makes no update for a minute. */
		tick(&self->tk, n % 5000 ? 0 : 60000000000);
		ASSERT_TRUE(is_ready(&self->tk));
		ASSERT_LT(self->sched->error, 1000);
		ASSERT_EQ(before.perf.rate, self->sched->perf.rate);
		ASSERT_GE((int64_t)(self->sched->perf.ns - before.perf.ns), 0);
		ASSERT_GE((int64_t)(self->sched->ftrace.ns - before.ftrace.ns),
			  0);
		ASSERT_TRUE(is_within_bound(self->sched));
		world.ns += random_u64(&world.seed) % (5 * TICK_NS);
		ASSERT_TRUE(is_within_bound(self->sched));
	}
	EXPECT_EQ(generation, self->sched->generation);
	EXPECT_LT((self->sched->seq - seq) / 2, ticks / 2);
}

TEST_F(machine, a_jump_is_a_new_generation_after_a_probation)
{
	for (int sign = -1; sign <= 1; sign += 2) {
		uint64_t generation = self->sched->generation;

		world.jump += sign * 1000L;
		tick(&self->tk, TICK_NS);
		EXPECT_FALSE(is_ready(&self->tk));
		EXPECT_EQ(RAWCLOCK_UNBOUNDED, self->sched->error);
		for (int n = 0; n < 20; n++)
			tick(&self->tk, TICK_NS);
		EXPECT_TRUE(is_ready(&self->tk));
		EXPECT_NE(generation, self->sched->generation);
		EXPECT_TRUE(is_within_bound(self->sched));
	}
}

TEST_F(machine, a_clock_with_no_formula_stays_on_the_slow_path)
{
	int ready = 0;

	/* An unstable local_clock() follows NTP, here at 5 ppm below raw. */
	for (int n = 0; n < 100000; n++) {
		world.jump -= 20;
		tick(&self->tk, TICK_NS);
		ready += is_ready(&self->tk);
		ASSERT_TRUE(!is_ready(&self->tk) ||
			    is_within_bound(self->sched));
	}
	EXPECT_LT(ready, 100);
	EXPECT_EQ(RAWCLOCK_UNBOUNDED,
		  self->tk.fixture.page->snapshot.sched_error);
}

TEST_HARNESS_MAIN
