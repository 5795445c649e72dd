// SPDX-License-Identifier: GPL-2.0-only
/* What holds for every run of the clocks, on seeded random ones; and how costs grow. */
#include <malloc.h>
#include <time.h>

#include <kselftest_harness.h>

#include "clocklog/reader.h"
#include "harness/fixtures/sim.h"
#include "open.h"

#define RUNS 150
#define ACTIONS 120
#define SWEEP 2000
#define DAY_SECONDS 86400

static struct sim sim;

static int pick(int low, int high)
{
	return low + rand_r(&sim.seed) % (high - low + 1);
}

/* With @wild, also what makes times ambiguous, and events that no snapshot follows. */
static void act(bool wild)
{
	static const char *const counters[] = { "tsc", "arm", "hpet" };

	switch (pick(0, wild ? 11 : 7)) {
	case 0 ... 2:
		sim_word(&sim, "slew", pick(-500, 500));
		break;
	case 3:
		sim_word(&sim, "step", pick(1, 5000));
		break;
	case 4:
		sim_word(&sim, "sleep", pick(1, 5000));
		break;
	case 8:
		sim_word(&sim, pick(0, 3) ? "step" : "tai", -pick(1, 2000));
		break;
	case 9:
		sim_word(&sim, "restart", pick(1, 5000));
		break;
	case 10:
		sim_word(&sim, counters[pick(0, 2)], 0);
		break;
	case 11:
		sim_word(&sim, "slew", pick(-100000, 100000));
		break;
	default:
		break;
	}
}

static void make_run(unsigned int seed, bool wild)
{
	sim_start(&sim, seed);
	sim_script(&sim, "snap");
	for (int i = 0; i < ACTIONS; i++) {
		for (int half = 0; half < 2; half++) {
			sim_word(&sim, "run", pick(1, 250));
			sim_word(&sim, "mark", 0);
			sim_word(&sim, "run", pick(1, 250));
			if (!half)
				act(wild);
		}
		if (!wild || pick(0, 2))
			sim_word(&sim, "snap", 0);
	}
	sim_script(&sim, "snap");
}

static struct timeline *open_pair(int from, int to)
{
	struct timeline *timeline;

	timeline = open_timeline(sim.path, sim_names[from], sim_names[to]);
	if (!timeline)
		abort();
	return timeline;
}

/* A wall time that only a step which the log missed could have shown. */
static bool is_beyond_the_log(int from, const int64_t *mark)
{
	struct timeline *back;
	int64_t value;
	bool beyond;

	if (from == RAWCLOCK_RAW)
		return false;
	back = open_pair(RAWCLOCK_RAW, from);
	beyond = timeline_convert(back, mark[RAWCLOCK_RAW], &value) ==
		 TIMELINE_UNRESOLVED;
	timeline_close(back);
	return beyond;
}

TEST(a_result_is_within_its_bound_or_refused)
{
	int converted = 0, refused = 0;

	for (int seed = 0; seed < RUNS; seed++) {
		make_run(seed, true);
		for (int i = 0; i < sim.mark_count; i += 3) {
			int from = pick(0, SIM_CYCLES);
			int to = pick(0, RAWCLOCK_FTRACE);
			struct timeline *timeline = open_pair(from, to);
			const int64_t *mark = sim.marks[i];
			int64_t value;

			if (timeline_convert(timeline, mark[from], &value)) {
				refused++;
			} else if (llabs(value - mark[to]) <=
				   timeline_bound(timeline)) {
				converted++;
			} else if (!is_beyond_the_log(from, mark)) {
				ksft_print_msg("seed %d, mark %d, %s to %s\n",
					       seed, i, sim_names[from],
					       sim_names[to]);
				ASSERT_TRUE(false);
			}
			timeline_close(timeline);
		}
		sim_stop(&sim);
	}
	EXPECT_GT(refused, 0);
	EXPECT_GT(converted, 2 * refused);
}

static bool is_sched(int domain)
{
	return domain == RAWCLOCK_PERF || domain == RAWCLOCK_FTRACE;
}

