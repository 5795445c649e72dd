// SPDX-License-Identifier: MIT
/* The public reads: from the page if it has a clock, else from libc. */
#include <errno.h>
#include <time.h>

#define RAWCLOCK_INLINE
#include "try.h"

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

RAWCLOCK_HOT int any_time(const struct rawclock *clock,
			  enum rawclock_domain domain, uint64_t *ns)
{
	if (RAWCLOCK_RARELY(!rawclock_has_clock(clock)))
		return local_time(clock, domain, ns);
	if (domain == RAWCLOCK_RAW)
		return rawclock_page_raw(clock, ns);
	return rawclock_page_time(clock, domain, ns);
}

int rawclock_gettime(const struct rawclock *clock, enum rawclock_domain domain,
		     uint64_t *ns)
{
	if (RAWCLOCK_RARELY((unsigned int)domain > RAWCLOCK_FTRACE))
		return -EINVAL;
	return any_time(clock, domain, ns);
}

__attribute__((noinline)) static uint64_t
now_or_errno(const struct rawclock *clock)
{
	uint64_t ns = 0;
	int err = any_time(clock, RAWCLOCK_RAW, &ns);

	if (RAWCLOCK_RARELY(err)) {
		errno = -err;
		return 0;
	}
	return ns;
}

/* Every read of a hypervisor's counter comes here, so keep it in registers. */
uint64_t rawclock_now_slow(const struct rawclock *clock)
{
	uint64_t ns;

	return RAWCLOCK_RARELY(try_raw(clock, &ns)) ? now_or_errno(clock) : ns;
}

int rawclock_counter_slow(const struct rawclock *clock, uint64_t *cycles,
			  uint64_t *generation)
{
	if (rawclock_has_clock(clock))
		return rawclock_page_counter(clock, cycles, generation);
	*generation = 0;
	return local_time(clock, RAWCLOCK_RAW, cycles);
}
