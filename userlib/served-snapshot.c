// SPDX-License-Identifier: MIT
/* The snapshots of a served page: those of its polls, and those of this moment. */
#include <string.h>

#include "served.h"
#include "snapshot.h"

#define ABSENT (RAWCLOCK_SNAPSHOT_NO_PERF | RAWCLOCK_SNAPSHOT_NO_FTRACE)

/* Two lines that are compared have each been rounded down to a nanosecond. */
#define ROUNDING_NS 2

/* The snapshot comes first, because it is the last part that a poll writes. */
static int copy_parts(const struct rawclock *clock, struct rawclock_page *copy)
{
	return rawclock_page_get(clock, copy, snapshot)	     ?:
		       rawclock_page_get(clock, copy, sched) ?:
		       rawclock_page_get(clock, copy, line);
}

int rawclock_copy_next_poll(const struct rawclock *clock,
			    struct rawclock_page *copy)
{
	uint64_t since = 0;

	/* If the publisher has stopped, the end of its lease ends this loop. */
	for (;; rawclock_served_nap(clock, &(int){ 0 })) {
		struct rawclock_tick now;
		int err = copy_parts(clock, copy) ?:
				  rawclock_served_await(clock, &now);

		if (err)
			return err;
		if (now.generation != copy->line.generation ||
		    now.generation != copy->snapshot.generation)
			continue;
		since = since ?: now.ns;
		if (copy->snapshot.raw >= since)
			return 0;
	}
}

/* Whether the kernel, which is at @now, has had no event since the poll @then. */
static bool is_uneventful(const struct rawclock_page_snapshot *then,
			  const struct rawclock_page_snapshot *now,
			  uint32_t shift)
{
	struct rawclock_fold mono = { .rate = then->mono_rate,
				      .ns = then->monotonic,
				      .frac = then->mono_frac };
	uint64_t elapsed =
		now->cycles > then->cycles ? now->cycles - then->cycles : 0;
	uint64_t ahead = now->monotonic - rawclock_fold_at(&mono, elapsed);
	uint64_t dither = (elapsed >> shift) + ROUNDING_NS;
	uint64_t unit = 1ULL << (RAWCLOCK_MAX_SHIFT - shift);

	for (int domain = RAWCLOCK_BOOTTIME; domain <= RAWCLOCK_TAI; domain++)
		if (*rawclock_clock_in(now, domain) - now->monotonic !=
		    *rawclock_clock_in(then, domain) - then->monotonic)
			return false;
	return ahead + dither <= 2 * dither &&
	       now->mono_rate - then->mono_rate + unit <= 2 * unit;
}

/* A scheduler clock that was @then at the poll of @page, at the moment @now. */
static uint64_t sched_at(const struct rawclock_page *page,
			 const struct rawclock_fold *fold, uint64_t then,
			 const struct rawclock_page_snapshot *now)
{
	if (rawclock_is_leased(page->sched.mode) && fold->rate &&
	    page->sched.generation == page->snapshot.sched_generation)
		return rawclock_fold_at(fold, now->cycles);
	/* An absent clock stays 0. One with no formula has no bound either. */
	return then ? then + now->raw - page->snapshot.raw : 0;
}

static void add_sched(struct rawclock_page_snapshot *now,
		      const struct rawclock_page *page)
{
	const struct rawclock_page_snapshot *then = &page->snapshot;
	int64_t age = (int64_t)(now->raw - then->raw);

	now->flags = then->flags;
	now->perf = sched_at(page, &page->sched.perf, then->perf, now);
	now->ftrace = sched_at(page, &page->sched.ftrace, then->ftrace, now);
	now->sched_error = rawclock_aged_error(then->sched_error, age);
	now->partial_error = rawclock_aged_error(then->partial_error, age);
}

/* Returns true if @page, which gets the page's own parts, is up to date. */
static bool copy_both(const struct rawclock *clock, struct rawclock_page *page,
		      struct rawclock_page *copy)
{
	const struct rawclock_page_snapshot *then = &page->snapshot;
	struct rawclock_page_snapshot *now = &copy->snapshot;
	const struct rawclock_fold *fold = &page->line.fold;
	bool whole = !copy_parts(clock, page);

	*copy = rawclock_blank_page;
	if (!rawclock_vdso_read(&clock->vdso, copy))
		rawclock_vdso_ask_all(&clock->vdso, copy);
	now->events = then->events;
	now->event_raw = then->event_raw;
	now->steps = then->steps;
	now->step_raw = then->step_raw;
	now->sched_generation = then->sched_generation;
	now->sched_error = RAWCLOCK_UNBOUNDED;
	now->partial_error = RAWCLOCK_UNBOUNDED;
	now->flags = RAWCLOCK_SNAPSHOT_POLLED | RAWCLOCK_SNAPSHOT_INEXACT |
		     ABSENT;
	if (!whole || !rawclock_is_leased(page->line.mode) ||
	    memcmp(fold, &copy->line.fold, sizeof(*fold)) != 0)
		return false;

	/* The page knows where the generation began. */
	copy->line.cycles = page->line.cycles;
	copy->line.ns = page->line.ns;
	copy->line.frac = page->line.frac;
	if (then->generation != page->line.generation ||
	    !rawclock_lease_holds(&page->line.lease, now->cycles))
		return false;
	add_sched(now, page);
	if (!is_uneventful(then, now, copy->line.shift))
		now->flags |= RAWCLOCK_SNAPSHOT_INEXACT;
	return true;
}

void rawclock_copy_kernel(const struct rawclock *clock,
			  struct rawclock_page *copy)
{
	struct rawclock_page page;

	copy_both(clock, &page, copy);
}

void rawclock_copy_latest(const struct rawclock *clock,
			  struct rawclock_page *copy)
{
	struct rawclock_page page;

	if (!copy_both(clock, &page, copy))
		return;
	page.snapshot.generation = copy->snapshot.generation;
	copy->snapshot = page.snapshot;
}
