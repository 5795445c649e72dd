// SPDX-License-Identifier: GPL-2.0-only
/* Both sides of an exchange, on simulated hosts whose clocks are slewed and stepped. */
#include <stdlib.h>

#include "kselftest_harness.h"

#include "exchange/answer.h"
#include "exchange/ask.h"

#define REALTIME (1800000000 * NSEC_PER_SEC)
#define TRIP_NS 1000
#define ROUNDS 200000

/* Raw time is the true time on both hosts. Realtime gets one @step at @step_at. */
struct host {
	int64_t ppm, step, step_at;
	struct mark_history marks;
};

static struct host near, far;
static struct answerer answerer;
static struct asker asker;
static int64_t now;

static int64_t below(int64_t limit)
{
	return random() % limit;
}

static int64_t stamp(const struct host *host)
{
	return REALTIME + now + now * host->ppm / 1000000 +
	       (now >= host->step_at ? host->step : 0);
}

static const struct clock_mark *mark(struct host *host)
{
	struct clock_mark *slot =
		&host->marks.ring[host->marks.count++ % MARKS];

	now += below(20000);
	slot->before = now;
	now += below(30);
	slot->realtime = stamp(host);
	now += below(30);
	slot->after = now;
	now += below(20000);
	return slot;
}

static void exchange(void)
{
	const uint64_t cookies[] = { random() + 1, random() + (1ULL << 40) };
	const struct clock_mark *last;
	int64_t left, came, answered;
	struct ntp_packet reply;

	ask_request(&asker, cookies, mark(&near));
	left = stamp(&near);
	now += TRIP_NS;
	came = stamp(&far);
	ask_departed(&asker, &asker.request, left, mark(&near));
	/* Other requests may be ahead in the queue. */
	for (int64_t ahead = below(3); ahead; ahead--)
		mark(&far);
	last = mark(&far);
	answer_request(&answerer, &asker.request,
		       mark_arrival(&far.marks, came), last, &reply);
	answered = stamp(&far);
	now += TRIP_NS;
	came = stamp(&near);
	answer_departed(&answerer, &reply, answered, mark(&far));
	last = mark(&near);
	ask_reply(&asker, &reply, mark_arrival(&near.marks, came), last);
}

static void reset(struct host *host, int64_t ppm, int64_t step)
{
	host->ppm = ppm;
	host->step = step;
	host->step_at = now + below(400000);
	host->marks.count = 0;
	mark(host);
}

/* Returns how much longer than the truth the trips seem, or -1 if one is shorter. */
static int64_t burst(int count)
{
	struct exchange best;
	int64_t there, back;

	asker.receive = 0;
	while (count--)
		exchange();
	if (!ask_end_burst(&asker, &best))
		return -1;
	there = best.received - (int64_t)best.epoch - best.sent;
	back = best.length - best.held - there;
	return there < TRIP_NS || back < TRIP_NS ? -1 :
						   there + back - 2 * TRIP_NS;
}

static int64_t any_size(int bits)
{
	int64_t limit = 1LL << below(bits);

	return below(2 * limit) - limit;
}

TEST(no_slew_or_step_shortens_a_trip)
{
	for (int i = 0; i < ROUNDS; i++) {
		int64_t ppm = any_size(17), step = any_size(30);

		reset(&near, i & 1 ? ppm : 0, i & 1 ? 0 : step);
		reset(&far, i & 2 ? ppm : 0, i & 2 ? 0 : step);
		ASSERT_LE(0, burst(1 + i / 4 % 3));
	}
}

TEST(the_stamps_give_the_trips_to_within_400_ns)
{
	for (int i = 0; i < 1000; i++) {
		int64_t excess;

		reset(&near, 50, 0);
		reset(&far, -50, 0);
		excess = burst(4);
		ASSERT_LE(0, excess);
		ASSERT_GT(400, excess);
	}
}

TEST(a_timestamp_keeps_its_nanoseconds_in_both_eras)
{
	for (int i = 0; i < ROUNDS; i++) {
		uint64_t ns = (2 * random() + 1) * NSEC_PER_SEC +
			      (i < 9 ? -i : below(NSEC_PER_SEC));

		ASSERT_EQ(ns, ntp_to_ns(ntp_from_ns(ns)));
		ASSERT_EQ(ns, ntp_to_ns(ntp_from_ns(ns) | htobe64(1)));
	}
	ASSERT_EQ(0, ntp_from_ns(2085978496 * NSEC_PER_SEC));
}

TEST(requests_of_one_moment_get_different_timestamps)
{
	const struct ntp_packet request = { .leap_version_mode = 0x23 };
	const struct clock_mark *last = mark(&far);
	struct ntp_packet first, second;

	answer_request(&answerer, &request, last->after, last, &first);
	answer_request(&answerer, &request, last->after, last, &second);
	ASSERT_NE(first.receive, second.receive);
}

TEST(each_generation_has_an_epoch_that_is_not_0)
{
	struct clock_mark first = { 5, 5, 5, 1 }, second = { 6, 100, 6, 2 };

	answer_begin(&answerer, &first);
	ASSERT_EQ(1, answerer.epoch);
	answer_begin(&answerer, &second);
	ASSERT_EQ(94, answerer.epoch);
}

TEST_HARNESS_MAIN
