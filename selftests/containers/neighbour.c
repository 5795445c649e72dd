// SPDX-License-Identifier: GPL-2.0-only
/*
 * A library that reads the clocks from its constructor, which runs before the
 * shim's. It prints RAW, and the year of the wall clock on standard error.
 */
#include <stdio.h>
#include <time.h>

#define YEAR 31556952

__attribute__((constructor)) static void start(void)
{
	struct timespec raw = {}, real = {};

	clock_gettime(CLOCK_MONOTONIC_RAW, &raw);
	clock_gettime(CLOCK_REALTIME, &real);
	printf("%ld\n", raw.tv_sec * 1000000000L + raw.tv_nsec);
	fprintf(stderr, "year %ld\n", 1970 + real.tv_sec / YEAR);
}
