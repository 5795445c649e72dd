// SPDX-License-Identifier: GPL-2.0-only
/*
 * A preload that interrupts the shim in the middle of its set-up, where that
 * calls getauxval(), with a signal handler that reads RAW. It prints that.
 */
#include <signal.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <time.h>

static struct timespec raw;

static void handler(int number)
{
	clock_gettime(CLOCK_MONOTONIC_RAW, &raw);
}

unsigned long getauxval(unsigned long type)
{
	static int calls;

	if (!calls++) {
		signal(SIGUSR1, handler);
		raise(SIGUSR1);
		printf("%ld\n", raw.tv_sec * 1000000000L + raw.tv_nsec);
	}
	return 0;
}
