// SPDX-License-Identifier: GPL-2.0-only
/*
 * The perf and ftrace clocks as lines of the timekeeping counter.
 *
 * The kernel exports no formula for them, and they may run on another counter
 * than timekeeping does. But a stable scheduler clock has raw's slope to within
 * the rounding of two multipliers, under 1 ppm. So each fold runs 1 ppm slower
 * than raw, which keeps it behind its clock, and is only ever moved forward, by
 * as much as a sample proves that it lags. It therefore never steps back.
 *
 * A sample brackets the clock between two counter reads, and so bounds the lag
 * on both sides; the upper bound is the published error. A sample outside the
 * bounds of earlier ones is a surprise: the clock jumped, or has no formula.
 * Readers then ask the kernel until a probation has passed, which doubles with
 * each surprise.
 */
#include <linux/kernel.h>

#include "update.h"

/* The folds are 2^-20 slower than raw, so a lag grows by at most 2^-19. */
#define SLOWER_SHIFT 20
#define GROWTH_SHIFT (SLOWER_SHIFT - 1)

/* The coarsest step of a scheduler clock (Hyper-V's), and CPUs' rounding. */
#define CLOCK_STEP_NS 100
#define ROUNDING_NS 8

/* Move a fold once it lags by this much: some 15 times a second. */
#define CATCH_UP_NS 64

/* What a lag can grow by until the next update, if that comes within 20 ms. */
#define HEADROOM_NS 40

/* Added to a published error, so that it need not be raised on every tick. */
#define SPARE_NS CATCH_UP_NS

/* A sample can be wide by bad luck. Take more while the error is above this. */
#define GOOD_ERROR_NS 600
#define MAX_SAMPLES 4

/* In updates. */
#define MIN_PROBATION 8
#define MAX_PROBATION (1 << 16)

/* What quantisation alone can make of a sample. */
static s64 tolerance(const struct rawclock_fold *fold)
{
	return max_t(s64, CLOCK_STEP_NS, fold->rate >> 32) + ROUNDING_NS;
}

/*
 * Narrow @lag, and catch up, given that the clock was @least to @most ahead of
 * @fold. False on a surprise.
 */
static bool narrow(struct rawclock_fold *fold, s64 *lag, s64 least, s64 most)
{
	if (most < 0 || least > *lag)
		return false;
	*lag = min(*lag, most);
	if (least >= CATCH_UP_NS) {
		fold->ns += least;
		*lag -= least;
	}
	return true;
}

static bool narrow_both(struct rawclock_tracker *tracker,
			const struct rawclock_sample *sample)
{
	struct rawclock_page_sched *sched = &tracker->sched;
	u64 before = rawclock_fold_at(&sched->ftrace, sample->before);
	u64 after = rawclock_fold_at(&sched->ftrace, sample->after);
	s64 width = after - before + tolerance(&sched->ftrace);
	s64 perf = sample->perf - after - rawclock_perf_lead(sched);
	s64 ftrace = sample->ftrace - after;

	return narrow(&sched->perf, &tracker->perf_lag, perf, perf + width) &&
	       narrow(&sched->ftrace, &tracker->ftrace_lag, ftrace,
		      ftrace + width);
}

static s64 error_now(const struct rawclock_tracker *tracker)
{
	s64 lag = max(tracker->perf_lag, tracker->ftrace_lag);

	return max(lag, tolerance(&tracker->sched.perf)) + HEADROOM_NS;
}

/* A new generation, not ready, with folds that pass through @sample. */
static void restart(struct rawclock_tracker *tracker,
		    const struct rawclock_page_line *line,
		    const struct rawclock_sample *sample)
{
	struct rawclock_page_sched *sched = &tracker->sched;
	u64 rate = line->fold.rate - (line->fold.rate >> SLOWER_SHIFT);

	sched->mode = RAWCLOCK_MODE(RAWCLOCK_STATE_NOT_READY,
				    RAWCLOCK_MODE_COUNTER(line->mode));
	sched->generation++;
	sched->error = RAWCLOCK_UNBOUNDED;
	rawclock_fold_through(&sched->perf, rate, sample->after, sample->perf,
			      0);
	rawclock_fold_through(&sched->ftrace, rate, sample->after,
			      sample->ftrace, 0);
	tracker->perf_lag = sample->perf -
			    rawclock_fold_at(&sched->perf, sample->before) +
			    tolerance(&sched->perf);
	tracker->ftrace_lag = tracker->perf_lag;
}

void rawclock_track_reset(struct rawclock_tracker *tracker,
			  const struct rawclock_page_line *line,
			  const struct rawclock_reading *now,
			  const struct rawclock_sample *sample)
{
	restart(tracker, line, sample);
	tracker->active = !line->reason && !now->sched_unstable;
	tracker->probation = 0;
	tracker->penalty = 0;
}

static void start_probation(struct rawclock_tracker *tracker)
{
	if (tracker->calm > 2 * MAX_PROBATION)
		tracker->penalty = 0;
	tracker->penalty = clamp_t(u32, 2 * tracker->penalty, MIN_PROBATION,
				   MAX_PROBATION);
	tracker->probation = tracker->penalty;
	tracker->calm = 0;
}

/* Offer the folds, or revise their error. True if that changed anything. */
static bool offer(struct rawclock_tracker *tracker, u32 mode, bool moved)
{
	struct rawclock_page_sched *sched = &tracker->sched;
	s64 error = error_now(tracker);

	if (sched->mode != mode) {
		/* The folds trail the exact values that readers got so far. */
		sched->mode = mode;
		sched->generation++;
	} else if (!moved && error <= sched->error &&
		   error + 2 * SPARE_NS > sched->error) {
		return false;
	}
	sched->error = min_t(s64, error + SPARE_NS, RAWCLOCK_UNBOUNDED);
	return true;
}

bool rawclock_track(struct rawclock_tracker *tracker,
		    const struct rawclock_page_line *line,
		    const struct rawclock_reading *now,
		    const struct rawclock_sample *first, u64 elapsed)
{
	const struct rawclock_page_sched *sched = &tracker->sched;
	u64 perf = sched->perf.ns, ftrace = sched->ftrace.ns;
	s64 growth = (max_t(s64, elapsed, 0) >> GROWTH_SHIFT) + 1;
	struct rawclock_sample sample = *first;
	int samples = 1;

	if (!tracker->active)
		return false;

	tracker->perf_lag += growth;
	tracker->ftrace_lag += growth;
	for (;;) {
		if (!narrow_both(tracker, &sample)) {
			restart(tracker, line, &sample);
			start_probation(tracker);
			return true;
		}
		if (error_now(tracker) <= GOOD_ERROR_NS ||
		    samples++ == MAX_SAMPLES)
			break;
		rawclock_sample(now->source, &sample);
	}

	tracker->calm++;
	if (tracker->probation) {
		tracker->probation--;
		return false;
	}
	return offer(tracker, line->mode,
		     sched->perf.ns != perf || sched->ftrace.ns != ftrace);
}
