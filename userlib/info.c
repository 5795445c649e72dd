// SPDX-License-Identifier: MIT
/* What state a handle is in. */
#include <string.h>

#include "handle.h"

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
		return RAWCLOCK_SOURCE_COUNTER;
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
	uint64_t cycles, generation;

	info->flags |= RAWCLOCK_INFO_SERVED;
	if (info->state != RAWCLOCK_STATE_LEASED)
		return;
	info->state = RAWCLOCK_STATE_READY;
	if (rawclock_page_counter(clock, &cycles, &generation)) {
		info->state = RAWCLOCK_STATE_NOT_READY;
		info->reason = RAWCLOCK_REASON_EXPIRED;
		info->flags &= ~RAWCLOCK_INFO_SCHED_READY;
		info->sched_error = RAWCLOCK_UNBOUNDED;
	}
}

int rawclock_info(const struct rawclock *clock, struct rawclock_info *info)
{
	struct rawclock_page copy;
	int err;

	err = rawclock_page_get(clock, &copy, sched);
	if (!err)
		err = rawclock_page_get(clock, &copy, line);
	if (err)
		return err;

	*info = (struct rawclock_info){
		.path = clock->path,
		.state = RAWCLOCK_MODE_STATE(copy.line.mode),
		.counter = RAWCLOCK_MODE_COUNTER(copy.line.mode),
		.reason = copy.line.reason,
		.sched_error = RAWCLOCK_UNBOUNDED,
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
	}
	if (clock->page->header.flags & RAWCLOCK_HEADER_SERVED)
		describe_served(clock, info);
	return 0;
}
