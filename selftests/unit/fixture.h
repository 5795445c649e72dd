/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Saved pages, made without the module, for native tests and benchmarks. Link
 * $(FIXTURE). Shell tests run $(MKPAGE). Failures end the program.
 */
#ifndef FIXTURE_H
#define FIXTURE_H

#include "counter.h"
#include "rawclock.h"

/* The counter of this CPU. */
#define FIXTURE_NATIVE RAWCLOCK_MODE_COUNTER(RAWCLOCK_ARCH_MODE)

/* A page file, mapped writable: an open handle sees changes at once. */
struct fixture {
	struct rawclock_page *page;
	int fd;
	char path[32];
};

/*
 * A ready page for @counter that reads about @ns now. The other clocks are
 * offset from raw by FIXTURE_OFFSET(domain). On x86 the line takes the TSC for
 * 2.5 GHz, so it runs fast or slow against real time.
 */
void fixture_create(struct fixture *fixture, uint32_t counter, uint64_t ns);
void fixture_destroy(struct fixture *fixture);

#define FIXTURE_OFFSET(domain) ((uint64_t)(domain)*1000000000000ULL)

/* Give the page this line, and a snapshot at its anchor. */
void fixture_set_line(struct fixture *fixture, uint64_t cycles, uint64_t ns,
		      uint32_t frac, uint32_t mult, uint32_t shift);

/*
 * Give a page of this CPU's counter the line that the kernel's raw clock follows
 * for the next second. It then drifts from that clock by some 0.01 ppm.
 */
void fixture_follow_kernel(struct fixture *fixture);

/* Set the mode of all three parts. */
void fixture_set_mode(struct fixture *fixture, uint32_t mode);

/* rawclock_open() with RAWCLOCK_OPEN_SAVED. */
struct rawclock *fixture_open(const struct fixture *fixture);

#define fixture_pvclock(fixture) \
	((struct pvclock *)((char *)(fixture)->page + RAWCLOCK_PVCLOCK_OFFSET))
#define fixture_hvclock(fixture) \
	((struct hvclock *)((char *)(fixture)->page + RAWCLOCK_HVCLOCK_OFFSET))

#endif /* FIXTURE_H */
