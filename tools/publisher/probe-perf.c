// SPDX-License-Identifier: MIT
/*
 * The perf clock. On a stable TSC outside a hypervisor, and on arm64, perf's
 * mapping has a formula for it. Elsewhere we have three events record one thing.
 * The kernel stamps their records one after the other: with the raw clock, with
 * the perf clock, and with the raw clock again.
 *
 * That thing is a change of a mapping. Samples, as of a page fault, will not do:
 * some kernels, Linux 6.12 among them, give all events the first one's time.
 */
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "probe.h"

/* The header page, and one page of records. */
#define RING_SIZE (2 * (size_t)getpagesize())

#define PERF_CLOCK_RING 1

static const struct perf_event_mmap_page *open_ring(bool on_raw)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.sample_type = PERF_SAMPLE_TIME,
		.exclude_kernel = 1,
		.mmap_data = 1,
		.sample_id_all = 1,
		.use_clockid = on_raw,
		.clockid = on_raw ? CLOCK_MONOTONIC_RAW : 0,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1,
			      PERF_FLAG_FD_CLOEXEC);
	void *ring;

	if (fd < 0)
		return NULL;
	/* In a read-only ring the kernel overwrites old records by itself. */
	ring = mmap(NULL, RING_SIZE, PROT_READ, MAP_SHARED, fd, 0);
	close(fd);
	return ring == MAP_FAILED ? NULL : ring;
}

void perf_probe_open(struct perf_probe *probe)
{
	/* It is shared, so that it never merges with a neighbour. */
	void *bait =
		mmap(NULL, 1, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (bait == MAP_FAILED)
		return;
	probe->bait = bait;
	for (int i = 0; i < PERF_RINGS; i++) {
		probe->rings[i] = open_ring(i != PERF_CLOCK_RING);
		if (!probe->rings[i]) {
			perf_probe_close(probe);
			return;
		}
	}
}

void perf_probe_close(struct perf_probe *probe)
{
	for (int i = 0; i < PERF_RINGS && probe->rings[i]; i++)
		munmap((void *)probe->rings[i], RING_SIZE);
	if (probe->bait)
		munmap(probe->bait, 1);
	*probe = (struct perf_probe){ 0 };
}

/* The formula in the CPU's own counter, which need not be the kernel's. */
static bool read_formula(const struct perf_probe *probe,
			 struct rawclock_fold *fold)
{
	const struct perf_event_mmap_page *ring = probe->rings[PERF_CLOCK_RING];
	uint64_t wraps;
	uint32_t seq;

	do {
		seq = rawclock_seq_begin(&ring->lock);
		if (!ring->cap_user_time_zero ||
		    ring->time_shift > RAWCLOCK_MAX_SHIFT)
			return false;
		/* The kernel counts a short counter on from time_cycles. */
		wraps = ring->cap_user_time_short ?
				(rawclock_arch_counter(1) - ring->time_cycles) &
					~ring->time_mask :
				0;
		rawclock_fold_line(fold, wraps, ring->time_zero, 0,
				   ring->time_mult, ring->time_shift);
	} while (!rawclock_seq_valid(&ring->lock, seq));
	return true;
}

bool perf_probe_formula(const struct perf_probe *probe,
			const struct counter *counter,
			struct rawclock_fold *fold)
{
	return probe->bait &&
	       RAWCLOCK_MODE_READY(counter->kind) == RAWCLOCK_ARCH_MODE &&
	       read_formula(probe, fold);
}

static uint64_t head_of(const struct perf_event_mmap_page *ring)
{
	return __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
}

/* Each ring's record ends with its time. Returns false if a ring got none. */
static bool read_stamps(struct perf_probe *probe, uint64_t stamps[PERF_RINGS])
{
	for (int i = 0; i < PERF_RINGS; i++)
		stamps[i] = head_of(probe->rings[i]);
	probe->readable = !probe->readable;
	if (mprotect(probe->bait, 1, probe->readable ? PROT_READ : PROT_NONE))
		return false;
	for (int i = 0; i < PERF_RINGS; i++) {
		const struct perf_event_mmap_page *ring = probe->rings[i];
		const char *data = (const char *)ring + ring->data_offset;
		uint64_t head = head_of(ring);

		if (head == stamps[i])
			return false;
		stamps[i] =
			*(const uint64_t *)(data + (head - sizeof(*stamps)) %
							   ring->data_size);
	}
	return true;
}

bool perf_probe_read(struct perf_probe *probe, const struct counter *counter,
		     const struct rawclock_base *raw, struct bracket *bracket)
{
	struct rawclock_line line = { .cycles = raw->cycle_last,
				      .ns = raw->ns,
				      .frac = (uint32_t)raw->frac,
				      .mult = raw->mult,
				      .shift = raw->shift };
	uint64_t stamps[PERF_RINGS], first, last;
	struct rawclock_fold formula;

	if (!probe->bait)
		return false;
	if (read_formula(probe, &formula)) {
		if (!counter_read(counter, &bracket->before))
			return false;
		bracket->ns =
			rawclock_fold_at(&formula, rawclock_arch_counter(1));
		return counter_read(counter, &bracket->after);
	}
	if (!read_stamps(probe, stamps))
		return false;
	/* The kernel may serve the events in the order of their making, or against it. */
	first = MIN(stamps[0], stamps[PERF_RINGS - 1]);
	last = MAX(stamps[0], stamps[PERF_RINGS - 1]);
	bracket->before = rawclock_line_to_cycles(&line, first);
	bracket->ns = stamps[PERF_CLOCK_RING];
	bracket->after = rawclock_line_to_cycles(&line, last + 1);
	return true;
}
