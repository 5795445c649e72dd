// SPDX-License-Identifier: MIT
/*
 * The perf clock. On a stable TSC outside a hypervisor, and on arm64, perf's
 * mapping has a formula for it. Elsewhere we cause a page fault, and take the
 * time of perf's sample of that fault.
 */
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "probe.h"

/* The header page, and one page of samples. */
#define RING_SIZE (2 * (size_t)getpagesize())

/* The ring's size is a multiple of this one, so no sample wraps around. */
struct fault_sample {
	struct perf_event_header header;
	uint64_t time;
};

void perf_probe_open(struct perf_probe *probe)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_TIME,
		.exclude_kernel = 1,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1,
			      PERF_FLAG_FD_CLOEXEC);

	if (fd < 0)
		return;
	/* In a read-only ring the kernel overwrites old samples by itself. */
	probe->ring = mmap(NULL, RING_SIZE, PROT_READ, MAP_SHARED, fd, 0);
	probe->bait =
		mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	close(fd);
	if (probe->ring == MAP_FAILED || probe->bait == MAP_FAILED)
		perf_probe_close(probe);
}

void perf_probe_close(struct perf_probe *probe)
{
	if (probe->ring && probe->ring != MAP_FAILED)
		munmap((void *)probe->ring, RING_SIZE);
	if (probe->bait && probe->bait != MAP_FAILED)
		munmap(probe->bait, 1);
	*probe = (struct perf_probe){ 0 };
}

/* The formula is in the CPU's own counter, which need not be the kernel's. */
static bool read_formula(const struct perf_event_mmap_page *ring,
			 const struct counter *counter, struct bracket *bracket)
{
	uint32_t seq = rawclock_seq_begin(&ring->lock);
	uint64_t cycles;

	if (!ring->cap_user_time_zero ||
	    !counter_read(counter, &bracket->before))
		return false;
	cycles = rawclock_arch_counter(1);
	if (ring->cap_user_time_short)
		cycles = ring->time_cycles +
			 ((cycles - ring->time_cycles) & ring->time_mask);
	bracket->ns = ring->time_zero +
		      (uint64_t)((unsigned __int128)cycles * ring->time_mult >>
				 ring->time_shift);
	return counter_read(counter, &bracket->after) &&
	       rawclock_seq_valid(&ring->lock, seq);
}

static bool read_sample(const struct perf_probe *probe,
			const struct counter *counter, struct bracket *bracket)
{
	const struct perf_event_mmap_page *ring = probe->ring;
	const struct fault_sample *sample;
	uint64_t head, end;

	if (madvise(probe->bait, 1, MADV_DONTNEED) ||
	    !counter_read(counter, &bracket->before))
		return false;
	head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
	(void)*(volatile char *)probe->bait;
	end = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
	if (!counter_read(counter, &bracket->after) || end == head)
		return false;

	/* Any sample that came in between will do, so take the first. */
	sample =
		(const void *)ring + ring->data_offset + head % ring->data_size;
	bracket->ns = sample->time;
	return sample->header.type == PERF_RECORD_SAMPLE;
}

bool perf_probe_read(const struct perf_probe *probe,
		     const struct counter *counter, struct bracket *bracket)
{
	return probe->ring && (read_formula(probe->ring, counter, bracket) ||
			       read_sample(probe, counter, bracket));
}
