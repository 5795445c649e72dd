// SPDX-License-Identifier: GPL-2.0-only
/* Conversions against the kernel's formula in 128 bits, on random lines. */
#include "kselftest_harness.h"

#include "line.h"
#include "harness/fixtures/fixture.h"
#include "harness/fixtures/random.h"

#define LINES 20000
#define CENTURY_NS (100 * 31557600ULL * 1000000000)

static __int128 reference(const struct rawclock_line *line, uint64_t cycles)
{
	__int128 delta = (__int128)cycles - line->cycles;

	return line->ns + ((delta * line->mult + line->frac) >> line->shift);
}

static struct rawclock_line random_line(uint64_t *seed)
{
	struct rawclock_line line = { .cycles = random_u64(seed) };

	line.ns = random_scale(seed, UINT64_MAX);
	line.shift = random_u64(seed) % (RAWCLOCK_MAX_SHIFT + 1);
	line.mult =
		1 + (random_u64(seed) % UINT32_MAX >> random_u64(seed) % 32);
	line.frac = random_u64(seed) % (1ULL << line.shift);
	return line;
}

/* Up to a century from the anchor, or as far as the counter goes. */
static uint64_t random_cycles(uint64_t *seed, const struct rawclock_line *line,
			      bool after)
{
	__int128 century = ((__int128)CENTURY_NS << line->shift) / line->mult;
	uint64_t room = after ? UINT64_MAX - line->cycles : line->cycles;
	uint64_t limit = century < room ? (uint64_t)century : room;
	uint64_t delta = limit - random_scale(seed, limit);

	if (random_u64(seed) % 2)
		delta = limit - delta;
	return after ? line->cycles + delta : line->cycles - delta;
}

TEST(to_ns_matches_the_reference_on_both_sides)
{
	uint64_t seed = 1;

	for (int i = 0; i < LINES; i++) {
		struct rawclock_line line = random_line(&seed);

		for (int j = 0; j < 50; j++) {
			uint64_t cycles = random_cycles(&seed, &line, j % 2);

			ASSERT_EQ((uint64_t)reference(&line, cycles),
				  rawclock_line_to_ns(&line, cycles));
		}
	}
}

TEST(a_century_at_3_ghz_needs_all_64_bits)
{
	struct rawclock_line line = { .ns = 7, .mult = 5592405, .shift = 24 };
	uint64_t cycles = 3 * CENTURY_NS;

	ASSERT_GT(cycles, (uint64_t)INT64_MAX);
	EXPECT_EQ((uint64_t)reference(&line, cycles),
		  rawclock_line_to_ns(&line, cycles));
}

TEST(to_cycles_gives_the_first_value_that_reaches_the_time)
{
	uint64_t seed = 2;

	for (int i = 0; i < 10 * LINES; i++) {
		struct rawclock_line line = random_line(&seed);
		__int128 ns =
			reference(&line, random_cycles(&seed, &line, i % 2));
		uint64_t cycles;

		ns -= i % 3;
		if (ns < 0 || ns > UINT64_MAX)
			continue;
		cycles = rawclock_line_to_cycles(&line, (uint64_t)ns);
		ASSERT_TRUE(reference(&line, cycles) >= ns);
		ASSERT_TRUE(!cycles || reference(&line, cycles - 1) < ns);
	}
}

TEST(to_cycles_saturates)
{
	struct rawclock_line line = { .ns = 1000, .mult = 1, .shift = 8 };

	EXPECT_EQ(0, rawclock_line_to_cycles(&line, 5));
	EXPECT_EQ(UINT64_MAX, rawclock_line_to_cycles(&line, UINT64_MAX));
}

