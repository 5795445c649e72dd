// SPDX-License-Identifier: GPL-2.0-only
/* Show that the library's raw clock is the kernel's, and fail if it is not. */
#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "rawclock.h"

#define BRACKETS 1000000
#define SNAPSHOTS 1000

static uint64_t kernel_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

static void show(const char *label, uint64_t ns)
{
	printf("  %-28s %15" PRIu64 " ns\n", label, ns);
}

static bool lies_between_kernel_reads(const struct rawclock *clock)
{
	uint64_t before, ours, after;
	int inside = 0;

	for (int i = 0; i < BRACKETS; i++) {
		before = kernel_now();
		ours = rawclock_now(clock);
		after = kernel_now();
		inside += before <= ours && ours <= after;
	}
	show("clock_gettime() before", before);
	show("rawclock_now()", ours);
	show("clock_gettime() after", after);
	printf("%d of %d reads lie between the kernel's, with no tolerance.\n\n",
	       inside, BRACKETS);
	return inside == BRACKETS;
}

/* A bracket is as wide as a read takes. One counter value leaves no room. */
static bool equals_kernel_at_one_cycle(const struct rawclock *clock)
{
	struct rawclock_snapshot kernel;
	struct rawclock_line line;
	uint64_t ours;
	int equal = 0;

	for (int i = 0; i < SNAPSHOTS; i++) {
		int err = rawclock_snapshot_fresh(clock, &kernel, &line);

		if (err) {
			fprintf(stderr, "No snapshot: %s\n",
				rawclock_strerror(err));
			return false;
		}
		ours = rawclock_line_to_ns(&line, kernel.cycles);
		equal += ours == kernel.ns[RAWCLOCK_RAW];
	}
	printf("At the counter value %" PRIu64 ":\n", kernel.cycles);
	show("the kernel's time", kernel.ns[RAWCLOCK_RAW]);
	show("the library's time", ours);
	printf("%d of %d such times are equal to the nanosecond.\n", equal,
	       SNAPSHOTS);
	return equal == SNAPSHOTS;
}

int main(void)
{
	struct rawclock *clock = rawclock_open(RAWCLOCK_DEV_PATH, 0);
	char why[512];
	bool agrees;

	if (!clock) {
		rawclock_explain(RAWCLOCK_DEV_PATH, errno, why, sizeof(why));
		fprintf(stderr, "%s\n", why);
		return 1;
	}
	if (rawclock_source(clock) != RAWCLOCK_SOURCE_COUNTER) {
		fputs("Reads do not take the inline path.\n", stderr);
		return 1;
	}
	printf("User %u reads %s with no system call:\n", getuid(),
	       RAWCLOCK_DEV_PATH);
	agrees = lies_between_kernel_reads(clock);
	agrees &= equals_kernel_at_one_cycle(clock);
	rawclock_close(clock);
	return !agrees;
}
