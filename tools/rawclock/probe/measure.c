// SPDX-License-Identifier: MIT
/* Compare a plain clock_gettime() with the page, to the nanosecond. */
#include <errno.h>
#include <time.h>

#include "common/domain.h"
#include "probe.h"

#define TRIES 200

int probe_compare(const struct rawclock *clock, int64_t *offset)
{
	uint64_t narrowest = UINT64_MAX;

	for (int i = 0; i < TRIES; i++) {
		uint64_t before, plain, after;
		struct timespec time;

		before = rawclock_now(clock);
		if (clock_gettime(CLOCK_MONOTONIC_RAW, &time))
			return errno;
		after = rawclock_now(clock);
		if (!before || !after)
			return errno;

		plain = (uint64_t)time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
		if ((plain < before || plain > after) &&
		    after - before < narrowest) {
			narrowest = after - before;
			*offset = (int64_t)(plain - before - narrowest / 2);
		}
	}
	return 0;
}

void probe_measure(const char *path, struct probe_report *report)
{
	struct rawclock *clock = rawclock_open(path, 0);
	struct rawclock_info info;

	report->offset = 0;
	report->error = clock ? probe_compare(clock, &report->offset) : errno;
	report->foreign_counter = clock && !rawclock_info(clock, &info) &&
				  info.flags & RAWCLOCK_INFO_FOREIGN_COUNTER;
	rawclock_close(clock);
}