TEST(there_and_back_returns_within_rounding)
{
	for (int seed = 0; seed < RUNS; seed++) {
		int from = seed % SIM_DOMAINS;
		int to = seed / SIM_DOMAINS % SIM_DOMAINS;
		struct timeline *there, *back;

		make_run(seed, false);
		there = open_pair(from, to);
		back = open_pair(to, from);
		for (int i = 0; i < sim.mark_count; i++) {
			int64_t start = sim.marks[i][from], far, again;

			ASSERT_EQ(0, timeline_convert(there, start, &far));
			ASSERT_EQ(0, timeline_convert(back, far, &again));
			ASSERT_LE(llabs(again - start),
				  from == SIM_CYCLES ? 9 : 2);
		}
		/* With one event at most between snapshots, the promise holds. */
		ASSERT_TRUE(timeline_bound(there) <= 1000 || is_sched(from) ||
			    is_sched(to));
		timeline_close(there);
		timeline_close(back);
		sim_stop(&sim);
	}
}

static bool keeps_order(struct timeline *timeline, int64_t low, int64_t high)
{
	int64_t previous = INT64_MIN, value;

	for (int64_t at = low; at < high; at++) {
		if (timeline_convert(timeline, at, &value))
			continue;
		if (value < previous)
			return false;
		previous = value;
	}
	return true;
}

TEST(order_is_kept_across_every_joint)
{
	for (int seed = 0; seed < SIM_DOMAINS * SIM_DOMAINS; seed++) {
		int from = seed % SIM_DOMAINS, to = seed / SIM_DOMAINS;
		struct timeline *timeline;

		sim_start(&sim, seed);
		for (int i = 0; i < ACTIONS; i++) {
			sim_script(&sim, "snap mark");
			sim_word(&sim, "run", pick(1, 500));
			act(false);
			sim_script(&sim, "mark");
			sim_word(&sim, "run", pick(1, 500));
		}
		timeline = open_pair(from, to);
		for (int i = 0; i < sim.mark_count; i++)
			ASSERT_TRUE(keeps_order(timeline,
						sim.marks[i][from] - SWEEP,
						sim.marks[i][from] + SWEEP));
		timeline_close(timeline);
		sim_stop(&sim);
	}
}

TEST(a_result_does_not_depend_on_the_values_before)
{
	struct timeline *warm;

	make_run(1, true);
	warm = open_pair(RAWCLOCK_REALTIME, SIM_CYCLES);
	for (int i = 0; i < sim.mark_count; i++) {
		struct timeline *cold;
		int64_t value = sim.marks[i][RAWCLOCK_REALTIME], a = 0, b = 0;

		cold = open_pair(RAWCLOCK_REALTIME, SIM_CYCLES);
		ASSERT_EQ(timeline_convert(cold, value, &a),
			  timeline_convert(warm, value, &b));
		ASSERT_EQ(a, b);
		timeline_close(cold);
	}
}

TEST(a_loaded_log_holds_every_sample_of_its_file)
{
	static struct log_reader reader;
	static struct report report;

	for (int seed = 0; seed < RUNS; seed++) {
		struct sample_cursor cursor;
		struct sample read, kept;
		struct history *log;
		struct binfile in;

		make_run(seed, true);
		log = history_load(sim.path, &report);
		ASSERT_NE(NULL, log);
		ASSERT_EQ(0, binfile_open(&in, sim.path, &report));
		log_reader_init(&reader, &in);
		sample_cursor_init(&cursor, &log->samples);
		while (log_reader_next(&reader, &read) > 0) {
			read.offset = 0;
			ASSERT_TRUE(sample_cursor_next(&cursor, &kept));
			ASSERT_EQ(0, memcmp(&read, &kept, sizeof(read)));
		}
		ASSERT_FALSE(sample_cursor_next(&cursor, &kept));
		binfile_close(&in);
		history_free(log);
		sim_stop(&sim);
	}
}

static long record_seconds(int seconds, const char *each)
{
	sim_start(&sim, 1);
	sim_script(&sim, "slew:21 run:100 mark");
	for (int i = 0; i < seconds; i++)
		sim_script(&sim, each);
	return ftell(sim.file);
}

