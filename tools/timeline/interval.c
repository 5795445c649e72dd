// SPDX-License-Identifier: MIT
/* Work out which events lie between two samples, and when they came. */
#include "interval.h"

/*
 * A birth is dated by the anchor of the new line. That may be up to one timer
 * tick before the update in which the module counted it.
 */
#define BIRTH_SLACK_NS 20000000

/*
 * Whether some step between @x and @y moved TAI alone. TAI's offset from realtime
 * changes in no other step, except by one second in a leap second.
 */
static bool has_tai_step(const struct rawclock_snapshot *x,
			 const struct rawclock_snapshot *y)
{
	wide_t change = offset_of(y, RAWCLOCK_TAI, RAWCLOCK_REALTIME) -
			offset_of(x, RAWCLOCK_TAI, RAWCLOCK_REALTIME);

	return change && wide_abs(change) != NSEC_PER_SEC;
}

void interval_init(struct interval *in, const struct sample *a,
		   const struct sample *b)
{
	const struct rawclock_snapshot *x = &a->snapshot, *y = &b->snapshot;
	wide_t from = x->ns[RAWCLOCK_RAW], to = y->ns[RAWCLOCK_RAW];
	bool broken = x->generation != y->generation;
	wide_t steps = wide_max(y->steps - x->steps, broken);
	wide_t events = wide_max(y->events - x->events, steps);

	*in = (struct interval){
		.a = a,
		.b = b,
		.from = from,
		.to = to,
		.broken = broken,
		.polled = y->flags & RAWCLOCK_SNAPSHOT_POLLED,
		.tai_pair = steps == 2 && has_tai_step(x, y),
		.birth = broken ? wide_clamp(b->line.ns, from, to) : from,
		.last_step = steps ? wide_clamp(y->step_raw, from, to) : from,
		.steps = steps,
		.hidden_steps = steps ? steps - 1 : 0,
		.slopes = events - steps,
	};
	/*
	 * A birth counts as a step. If the latest step came well after the birth,
	 * it is another one, and two of the steps have a known time.
	 */
	if (broken && (steps == 1 || in->last_step < in->birth))
		in->last_step = in->birth;
	else if (broken && in->last_step > in->birth + BIRTH_SLACK_NS)
		in->hidden_steps--;

	in->last_event = in->last_step;
	if (in->slopes && y->event_raw != y->step_raw)
		in->last_event = wide_clamp(y->event_raw, in->last_step, to);
}
