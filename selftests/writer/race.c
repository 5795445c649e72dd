// SPDX-License-Identifier: GPL-2.0-only
/*
 * The module's writer against the library's readers, as fast as both go.
 *
 * The writer flips between two lines through one point, a generation each. The
 * point is far from counter zero, so a mix of their fields is on neither.
 */
#include "kselftest_harness.h"

#include <inttypes.h>
#include <pthread.h>
#include <time.h>

#include "harness/fixtures/timekeeper.h"

#define UPDATES 4000000
#define READERS 2

static struct clocksource sources[2] = {
	{ "even", FIXTURE_NATIVE, ~0ULL, 6710887, 24 },
	{ "odd", FIXTURE_NATIVE, ~0ULL, 1234567, 22 },
};

/* By the parity of the generation. */
static struct rawclock_line lines[2];
static struct rawclock *handle;
static bool done;

void rawclock_sample(struct clocksource *source, struct rawclock_sample *sample)
{
	timekeeper_sample_cpu(source, sample);
}

static bool is_on(const struct rawclock_line *line, uint64_t before,
		  uint64_t ns, uint64_t after)
{
	return rawclock_line_to_ns(line, before) <= ns &&
	       ns <= rawclock_line_to_ns(line, after);
}

/* Each check passes a read that gave up: a page file has no module to ask. */
static bool time_is_whole(bool in_library)
{
	uint64_t before = rawclock_arch_counter(1);
	uint64_t ns = in_library ? rawclock_now_slow(handle) :
				   rawclock_now(handle);
	uint64_t after = rawclock_arch_counter(1);

	return !ns || is_on(&lines[0], before, ns, after) ||
	       is_on(&lines[1], before, ns, after);
}

static bool line_is_whole(void)
{
	struct rawclock_line line, *expected;
	int err = rawclock_line_get(handle, &line);

	if (err)
		return err == -EBUSY;
	expected = &lines[line.generation % 2];
	line.generation = expected->generation;
	return !memcmp(&line, expected, sizeof(line));
}

static bool snapshot_is_whole(void)
{
	struct rawclock_snapshot snap;
	int err = rawclock_snapshot_latest(handle, &snap);

	if (err)
		return err == -EBUSY;
	return snap.ns[RAWCLOCK_RAW] ==
		       rawclock_line_to_ns(&lines[snap.generation % 2],
					   snap.cycles) &&
	       snap.ns[RAWCLOCK_TAI] - snap.ns[RAWCLOCK_REALTIME] ==
		       37000000000 &&
	       snap.step_raw == snap.ns[RAWCLOCK_RAW];
}

struct tally {
	pthread_t thread;
	uint64_t reads;
	uint64_t torn;
};

static void *read_until_done(void *argument)
{
	struct tally *tally = argument;

	do {
		tally->torn += !time_is_whole(false) + !time_is_whole(true) +
			       !line_is_whole() + !snapshot_is_whole();
		tally->reads += 4;
	} while (!WRITER_LOAD(done));
	return NULL;
}

static void flip(struct timekeeper *tk, int n, uint64_t pivot)
{
	timekeeper_switch(tk, &sources[n % 2], pivot);
	timekeeper_update(tk);
}

TEST(no_read_is_torn_or_mixes_generations)
{
	struct tally tallies[READERS] = { 0 };
	uint64_t pivot = rawclock_arch_counter(1);
	struct timespec spent;
	struct timekeeper tk;

	timekeeper_init(&tk, &sources[0], pivot);
	for (int n = 0; n < 2; n++) {
		struct rawclock_line line;

		flip(&tk, n, pivot);
		handle = handle ? handle : fixture_open(&tk.fixture);
		ASSERT_EQ(0, rawclock_line_get(handle, &line));
		lines[line.generation % 2] = line;
	}

	for (int i = 0; i < READERS; i++)
		ASSERT_EQ(0, pthread_create(&tallies[i].thread, NULL,
					    read_until_done, &tallies[i]));
	for (int n = 0; n < UPDATES; n++)
		flip(&tk, n, pivot);
	WRITER_STORE(done, true);

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
	TH_LOG("%d updates in %ld ms of the writer's time", UPDATES,
	       spent.tv_sec * 1000 + spent.tv_nsec / 1000000);
	EXPECT_EQ(NULL, tk.writer.fault);
	for (int i = 0; i < READERS; i++) {
		pthread_join(tallies[i].thread, NULL);
		TH_LOG("reader %d made %" PRIu64 " reads", i, tallies[i].reads);
		EXPECT_EQ(0, tallies[i].torn);
	}
}

TEST_HARNESS_MAIN
