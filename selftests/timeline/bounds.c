// SPDX-License-Identifier: GPL-2.0-only
/*
 * No result lies outside its bound: seeded random runs of the kernel in kernel.h,
 * at any slew that Linux allows, and between any two clocks in either direction.
 */
#include <inttypes.h>

#include <kselftest_harness.h>

#include "timeline/domain-spec.h"
#include "kernel.h"

#define RUNS 25
#define EVENTS 60
#define PAIRS_PER_MARK 4
#define PROMISE_NS 1000

#define US 1000L
#define MS 1000000L

/**
 * struct regime - a kind of run
 * @publisher: who writes the page
 * @burst: the most events before the recorder wakes
 * @latency: the longest update; the log must date an event to allow for one
 * @sets_back: the wall clock is also set back
 */
struct regime {
	enum publisher_kind publisher;
	int burst;
	int64_t latency;
	bool sets_back;
};

/* How the conversions came out. Only calm marks on the POSIX clocks are "plain". */
struct tally {
	int converted, refused, wrong;
	int plain, plain_refused, plain_wide;
};

static unsigned int state;

static int64_t pick(int64_t low, int64_t high)
{
	return low + rand_r(&state) % (high - low + 1);
}

/* Every magnitude up to @limit is about as likely as any other. */
static int64_t pick_scale(int64_t limit)
{
	return pick(0, limit) >> pick(0, 63 - __builtin_clzll(limit | 1));
}

static int pick_ppm(void)
{
	int ppm = pick(0, 2) ? (int)pick_scale(KERNEL_MAX_PPM) : KERNEL_MAX_PPM;

	return pick(0, 1) ? ppm : -ppm;
}

static void disturb(const struct regime *regime)
{
	int64_t size = pick(1, 2000) * MS;

	switch (pick(0, 11)) {
	case 0:
		kernel_step(regime->sets_back && pick(0, 1) ? -size : size);
		break;
	case 1:
		kernel_step_tai((int)pick(1, 37));
		break;
	case 2:
		kernel_suspend(size, pick(0, 2) * size / 2);
		break;
	default:
		kernel_slew(pick_ppm(), pick_scale(regime->latency));
	}
}

/* Let time pass, with a mark soon after its start and one anywhere in it. */
static void pass_time(int64_t length)
{
	int64_t soon = pick_scale(length / 2), part = pick(0, length - soon);

	kernel_run(soon);
	kernel_mark(false);
	kernel_run(part);
	kernel_mark(soon + part > MS && length - soon - part > MS);
	kernel_run(length - soon - part);
}

static const char *make_run(const struct regime *regime, unsigned int seed)
{
	const char *path = kernel_start(regime->publisher, seed);
	int64_t left = pick(1, regime->burst);

	state = seed;
	kernel_run(MS);
	for (int i = 0; i < EVENTS; i++) {
		/* A poll vouches for no more than two changes. */
		bool spaced = regime->publisher == POLLING && i % 2;

		pass_time(US + pick_scale(800 * MS) +
			  (spaced ? KERNEL_POLL_NS : 0));
		disturb(regime);
		if (!--left) {
			kernel_run(US + pick_scale(10 * MS));
			kernel_record();
			left = pick(1, regime->burst);
		}
	}
	kernel_run(10 * MS);
	kernel_record();
	return path;
}

