// SPDX-License-Identifier: GPL-2.0-only
/* Reads from page files that misbehave in each way that a page can. */
#include "kselftest_harness.h"

#include <pthread.h>
#include <sched.h>
#include <sys/time.h>

#include "harness/fixtures/fixture.h"

#define START_NS 5000000000ULL

FIXTURE(page)
{
	struct fixture f;
	struct rawclock *clock;
};

FIXTURE_VARIANT(page)
{
	uint32_t counter;
};

FIXTURE_VARIANT_ADD(page, native){ FIXTURE_NATIVE };
#ifdef __x86_64__
FIXTURE_VARIANT_ADD(page, pvclock){ RAWCLOCK_COUNTER_PVCLOCK };
FIXTURE_VARIANT_ADD(page, hvclock){ RAWCLOCK_COUNTER_HVCLOCK };
#endif

FIXTURE_SETUP(page)
{
	fixture_create(&self->f, variant->counter, START_NS);
	self->clock = fixture_open(&self->f);
}

FIXTURE_TEARDOWN(page)
{
	rawclock_close(self->clock);
	fixture_destroy(&self->f);
}

/* The error of a raw read, if all the ways to make one agree on it. */
static int raw_error(const struct rawclock *clock)
{
	uint64_t ns, generation;
	int err = rawclock_gettime(clock, RAWCLOCK_RAW, &ns);

	errno = 0;
	if (!rawclock_now(clock) != !!err || errno != -err ||
	    !rawclock_now_relaxed(clock) != !!err ||
	    rawclock_gettime_relaxed(clock, RAWCLOCK_RAW, &ns) != err ||
	    rawclock_counter(clock, &ns, &generation) != err ||
	    rawclock_counter_relaxed(clock, &ns, &generation) != err)
		return 1;
	return err;
}

TEST_F(page, every_domain_is_raw_plus_its_offset)
{
	EXPECT_EQ(RAWCLOCK_SOURCE_SAVED, rawclock_source(self->clock));
	for (int domain = RAWCLOCK_RAW; domain <= RAWCLOCK_FTRACE; domain++) {
		uint64_t before = rawclock_now(self->clock), ns;

		ASSERT_EQ(0, rawclock_gettime(self->clock, domain, &ns));
		ns -= FIXTURE_OFFSET(domain);
		EXPECT_LE(START_NS, before);
		EXPECT_LE(before, ns);
		EXPECT_LE(ns, rawclock_now(self->clock));
	}
	EXPECT_EQ(-EINVAL, rawclock_gettime(self->clock, 7, NULL));
	EXPECT_EQ(-EINVAL, rawclock_gettime(self->clock, -1, NULL));
}

/* A system call on each side stands in for the fence. */
TEST_F(page, a_relaxed_read_lies_between_ordered_ones)
{
	for (int domain = RAWCLOCK_RAW; domain <= RAWCLOCK_FTRACE; domain++) {
		uint64_t before, ns, after;

		ASSERT_EQ(0, rawclock_gettime(self->clock, domain, &before));
		sched_yield();
		ASSERT_EQ(0,
			  rawclock_gettime_relaxed(self->clock, domain, &ns));
		sched_yield();
		ASSERT_EQ(0, rawclock_gettime(self->clock, domain, &after));
		EXPECT_LE(before, ns);
		EXPECT_LE(ns, after);
	}
	EXPECT_EQ(-EINVAL, rawclock_gettime_relaxed(self->clock, 7, NULL));
	EXPECT_EQ(-EINVAL, rawclock_gettime_relaxed(self->clock, -1, NULL));
}

TEST_F(page, in_a_sandbox_a_lease_limits_every_read)
{
	struct rawclock_page *page = self->f.page;
	struct rawclock_lease *leases[] = { &page->line.lease,
					    &page->sched.lease,
					    &page->snapshot.lease };
	const struct rawclock_auxv no_vdso = { 0 };
	uint64_t cycles, generation, ns;
	struct rawclock sandbox;
	struct {
		struct rawclock_lease lease;
		int error;
	} cases[3] = { [1].error = -ETIME, [2].error = -ETIME };

	ASSERT_EQ(0, rawclock_counter(self->clock, &cycles, &generation));
	cases[0].lease = (struct rawclock_lease){ cycles, 1ULL << 50 };
	cases[1].lease = (struct rawclock_lease){ 0, cycles };
	cases[2].lease =
		(struct rawclock_lease){ cycles + (1ULL << 50), 1ULL << 50 };
	fixture_make_served(&self->f, variant->counter);
	page->snapshot.realtime = sys_clock_ns(CLOCK_REALTIME);
	ASSERT_EQ(0, rawclock_attach(&sandbox, self->f.path, 0, &no_vdso));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		for (size_t part = 0; part < ARRAY_SIZE(leases); part++)
			*leases[part] = cases[i].lease;
		EXPECT_EQ(cases[i].error, raw_error(&sandbox));
		for (int domain = 0; domain <= RAWCLOCK_FTRACE; domain++) {
			bool estimated = domain > RAWCLOCK_RAW &&
					 domain <= RAWCLOCK_TAI;

			EXPECT_EQ(estimated ? -EOPNOTSUPP : cases[i].error,
				  rawclock_gettime_relaxed(&sandbox, domain,
							   &ns));
		}
		/* A saved copy of such a page has no time at all. */
		EXPECT_EQ(-ESTALE, raw_error(self->clock));
	}
	rawclock_detach(&sandbox);
}

