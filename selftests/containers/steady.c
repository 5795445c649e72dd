// SPDX-License-Identifier: GPL-2.0-only
/*
 * The shim's clock in a sandbox, on a served page that this test publishes by hand.
 * The page's line follows the kernel, which stands in for the sandbox's own clock.
 */
#include "kselftest_harness.h"

#include <pthread.h>
#include <sys/stat.h>

#include "harness/fixtures/fixture.h"
#include "preload/preload.h"
#include "publish.h"

#define MS 1000000L
#define HOST_AHEAD_NS (1000 * NSEC_PER_SEC)
#define FOR_EVER (1ULL << 62)

/* The fixture's line is measured, and so is a little off the kernel's. */
#define FIT_NS 50000

/* How far a change of source can push the clock ahead; see steady.c. */
#define STRIDE_NS (1L << 17)

static struct fixture f;
static struct rawclock handle;
static struct rawclock_page_line true_line;
static int warnings[WARNING_LOCAL_CLOCK + 1];
static int64_t latest;

/* What gVisor's own clock does after a suspend. */
static int local_jump_seconds;
static bool local_is_frozen;

void warn_once(enum warning which)
{
	__atomic_store_n(&warnings[which], 1, __ATOMIC_RELAXED);
}

static int local_gettime(clockid_t id, struct timespec *time)
{
	int err = clock_gettime(id, time);

	time->tv_sec += local_jump_seconds;
	if (local_is_frozen)
		*time = (struct timespec){ .tv_sec = 1 };
	return err;
}

gettime_t find_vdso_gettime(void)
{
	return local_gettime;
}

/* Publish the true line, moved by @ns, with a lease or with one that has ended. */
static void publish_line(int64_t ns, bool leased)
{
	struct rawclock_page_line line = true_line;

	line.generation += ns;
	line.fold.ns += ns;
	line.ns += ns;
	line.lease.length = leased ? FOR_EVER : 0;
	publish(&f.page->line, &line);
}

static int64_t host_now(void)
{
	return (int64_t)rawclock_fold_at(&true_line.fold,
					 rawclock_arch_counter(1));
}

/* Returns 0 if the result is before that of a read which had ended earlier. */
static int64_t read_shim(void)
{
	int64_t seen = __atomic_load_n(&latest, __ATOMIC_SEQ_CST);
	int64_t ns = (int64_t)steady_time(&handle);

	if (ns < seen)
		return 0;
	__sync_bool_compare_and_swap(&latest, seen, ns);
	return ns;
}

/* Whether each read for @ms lies from @least to @most ahead of the host's clock. */
static bool is_ahead_by(int64_t least, int64_t most, int ms)
{
	int64_t before = host_now(), end = before + ms * MS;

	for (int64_t after; before < end; before = after) {
		int64_t ns = read_shim();

		after = host_now();
		if (ns < before + least || ns > after + most) {
			fprintf(stderr, "# %ld ns ahead\n", ns - before);
			return false;
		}
	}
	return true;
}

/* Whether the clock has at least 0.7 of the host's speed over @ms. */
static bool keeps_moving(int ms)
{
	int64_t first = read_shim(), start = host_now(), end;

	usleep(ms * 1000);
	end = host_now();
	return first && (read_shim() - first) * 10 >= (end - start) * 7;
}

FIXTURE(shim){};

FIXTURE_SETUP(shim)
{
	struct rawclock_page_snapshot *snap = &f.page->snapshot;
	const struct rawclock_auxv no_vdso = { 0 };

	publish_line(0, true);
	snap->realtime = sys_clock_ns(CLOCK_REALTIME);
	snap->raw = host_now();
	ASSERT_EQ(0, rawclock_attach(&handle, f.path, 0, &no_vdso));
}

FIXTURE_TEARDOWN(shim)
{
}

TEST_F(shim, is_exact_inside_the_lease)
{
	EXPECT_TRUE(is_ahead_by(0, 0, 20));
	EXPECT_EQ(0,
		  warnings[WARNING_LAST_LINE] + warnings[WARNING_LOCAL_CLOCK]);
}

TEST_F(shim, stays_on_the_line_after_the_lease_and_through_a_renewal)
{
	read_shim();
	publish_line(0, false);
	EXPECT_TRUE(is_ahead_by(0, 0, 400));
	EXPECT_EQ(1, warnings[WARNING_LAST_LINE]);
	publish_line(0, true);
	EXPECT_TRUE(is_ahead_by(0, 0, 20));
	EXPECT_EQ(0, warnings[WARNING_LOCAL_CLOCK]);
}

TEST_F(shim, slews_onto_a_line_that_is_behind)
{
	read_shim();
	publish_line(-40 * MS, true);
	EXPECT_TRUE(keeps_moving(20));
	EXPECT_TRUE(is_ahead_by(-40 * MS, STRIDE_NS, 200));
	EXPECT_TRUE(is_ahead_by(-40 * MS, -40 * MS, 20));
}

TEST_F(shim, does_not_step_back_by_a_little_either)
{
	for (int i = 1; i <= 2000; i++) {
		ASSERT_NE(0, read_shim());
		publish_line(-i * 20000L, true);
		ASSERT_NE(0, read_shim());
		usleep(i % 4 ? 0 : 1000);
	}
}

