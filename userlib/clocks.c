// SPDX-License-Identifier: MIT
/* The public reads: from the page if it has a clock, else from libc. */
#include <errno.h>
#include <time.h>

#define RAWCLOCK_INLINE
#include "handle.h"

static int local_time(const struct rawclock *clock, enum rawclock_domain domain,
		      uint64_t *ns)
{
	static const clockid_t ids[] = {
		[RAWCLOCK_RAW] = CLOCK_MONOTONIC_RAW,
		[RAWCLOCK_MONOTONIC] = CLOCK_MONOTONIC,
		[RAWCLOCK_BOOTTIME] = CLOCK_BOOTTIME,
		[RAWCLOCK_REALTIME] = CLOCK_REALTIME,
		[RAWCLOCK_TAI] = CLOCK_TAI,
	};
	int saved = errno, err = 0;
	struct timespec now;

	if (domain > RAWCLOCK_TAI)
		return -EOPNOTSUPP;
	if (domain == RAWCLOCK_RAW && clock->kind == RAWCLOCK_KIND_DISABLED)
		domain = RAWCLOCK_MONOTONIC;
	if (clock_gettime(ids[domain], &now))
		err = -errno;
	else
		*ns = (uint64_t)now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
	errno = saved;
	return err;
}

int rawclock_gettime_slow(const struct rawclock *clock,
			  enum rawclock_domain domain, uint64_t *ns)
{
	if ((unsigned int)domain > RAWCLOCK_FTRACE)
		return -EINVAL;
	if (rawclock_has_clock(clock))
		return rawclock_page_time(clock, domain, ns);
	return local_time(clock, domain, ns);
}

uint64_t rawclock_now_slow(const struct rawclock *clock)
{
	struct rawclock_point now;
	uint64_t ns = 0;
	int err;

	/* Programs built against 1.0 come here for each hypervisor's read. */
	if (!rawclock_try_raw(clock->prefix.page, RAWCLOCK_ORDERED(clock),
			      &now))
		return now.ns;
	err = rawclock_gettime_slow(clock, RAWCLOCK_RAW, &ns);
	if (err)
		errno = -err;
	return ns;
}

int rawclock_counter_slow(const struct rawclock *clock, uint64_t *cycles,
			  uint64_t *generation)
{
	if (rawclock_has_clock(clock))
		return rawclock_page_counter(clock, cycles, generation);
	*generation = 0;
	return local_time(clock, RAWCLOCK_RAW, cycles);
}
