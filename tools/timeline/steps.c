// SPDX-License-Identifier: MIT
/* Find the steps of the wall clock. */
#include "common/array.h"
#include "steps.h"

struct step_search {
	struct steps *steps;
	bool failed;
};

static void take_span(void *context, const struct span *span)
{
	const unsigned int both = AXIS_BIT(RAWCLOCK_REALTIME) |
				  AXIS_BIT(RAWCLOCK_BOOTTIME);
	wide_t first = span->start[RAWCLOCK_REALTIME];
	struct step_search *search = context;
	struct steps *steps = search->steps;
	struct stretch next = {
		(int64_t)first,
		(int64_t)span->end[RAWCLOCK_REALTIME],
		(int64_t)(first - span->start[RAWCLOCK_BOOTTIME]),
	};

	if ((span->axes & both) != both)
		return;
	if (steps->count && steps->all[steps->count - 1].lead == next.lead)
		steps->all[steps->count - 1].last = next.last;
	else if (ARRAY_APPEND(steps->all, steps->count, next))
		search->failed = true;
}

int steps_find(struct steps *steps, const struct history *log)
{
	struct step_search search = { .steps = steps };

	history_walk(log, &(struct span_sink){ take_span, &search });
	return -search.failed;
}

bool steps_extend(const struct steps *steps, int64_t *realtime)
{
	const struct stretch *oldest = steps->all;
	const struct stretch *newest = oldest + steps->count - 1;
	wide_t before = (wide_t)oldest->first - *realtime;
	wide_t after = (wide_t)*realtime - newest->last;

	/* After a long step back, a time can be both, and the nearer end wins. */
	if (before > 0 && (after < 0 || before < after))
		return !__builtin_add_overflow(
			*realtime, (wide_t)newest->lead - oldest->lead,
			realtime);
	return after >= 0;
}

struct scope_range steps_range(const struct steps *steps)
{
	struct scope_range range = { INT64_MAX, INT64_MIN };

	for (size_t i = 0; i < steps->count; i++) {
		range.first =
			(int64_t)wide_min(range.first, steps->all[i].first);
		range.last = (int64_t)wide_max(range.last, steps->all[i].last);
	}
	return range;
}

uint64_t steps_between(const struct steps *steps, int64_t first, int64_t last)
{
	wide_t sum = 0;

	for (size_t i = 1; i < steps->count; i++) {
		const struct stretch *after = &steps->all[i];

		if (wide_max(after[-1].last, after->first) >= first &&
		    wide_min(after[-1].last, after->first) <= last)
			sum += wide_abs((wide_t)after->lead - after[-1].lead);
	}
	return (uint64_t)wide_min(sum, INT64_MAX);
}
