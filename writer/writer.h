/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The page's writer: it takes readings of the kernel's timekeeper, and keeps a
 * page up to date with them.
 *
 * The module calls it under the timekeeper's lock on every tick, so it does not
 * divide, allocate, print or loop without a bound. It calls neither the kernel
 * nor libc. Whoever links it supplies one function, rawclock_sample().
 */
#ifndef RAWCLOCK_WRITER_H
#define RAWCLOCK_WRITER_H

#include "portable.h"
#include "rawclock-abi.h"

/* The writer only compares pointers to this, and hands them back. */
struct clocksource;

/*
 * One of the timekeeper's clocks, as in the kernel's struct tk_read_base. Its
 * time is ns + (((counter - cycle_last) * mult + frac) >> shift).
 */
struct rawclock_base {
	uint64_t ns;
	uint64_t frac;
	uint64_t cycle_last;
	uint32_t mult;
	uint32_t shift;
};

/* The clock's time at cycle_last. */
static inline uint64_t rawclock_base_ns(const struct rawclock_base *base)
{
	return base->ns + (base->frac >> base->shift);
}

/**
 * struct rawclock_polled - what a publisher that polls adds to a reading
 * @lease: the counter values for which it vouches
 * @slopes: how many changes of frequency to count since its last poll
 * @absent: RAWCLOCK_SNAPSHOT_NO_PERF and _NO_FTRACE
 * @period_ns: the time until its next poll
 * @good_error_ns: a bound of the tracker's that is worth no further samples
 * @perf: a closer fold for the perf clock than the tracker's
 * @perf_error: its bound, or 0 if there is no such fold
 * @perf_jumps: that fold, or its absence, may set the perf clock back
 */
struct rawclock_polled {
	struct rawclock_lease lease;
	uint32_t slopes;
	uint32_t absent;
	uint32_t period_ns;
	uint32_t good_error_ns;
	struct rawclock_fold perf;
	uint32_t perf_error;
	bool perf_jumps;
};

/**
 * struct rawclock_reading - the timekeeper at one update
 * @clocksource: the clocksource
 * @name: its name
 * @mask: the bits that its counter has
 * @counter: its RAWCLOCK_COUNTER_*
 * @reason: the RAWCLOCK_REASON_* why userspace cannot read it, if any
 * @sched_unstable: the scheduler clock is known to follow no formula
 * @ntp_mult: the multiplier that NTP asks for, without the kernel's dither,
 *	which adds 1 on some ticks
 * @raw: CLOCK_MONOTONIC_RAW
 * @mono: CLOCK_MONOTONIC
 * @offs_boot: CLOCK_BOOTTIME minus CLOCK_MONOTONIC
 * @offs_real: CLOCK_REALTIME minus CLOCK_MONOTONIC
 * @offs_tai: CLOCK_TAI minus CLOCK_MONOTONIC
 * @polled: set by a publisher that polls the kernel; NULL in the module
 */
struct rawclock_reading {
	struct clocksource *clocksource;
	const char *name;
	uint64_t mask;
	uint32_t counter;
	uint32_t reason;
	bool sched_unstable;
	uint32_t ntp_mult;
	struct rawclock_base raw;
	struct rawclock_base mono;
	uint64_t offs_boot;
	uint64_t offs_real;
	uint64_t offs_tai;
	const struct rawclock_polled *polled;
};

/* The scheduler's two clocks, read between two reads of the counter. */
struct rawclock_sample {
	uint64_t before;
	uint64_t ftrace;
	uint64_t perf;
	uint64_t after;
};

/* Take a further sample now, on the counter of @clocksource. */
void rawclock_sample(struct clocksource *clocksource,
		     struct rawclock_sample *sample);

