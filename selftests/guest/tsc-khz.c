// SPDX-License-Identifier: GPL-2.0-only
/* Print the rate of this machine's TSC in kHz; an emulated guest's is the same. */
#include <stdint.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

struct sample {
	uint64_t cycles;
	uint64_t ns;
};

/* The tightest of many tries, since any one may be preempted. */
static struct sample take_sample(void)
{
	uint64_t tightest = UINT64_MAX;
	struct sample best = { 0 };

	for (int i = 0; i < 100; i++) {
		uint64_t before = __builtin_ia32_rdtsc(), width;
		struct timespec now;

		clock_gettime(CLOCK_MONOTONIC_RAW, &now);
		width = __builtin_ia32_rdtsc() - before;
		if (width < tightest) {
			tightest = width;
			best.cycles = before;
			best.ns =
				now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
		}
	}
	return best;
}

int main(void)
{
	struct sample start = take_sample(), end;

	usleep(50000);
	end = take_sample();
	printf("%.0f\n", 1e6 * (double)(end.cycles - start.cycles) /
				 (double)(end.ns - start.ns));
	return 0;
}
