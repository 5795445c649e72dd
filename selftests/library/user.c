// SPDX-License-Identifier: GPL-2.0-only
/* A program in the common part of C99 and C++: reads the saved page argv[1]. */
#include <rawclock.h>

int main(int argc, char **argv)
{
	struct rawclock *clock =
		rawclock_open(argv[argc - 1], RAWCLOCK_OPEN_SAVED);
	uint64_t inlined, called;

	if (!clock)
		return 2;
	inlined = rawclock_now(clock);
	if (rawclock_gettime(clock, RAWCLOCK_RAW, &called))
		return 3;
	rawclock_close(clock);
	return inlined && inlined <= called ? 0 : 1;
}