TEST_F(page, a_counter_value_converts_later)
{
	uint64_t before, after, cycles, generation;
	struct rawclock_line line;

	before = rawclock_now(self->clock);
	ASSERT_EQ(0, rawclock_counter(self->clock, &cycles, &generation));
	after = rawclock_now(self->clock);
	ASSERT_EQ(0, rawclock_line_get(self->clock, &line));
	EXPECT_EQ(line.generation, generation);
	EXPECT_EQ(variant->counter, line.counter);
	EXPECT_LE(before, rawclock_line_to_ns(&line, cycles));
	EXPECT_LE(rawclock_line_to_ns(&line, cycles), after);
	EXPECT_LE(
		llabs((long long)(rawclock_line_to_ns(
					  &line, line.cycles + line.frequency) -
				  line.ns - 1000000000)),
		1);

	EXPECT_EQ(1, rawclock_line_is_current(self->clock, &line));
	self->f.page->line.generation++;
	EXPECT_EQ(0, rawclock_line_is_current(self->clock, &line));
}

TEST_F(page, a_seqcount_stuck_odd_is_an_error_and_no_hang)
{
	struct rawclock_snapshot snapshot;
	struct rawclock_line line;
	uint64_t ns;

	self->f.page->line.seq++;
	self->f.page->sched.seq++;
	self->f.page->snapshot.seq++;
	EXPECT_EQ(-EBUSY, raw_error(self->clock));
	EXPECT_EQ(-EBUSY, rawclock_gettime(self->clock, RAWCLOCK_TAI, &ns));
	EXPECT_EQ(-EBUSY, rawclock_gettime(self->clock, RAWCLOCK_PERF, &ns));
	EXPECT_EQ(-EBUSY, rawclock_line_get(self->clock, &line));
	EXPECT_EQ(-EBUSY, rawclock_snapshot_latest(self->clock, &snapshot));
	self->f.page->line.seq++;
	EXPECT_EQ(0, raw_error(self->clock));
}

TEST_F(page, an_unknown_mode_is_not_ready)
{
	uint32_t ready = self->f.page->line.mode;
	uint32_t modes[] = { RAWCLOCK_MODE_READY(99), ready | 1 << 16,
			     ready + 6, ready - 1 };

	for (size_t i = 0; i < ARRAY_SIZE(modes); i++) {
		fixture_set_mode(&self->f, modes[i]);
		EXPECT_EQ(-ESTALE, raw_error(self->clock));
	}
}

TEST_F(page, a_saved_snapshot_is_never_passed_off_as_fresh)
{
	struct rawclock_snapshot snapshot;

	EXPECT_EQ(-ESTALE,
		  rawclock_snapshot_fresh(self->clock, &snapshot, NULL));
	ASSERT_EQ(0, rawclock_snapshot_latest(self->clock, &snapshot));
	for (int domain = RAWCLOCK_RAW; domain <= RAWCLOCK_FTRACE; domain++)
		EXPECT_EQ(START_NS + FIXTURE_OFFSET(domain),
			  snapshot.ns[domain]);
}

/* A live handle whose descriptor and path have both come to name a file. */
TEST_F(page, the_slow_path_believes_only_a_fresh_answer_with_a_clock)
{
	self->clock->kind = RAWCLOCK_KIND_MODULE;
	self->clock->echoes = true;
	fixture_set_mode(&self->f, RAWCLOCK_STATE_NOT_READY);
	EXPECT_EQ(-ENODEV, raw_error(self->clock));

	self->f.page->header.asked = sizeof(struct rawclock_page) - 1;
	EXPECT_EQ(START_NS, rawclock_now(self->clock));

	fixture_set_mode(&self->f, RAWCLOCK_STATE_DISABLED);
	EXPECT_EQ(-ENODEV, raw_error(self->clock));
}

