// SPDX-License-Identifier: MIT
/* What state a handle is in. */
#include <errno.h>
#include <string.h>

#include "served.h"

static enum rawclock_source served_source(const struct rawclock *clock)
{
	struct rawclock_page copy;

	if (rawclock_same_kernel(clock) &&
	    !rawclock_vdso_read(&clock->vdso, &copy))
		return RAWCLOCK_SOURCE_SYSCALL;
	return RAWCLOCK_SOURCE_COUNTER;
}

enum rawclock_source rawclock_source(const struct rawclock *clock)
{
	uint32_t mode = RAWCLOCK_LOAD(clock->page->line.mode);

	switch (clock->kind) {
	case RAWCLOCK_KIND_SAVED:
		return RAWCLOCK_SOURCE_SAVED;
	case RAWCLOCK_KIND_DISABLED:
		return RAWCLOCK_SOURCE_ALIAS;
	case RAWCLOCK_KIND_NO_PAGE:
		return RAWCLOCK_SOURCE_SYSTEM;
	case RAWCLOCK_KIND_SERVED:
		return served_source(clock);
	default:
		return rawclock_page_usable(clock, mode) ?
			       RAWCLOCK_SOURCE_COUNTER :
			       RAWCLOCK_SOURCE_SYSCALL;
	}
}

static bool is_withdrawn(const struct rawclock *clock, uint32_t mode)
{
	return (mode == RAWCLOCK_MODE_READY(RAWCLOCK_COUNTER_PVCLOCK) ||
		mode == RAWCLOCK_MODE_READY(RAWCLOCK_COUNTER_HVCLOCK)) &&
	       !rawclock_page_usable(clock, mode);
}

/* Callers know a leased page as a ready one, for as long as its lease holds. */
static void describe_served(const struct rawclock *clock,
			    struct rawclock_info *info)
{
	struct rawclock_tick now;
	int err = -ETIME;

	info->flags |= RAWCLOCK_INFO_SERVED;
	if (rawclock_same_kernel(clock))
		info->flags |= RAWCLOCK_INFO_SAME_KERNEL;
	if (rawclock_is_served(clock))
		err = rawclock_served_await(clock, &now);
	else if (info->state != RAWCLOCK_STATE_LEASED)
		return;
	if (!err) {
		uint64_t polled = RAWCLOCK_LOAD(clock->page->snapshot.raw);
		int64_t age = (int64_t)(now.ns - polled);

		info->state = RAWCLOCK_STATE_READY;
		info->sched_error = rawclock_aged_error(info->sched_error, age);
		info->perf_error = rawclock_aged_error(info->perf_error, age);
		return;
	}
	info->state = RAWCLOCK_STATE_NOT_READY;
	info->reason = err == -ETIME ? RAWCLOCK_REASON_EXPIRED :
				       RAWCLOCK_LOAD(clock->page->line.reason);
	info->flags &= ~RAWCLOCK_INFO_SCHED_READY;
	info->sched_error = RAWCLOCK_UNBOUNDED;
	info->perf_error = RAWCLOCK_UNBOUNDED;
}

int rawclock_info(const struct rawclock *clock, struct rawclock_info *info)
{
	struct rawclock_page copy;
	int err;

	err = rawclock_page_get(clock, &copy, sched);
	if (!err)
		err = rawclock_page_get(clock, &copy, line);
	/* A publisher that was killed in an update does not stop these reads. */
	if (err && rawclock_same_kernel(clock)) {
		copy = rawclock_blank_page;
		err = 0;
	}
	if (err)
		return err;

	*info = (struct rawclock_info){
		.path = clock->path,
		.state = RAWCLOCK_MODE_STATE(copy.line.mode),
		.counter = RAWCLOCK_MODE_COUNTER(copy.line.mode),
		.reason = copy.line.reason,
		.sched_error = RAWCLOCK_UNBOUNDED,
		.perf_error = RAWCLOCK_UNBOUNDED,
	};
	memcpy(info->id, clock->page->header.id, sizeof(info->id));
	memcpy(info->clocksource, copy.line.name,
	       sizeof(info->clocksource) - 1);
	if (rawclock_counter_is_foreign(clock))
		info->flags |= RAWCLOCK_INFO_FOREIGN_COUNTER;
	else if (is_withdrawn(clock, copy.line.mode))
		info->flags |= RAWCLOCK_INFO_WITHDRAWN;
	if (rawclock_page_usable(clock, copy.sched.mode)) {
		info->flags |= RAWCLOCK_INFO_SCHED_READY;
		info->sched_error = copy.sched.error;
		info->perf_error = copy.sched.perf_error ?: copy.sched.error;
	}
	if (clock->page->header.flags & RAWCLOCK_HEADER_SERVED)
		describe_served(clock, info);
	return 0;
}
