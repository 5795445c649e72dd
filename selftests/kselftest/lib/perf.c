// SPDX-License-Identifier: GPL-2.0-only
/* perf as a witness: samples of page faults, and the formula on its page. */
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "check.h"
#include "stamps.h"

#define RING_PAGES 8

struct sample {
	struct perf_event_header header;
	uint64_t time;
	uint64_t address;
};

struct perf {
	struct tracer tracer;
	struct perf_event_mmap_page *ring;
	char *untouched;
	size_t page;
};

/* Sample each of this thread's page faults, by perf's default clock. */
static struct perf_event_mmap_page *open_ring(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR,
		.exclude_kernel = 1,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	void *ring;

	if (fd < 0)
		return NULL;
	ring = mmap(NULL, (1 + RING_PAGES) * (size_t)getpagesize(),
		    PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	return ring == MAP_FAILED ? NULL : ring;
}

static void close_ring(struct perf_event_mmap_page *ring)
{
	munmap(ring, ring->data_offset + ring->data_size);
}

const char *lacks_perf(void)
{
	struct perf_event_mmap_page *ring = open_ring();

	if (!ring)
		return "perf_event_open is missing or forbidden";
	close_ring(ring);
	return NULL;
}

static bool emit(struct tracer *tracer, int index)
{
	struct perf *perf = (struct perf *)tracer;

	return !*(volatile char *)(perf->untouched + index * perf->page);
}

static bool collect(struct tracer *tracer, uint64_t *times)
{
	struct perf *perf = (struct perf *)tracer;
	const char *at = (char *)perf->ring + perf->ring->data_offset;
	const char *end =
		at + __atomic_load_n(&perf->ring->data_head, __ATOMIC_ACQUIRE);
	int count = 0;

	while (at < end && count < STAMP_EVENTS) {
		const struct sample *sample = (const struct sample *)at;
		const char *wanted = perf->untouched + count * perf->page;

		if (sample->header.type == PERF_RECORD_SAMPLE &&
		    sample->address == (uintptr_t)wanted)
			times[count++] = sample->time;
		at += sample->header.size;
	}
	return count == STAMP_EVENTS || fail("perf has only %d samples", count);
}

static bool check_cpu(int cpu, void *unused)
{
	struct perf perf = {
		.tracer = { "perf samples", RAWCLOCK_PERF, emit, collect },
		.page = getpagesize(),
		.ring = open_ring(),
	};
	size_t size = STAMP_EVENTS * perf.page;

	perf.untouched =
		mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (!perf.ring || perf.untouched == MAP_FAILED)
		return fail("cannot set perf up: %m");
	madvise(perf.untouched, size, MADV_NOHUGEPAGE);
	return stamps_enclose(&perf.tracer);
}

bool perf_samples_are_enclosed(void)
{
	return on_first_and_last_cpu(check_cpu, NULL);
}

/* perf's clock at the CPU's counter value @cycles. */
static uint64_t apply_formula(const struct perf_event_mmap_page *ring,
			      uint64_t cycles)
{
	if (ring->cap_user_time_short)
		cycles = ring->time_cycles +
			 ((cycles - ring->time_cycles) & ring->time_mask);
	return ring->time_zero +
	       (uint64_t)((unsigned __int128)cycles * ring->time_mult >>
			  ring->time_shift);
}

const char *lacks_perf_formula(const struct rawclock *clock)
{
	struct perf_event_mmap_page *ring = open_ring();
	bool published;

	if (!ring)
		return lacks_perf();
	published = ring->cap_user_time_zero;
	close_ring(ring);
	if (!published || live_page(clock)->line.mode != RAWCLOCK_ARCH_MODE)
		return "perf publishes no formula for this counter";
	return NULL;
}

static bool agrees_once(const struct rawclock *clock,
			const struct perf_event_mmap_page *ring, long *worst)
{
	struct rawclock_snapshot fresh;
	uint64_t ns;

	if (!wait_for_ticks(clock, 1) ||
	    rawclock_snapshot_fresh(clock, &fresh, NULL))
		return fail("cannot get a snapshot");
	ns = apply_formula(ring, fresh.cycles);
	if (fresh.sched_error > MAX_SCHED_ERROR_NS)
		return fail("the published bound is %u ns", fresh.sched_error);
	*worst = MAX(*worst, labs((long)(ns - fresh.ns[RAWCLOCK_PERF])));
	return in_order("the perf clock", ns - fresh.sched_error,
			fresh.ns[RAWCLOCK_PERF], ns + fresh.sched_error);
}

bool perf_formula_agrees(const struct rawclock *clock)
{
	struct perf_event_mmap_page *ring = open_ring();
	bool agrees = ring;
	long worst = 0;

	for (int i = 0; agrees && i < 200; i++)
		agrees = agrees_once(clock, ring, &worst);
	if (ring)
		close_ring(ring);
	note("at most %ld ns from perf's formula", worst);
	return agrees;
}
