// SPDX-License-Identifier: MIT
/* What the inline reads call: the page if it has a clock, and otherwise libc. */
#include <errno.h>
#include <time.h>

#define RAWCLOCK_INLINE
#include "served.h"

static int local_time(const struct rawclock *clock, enum rawclock_domain domain,
		      uint64_t *ns)
{
	int saved = errno, err = 0;
	struct timespec now;

	if (domain > RAWCLOCK_TAI)
		return -EOPNOTSUPP;
	if (domain == RAWCLOCK_RAW && clock->kind == RAWCLOCK_KIND_DISABLED)
		domain = RAWCLOCK_MONOTONIC;
	if (clock_gettime(rawclock_clock_id(domain), &now))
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
	uint64_t ns = 0;
	int err = rawclock_gettime_slow(clock, RAWCLOCK_RAW, &ns);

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

/* Each of these two is out of line, so that it saves only the registers it needs. */
static NOINLINE uint64_t now_by_kernel(const struct rawclock *clock, int how)
{
	struct rawclock_tick now;

	if (RAWCLOCK_RARELY(
		    rawclock_vdso_try(&clock->vdso, RAWCLOCK_RAW, how, &now)))
		return rawclock_now_slow(clock);
	return now.ns;
}

static NOINLINE uint64_t now_by_lease(const struct rawclock *clock, int how)
{
	struct rawclock_tick now;

	if (RAWCLOCK_RARELY(rawclock_same_kernel(clock) ||
			    rawclock_served_try_raw(clock, how, &now)))
		return rawclock_now_slow(clock);
	return now.ns;
}

uint64_t rawclock_call_now(const struct rawclock *clock, int how)
{
	return rawclock_same_kernel(clock) ? now_by_kernel(clock, how) :
					     now_by_lease(clock, how);
}

int rawclock_call_gettime(const struct rawclock *clock, int how,
			  enum rawclock_domain domain, uint64_t *ns)
{
	struct rawclock_tick now;

	if (RAWCLOCK_RARELY(rawclock_served_try(clock, domain, how, &now)))
		return rawclock_gettime_slow(clock, domain, ns);
	*ns = now.ns;
	return 0;
}

int rawclock_call_counter(const struct rawclock *clock, int how,
			  uint64_t *cycles, uint64_t *generation)
{
	struct rawclock_tick now;

	if (RAWCLOCK_RARELY(rawclock_served_try_raw(clock, how, &now)))
		return rawclock_counter_slow(clock, cycles, generation);
	*cycles = now.cycles;
	*generation = now.generation;
	return 0;
}
