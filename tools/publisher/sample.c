// SPDX-License-Identifier: MIT
/*
 * The writer wants both scheduler clocks between the same two counter values,
 * and the first of those must be the poll's own. The probes come earlier, one
 * after the other. So each bracket is moved forward along the raw clock, whose
 * slope is within 2^-20 of a scheduler clock's, and widened for that doubt.
 */
#include "sample.h"

#define SLOPE_DOUBT_SHIFT 20

/* A probe can fail when it meets a change of the hypervisor's record. */
#define PROBE_TRIES 3

void brackets_take(struct brackets *brackets, struct publisher *publisher)
{
	const struct counter *counter = &publisher->counter;

	brackets->absent = SAMPLE_ALL_ABSENT;
	for (int i = 0; i < PROBE_TRIES; i++) {
		if (brackets->absent & RAWCLOCK_SNAPSHOT_NO_FTRACE &&
		    ftrace_probe_read(&publisher->ftrace, counter,
				      &brackets->ftrace))
			brackets->absent &= ~RAWCLOCK_SNAPSHOT_NO_FTRACE;
		if (brackets->absent & RAWCLOCK_SNAPSHOT_NO_PERF &&
		    perf_probe_read(&publisher->perf, counter,
				    &publisher->now.raw, &brackets->perf))
			brackets->absent &= ~RAWCLOCK_SNAPSHOT_NO_PERF;
	}
}

/* Move @bracket to start where @sample does, and let @sample cover its end. */
static uint64_t move(const struct bracket *bracket,
		     const struct rawclock_base *raw,
		     struct rawclock_sample *sample)
{
	uint64_t by = sample->before - bracket->before;
	uint64_t ns = (unsigned __int128)by * raw->mult >> raw->shift;
	uint64_t after = bracket->after + by + (by >> (SLOPE_DOUBT_SHIFT - 1));

	if (after > sample->after)
		sample->after = after;
	return bracket->ns + ns - (ns >> SLOPE_DOUBT_SHIFT);
}

struct rawclock_sample brackets_at(const struct brackets *brackets,
				   const struct rawclock_base *raw,
				   uint64_t cycles)
{
	struct rawclock_sample sample = { .before = cycles, .after = cycles };
	bool perf = !(brackets->absent & RAWCLOCK_SNAPSHOT_NO_PERF);
	bool ftrace = !(brackets->absent & RAWCLOCK_SNAPSHOT_NO_FTRACE);

	if (!perf && !ftrace)
		return sample;
	/* The tracker follows two clocks, so the one stands in for the other. */
	sample.perf =
		move(perf ? &brackets->perf : &brackets->ftrace, raw, &sample);
	sample.ftrace = move(ftrace ? &brackets->ftrace : &brackets->perf, raw,
			     &sample);
	return sample;
}

/* To the writer, the publisher is the clocksource. */
void rawclock_sample(struct clocksource *clocksource,
		     struct rawclock_sample *sample)
{
	struct publisher *publisher = (void *)clocksource;
	struct brackets brackets;
	uint64_t cycles;

	brackets_take(&brackets, publisher);
	/* On a failure the caller gets its previous sample once more. */
	if (brackets.absent == publisher->polled.absent &&
	    counter_read(&publisher->counter, &cycles))
		*sample = brackets_at(&brackets, &publisher->now.raw, cycles);
}
