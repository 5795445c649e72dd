// SPDX-License-Identifier: GPL-2.0-only
/* Conversions across knees, steps and suspends, against a simulated kernel. */
#include <kselftest_harness.h>

#include "harness/fixtures/sim.h"
#include "open.h"

#define RAW RAWCLOCK_RAW
#define MONO RAWCLOCK_MONOTONIC
#define BOOT RAWCLOCK_BOOTTIME
#define REAL RAWCLOCK_REALTIME
#define TAI RAWCLOCK_TAI
#define PERF RAWCLOCK_PERF
#define FTRACE RAWCLOCK_FTRACE
#define CYCLES SIM_CYCLES
#define UTC SIM_DOMAINS

static struct sim sim;

static struct {
	int64_t value;
	uint64_t bound;
	char cause[512];
} result;

static void simulate(const char *script)
{
	sim_start(&sim, 1);
	sim_script(&sim, script);
}

static const char *name_of(int domain)
{
	return domain == UTC ? "utc" : sim_names[domain];
}

static int convert(int from, int to, int64_t value)
{
	struct timeline *timeline;
	int refusal;

	timeline = open_timeline(sim.path, name_of(from), name_of(to));
	if (!timeline)
		return -1;
	refusal = timeline_convert(timeline, value, &result.value);
	result.bound = timeline_bound(timeline);
	snprintf(result.cause, sizeof(result.cause), "%s",
		 timeline_cause(timeline));
	timeline_close(timeline);
	return refusal;
}

/* Every mark from @first on converts within its bound, which is under @limit. */
static void expect_within(struct __test_metadata *_metadata, int first,
			  int from, int to, uint64_t limit)
{
	ASSERT_LT(first, sim.mark_count);
	for (int i = first; i < sim.mark_count; i++) {
		ASSERT_EQ(TIMELINE_OK, convert(from, to, sim.marks[i][from]))
		TH_LOG("mark %d: %s", i, result.cause);
		ASSERT_LE(llabs(result.value - sim.marks[i][to]), result.bound)
		TH_LOG("mark %d, %s to %s", i, sim_names[from], sim_names[to]);
		ASSERT_LE(result.bound, limit);
	}
}

#define WITHIN(first, from, to, limit) \
	expect_within(_metadata, first, from, to, limit)

#define REFUSED(from, to, value, refusal, words)              \
	do {                                                  \
		EXPECT_EQ(refusal, convert(from, to, value)); \
		EXPECT_NE(NULL, strstr(result.cause, words))  \
		TH_LOG("%s", result.cause);                   \
	} while (0)

TEST(steady_clocks_convert_between_any_two)
{
	simulate(
		"slew:37 snap run:1 mark run:333 mark run:666 snap mark run:1000 snap");
	for (int from = 0; from < SIM_DOMAINS; from++)
		for (int to = 0; to < CYCLES; to++)
			WITHIN(0, from, to, 1000);
}

TEST(cycles_to_raw_is_exact)
{
	simulate(
		"arm snap run:7 mark slew:500 run:9999 mark run:1 hpet run:3 mark snap");
	WITHIN(0, CYCLES, RAW, 0);
	WITHIN(0, RAW, CYCLES, 0);

	simulate("snap mark run:5000 snap");
	for (int64_t i = 0, at = sim.marks[0][CYCLES]; i < 99; i++) {
		ASSERT_EQ(TIMELINE_OK,
			  convert(CYCLES, RAW, at + i * i * i * i));
		ASSERT_EQ(rawclock_line_to_ns(&sim.line, at + i * i * i * i),
			  result.value);
	}
}

TEST(clocks_that_ntp_bends_alike_convert_exactly)
{
	simulate(
		"tai:37000 snap run:100 slew:500 run:100 mark slew:-500 run:100 slew:3 run:9 mark snap");
	WITHIN(0, MONO, REAL, 0);
	WITHIN(0, TAI, BOOT, 0);
}

TEST(one_knee_is_found)
{
	/* A chord would be 125 us off at the knee. */
	simulate(
		"snap run:250 mark run:250 mark slew:500 run:250 mark run:250 snap");
	WITHIN(0, RAW, MONO, 1000);
	WITHIN(0, REAL, RAW, 1000);
	WITHIN(0, PERF, REAL, 1000);
}

TEST(a_knee_behind_a_step_is_found_by_the_slopes)
{
	simulate(
		"slew:-500 snap run:300 mark slew:500 run:300 mark run:1 step:5000 run:400 mark snap");
	WITHIN(0, RAW, REAL, 1000);
}

