/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Threads on every CPU that keep checking the clock while a test disturbs it:
 *
 * - each read lies between two of the kernel's;
 * - none is earlier than one that any thread has already made;
 * - snapshots equal our conversion of their counter values;
 * - perf and ftrace do not step back on one CPU within their generation.
 */
#ifndef RAWCLOCK_TEST_READERS_H
#define RAWCLOCK_TEST_READERS_H

#include "util.h"

/* May be called again, for another handle, before readers_stop(). */
bool readers_start(const struct rawclock *clock);

/* Wait until each has made @rounds more rounds. False if any found a fault. */
bool readers_pass(unsigned long rounds);

/* False if any found a fault. */
bool readers_stop(void);

/* Of all stopped readers: their reads, and how far the worst one was out. */
struct readers_tally {
	uint64_t reads;
	uint64_t worst_ns;
};

struct readers_tally readers_tally(void);

#endif /* RAWCLOCK_TEST_READERS_H */