TEST_F(shim, takes_a_line_that_is_ahead_at_once)
{
	read_shim();
	publish_line(40 * MS, true);
	EXPECT_TRUE(is_ahead_by(40 * MS, 40 * MS, 20));
}

TEST_F(shim, follows_the_local_clock_if_the_last_line_jumps)
{
	read_shim();
	/* As after a suspend: the same generation, at another counter value. */
	true_line.generation -= 60 * NSEC_PER_SEC;
	publish_line(60 * NSEC_PER_SEC, false);
	EXPECT_TRUE(is_ahead_by(-FIT_NS, STRIDE_NS + FIT_NS, 400));
	EXPECT_EQ(1, warnings[WARNING_LOCAL_CLOCK]);
	publish_line(0, true);
	usleep(20000);
	EXPECT_TRUE(is_ahead_by(0, 0, 20));
}

TEST_F(shim, follows_the_local_clock_if_the_counter_starts_again)
{
	read_shim();
	true_line.generation += 60 * NSEC_PER_SEC;
	publish_line(-60 * NSEC_PER_SEC, false);
	EXPECT_TRUE(is_ahead_by(-FIT_NS, STRIDE_NS + FIT_NS, 400));
}

TEST_F(shim, keeps_its_speed_on_the_page_of_a_host_that_is_far_behind)
{
	read_shim();
	publish_line(-900 * NSEC_PER_SEC, true);
	EXPECT_TRUE(is_ahead_by(-FIT_NS, STRIDE_NS + FIT_NS, 50));
	EXPECT_EQ(1, warnings[WARNING_LOCAL_CLOCK]);
}

TEST_F(shim, follows_the_local_clock_while_the_page_is_withdrawn)
{
	read_shim();
	f.page->line.mode = RAWCLOCK_STATE_NOT_READY;
	EXPECT_TRUE(is_ahead_by(-FIT_NS, STRIDE_NS + FIT_NS, 50));
	EXPECT_EQ(1, warnings[WARNING_LOCAL_CLOCK]);
}

TEST_F(shim, outlives_a_publisher_that_was_killed_in_an_update)
{
	read_shim();
	f.page->line.seq |= 1;
	EXPECT_TRUE(is_ahead_by(-FIT_NS, STRIDE_NS + FIT_NS, 400));
}

TEST_F(shim, starts_on_the_line_of_a_dead_publisher)
{
	f.page->snapshot.raw -= 600 * NSEC_PER_SEC;
	f.page->snapshot.realtime -= 630 * NSEC_PER_SEC;
	publish_line(0, false);
	EXPECT_TRUE(is_ahead_by(0, 0, 400));
	EXPECT_EQ(1, warnings[WARNING_LAST_LINE]);
}

TEST_F(shim, starts_from_the_snapshot_if_that_line_has_jumped)
{
	publish_line(60 * NSEC_PER_SEC, false);
	/* The wall clock may be slewed meanwhile, and is read at other moments. */
	EXPECT_TRUE(is_ahead_by(-100 * MS, 100 * MS, 400));
	EXPECT_EQ(1, warnings[WARNING_LOCAL_CLOCK]);
	EXPECT_TRUE(keeps_moving(20));
}

TEST_F(shim, moves_on_when_the_local_clock_goes_back_or_freezes)
{
	int64_t first;

	read_shim();
	f.page->line.mode = RAWCLOCK_STATE_NOT_READY;
	read_shim();
	local_jump_seconds = -100;
	EXPECT_TRUE(keeps_moving(20));
	local_is_frozen = true;
	first = read_shim();
	EXPECT_NE(0, first);
	EXPECT_LT(first, read_shim());
}

TEST_F(shim, takes_a_new_line_whatever_the_local_clock_does)
{
	read_shim();
	usleep(1000);
	local_jump_seconds = 3600;
	publish_line(1, true);
	EXPECT_TRUE(is_ahead_by(1, 1, 20));
}

static bool stopping;

static void *read_until_stopped(void *failed)
{
	while (!__atomic_load_n(&stopping, __ATOMIC_RELAXED))
		if (!read_shim())
			*(bool *)failed = true;
	return NULL;
}

TEST_F(shim, no_thread_is_behind_another)
{
	pthread_t threads[3];
	bool failed = false;

	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		pthread_create(&threads[i], NULL, read_until_stopped, &failed);
	for (int i = 0; i < 1500; i++) {
		if (i % 5)
			publish_line((i * 7919L % 400 - 200) * 1000, true);
		else
			f.page->line.mode = RAWCLOCK_STATE_NOT_READY;
		usleep(i % 7 * 100);
	}
	__atomic_store_n(&stopping, true, __ATOMIC_RELAXED);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		pthread_join(threads[i], NULL);
	EXPECT_FALSE(failed);
}

/* The fit takes a second, so all tests share one. */
int main(int argc, char **argv)
{
	fixture_create(&f, FIXTURE_NATIVE, 0);
	fixture_follow_kernel(&f);
	fixture_make_served(&f, FIXTURE_NATIVE);
	true_line = f.page->line;
	true_line.fold.ns += HOST_AHEAD_NS;
	true_line.ns += HOST_AHEAD_NS;
	return test_harness_run(argc, argv);
}