TEST(a_switch_and_the_slope_after_it_are_both_placed)
{
	simulate(
		"slew:500 snap run:500 mark slew:0 snap hpet run:4 mark slew:500 run:300 mark snap");
	WITHIN(0, RAW, MONO, 1000);
}

TEST(two_knees_widen_the_bound_up_to_the_second)
{
	simulate(
		"snap run:300 mark slew:500 run:300 mark slew:0 run:400 mark snap");
	WITHIN(0, RAW, MONO, 151000);
	WITHIN(2, RAW, MONO, 1000);
	convert(RAW, MONO, sim.marks[0][RAW]);
	EXPECT_GT(result.bound, 1000);
}

TEST(knees_that_cancel_out_still_widen_the_bound)
{
	simulate(
		"snap slew:100000 run:400 mark slew:-100000 run:400 slew:0 run:200 snap");
	WITHIN(0, RAW, MONO, 101 * MS);
}

TEST(distant_snapshots_widen_the_bound)
{
	simulate("snap run:1800000 mark run:1800000 snap");
	WITHIN(0, RAW, MONO, MS);
	EXPECT_GT(result.bound, 1000);
}

TEST(a_step_is_placed_to_the_nanosecond)
{
	simulate("snap run:400 step:3600000 mark run:600 snap");
	WITHIN(0, RAW, REAL, 1000);
	ASSERT_EQ(TIMELINE_OK, convert(RAW, REAL, sim.marks[0][RAW] - 1));
	EXPECT_LT(llabs(result.value + 3600000 * MS - sim.marks[0][REAL]),
		  1000);
	REFUSED(REAL, RAW, sim.marks[0][REAL] - MS, TIMELINE_SKIPPED,
		"never occurred");
}

TEST(a_wall_clock_set_back_is_ambiguous_just_where_it_repeats)
{
	simulate("snap run:1000 mark step:-300 mark run:1000 snap");
	EXPECT_EQ(TIMELINE_OK, convert(REAL, RAW, sim.marks[1][REAL] - 1000));
	REFUSED(REAL, RAW, sim.marks[1][REAL] + 1000, TIMELINE_AMBIGUOUS,
		"set back");
	REFUSED(TAI, MONO, sim.marks[0][TAI] - 1000, TIMELINE_AMBIGUOUS,
		"set back");
	EXPECT_EQ(TIMELINE_OK, convert(REAL, RAW, sim.marks[0][REAL] + 1000));
	WITHIN(1, RAW, REAL, 1000);
}

TEST(skipped_times_convert_once_the_clock_comes_back_to_them)
{
	simulate(
		"snap run:10 step:9000 snap run:10 snap step:-9000 run:500 mark snap");
	WITHIN(0, REAL, RAW, 1000);
}

TEST(two_steps_between_snapshots_leave_the_wall_clock_unknown)
{
	simulate(
		"snap run:300 step:5000 run:1 mark run:300 step:-5000 run:400 mark snap");
	REFUSED(RAW, REAL, sim.marks[0][RAW], TIMELINE_UNRESOLVED,
		"unresolved");
	REFUSED(REAL, RAW, SIM_START_REALTIME + MS, TIMELINE_UNRESOLVED,
		"unresolved");
	WITHIN(1, RAW, REAL, 1000);
	WITHIN(0, RAW, BOOT, 1000);
}

TEST(times_inside_a_suspend_are_refused)
{
	const int jumping[] = { BOOT, REAL, TAI, PERF, CYCLES };

	simulate(
		"slew:80 snap run:300 mark run:1 sleep:60000 run:1 mark run:50 snap");
	for (size_t i = 0; i < ARRAY_SIZE(jumping); i++) {
		int from = jumping[i];

		WITHIN(0, from, RAW, 1000);
		WITHIN(0, from, REAL, 1000);
		REFUSED(from, RAW,
			sim.marks[0][from] / 2 + sim.marks[1][from] / 2,
			TIMELINE_SUSPENDED, "suspend");
	}
}

TEST(a_suspend_accounted_late_leaves_the_time_before_it_known)
{
	simulate(
		"snap run:500 mark run:1 restart:0 run:90 late:60000 run:9 mark snap");
	WITHIN(0, RAW, BOOT, 1000);
	WITHIN(0, REAL, RAW, 1000);
	REFUSED(BOOT, RAW, sim.marks[0][BOOT] + 9000 * MS, TIMELINE_SUSPENDED,
		"suspend");
}

