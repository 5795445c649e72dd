/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A simulated kernel under the real page writer, journal and log writer. Unlike
 * the one in sim.h, it takes time over an update, and it can be polled. There is
 * only one, and its times are nanoseconds.
 */
#ifndef SELFTESTS_TIMELINE_KERNEL_H
#define SELFTESTS_TIMELINE_KERNEL_H

#include "common/domain.h"
#include "harness/fixtures/timekeeper.h"

#define KERNEL_MARKS 4096
#define KERNEL_POLL_NS 100000000

/* The tick, the phase-locked loop, the frequency and adjtime(), all at full. */
#define KERNEL_MAX_PPM (100000 + 125000 + 500 + 500)

enum publisher_kind {
	MODULE,
	MODULE_WITHOUT_JOURNAL,
	POLLING,
};

/* What a reader saw. A calm mark is at least a millisecond from any event. */
struct mark {
	int64_t ns[DOMAIN_COUNT];
	bool calm;
};

extern struct mark marks[KERNEL_MARKS];
extern int mark_count;

/* Boot, and return the path of a new log, which has its first snapshot. */
const char *kernel_start(enum publisher_kind kind, unsigned int seed);
void kernel_stop(void);

void kernel_run(int64_t ns);
void kernel_mark(bool calm);

/* The recorder wakes, and writes what the journal holds and a snapshot. */
void kernel_record(void);

/* Change the frequency in an update that lasts @latency, with marks during it. */
void kernel_slew(int ppm, int64_t latency);

void kernel_step(int64_t ns);
void kernel_step_tai(int seconds);

/* Sleep for @ns, of which the scheduler clock counts @counted. */
void kernel_suspend(int64_t ns, int64_t counted);

#endif /* SELFTESTS_TIMELINE_KERNEL_H */