TEST(arrays_equal_single_values_at_any_length_and_alignment)
{
	uint64_t seed = 3, in[48], out[48], scalar[48], back[48];

	for (int i = 0; i < LINES; i++) {
		struct rawclock_line line = random_line(&seed);
		size_t count = i % 41, start = i % 5;

		for (size_t j = 0; j < ARRAY_SIZE(in); j++) {
			in[j] = random_cycles(&seed, &line, j % 2);
			out[j] = j;
		}
		rawclock_line_to_ns_array(&line, in + start, out + start,
					  count);
		rawclock_line_to_ns_scalar(&line, in + start, scalar, count);
		rawclock_line_to_cycles_array(&line, scalar, back, count);
		for (size_t j = 0; j < count; j++) {
			ASSERT_EQ((uint64_t)reference(&line, in[start + j]),
				  out[start + j]);
			ASSERT_EQ(scalar[j], out[start + j]);
			ASSERT_EQ(rawclock_line_to_cycles(&line, scalar[j]),
				  back[j]);
		}
		ASSERT_EQ(start + count, out[start + count]);

		rawclock_line_to_ns_array(&line, in + start, in + start, count);
		ASSERT_EQ(0, memcmp(in + start, scalar, count * sizeof(*in)));
	}
}

/* Fast lines take the inline path and slow ones the library's. */
TEST(now_lies_on_the_line_between_two_counter_reads)
{
	struct fixture fixture;
	struct rawclock *clock;
	uint64_t seed = 4;

	fixture_create(&fixture, FIXTURE_NATIVE, 0);
	clock = fixture_open(&fixture);
	for (int i = 0; i < LINES; i++) {
		struct rawclock_line line = random_line(&seed);
		uint64_t before, now, after, start;

		fixture_set_line(&fixture, line.cycles, line.ns, line.frac,
				 line.mult, line.shift);
		before = rawclock_arch_counter(1);
		now = i % 2 ? rawclock_now(clock) : rawclock_now_slow(clock);
		after = rawclock_arch_counter(1);
		start = (uint64_t)reference(&line, before);
		ASSERT_LE(now - start,
			  (uint64_t)reference(&line, after) - start);
	}
	rawclock_close(clock);
}

#ifdef __x86_64__
/* With a scale of 0, a hypervisor's counter stands still at its offset. */
TEST(reads_of_a_hypervisors_counter_are_exact)
{
	const uint32_t periods[] = { 1, 100 };
	struct rawclock *clock;
	struct fixture f;
	uint64_t seed = 7;

	fixture_create(&f, RAWCLOCK_COUNTER_PVCLOCK, 0);
	clock = fixture_open(&f);
	fixture_pvclock(&f)->mult = 0;
	fixture_hvclock(&f)->sequence = 1;
	for (int i = 0; i < LINES; i++) {
		struct rawclock_line line = random_line(&seed);
		uint64_t cycles, ns, generation;

		/* Half of the lines have the slope of a real hypervisor. */
		if (i & 1) {
			line.shift = 23;
			line.mult = periods[i >> 1 & 1] << line.shift;
			line.frac %= 1U << line.shift;
		}
		line.cycles >>= 1;
		cycles = random_cycles(&seed, &line, false);
		fixture_set_line(&f, line.cycles, line.ns, line.frac, line.mult,
				 line.shift);
		fixture_set_mode(&f, RAWCLOCK_MODE_READY(
					     i & 4 ? RAWCLOCK_COUNTER_PVCLOCK :
						     RAWCLOCK_COUNTER_HVCLOCK));
		fixture_pvclock(&f)->ns = cycles;
		fixture_hvclock(&f)->offset = cycles;

		ASSERT_EQ((uint64_t)reference(&line, cycles),
			  rawclock_now(clock));
		ASSERT_EQ(0,
			  rawclock_gettime_relaxed(clock, RAWCLOCK_PERF, &ns));
		ASSERT_EQ((uint64_t)reference(&line, cycles),
			  ns - FIXTURE_OFFSET(RAWCLOCK_PERF));
		ASSERT_EQ(0, rawclock_counter_relaxed(clock, &ns, &generation));
		ASSERT_EQ(cycles, ns);
	}
	rawclock_close(clock);
	fixture_destroy(&f);
}
#endif

TEST(absurd_lines_are_named)
{
	struct rawclock_line line = { .mult = 1, .shift = 32, .frac = ~0U };

	EXPECT_EQ(0, rawclock_line_check(&line));
	line.shift = 31;
	EXPECT_EQ(-EDOM, rawclock_line_check(&line));
	line.shift = 33;
	EXPECT_EQ(-EDOM, rawclock_line_check(&line));
	line = (struct rawclock_line){ .shift = 24 };
	EXPECT_EQ(-EDOM, rawclock_line_check(&line));
}

TEST_HARNESS_MAIN
