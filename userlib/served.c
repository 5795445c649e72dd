// SPDX-License-Identifier: MIT
/* The reads of a served page that do not give up at the first try. */
#include <errno.h>

#include "served.h"

#define NAP_MS 2
#define NSEC_PER_MSEC (NSEC_PER_SEC / 1000)

/* Even while it gives no time, a publisher dates its snapshot at every poll. */
#define SILENCE_NS (5 * NSEC_PER_SEC)

/* An estimate of a scheduler clock falls behind by at most 2^-19 of the time. */
#define GROWTH_SHIFT 19

bool rawclock_served_nap(const struct rawclock *clock, int *naps)
{
	const struct rawclock_page_line *line = &clock->page->line;
	struct timespec nap = { .tv_nsec = NAP_MS * NSEC_PER_MSEC };
	uint32_t *gave_up = (uint32_t *)&clock->gave_up;
	uint32_t seq = RAWCLOCK_LOAD(line->seq);

	/* If the publisher is dead, only the first failing read is slow. */
	if (!rawclock_is_leased(RAWCLOCK_LOAD(line->mode)) ||
	    RAWCLOCK_LOAD(*gave_up) == seq + 1)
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

int rawclock_served_error(const struct rawclock *clock)
{
	const struct rawclock_page *page = clock->page;
	uint64_t polled = RAWCLOCK_LOAD(page->snapshot.raw);

	if (rawclock_is_leased(RAWCLOCK_LOAD(page->line.mode)))
		return -ETIME;
	if (rawclock_same_kernel(clock) &&
	    rawclock_vdso_ask(&clock->vdso, RAWCLOCK_RAW) - polled > SILENCE_NS)
		return -ETIME;
	return -ENOLINK;
}

enum rawclock_outcome rawclock_served_try_page(const struct rawclock *clock,
					       struct rawclock_tick *now)
{
	const struct rawclock_page_line *line = &clock->page->line;

	if (rawclock_same_kernel(clock))
		rawclock_vdso_learn((struct rawclock_vdso *)&clock->vdso);
	return rawclock_try_leased(clock, line, &line->fold, &line->lease,
				   RAWCLOCK_ORDERED(clock), now);
}

int rawclock_served_await(const struct rawclock *clock,
			  struct rawclock_tick *now)
{
	struct rawclock_effort effort = { 0 };
	enum rawclock_outcome outcome;

	do {
		outcome = rawclock_served_try_page(clock, now);
	} while (rawclock_try_again(clock, outcome, &effort));
	return outcome ? rawclock_served_error(clock) : 0;
}

static int sched_time(const struct rawclock *clock, enum rawclock_domain domain,
		      uint64_t *ns)
{
	const struct rawclock_page_sched *sched = &clock->page->sched;
	const struct rawclock_fold *fold =
		domain == RAWCLOCK_PERF ? &sched->perf : &sched->ftrace;
	struct rawclock_effort effort = { 0 };
	enum rawclock_outcome outcome;
	struct rawclock_tick now;

	do {
		if (!rawclock_is_leased(RAWCLOCK_LOAD(sched->mode)) ||
		    !RAWCLOCK_LOAD(fold->rate))
			return -EOPNOTSUPP;
		if (rawclock_same_kernel(clock))
			rawclock_vdso_learn(
				(struct rawclock_vdso *)&clock->vdso);
		outcome = rawclock_served_try(clock, domain,
					      RAWCLOCK_ORDERED(clock), &now);
	} while (rawclock_try_again(clock, outcome, &effort));
	if (outcome)
		return rawclock_served_error(clock);
	*ns = now.ns;
	return 0;
}

int rawclock_served_time(const struct rawclock *clock,
			 enum rawclock_domain domain, uint64_t *ns)
{
	struct rawclock_page copy;
	struct rawclock_tick now;
	int err;

	if (domain > RAWCLOCK_TAI)
		return sched_time(clock, domain, ns);
	if (rawclock_same_kernel(clock)) {
		*ns = rawclock_vdso_read(&clock->vdso, &copy) ?
			      *rawclock_clock_in(&copy.snapshot, domain) :
			      rawclock_vdso_ask(&clock->vdso, domain);
		return 0;
	}
	if (domain != RAWCLOCK_RAW)
		return -EOPNOTSUPP;
	err = rawclock_served_await(clock, &now);
	if (!err)
		*ns = now.ns;
	return err;
}

int rawclock_served_counter(const struct rawclock *clock, uint64_t *cycles,
			    uint64_t *generation)
{
	struct rawclock_page copy;
	struct rawclock_tick now;

	if (!rawclock_same_kernel(clock)) {
		int err = rawclock_served_await(clock, &now);

		if (err)
			return err;
	} else if (rawclock_vdso_read(&clock->vdso, &copy)) {
		now.cycles = copy.snapshot.cycles;
		now.generation = copy.line.generation;
	} else {
		now.cycles = rawclock_vdso_ask(&clock->vdso, RAWCLOCK_RAW);
		now.generation = rawclock_identity_line.generation;
	}
	*cycles = now.cycles;
	*generation = now.generation;
	return 0;
}

uint32_t rawclock_aged_error(uint32_t error, int64_t age)
{
	int64_t late = age - RAWCLOCK_POLL_MS * NSEC_PER_MSEC;

	/* A bound of 1 ns is that of the kernel's own formula, which does not age. */
	if (late <= 0 || error <= 1)
		return error;
	late = (late >> GROWTH_SHIFT) + error;
	return late < RAWCLOCK_UNBOUNDED ? (uint32_t)late : RAWCLOCK_UNBOUNDED;
}
