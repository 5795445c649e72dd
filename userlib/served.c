// SPDX-License-Identifier: MIT
/*
 * A served page is an ordinary file, which stays when its publisher has gone.
 * This decides whether such a page is alive, and how long to wait for it.
 */
#include <errno.h>
#include <time.h>

#include "handle.h"
#include "sys.h"

#define NAP_MS 2

/* Far more than a live page is ever off, and far less than a reboot takes. */
#define MAX_WALL_DISTANCE_NS (2 * NSEC_PER_SEC)

static bool is_leased(const uint32_t *mode)
{
	return RAWCLOCK_MODE_STATE(RAWCLOCK_LOAD(*mode)) ==
	       RAWCLOCK_STATE_LEASED;
}

bool rawclock_served_nap(const struct rawclock *clock, int *naps)
{
	const struct rawclock_page_line *line = &clock->page->line;
	struct timespec nap = { .tv_nsec = NAP_MS * NSEC_PER_SEC / 1000 };
	uint32_t *gave_up = (uint32_t *)&clock->gave_up;
	uint32_t seq = RAWCLOCK_LOAD(line->seq);

	/* If the publisher is dead, only the first failing read is slow. */
	if (!is_leased(&line->mode) || RAWCLOCK_LOAD(*gave_up) == seq + 1)
		return false;
	/* Count naps and not time, of which a paused machine may lose any. */
	if (++*naps > RAWCLOCK_RENEWAL_WAIT_MS / NAP_MS) {
		__atomic_store_n(gave_up, seq + 1, __ATOMIC_RELAXED);
		return false;
	}
	while (sys_call(SYS_nanosleep, (long)&nap, (long)&nap, 0, 0, 0) ==
	       -EINTR)
		;
	return true;
}

bool rawclock_served_vouches(const struct rawclock *clock)
{
	return is_leased(&clock->page->line.mode);
}

bool rawclock_served_has(const struct rawclock *clock,
			 enum rawclock_domain domain)
{
	const struct rawclock_page_sched *sched = &clock->page->sched;

	return is_leased(&sched->mode) &&
	       (domain == RAWCLOCK_PERF ? RAWCLOCK_LOAD(sched->perf.rate) :
					  RAWCLOCK_LOAD(sched->ftrace.rate));
}

/* Why the page gives no time until its publisher acts; 0 if that is not known. */
static int why_idle(const struct rawclock *clock)
{
	const struct rawclock_page *page = clock->page;
	const struct rawclock_lease *lease = &page->line.lease;
	struct rawclock_point now;

	if (!rawclock_served_vouches(clock))
		return -ENOLINK;
	if (rawclock_arch_read(page, RAWCLOCK_LOAD(page->line.mode), NULL, NULL,
			       RAWCLOCK_HOW_ORDERED, &now))
		return 0;
	/* A counter that has passed the lease will not come into it. */
	if (now.cycles >=
	    RAWCLOCK_LOAD(lease->begin) + RAWCLOCK_LOAD(lease->length))
		return -ETIME;
	return 0;
}

static bool agrees_with_wall_clock(uint64_t realtime)
{
	struct timespec now = { 0 };

	sys_call(SYS_clock_gettime, CLOCK_REALTIME, (long)&now, 0, 0, 0);
	realtime -= now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
	return realtime + MAX_WALL_DISTANCE_NS <= 2 * MAX_WALL_DISTANCE_NS;
}

/*
 * The lease alone is no proof of life: after a reboot, or on another host, the
 * counter may pass through the lease of an old file. Such a file has the wrong
 * time of day. So may a sandbox, and then we wait to see the publisher at work.
 */
int rawclock_served_check(const struct rawclock *clock, unsigned int flags)
{
	const struct rawclock_page *page = clock->page;
	uint32_t seq = RAWCLOCK_LOAD(page->snapshot.seq);
	uint64_t realtime;
	int err = why_idle(clock), naps = 0;

	if (err && flags & RAWCLOCK_ATTACH_IDLE)
		return 0;
	if (err && flags & RAWCLOCK_ATTACH_NO_WAIT)
		return err;
	err = rawclock_page_time(clock, RAWCLOCK_REALTIME, &realtime);
	if (err)
		return err;
	if (agrees_with_wall_clock(realtime))
		return 0;
	while (RAWCLOCK_LOAD(page->snapshot.seq) == seq)
		if (!rawclock_served_nap(clock, &naps))
			return -ETIME;
	return 0;
}
