// SPDX-License-Identifier: MIT
/*
 * Where the kernel has a formula for the perf clock, that is the fold. Elsewhere,
 * brackets limit how far the clock is ahead of a base that runs 1 ppm slower than
 * raw, as in writer/tracker.c. The tracker keeps its fold at the lower limit and
 * spares the page needless writes. We poll rarely and write anyway, so we aim at
 * the middle of what the clock can be until the next poll, which halves the bound.
 */
#include <string.h>
#include <sys/param.h>

#include "perf-clock.h"

/* On arm64 the kernel rounds once more than its formula does. */
#define FORMULA_ERROR_NS 1

#define SLOWER_SHIFT 20
#define GROWTH_SHIFT (SLOWER_SHIFT - 1)

/* Hyper-V's scheduler clock has such steps. Any other has those of the counter. */
#define COARSE_STEP_NS 100
#define ROUNDING_NS 2

/*
 * The first bracket after a sleep is wide, because the CPU's caches are cold. Take
 * more until the bound is good, but only a few on a machine that is too slow for it.
 */
#define GOOD_ERROR_NS 580
#define MAX_BRACKETS 16
#define FEW_BRACKETS 4

#define DISTRUST_POLLS 8

static void start(struct perf_clock *clock, const struct rawclock_base *raw,
		  const struct bracket *bracket)
{
	uint64_t rate = (uint64_t)raw->mult
			<< (RAWCLOCK_MAX_SHIFT - raw->shift);

	*clock = (struct perf_clock){
		.most = INT32_MAX,
		.cycles = bracket->after,
		.first = bracket->ns,
		.step = MAX(COARSE_STEP_NS, (int64_t)(rate >> 32)) +
			ROUNDING_NS,
	};
	rawclock_fold_through(&clock->base, rate - (rate >> SLOWER_SHIFT),
			      bracket->after, bracket->ns, 0);
}

/* Returns false if @bracket contradicts the earlier ones. */
static bool narrow(struct perf_clock *clock, const struct bracket *bracket)
{
	uint64_t after = rawclock_fold_at(&clock->base, bracket->after);
	uint64_t before = rawclock_fold_at(&clock->base, bracket->before);
	uint64_t elapsed =
		after - rawclock_fold_at(&clock->base, clock->cycles);
	int64_t grown = clock->most + (int64_t)(elapsed >> GROWTH_SHIFT) + 1;

	if ((bracket->ns - clock->first) % COARSE_STEP_NS)
		clock->step = (int64_t)(clock->base.rate >> 32) + ROUNDING_NS;
	clock->least = MAX(clock->least, (int64_t)(bracket->ns - after));
	clock->most = MIN(grown, (int64_t)(bracket->ns - before) + clock->step);
	clock->cycles = bracket->after;
	return clock->least <= clock->most;
}

/* The bound for the next @period_ns, and the @lead that gives it. */
static int64_t aim(const struct perf_clock *clock, uint32_t period_ns,
		   int64_t *lead)
{
	int64_t low = clock->least - clock->step;
	int64_t high = clock->most + (period_ns >> GROWTH_SHIFT) + 1;

	/* The fold must not step back. */
	*lead = MAX(clock->lead, (low + high) / 2);
	return MAX(*lead - low, high - *lead);
}

/* Returns the bound of the fold @polled->perf, or 0 if there is none to offer. */
static uint32_t estimate(struct perf_clock *clock, struct perf_probe *probe,
			 const struct counter *counter,
			 const struct rawclock_base *raw,
			 struct rawclock_polled *polled)
{
	int limit = polled->perf_error > GOOD_ERROR_NS ? FEW_BRACKETS :
							 MAX_BRACKETS;
	int64_t error = 0, lead = 0;
	struct bracket bracket;

	if (clock->distrust) {
		clock->distrust--;
		return 0;
	}
	for (int i = 0; i < limit && (!error || error > GOOD_ERROR_NS); i++) {
		if (!perf_probe_read(probe, counter, raw, &bracket))
			continue;
		if (!clock->base.rate)
			start(clock, raw, &bracket);
		if (!narrow(clock, &bracket)) {
			*clock = (struct perf_clock){ .distrust =
							      DISTRUST_POLLS };
			return 0;
		}
		error = aim(clock, polled->period_ns, &lead);
	}
	if (!error)
		return 0;
	clock->lead = lead;
	polled->perf = clock->base;
	polled->perf.ns += lead;
	return (uint32_t)error;
}

void perf_clock_follow(struct perf_clock *clock, struct perf_probe *probe,
		       const struct counter *counter,
		       const struct rawclock_base *raw, bool anew,
		       struct rawclock_polled *polled)
{
	struct rawclock_fold old = polled->perf;
	uint32_t old_error = polled->perf_error;

	if (anew)
		*clock = (struct perf_clock){ 0 };
	if (perf_probe_formula(probe, counter, &polled->perf)) {
		polled->perf_error = FORMULA_ERROR_NS;
		polled->perf_jumps |=
			memcmp(&old, &polled->perf, sizeof(old)) != 0;
		return;
	}
	polled->perf_error = estimate(clock, probe, counter, raw, polled);
	polled->perf_jumps |= old_error == FORMULA_ERROR_NS ||
			      !old_error != !polled->perf_error;
	if (!polled->perf_error)
		polled->perf = (struct rawclock_fold){ 0 };
}