/* Each value gets a timeline of its own, so that the bound is its own too. */
static void check(struct tally *tally, const struct history *log,
		  const struct mark *mark, int from, int to)
{
	static struct report report;
	struct timeline *timeline =
		timeline_open(log, &(struct domain_spec){ .axis = from },
			      &(struct domain_spec){ .axis = to }, &report);
	bool plain = mark->calm && from <= RAWCLOCK_TAI && to <= RAWCLOCK_TAI;
	int64_t value = 0;
	bool refused = timeline_convert(timeline, mark->ns[from], &value);
	uint64_t bound = timeline_bound(timeline);

	timeline_close(timeline);
	tally->converted += !refused;
	tally->refused += refused;
	tally->plain += plain;
	tally->plain_refused += plain && refused;
	tally->plain_wide += plain && bound > PROMISE_NS;
	if (!refused && llabs(value - mark->ns[to]) > bound &&
	    tally->wrong++ < 10)
		ksft_print_msg("mark %td, %s to %s: %" PRId64
			       " ns off, with a bound of %" PRIu64 "\n",
			       mark - marks, axis_name(from), axis_name(to),
			       value - mark->ns[to], bound);
}

static void check_run(struct tally *tally, const char *path)
{
	static struct report report;
	struct history *log = history_load(path, &report);

	if (!log)
		ksft_exit_fail_msg("%s\n", report.error);
	for (int i = 0; i < mark_count * PAIRS_PER_MARK / 2; i++) {
		const struct mark *mark = &marks[i % mark_count];
		int one = (int)pick(0, DOMAIN_COUNT - 1);
		int other = i < mark_count ? RAWCLOCK_RAW :
					     (int)pick(0, DOMAIN_COUNT - 1);

		check(tally, log, mark, one, other);
		check(tally, log, mark, other, one);
	}
	history_free(log);
}

/* $SEED sets the first seed, for a longer search. */
static struct tally try_regime(struct regime regime)
{
	unsigned int first = strtoul(getenv("SEED") ?: "0", NULL, 10);
	struct tally tally = { 0 };

	for (unsigned int seed = first; seed < first + RUNS; seed++) {
		int wrong = tally.wrong;

		check_run(&tally, make_run(&regime, seed));
		kernel_stop();
		if (tally.wrong > wrong && wrong < 10)
			ksft_print_msg("that was seed %u\n", seed);
	}
	ksft_print_msg("%d converted, %d refused; of %d plain ones, %d wide\n",
		       tally.converted, tally.refused, tally.plain,
		       tally.plain_wide);
	return tally;
}

TEST(with_the_journal_every_calm_time_is_within_the_promise)
{
	struct tally tally = try_regime((struct regime){
		MODULE, RAWCLOCK_JOURNAL_ENTRIES, 500 * US, false });

	EXPECT_EQ(0, tally.wrong);
	EXPECT_EQ(0, tally.plain_refused);
	EXPECT_GT(tally.plain, 0);
	EXPECT_EQ(0, tally.plain_wide);
}

TEST(a_wall_clock_that_is_set_back_gives_no_wrong_time)
{
	struct tally tally = try_regime((struct regime){
		MODULE, RAWCLOCK_JOURNAL_ENTRIES, 500 * US, true });

	EXPECT_EQ(0, tally.wrong);
	EXPECT_GT(tally.refused, 0);
	EXPECT_GT(tally.converted, tally.refused);
}

TEST(a_journal_that_overflows_gives_wider_bounds)
{
	struct tally tally = try_regime((struct regime){
		MODULE, 2 * RAWCLOCK_JOURNAL_ENTRIES, 0, false });

	EXPECT_EQ(0, tally.wrong);
	EXPECT_GT(tally.plain_wide, 0);
	EXPECT_LT(tally.plain_wide, tally.plain / 2);
}

TEST(bounds_hold_for_the_first_release_of_the_module)
{
	struct tally tally = try_regime(
		(struct regime){ MODULE_WITHOUT_JOURNAL, 4, 0, false });

	EXPECT_EQ(0, tally.wrong);
	EXPECT_GT(tally.converted, 10 * tally.refused);
}

TEST(bounds_hold_for_a_publisher_that_polls)
{
	struct tally tally =
		try_regime((struct regime){ POLLING, 12, 0, false });

	EXPECT_EQ(0, tally.wrong);
	EXPECT_GT(tally.converted, 5 * tally.refused);
}

TEST_HARNESS_MAIN