static void *count_event_soon(void *page)
{
	usleep(20000);
	__atomic_store_n(&((struct rawclock_page *)page)->snapshot.events, 2,
			 __ATOMIC_RELAXED);
	return NULL;
}

static void ignore(int signal)
{
}

/* poll() calls a regular file ready all the time, as it does under gVisor. */
TEST_F(page, wait_goes_by_the_count_and_not_by_poll)
{
	struct itimerval often = { { 0, 10000 }, { 0, 10000 } };
	struct sigaction action = { .sa_handler = ignore };
	pthread_t thread;

	EXPECT_EQ(0, rawclock_wait(self->clock, 0, 0));
	EXPECT_EQ(-ETIMEDOUT, rawclock_wait(self->clock, 1, 0));
	EXPECT_EQ(-ETIMEDOUT, rawclock_wait(self->clock, 1, 20));
	ASSERT_EQ(0, pthread_create(&thread, NULL, count_event_soon,
				    self->f.page));
	EXPECT_EQ(0, rawclock_wait(self->clock, 1, -1));
	pthread_join(thread, NULL);

	sigaction(SIGALRM, &action, NULL);
	setitimer(ITIMER_REAL, &often, NULL);
	EXPECT_EQ(-EINTR, rawclock_wait(self->clock, 2, -1));
}

#ifdef __x86_64__

static uint32_t info_flags(const struct rawclock *clock)
{
	struct rawclock_info info;

	return rawclock_info(clock, &info) ? ~0U : info.flags;
}

TEST(kvm_clock_follows_its_record_while_it_is_stable)
{
	struct rawclock *clock;
	struct rawclock_pvclock *pv;
	struct fixture f;

	fixture_create(&f, RAWCLOCK_COUNTER_PVCLOCK, 0);
	clock = fixture_open(&f);
	pv = fixture_pvclock(&f);
	pv->ns = START_NS;
	for (pv->shift = 0; pv->shift < 4; pv->shift++) {
		__int128 before = rawclock_arch_counter(1) - pv->tsc;
		uint64_t ns = rawclock_now(clock) - START_NS;
		__int128 after = rawclock_arch_counter(1) - pv->tsc;

		EXPECT_LE((uint64_t)((before << pv->shift) * pv->mult >> 32),
			  ns);
		EXPECT_GE((uint64_t)((after << pv->shift) * pv->mult >> 32),
			  ns);
	}
	EXPECT_EQ(RAWCLOCK_INFO_SCHED_READY, info_flags(clock));

	pv->version++;
	EXPECT_EQ(-EBUSY, raw_error(clock));
	pv->version++;
	pv->flags = 0;
	EXPECT_EQ(-ESTALE, raw_error(clock));
	EXPECT_EQ(RAWCLOCK_INFO_WITHDRAWN, info_flags(clock));
	rawclock_close(clock);
}

TEST(hyperv_follows_its_page_until_the_sequence_is_zero)
{
	uint64_t before, ns, after;
	struct rawclock *clock;
	struct rawclock_hvclock *hv;
	struct fixture f;

	fixture_create(&f, RAWCLOCK_COUNTER_HVCLOCK, 0);
	clock = fixture_open(&f);
	hv = fixture_hvclock(&f);
	*hv = (struct rawclock_hvclock){ .sequence = 3,
					 .scale = 1ULL << 62,
					 .offset = 9 };
	before = rawclock_arch_counter(1);
	ns = rawclock_now(clock);
	after = rawclock_arch_counter(1);
	EXPECT_LE((before / 4 + 9) * 100, ns);
	EXPECT_GE((after / 4 + 9) * 100, ns);

	hv->sequence = 0;
	EXPECT_EQ(-ESTALE, raw_error(clock));
	EXPECT_EQ(RAWCLOCK_INFO_WITHDRAWN, info_flags(clock));
	rawclock_close(clock);
}

TEST(a_copy_without_the_hypervisor_pages_does_not_crash)
{
	struct rawclock *clock;
	struct fixture f;

	fixture_create(&f, RAWCLOCK_COUNTER_HVCLOCK, 0);
	ASSERT_EQ(0, ftruncate(f.fd, RAWCLOCK_BLOCK_SIZE));
	clock = fixture_open(&f);
	EXPECT_EQ(-ESTALE, raw_error(clock));
	rawclock_close(clock);
}

#endif

TEST_HARNESS_MAIN
