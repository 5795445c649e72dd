// SPDX-License-Identifier: GPL-2.0-only
/* Show that the library's raw clock is the kernel's, and fail if it is not. */
#include <stdio.h>
#include <unistd.h>

#include "kselftest/lib/check.h"
#include "kselftest/lib/frozen.h"

#define BRACKETS 1000000
#define PAIRS 1000

static void show(const char *label, uint64_t ns)
{
	printf("  %-28s %15" PRIu64 " ns\n", label, ns);
}

static bool lies_between_kernel_reads(const struct rawclock *clock)
{
	uint64_t before, ours, after;
	int inside = 0;

	for (int i = 0; i < BRACKETS; i++) {
		before = kernel_ns(CLOCK_MONOTONIC_RAW);
		ours = rawclock_now(clock);
		after = kernel_ns(CLOCK_MONOTONIC_RAW);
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
	struct frozen_pair pair;
	int equal = 0;

	for (int i = 0; i < PAIRS; i++) {
		if (!frozen_read(clock, RAWCLOCK_RAW, &pair))
			return false;
		equal += pair.ours == pair.kernel;
	}
	printf("With the counter held at %" PRIu64 ":\n", pair.counter);
	show("clock_gettime()", pair.kernel);
	show("the library", pair.ours);
	printf("%d of %d such times are equal to the nanosecond.\n", equal,
	       PAIRS);
	return equal == PAIRS;
}

int main(void)
{
	struct rawclock *clock = open_clock(RAWCLOCK_DEV_PATH);
	bool agrees;

	if (!clock)
		return 1;
	if (lacks_counter_trap(clock))
		return !fail("%s", lacks_counter_trap(clock));
	printf("User %u reads %s with no system call:\n", getuid(),
	       RAWCLOCK_DEV_PATH);
	agrees = lies_between_kernel_reads(clock);
	agrees &= equals_kernel_at_one_cycle(clock);
	rawclock_close(clock);
	return !agrees;
}
