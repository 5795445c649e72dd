/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From the timekeeper's numbers to the page: update.c and track.c.
 *
 * This code runs under the timekeeper's lock on every tick, so it does not
 * divide, allocate, print or loop without a bound. Its one call to the outside
 * is rawclock_sample(), which lets tests and benchmarks run it in userspace.
 */
#ifndef RAWCLOCK_UPDATE_H
#define RAWCLOCK_UPDATE_H

#include <linux/types.h>

#include "rawclock-abi.h"

struct clocksource;

/* A struct tk_read_base: ns + ((delta * mult + frac) >> shift). */
struct rawclock_base {
	u64 ns;
	u64 frac;
	u64 cycle_last;
	u32 mult;
	u32 shift;
};

/**
 * struct rawclock_reading - the timekeeper at one update
 * @source: the clocksource
 * @name: its name
 * @mask: its width
 * @counter: its RAWCLOCK_COUNTER_*
 * @reason: the RAWCLOCK_REASON_* why userspace cannot read it, if any
 * @sched_unstable: the scheduler clock is known to follow no formula
 * @ntp_mult: the multiplier that NTP asks for, without the dither
 * @raw: CLOCK_MONOTONIC_RAW
 * @mono: CLOCK_MONOTONIC
 * @offs_boot: from there to CLOCK_BOOTTIME
 * @offs_real: to CLOCK_REALTIME
 * @offs_tai: to CLOCK_TAI
 */
struct rawclock_reading {
	struct clocksource *source;
	const char *name;
	u64 mask;
	u32 counter;
	u32 reason;
	bool sched_unstable;
	u32 ntp_mult;
	struct rawclock_base raw;
	struct rawclock_base mono;
	u64 offs_boot;
	u64 offs_real;
	u64 offs_tai;
};

/* The scheduler's two clocks, read between two reads of the counter. */
struct rawclock_sample {
	u64 before;
	u64 ftrace;
	u64 perf;
	u64 after;
};

void rawclock_sample(struct clocksource *source,
		     struct rawclock_sample *sample);

/**
 * struct rawclock_tracker - follows the perf and ftrace clocks
 * @sched: what the page should say
 * @active: the counter is ready, and the clocks may have a formula
 * @perf_lag: local_clock() is at most this far ahead of its fold
 * @ftrace_lag: likewise sched_clock()
 * @probation: updates that must still agree before the folds are offered
 * @penalty: the probation that the latest surprise cost
 * @calm: updates since that surprise
 */
struct rawclock_tracker {
	struct rawclock_page_sched sched;
	bool active;
	s64 perf_lag;
	s64 ftrace_lag;
	u32 probation;
	u32 penalty;
	u64 calm;
};

/* The two folds differ only in their whole nanoseconds. */
static inline u64 rawclock_perf_lead(const struct rawclock_page_sched *sched)
{
	return sched->perf.ns - sched->ftrace.ns;
}

/* Begin anew, for a new @line. */
void rawclock_track_reset(struct rawclock_tracker *tracker,
			  const struct rawclock_page_line *line,
			  const struct rawclock_reading *now,
			  const struct rawclock_sample *sample);

/* Take in an update @elapsed ns after the last. True if @sched has changed. */
bool rawclock_track(struct rawclock_tracker *tracker,
		    const struct rawclock_page_line *line,
		    const struct rawclock_reading *now,
		    const struct rawclock_sample *sample, u64 elapsed);

/**
 * struct rawclock_writer - the page's one writer
 * @page: the shared page
 * @fault: what was inconsistent, or NULL; never cleared
 * @last: the latest reading
 * @cycle_last: its counter value, widened to 64 bits
 * @tracker: the perf and ftrace clocks
 * @snapshot: the next one is built here, to keep the page's seqcount odd briefly
 */
struct rawclock_writer {
	struct rawclock_page *page;
	const char *fault;
	struct rawclock_reading last;
	u64 cycle_last;
	struct rawclock_tracker tracker;
	struct rawclock_page_snapshot snapshot;
};

/* @page is zeroed. The generations count up from @seed. */
void rawclock_writer_init(struct rawclock_writer *writer,
			  struct rawclock_page *page, u64 seed);

/* Bring the page up to date. True if the event count has moved. */
bool rawclock_update(struct rawclock_writer *writer,
		     const struct rawclock_reading *now);

/* Move the clocks of @snap, a copy of the page's, to the moment of @sample. */
void rawclock_snapshot_at(const struct rawclock_writer *writer,
			  const struct rawclock_sample *sample,
			  struct rawclock_page_snapshot *snap);

#endif /* RAWCLOCK_UPDATE_H */
