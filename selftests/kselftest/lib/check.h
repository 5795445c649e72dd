/* SPDX-License-Identifier: GPL-2.0-only */
/* Comparisons of our clocks with the kernel's. None has any tolerance. */
#ifndef RAWCLOCK_TEST_CHECK_H
#define RAWCLOCK_TEST_CHECK_H

#include "util.h"

extern const char *const domain_names[RAWCLOCK_FTRACE + 1];
extern const clockid_t posix_clocks[RAWCLOCK_TAI + 1];

/* rawclock_open() with no flags, which says why if it fails. */
struct rawclock *open_clock(const char *path);

/* A reason to skip, or NULL. */
const char *lacks_counter(const struct rawclock *clock);

/* The mapped page, for tests of the ABI itself. */
static inline const volatile struct rawclock_page *
live_page(const struct rawclock *clock)
{
	return ((const struct rawclock_prefix *)clock)->page;
}

/* Sleep until the kernel has published @count more snapshots. */
bool wait_for_ticks(const struct rawclock *clock, int count);

bool in_order(const char *what, uint64_t before, uint64_t ours, uint64_t after);

/* rawclock_now() lies between two reads of the kernel's clock @id. */
bool now_is_bracketed(const struct rawclock *clock, clockid_t id, long tries);

/* The same for rawclock_gettime() and each POSIX clock. */
bool domains_are_bracketed(const struct rawclock *clock, long tries);

/* The same for a fresh snapshot's POSIX clocks. */
bool fresh_is_bracketed(const struct rawclock *clock);

/* The latest and a fresh snapshot equal our conversion of their counters. */
bool snapshots_are_on_line(const struct rawclock *clock);

/* In both snapshots, the POSIX clocks differ by just the kernel's offsets. */
bool snapshots_have_no_skew(const struct rawclock *clock);

/* The page's state, counter kind and name are those of the clocksource. */
bool counter_matches_clocksource(const struct rawclock *clock);

/* All of the above, briefly, for use after a change. */
bool clocks_are_exact(const struct rawclock *clock);

#endif /* RAWCLOCK_TEST_CHECK_H */
