/* SPDX-License-Identifier: MIT */
/*
 * The reader: one try at the mapped page. Include rawclock.h, not this header.
 *
 * The inline reads make one try. If it fails they call the library, which
 * repeats the same try a bounded number of times and then asks the kernel.
 *
 * This code lives on in programs that were built against it, so it relies on
 * just three things: a handle starts with struct rawclock_prefix, the page keeps
 * its layout, and the _slow functions exist.
 */
#ifndef RAWCLOCK_INLINE_H
#define RAWCLOCK_INLINE_H

#include "rawclock-arch.h"

#ifdef __cplusplus
extern "C" {
#endif

/* At least RAWCLOCK_ARCH_FILE_SIZE bytes are mapped at a ready @page. */
struct rawclock_prefix {
	const struct rawclock_page *page;
};

#define RAWCLOCK_PAGE(clock) (RAWCLOCK_AS(struct rawclock_prefix, clock)->page)

#pragma GCC visibility push(default)
uint64_t rawclock_now_slow(const struct rawclock *clock);
int rawclock_counter_slow(const struct rawclock *clock, uint64_t *cycles,
			  uint64_t *generation);
#pragma GCC visibility pop

/* This bit is the difference between a ready mode and its leased form. */
#define RAWCLOCK_LEASE_BIT 2U

/*
 * Finish a try at one part of the page. The caller has loaded @begin from the
 * part's @seq, and then @mode and @fold. It loads them before the counter is
 * read, because what follows the counter's fence adds to the latency.
 */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_try(const struct rawclock_page *page, const uint32_t *seq,
	     uint32_t begin, uint32_t mode, const struct rawclock_lease *lease,
	     const struct rawclock_fold *fold, int ordered,
	     struct rawclock_point *now)
{
	enum rawclock_outcome outcome;

	if (RAWCLOCK_RARELY(begin & 1))
		return RAWCLOCK_TRY_AGAIN;
	outcome = rawclock_arch_read(page, mode & ~RAWCLOCK_LEASE_BIT, fold,
				     ordered, now);
	if (!outcome && mode & RAWCLOCK_LEASE_BIT &&
	    RAWCLOCK_RARELY(now->cycles - RAWCLOCK_LOAD(lease->begin) >=
			    RAWCLOCK_LOAD(lease->length)))
		outcome = RAWCLOCK_TRY_UNREADABLE;
	if (RAWCLOCK_RARELY(!rawclock_seq_valid(seq, begin)))
		return RAWCLOCK_TRY_AGAIN;
	return outcome;
}

RAWCLOCK_HOT void rawclock_fold_load(struct rawclock_fold *to,
				     const struct rawclock_fold *from)
{
	to->rate = RAWCLOCK_LOAD(from->rate);
	to->ns = RAWCLOCK_LOAD(from->ns);
	to->frac = RAWCLOCK_LOAD(from->frac);
}

/* One try at the raw clock. */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_try_raw(const struct rawclock_page *page, int ordered,
		 struct rawclock_point *now)
{
	const struct rawclock_page_line *line = &page->line;
	uint32_t begin = rawclock_seq_begin(&line->seq);
	struct rawclock_fold fold;

	rawclock_fold_load(&fold, &line->fold);
	return rawclock_try(page, &line->seq, begin, RAWCLOCK_LOAD(line->mode),
			    &line->lease, &fold, ordered, now);
}

/* One try at the perf or the ftrace clock. */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_try_sched(const struct rawclock_page *page,
		   enum rawclock_domain domain, int ordered,
		   struct rawclock_point *now)
{
	const struct rawclock_page_sched *sched = &page->sched;
	uint32_t begin = rawclock_seq_begin(&sched->seq);
	struct rawclock_fold fold;

	rawclock_fold_load(&fold, domain == RAWCLOCK_PERF ? &sched->perf :
							    &sched->ftrace);
	/* A served page may lack one of these clocks. */
	if (RAWCLOCK_RARELY(!fold.rate))
		return RAWCLOCK_TRY_UNREADABLE;
	return rawclock_try(page, &sched->seq, begin,
			    RAWCLOCK_LOAD(sched->mode), &sched->lease, &fold,
			    ordered, now);
}

/* A snapshot has the seven clocks in the order of enum rawclock_domain. */
RAWCLOCK_HOT const uint64_t *
rawclock_clock_in(const struct rawclock_page_snapshot *snap,
		  enum rawclock_domain domain)
{
	size_t first = offsetof(struct rawclock_page_snapshot, raw);

	return RAWCLOCK_AS(uint64_t, RAWCLOCK_AS(char, snap) + first) + domain;
}

/* One try at monotonic, boottime, realtime or TAI: extend the snapshot. */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_try_snapshot(const struct rawclock_page *page,
		      enum rawclock_domain domain, int ordered,
		      struct rawclock_point *now)
{
	const struct rawclock_page_snapshot *snap = &page->snapshot;
	const struct rawclock_fold none = { 0, 0, 0, 0 };
	uint32_t begin = rawclock_seq_begin(&snap->seq);
	uint64_t then = RAWCLOCK_LOAD(snap->cycles);
	enum rawclock_outcome outcome;
	struct rawclock_fold since;

	since.rate = RAWCLOCK_LOAD(snap->mono_rate);
	since.ns = RAWCLOCK_LOAD(*rawclock_clock_in(snap, domain));
	since.frac = RAWCLOCK_LOAD(snap->mono_frac);
	outcome = rawclock_try(page, &snap->seq, begin,
			       RAWCLOCK_LOAD(snap->mode), &snap->lease, &none,
			       ordered, now);
	if (RAWCLOCK_RARELY(outcome))
		return outcome;
	now->ns = rawclock_fold_at(&since,
				   now->cycles > then ? now->cycles - then : 0);
	return outcome;
}

/* One try at a valid @domain. */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_try_domain(const struct rawclock_page *page,
		    enum rawclock_domain domain, int ordered,
		    struct rawclock_point *now)
{
	if (domain == RAWCLOCK_RAW)
		return rawclock_try_raw(page, ordered, now);
	if (domain >= RAWCLOCK_PERF)
		return rawclock_try_sched(page, domain, ordered, now);
	return rawclock_try_snapshot(page, domain, ordered, now);
}

/* One try at the counter and its generation. */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_try_counter(const struct rawclock_page *page, int ordered,
		     struct rawclock_point *now, uint64_t *generation)
{
	const struct rawclock_page_line *line = &page->line;
	const struct rawclock_fold none = { 0, 0, 0, 0 };
	uint32_t begin = rawclock_seq_begin(&line->seq);

	*generation = RAWCLOCK_LOAD(line->generation);
	return rawclock_try(page, &line->seq, begin, RAWCLOCK_LOAD(line->mode),
			    &line->lease, &none, ordered, now);
}

RAWCLOCK_HOT uint64_t rawclock_read_now(const struct rawclock *clock,
					int ordered)
{
	struct rawclock_point now;

	if (RAWCLOCK_RARELY(
		    rawclock_try_raw(RAWCLOCK_PAGE(clock), ordered, &now)))
		return rawclock_now_slow(clock);
	return now.ns;
}

RAWCLOCK_HOT int rawclock_read_counter(const struct rawclock *clock,
				       int ordered, uint64_t *cycles,
				       uint64_t *generation)
{
	struct rawclock_point now;

	if (RAWCLOCK_RARELY(rawclock_try_counter(RAWCLOCK_PAGE(clock), ordered,
						 &now, generation)))
		return rawclock_counter_slow(clock, cycles, generation);
	*cycles = now.cycles;
	return 0;
}

RAWCLOCK_INLINE uint64_t rawclock_now(const struct rawclock *clock)
{
	return rawclock_read_now(clock, 1);
}

RAWCLOCK_INLINE uint64_t rawclock_now_relaxed(const struct rawclock *clock)
{
	return rawclock_read_now(clock, 0);
}

RAWCLOCK_INLINE int rawclock_counter(const struct rawclock *clock,
				     uint64_t *cycles, uint64_t *generation)
{
	return rawclock_read_counter(clock, 1, cycles, generation);
}

RAWCLOCK_INLINE int rawclock_counter_relaxed(const struct rawclock *clock,
					     uint64_t *cycles,
					     uint64_t *generation)
{
	return rawclock_read_counter(clock, 0, cycles, generation);
}

#ifdef __cplusplus
}
#endif

#endif /* RAWCLOCK_INLINE_H */
