// SPDX-License-Identifier: GPL-2.0-only
/*
 * reads PAGE: a program of the last release that opens the page. It
 * prints whether each kind of raw read is right, is wrong, or fails.
 */
#include <stdio.h>
#include <time.h>

#include <rawclock.h>

static uint64_t kernel_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static uint64_t by_gettime(const struct rawclock *clock)
{
	uint64_t ns;

	return rawclock_gettime(clock, RAWCLOCK_RAW, &ns) ? 0 : ns;
}

static uint64_t by_counter(const struct rawclock *clock)
{
	uint64_t cycles, generation;
	struct rawclock_line line;

	if (rawclock_counter(clock, &cycles, &generation) ||
	    rawclock_line_get(clock, &line))
		return 0;
	return rawclock_line_to_ns(&line, cycles);
}

static uint64_t by_snapshot(const struct rawclock *clock)
{
	struct rawclock_snapshot snapshot;

	if (rawclock_snapshot_fresh(clock, &snapshot, NULL))
		return 0;
	return snapshot.ns[RAWCLOCK_RAW];
}

int main(int argc, char **argv)
{
	struct rawclock *clock = rawclock_open(argv[1], 0);
	uint64_t before = kernel_now(), times[5], after;

	if (!clock)
		return 1;
	times[0] = rawclock_now(clock);
	times[1] = rawclock_now_relaxed(clock);
	times[2] = by_gettime(clock);
	times[3] = by_counter(clock);
	times[4] = by_snapshot(clock);
	after = kernel_now();
	for (int i = 0; i < 5; i++) {
		if (!times[i])
			puts("fails");
		else if (before <= times[i] && times[i] <= after)
			puts("right");
		else
			puts("wrong");
	}
	return 0;
}
