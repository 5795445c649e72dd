// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Follow the perf and ftrace clocks, the two scheduler clocks, with a fold each.
 *
 * The kernel exports no formula for them, and they may run on another counter
 * than timekeeping does. But a stable scheduler clock has the raw clock's slope
 * to within 1 ppm, which is the rounding of two multipliers. So each fold runs
 * 1 ppm slower than the raw clock, and therefore falls behind its clock and
 * never gets ahead of it. The distance is the fold's lag.
 *
 * A sample reads the clock between two reads of the counter, and so gives a
 * least and a greatest lag. The fold is moved forward by the least lag, so it
 * never steps back. The greatest lag is published as the error.
 *
 * A sample that contradicts earlier ones is a surprise: the clock has jumped,
 * or has no formula. Readers then ask the kernel for a number of updates, the
 * probation, which doubles with each surprise.
 */
#include "writer.h"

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

/* The length of a probation, in updates. */
#define MIN_PROBATION 8
#define MAX_PROBATION (1 << 16)

static int64_t least_of(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static int64_t most_of(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

/* How far off a sample can be because the counter and the clock have steps. */
static int64_t tolerance(const struct rawclock_fold *fold)
{
	return most_of(CLOCK_STEP_NS, (int64_t)(fold->rate >> 32)) +
	       ROUNDING_NS;
}

/*
 * A sample shows that the clock is between @least and @most ahead of @fold.
 * Move @fold forward, and lower the greatest @lag. Returns false on a surprise.
 */
static bool narrow(struct rawclock_fold *fold, int64_t *lag, int64_t least,
		   int64_t most)
{
	if (most < 0 || least > *lag)
		return false;
	*lag = least_of(*lag, most);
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
	uint64_t before = rawclock_fold_at(&sched->ftrace, sample->before);
	uint64_t after = rawclock_fold_at(&sched->ftrace, sample->after);
	int64_t width = after - before + tolerance(&sched->ftrace);
	int64_t perf = sample->perf - after - rawclock_perf_lead(sched);
	int64_t ftrace = sample->ftrace - after;

	return narrow(&sched->perf, &tracker->perf_lag, perf, perf + width) &&
	       narrow(&sched->ftrace, &tracker->ftrace_lag, ftrace,
		      ftrace + width);
}

static int64_t error_now(const struct rawclock_tracker *tracker,
			 const struct rawclock_reading *now)
{
	int64_t lag = most_of(tracker->perf_lag, tracker->ftrace_lag);

	lag = most_of(lag, tolerance(&tracker->sched.perf)) + HEADROOM_NS;
	return now->polled ? lag + (now->polled->period_ns >> GROWTH_SHIFT) :
			     lag;
}

/* Start a generation that is not ready, with folds that pass through @sample. */
static void restart(struct rawclock_tracker *tracker,
		    const struct rawclock_page_line *line,
		    const struct rawclock_sample *sample)
{
	struct rawclock_page_sched *sched = &tracker->sched;
	uint64_t rate = line->fold.rate - (line->fold.rate >> SLOWER_SHIFT);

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
	tracker->penalty = least_of(
		most_of(2 * tracker->penalty, MIN_PROBATION), MAX_PROBATION);
	tracker->probation = tracker->penalty;
	tracker->calm = 0;
}

/* Make the folds ready, or revise their error. Returns true on any change. */
static bool offer(struct rawclock_tracker *tracker, uint32_t mode,
		  int64_t error, bool moved)
{
	struct rawclock_page_sched *sched = &tracker->sched;

	if (sched->mode != mode) {
		/* The folds lag, so a reader that asked the kernel may step back. */
		sched->mode = mode;
		sched->generation++;
	} else if (!moved && error <= sched->error &&
		   error + 2 * SPARE_NS > sched->error) {
		return false;
	}
	sched->error = least_of(error + SPARE_NS, RAWCLOCK_UNBOUNDED);
	return true;
}

bool rawclock_track(struct rawclock_tracker *tracker,
		    const struct rawclock_page_line *line,
		    const struct rawclock_reading *now,
		    const struct rawclock_sample *first, uint64_t elapsed)
{
	const struct rawclock_page_sched *sched = &tracker->sched;
	uint64_t perf = sched->perf.ns, ftrace = sched->ftrace.ns;
	int64_t growth = (most_of((int64_t)elapsed, 0) >> GROWTH_SHIFT) + 1;
	struct rawclock_sample sample = *first;
	int64_t good = now->polled ? now->polled->good_error_ns : GOOD_ERROR_NS;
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
		if (error_now(tracker, now) <= good || samples++ == MAX_SAMPLES)
			break;
		rawclock_sample(now->clocksource, &sample);
	}

	tracker->calm++;
	if (tracker->probation) {
		tracker->probation--;
		return false;
	}
	return offer(tracker, line->mode, error_now(tracker, now),
		     sched->perf.ns != perf || sched->ftrace.ns != ftrace);
}
