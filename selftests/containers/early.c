// SPDX-License-Identifier: GPL-2.0-only
/* Read the clocks before any constructor has run, even glibc's own. */
#include <stdio.h>
#include <time.h>

static struct timespec raw, real;

static void read_clocks(void)
{
	clock_gettime(CLOCK_MONOTONIC_RAW, &raw);
	clock_gettime(CLOCK_REALTIME, &real);
}

static void (*const hook)(void)
	__attribute__((used, section(".preinit_array"))) = read_clocks;

int main(int argc, char **argv)
{
	const struct timespec *time = argc > 1 ? &real : &raw;

	printf("%ld\n", time->tv_sec * 1000000000L + time->tv_nsec);
	return 0;
}