TEST(a_restarted_counter_is_ambiguous_where_it_repeats)
{
	simulate(
		"restart:10 snap run:200 mark run:300 mark run:1 restart:10 run:300 mark snap");
	REFUSED(CYCLES, RAW, sim.marks[0][CYCLES], TIMELINE_AMBIGUOUS,
		"restarted");
	ASSERT_EQ(TIMELINE_OK, convert(CYCLES, RAW, sim.marks[1][CYCLES]));
	EXPECT_EQ(sim.marks[1][RAW], result.value);
}

TEST(a_generation_that_the_log_missed_has_no_cycles)
{
	simulate("snap run:100 hpet run:100 mark run:1 tsc run:100 mark snap");
	REFUSED(RAW, CYCLES, sim.marks[0][RAW], TIMELINE_UNRESOLVED,
		"unresolved");
	WITHIN(1, CYCLES, RAW, 0);
}

TEST(perf_runs_on_through_a_switch)
{
	for (int loss = -500; loss < 100000; loss += 70500) {
		simulate("snap run:100 mark run:1 mark");
		sim_word(&sim, "lose", loss);
		sim_script(&sim, "run:1 mark run:100 snap");
		WITHIN(2, PERF, RAW, 1500);
		for (int ns = -1000; ns < loss + 1000; ns += 100) {
			ASSERT_EQ(TIMELINE_OK,
				  convert(PERF, RAW, sim.marks[1][PERF] + ns));
			ASSERT_LE(llabs(result.value - sim.marks[1][RAW]),
				  2000);
		}
	}
}

TEST(the_log_covers_its_first_to_its_last_snapshot)
{
	simulate("snap mark run:1000 snap mark");
	for (int from = 0; from <= TAI; from++) {
		WITHIN(0, from, from == RAW ? MONO : RAW, 1000);
		REFUSED(from, PERF, sim.marks[0][from] - 1, TIMELINE_OUTSIDE,
			"outside the log");
		REFUSED(from, PERF, sim.marks[1][from] + 1, TIMELINE_OUTSIDE,
			"outside the log");
	}
	REFUSED(CYCLES, REAL, INT64_MAX, TIMELINE_OUTSIDE, "outside");
	REFUSED(CYCLES, REAL, INT64_MIN, TIMELINE_OUTSIDE, "outside");
}

TEST(clocks_with_no_formula_have_no_bound)
{
	simulate("hpet snap run:500 mark run:500 snap");
	ASSERT_EQ(TIMELINE_OK, convert(PERF, RAW, sim.marks[0][PERF]));
	EXPECT_EQ(TIMELINE_UNBOUNDED, result.bound);
	WITHIN(0, REAL, RAW, 1000);

	simulate("snap run:500 fault run:500 mark snap");
	ASSERT_EQ(TIMELINE_OK, convert(RAW, MONO, sim.marks[0][RAW]));
	EXPECT_EQ(TIMELINE_UNBOUNDED, result.bound);
}

TEST(a_step_of_tai_alone_leaves_realtime_known)
{
	simulate(
		"snap run:300 mark tai:5000 run:1 mark run:1 tai:32000 run:9 mark snap");
	WITHIN(0, RAW, REAL, 1000);
	WITHIN(0, REAL, RAW, 1000);
	REFUSED(RAW, TAI, sim.marks[1][RAW], TIMELINE_UNRESOLVED, "unresolved");

	simulate(
		"snap run:300 mark run:1 sleep:900 run:90 mark run:1 tai:37000 run:9 snap");
	WITHIN(0, RAW, REAL, 1000);
}

TEST(a_step_before_one_of_tai_has_no_known_time)
{
	simulate(
		"snap run:900 snap run:300 mark run:1 step:-800 run:1 mark run:200 tai:37000 run:900 mark snap");
	WITHIN(0, RAW, REAL, 801 * MS);
	WITHIN(1, REAL, RAW, 801 * MS);
	WITHIN(2, REAL, RAW, 1000);
	ASSERT_EQ(TIMELINE_OK, convert(RAW, REAL, sim.marks[0][RAW]));
	EXPECT_LT(llabs(result.value - sim.marks[0][REAL]), 1000);
}

TEST(a_leap_second_is_not_taken_for_a_step_of_tai_alone)
{
	simulate("snap run:300 leap run:1 mark run:300 step:1000 run:9 snap");
	REFUSED(RAW, REAL, sim.marks[0][RAW], TIMELINE_UNRESOLVED,
		"unresolved");
}

