// SPDX-License-Identifier: MIT
/* Let a conversion follow what its input says, event by event, of its host and clock. */
#include "domain-spec.h"
#include "origin.h"

static void swap_timelines(struct conversion *c)
{
	struct timeline *idle = c->idle;

	c->on_kernel_clock = !c->on_kernel_clock;
	if (idle) {
		c->idle = c->timeline;
		c->timeline = idle;
	}
}

/*
 * A journal has the kernel's messages on the perf clock, among others on monotonic.
 * merge can say that it has no bound for them, and convert can only fail.
 */
static int open_kernel_clock(struct conversion *c, struct import *in)
{
	const struct domain_spec perf = { .axis = RAWCLOCK_PERF };
	bool may_lack = in->sink.event;

	if (c->idle || c->is_unbounded || c->from->axis != RAWCLOCK_MONOTONIC)
		return 0;
	c->is_unbounded = may_lack &&
			  (c->log ? !(c->log->axes & AXIS_BIT(RAWCLOCK_PERF)) :
				    !timeline_uses_clocks(c->timeline));
	if (!c->is_unbounded)
		c->idle = timeline_open(c->log, &perf, c->to, in->report);
	return c->idle || c->is_unbounded ? 0 : -1;
}

int conversion_adapt(struct conversion *c, struct import *in, int64_t time,
		     int32_t pid)
{
	bool is_first = !c->has_begun;

	c->has_begun = true;
	if ((in->has_new_host && origin_check_host(c, in)) ||
	    (is_first && origin_check_start(c, in, time, pid)))
		return -1;
	if (in->text.on_kernel_clock == c->on_kernel_clock)
		return 0;
	if (open_kernel_clock(c, in))
		return -1;
	swap_timelines(c);
	return 0;
}

int conversion_end(struct conversion *c, struct import *in, uint64_t *bound)
{
	if (c->on_kernel_clock)
		swap_timelines(c);
	*bound = c->timeline ? timeline_bound(c->timeline) : 0;
	if (c->idle && timeline_bound(c->idle) > *bound)
		*bound = timeline_bound(c->idle);
	if (c->is_unbounded)
		*bound = TIMELINE_UNBOUNDED;
	timeline_close(c->idle);
	c->idle = NULL;
	if (!in || !c->timeline || !in->has_new_host)
		return 0;
	return origin_check_host(c, in);
}