/**
 * struct rawclock_tracker - follows the perf and ftrace clocks
 * @sched: what the page should say
 * @active: the counter is ready, and the clocks may have a formula
 * @perf_lag: local_clock() is at most this far ahead of its fold
 * @ftrace_lag: sched_clock() is at most this far ahead of its fold
 * @probation: updates that must still agree before the folds are offered
 * @penalty: the probation that the latest surprise cost; see tracker.c
 * @calm: updates since that surprise
 */
struct rawclock_tracker {
	struct rawclock_page_sched sched;
	bool active;
	int64_t perf_lag;
	int64_t ftrace_lag;
	uint32_t probation;
	uint32_t penalty;
	uint64_t calm;
};

/* The perf clock minus the ftrace clock. Their folds differ only in @ns. */
static inline uint64_t
rawclock_perf_lead(const struct rawclock_page_sched *sched)
{
	return sched->perf.ns - sched->ftrace.ns;
}

/* Forget what is known of the clocks, because @line is a new generation. */
void rawclock_track_reset(struct rawclock_tracker *tracker,
			  const struct rawclock_page_line *line,
			  const struct rawclock_reading *now,
			  const struct rawclock_sample *sample);

/*
 * Take in an update that came @elapsed ns after the one before. Returns true if
 * @tracker->sched has changed, and so must be published.
 */
bool rawclock_track(struct rawclock_tracker *tracker,
		    const struct rawclock_page_line *line,
		    const struct rawclock_reading *now,
		    const struct rawclock_sample *sample, uint64_t elapsed);

/**
 * struct rawclock_writer - the page's one writer
 * @page: the shared page
 * @fault: what was inconsistent, or NULL; never cleared
 * @last: the latest reading
 * @cycle_last: its counter value, widened to 64 bits
 * @tracker: the perf and ftrace clocks
 * @absent: the absent clocks at the latest update
 * @next_entry: the entry of the journal that is to be replaced next
 * @journalled: the latest snapshot is in the journal
 * @snapshot: the next one is built here, to keep the page's seqcount odd briefly
 */
struct rawclock_writer {
	struct rawclock_page *page;
	const char *fault;
	struct rawclock_reading last;
	uint64_t cycle_last;
	struct rawclock_tracker tracker;
	uint32_t absent;
	uint32_t next_entry;
	bool journalled;
	struct rawclock_page_snapshot snapshot;
};

/* @page starts a zeroed struct rawclock_block. The generations count up from @seed. */
void rawclock_writer_init(struct rawclock_writer *writer,
			  struct rawclock_page *page, uint64_t seed);

/*
 * Go on with a @page that another writer has left. Its generation lasts if the
 * kernel is still on its line and on @clocksource.
 */
void rawclock_writer_resume(struct rawclock_writer *writer,
			    struct rawclock_page *page,
			    struct clocksource *clocksource);

/*
 * Bring the page up to date, as of a @sample that was taken while the timekeeper
 * was as @now has it. Returns true if the event count has moved.
 */
bool rawclock_update(struct rawclock_writer *writer,
		     const struct rawclock_reading *now,
		     const struct rawclock_sample *sample);

/*
 * For a publisher that can no longer read the timekeeper: make the page not
 * ready until the next update. @name is that of the clocksource.
 */
void rawclock_withdraw(struct rawclock_writer *writer, uint32_t reason,
		       const char *name);

/*
 * Put the POSIX clocks of @clocks into the snapshot of a withdrawn page. They show
 * that its publisher lives, and give the shim a time to start from.
 */
void rawclock_date_withdrawn(struct rawclock_writer *writer,
			     const struct rawclock_page_snapshot *clocks);

/* Put the latest snapshot into the journal. */
void rawclock_journal_add(struct rawclock_writer *writer);

/* Move the clocks of @snap, a copy of the page's, to the moment of @sample. */
void rawclock_snapshot_at(const struct rawclock_writer *writer,
			  const struct rawclock_sample *sample,
			  struct rawclock_page_snapshot *snap);

#endif /* RAWCLOCK_WRITER_H */