TEST(a_day_takes_under_10_MB)
{
	long steady = record_seconds(DAY_SECONDS, "snap run:1000");
	long tuned = record_seconds(DAY_SECONDS,
				    "snap run:600 slew:22 snap run:400");

	ksft_print_msg("%ld bytes, or %ld with an event each second\n", steady,
		       tuned);
	EXPECT_LT(steady, 5000000);
	EXPECT_LT(tuned, 10000000);
}

static size_t heap_used(void)
{
	struct mallinfo2 heap = mallinfo2();

	return heap.uordblks + heap.hblkhd;
}

static void put_varints(FILE *file, const uint64_t *values, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint64_t value = values[i];

		for (; value > 0x7f; value >>= 7)
			fputc((int)(value & 0x7f) | 0x80, file);
		fputc((int)value, file);
	}
}

/* A Go trace with a partition each second, of one sync batch each. */
static long trace_seconds(int seconds)
{
	record_seconds(0, "");
	fwrite("go 1.26 trace\0\0", 16, 1, sim.file);
	for (uint64_t i = 0; i < seconds; i++) {
		uint64_t ns = sim.marks[0][RAWCLOCK_MONOTONIC] + i * 1000 * MS;
		const uint64_t sync[] = { 50, 8, 15625000, 51, 0, ns, i, 0 };
		uint64_t header[] = { 1, i + 1, 0, ns / 64, 0 };

		/* The header ends in the length of what follows. */
		for (size_t j = 0; j < ARRAY_SIZE(sync); j++)
			header[4] += (70 - __builtin_clzll(sync[j] | 1)) / 7;
		put_varints(sim.file, header, ARRAY_SIZE(header));
		put_varints(sim.file, sync, ARRAY_SIZE(sync));
	}
	fflush(sim.file);
	return ftell(sim.file);
}

static long log_seconds(int seconds)
{
	return record_seconds(seconds, "snap run:1000");
}

struct cost {
	clock_t time;
	size_t memory;
	long file;
};

/* The least CPU time of several tries, which load on the machine hardly moves. */
static struct cost measure(long (*make)(int seconds), int from, int seconds)
{
	struct cost cost = { .file = make(seconds) };

	for (int try = 0; try < 5; try++) {
		size_t before = heap_used();
		clock_t spent = clock();
		struct timeline *timeline = open_pair(from, RAWCLOCK_REALTIME);
		int64_t value;

		for (int i = 1; i < seconds; i++) {
			value = sim.marks[0][from] +
				pick(0, seconds - 2) * 1000 * MS;
			if (timeline_convert(timeline, value, &value))
				abort();
		}
		spent = clock() - spent;
		cost.time = try && cost.time < spent ? cost.time : spent;
		cost.memory = heap_used() - before;
		timeline_close(timeline);
	}
	return cost;
}

/* Returns the cost of the larger input. */
static struct cost expect_linear(struct __test_metadata *_metadata,
				 long (*make)(int seconds), int from)
{
	struct cost small = measure(make, from, DAY_SECONDS / 4);
	struct cost large = measure(make, from, DAY_SECONDS / 4 * 10);

	/* Quadratic would be 100. */
	EXPECT_LT(large.time, 40 * small.time);
	EXPECT_LT(large.memory, 20 * small.memory);
	return large;
}

TEST(time_and_memory_grow_linearly_with_a_log)
{
	struct cost cost = expect_linear(_metadata, log_seconds, RAWCLOCK_RAW);

	/* Up to half of an array is room to grow, which takes no pages. */
	EXPECT_LT(cost.memory, 2 * cost.file);
}

TEST(a_loaded_log_takes_less_memory_than_its_file)
{
	static struct report report;
	long file = log_seconds(DAY_SECONDS);
	size_t before = heap_used();
	struct history *log = history_load(sim.path, &report);

	ASSERT_NE(NULL, log);
	ksft_print_msg("%zu bytes for a file of %ld\n", log->samples.size,
		       file);
	EXPECT_LT(heap_used() - before, file);
	history_free(log);
}

TEST(time_and_memory_grow_linearly_with_a_go_trace)
{
	expect_linear(_metadata, trace_seconds, RAWCLOCK_MONOTONIC);
}

TEST_HARNESS_MAIN