TEST(a_perf_time_next_to_a_step_may_be_on_either_side)
{
	simulate("snap run:400 mark step:2000 snap run:1 mark run:600 snap");
	for (int ns = -300; ns <= 0; ns += 10) {
		ASSERT_EQ(TIMELINE_OK,
			  convert(PERF, REAL, sim.marks[0][PERF] + ns));
		ASSERT_GE(result.bound, 2000 * MS);
	}
	WITHIN(1, PERF, REAL, 1000);
}

TEST(stamps_on_the_way_into_a_suspend_and_out_of_it_keep_their_order)
{
	const int64_t after[] = { 0, 2 * MS, 5 * MS, 60000 * MS, 60003 * MS };
	int64_t previous = 0;

	simulate("snap run:300 mark run:1 sleep:60000 run:1 mark run:50 snap");
	for (size_t i = 0; i < ARRAY_SIZE(after); i++) {
		ASSERT_EQ(TIMELINE_OK,
			  convert(PERF, REAL, sim.marks[0][PERF] + after[i]));
		ASSERT_GT(result.value, previous);
		ASSERT_LE(llabs(result.value - sim.marks[0][REAL] - after[i]),
			  result.bound);
		previous = result.value;
	}
}

TEST(the_clock_that_is_present_has_a_bound_of_its_own)
{
	simulate("flags:4 snap run:500 mark run:500 snap");
	WITHIN(0, PERF, REAL, 1000);
	EXPECT_GE(result.bound, 300);
	simulate("flags:2 snap run:500 mark run:500 snap");
	WITHIN(0, RAW, FTRACE, 1000);
	EXPECT_GE(result.bound, 300);
}

TEST(a_bound_of_perf_alone_does_not_count_for_ftrace)
{
	uint64_t of_perf;

	simulate("flags:16 snap run:5 mark run:5 snap");
	WITHIN(0, PERF, RAW, 50);
	of_perf = result.bound;
	WITHIN(0, FTRACE, RAW, 1000);
	EXPECT_GT(result.bound, of_perf + 50);
}

TEST(a_clock_that_is_absent_for_a_while_is_refused_for_that_while)
{
	simulate(
		"snap run:9 snap flags:4 run:9 mark run:9 snap flags:0 run:9 snap run:9 mark run:9 snap");
	REFUSED(RAW, FTRACE, sim.marks[0][RAW], TIMELINE_UNRESOLVED, "lacks");
	REFUSED(FTRACE, RAW, sim.marks[0][FTRACE], TIMELINE_UNRESOLVED,
		"lacks");
	WITHIN(1, FTRACE, RAW, 1000);
	WITHIN(0, PERF, RAW, 1000);
}

/* At @mark, UTC is @ahead of what raw and the start of the log make it. */
static void expect_utc(struct __test_metadata *_metadata, int mark,
		       int64_t ahead, uint64_t least, uint64_t most)
{
	int64_t since = sim.marks[mark][RAW] - 1000000 * MS;

	ASSERT_EQ(TIMELINE_OK, convert(REAL, UTC, sim.marks[mark][REAL]));
	EXPECT_LT(llabs(result.value - SIM_START_REALTIME - since - ahead),
		  2000);
	EXPECT_GE(result.bound, least);
	EXPECT_LE(result.bound, most);
}

TEST(utc_is_not_bent_by_the_slew_between_two_notes)
{
	simulate(
		"snap utc:200 slew:80000 snap run:500 mark run:500 slew:0 snap run:500 mark run:1 step:120 snap run:499 snap utc:0");
	expect_utc(_metadata, 0, 200 * MS, MS, MS + MS / 100);
	expect_utc(_metadata, 1, 200 * MS, MS, MS + MS / 100);
}

TEST(utc_reaches_back_before_the_service_was_synchronised)
{
	simulate("snap unsynced run:1 mark run:9999 snap utc:-70");
	expect_utc(_metadata, 0, -70 * MS, 6 * MS, 7 * MS);
}

TEST(notes_that_contradict_each_other_widen_the_bound)
{
	simulate("snap utc:0 run:1000 mark run:1000 snap utc:100");
	ASSERT_EQ(TIMELINE_OK, convert(RAW, UTC, sim.marks[0][RAW]));
	EXPECT_GT(result.bound, 100 * MS);
}

TEST(a_note_tells_nothing_about_the_time_after_a_suspend)
{
	simulate("snap utc:5 run:9 sleep:9000 snap run:500 mark run:9 snap");
	ASSERT_EQ(TIMELINE_OK, convert(RAW, UTC, sim.marks[0][RAW]));
	EXPECT_EQ(TIMELINE_UNBOUNDED, result.bound);
	EXPECT_LT(llabs(result.value - sim.marks[0][REAL]), 1000);
}

TEST_HARNESS_MAIN
