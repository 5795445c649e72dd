/* SPDX-License-Identifier: MIT */
/*
 * The reader: one try at the mapped page. Include rawclock.h, not this header.
 *
 * At heart a read is this loop. The writer makes seq odd while it changes the page.
 *
 *	do {
 *		seq = page->seq;
 *		fold = page->fold;
 *		cycles = read_counter();
 *	} while (seq is odd || page->seq != seq);
 *	return fold.ns + ((cycles * fold.rate + fold.frac) >> 32);
 *
 * An inline read makes one try, on the usual counter: at the page, or if that is
 * served, at the kernel's own record. On another counter, it calls a function of
 * this header for the same try. If that fails too, it calls the library, which
 * repeats the try a bounded number of times and then asks the kernel.
 *
 * This code lives on in programs that were built against it, so it relies on
 * just three things: a handle starts with struct rawclock_prefix, the page keeps
 * its layout, and the rawclock_call functions exist.
 *
 * The public reads must stay small enough that a compiler chooses to inline them.
 * To force that would stop programs from compiling that take their address, or
 * that call them from code for another CPU model.
 */
#ifndef RAWCLOCK_INLINE_H
#define RAWCLOCK_INLINE_H

#include "rawclock-vdso.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * struct rawclock_prefix - the start of a handle
 * @page: if it is ready, at least RAWCLOCK_ARCH_FILE_SIZE bytes are mapped
 * @how: the flags of RAWCLOCK_ARCH_HOW that this CPU allows, and
 *	RAWCLOCK_HOW_SERVED
 * @raw: for a served page, the kernel's record of the raw clock, or a blank one
 */
struct rawclock_prefix {
	const struct rawclock_page *page;
	int how;
	struct rawclock_vdso_record raw;
};

#define RAWCLOCK_PAGE(clock) (RAWCLOCK_AS(struct rawclock_prefix, clock)->page)

#define RAWCLOCK_RECORD(clock) (RAWCLOCK_AS(struct rawclock_prefix, clock)->raw)
#define RAWCLOCK_IS_SERVED(clock) \
	(RAWCLOCK_AS(struct rawclock_prefix, clock)->how & RAWCLOCK_HOW_SERVED)

/* The @how of the cheapest ordered read on this CPU. */
#define RAWCLOCK_ORDERED(clock)                             \
	(RAWCLOCK_HOW_ORDERED |                             \
	 (RAWCLOCK_AS(struct rawclock_prefix, clock)->how & \
	  RAWCLOCK_ARCH_HOW))

#pragma GCC visibility push(default)
uint64_t rawclock_call_now(const struct rawclock *clock, int how);
int rawclock_call_gettime(const struct rawclock *clock, int how,
			  enum rawclock_domain domain, uint64_t *ns);
int rawclock_call_counter(const struct rawclock *clock, int how,
			  uint64_t *cycles, uint64_t *generation);

/* The same as ordered reads. Those of releases 1.0 and 1.1 call these instead. */
uint64_t rawclock_now_slow(const struct rawclock *clock);
int rawclock_gettime_slow(const struct rawclock *clock,
			  enum rawclock_domain domain, uint64_t *ns);
int rawclock_counter_slow(const struct rawclock *clock, uint64_t *cycles,
			  uint64_t *generation);
#pragma GCC visibility pop

/*
 * Finish a try at one part of the page. The caller has loaded @begin from the
 * part's @seq, and then @mode. @fold is in that part, or NULL for no time.
 */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_try(const struct rawclock_page *page, const uint32_t *seq,
	     uint32_t begin, uint32_t mode, const struct rawclock_fold *fold,
	     int how, struct rawclock_point *now)
{
	enum rawclock_outcome outcome;

	/* An odd count then fails the second look, with no test of its own. */
	begin &= ~1U;
	outcome = rawclock_arch_read(page, mode, fold, how, now);
	if (RAWCLOCK_RARELY(outcome))
		return how & RAWCLOCK_HOW_USUAL ||
				       rawclock_seq_valid(seq, begin) ?
			       outcome :
			       RAWCLOCK_TRY_AGAIN;
	if (RAWCLOCK_RARELY(!rawclock_seq_valid(seq, begin)))
		return RAWCLOCK_TRY_AGAIN;
	return RAWCLOCK_TRY_DONE;
}

/* One try at the raw clock. */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_try_raw(const struct rawclock_page *page, int how,
		 struct rawclock_point *now)
{
	const struct rawclock_page_line *line = &page->line;
	uint32_t begin = rawclock_seq_begin(&line->seq);

	return rawclock_try(page, &line->seq, begin, RAWCLOCK_LOAD(line->mode),
			    &line->fold, how, now);
}

/* One try at the perf or the ftrace clock. */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_try_sched(const struct rawclock_page *page,
		   enum rawclock_domain domain, int how,
		   struct rawclock_point *now)
{
	const struct rawclock_page_sched *sched = &page->sched;
	uint32_t begin = rawclock_seq_begin(&sched->seq);
	const struct rawclock_fold *fold =
		domain == RAWCLOCK_PERF ? &sched->perf : &sched->ftrace;

	return rawclock_try(page, &sched->seq, begin,
			    RAWCLOCK_LOAD(sched->mode), fold, how, now);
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
		      enum rawclock_domain domain, int how,
		      struct rawclock_point *now)
{
	const struct rawclock_page_snapshot *snap = &page->snapshot;
	uint32_t begin = rawclock_seq_begin(&snap->seq);
	uint64_t then = RAWCLOCK_LOAD(snap->cycles);
	enum rawclock_outcome outcome;
	struct rawclock_fold since;

	since.rate = RAWCLOCK_LOAD(snap->mono_rate);
	since.ns = RAWCLOCK_LOAD(*rawclock_clock_in(snap, domain));
	since.frac = RAWCLOCK_LOAD(snap->mono_frac);
	outcome = rawclock_try(page, &snap->seq, begin,
			       RAWCLOCK_LOAD(snap->mode), NULL, how, now);
	if (RAWCLOCK_RARELY(outcome))
		return outcome;
	now->ns = rawclock_fold_at(&since,
				   now->cycles > then ? now->cycles - then : 0);
	return outcome;
}

/* One try at any @domain. An unknown one is unreadable. */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_try_domain(const struct rawclock_page *page,
		    enum rawclock_domain domain, int how,
		    struct rawclock_point *now)
{
	if (domain == RAWCLOCK_RAW)
		return rawclock_try_raw(page, how, now);
	if (domain == RAWCLOCK_PERF || domain == RAWCLOCK_FTRACE)
		return rawclock_try_sched(page, domain, how, now);
	if (RAWCLOCK_RARELY(domain + 0U > RAWCLOCK_TAI))
		return RAWCLOCK_TRY_UNREADABLE;
	return rawclock_try_snapshot(page, domain, how, now);
}

/* One try at the counter and its generation. */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_try_counter(const struct rawclock_page *page, int how,
		     struct rawclock_point *now, uint64_t *generation)
{
	const struct rawclock_page_line *line = &page->line;
	uint32_t begin = rawclock_seq_begin(&line->seq);

	*generation = RAWCLOCK_LOAD(line->generation);
	return rawclock_try(page, &line->seq, begin, RAWCLOCK_LOAD(line->mode),
			    NULL, how, now);
}

/*
 * The reads on any counter. A program gets one copy of each for each source file.
 * With a copy in each read, the reads would be several times too large for a
 * compiler to inline them, and all counters would pay for a call.
 */
#ifdef __OPTIMIZE__
#define RAWCLOCK_SHARED static __attribute__((__noinline__, __unused__))
#else
/* Without optimisation, GCC drops an unused function only if it is inline. */
#define RAWCLOCK_SHARED static inline
#endif

/* This tells the compiler that @how has no other flag. */
#define RAWCLOCK_ANY(how) ((how) & (RAWCLOCK_HOW_ORDERED | RAWCLOCK_ARCH_HOW))

RAWCLOCK_SHARED uint64_t rawclock_any_now(const struct rawclock *clock, int how)
{
	struct rawclock_point now = { 0, 0 };

	if (RAWCLOCK_RARELY(rawclock_try_raw(RAWCLOCK_PAGE(clock),
					     RAWCLOCK_ANY(how), &now)))
		return rawclock_call_now(clock, how);
	return now.ns;
}

RAWCLOCK_SHARED int rawclock_any_time(const struct rawclock *clock, int how,
				      enum rawclock_domain domain, uint64_t *ns)
{
	struct rawclock_point now = { 0, 0 };

	if (RAWCLOCK_RARELY(rawclock_try_domain(RAWCLOCK_PAGE(clock), domain,
						RAWCLOCK_ANY(how), &now)))
		return rawclock_call_gettime(clock, how, domain, ns);
	*ns = now.ns;
	return 0;
}

RAWCLOCK_SHARED int rawclock_any_counter(const struct rawclock *clock, int how,
					 uint64_t *cycles, uint64_t *generation)
{
	struct rawclock_point now = { 0, 0 };

	if (RAWCLOCK_RARELY(rawclock_try_counter(
		    RAWCLOCK_PAGE(clock), RAWCLOCK_ANY(how), &now, generation)))
		return rawclock_call_counter(clock, how, cycles, generation);
	*cycles = now.cycles;
	return 0;
}

RAWCLOCK_HOT uint64_t rawclock_read_now(const struct rawclock *clock, int how)
{
	struct rawclock_point now;
	struct rawclock_tick tick;

	if (RAWCLOCK_IS_SERVED(clock)) {
		if (RAWCLOCK_USUALLY(!rawclock_try_vdso(RAWCLOCK_RECORD(clock),
							how, &tick)))
			return tick.ns;
	} else if (RAWCLOCK_USUALLY(!rawclock_try_raw(RAWCLOCK_PAGE(clock),
						      how | RAWCLOCK_HOW_USUAL,
						      &now))) {
		return now.ns;
	}
	return rawclock_any_now(clock, how);
}

RAWCLOCK_HOT int rawclock_read_time(const struct rawclock *clock, int how,
				    enum rawclock_domain domain, uint64_t *ns)
{
	struct rawclock_point now;
	struct rawclock_tick tick;

	if (RAWCLOCK_IS_SERVED(clock)) {
		if (RAWCLOCK_RARELY(domain != RAWCLOCK_RAW ||
				    rawclock_try_vdso(RAWCLOCK_RECORD(clock),
						      how, &tick)))
			return rawclock_call_gettime(clock, how, domain, ns);
		*ns = tick.ns;
		return 0;
	}
	if (RAWCLOCK_RARELY(rawclock_try_domain(RAWCLOCK_PAGE(clock), domain,
						how | RAWCLOCK_HOW_USUAL,
						&now)))
		return rawclock_any_time(clock, how, domain, ns);
	*ns = now.ns;
	return 0;
}

RAWCLOCK_HOT int rawclock_read_counter(const struct rawclock *clock, int how,
				       uint64_t *cycles, uint64_t *generation)
{
	struct rawclock_point now;
	struct rawclock_tick tick;

	if (RAWCLOCK_IS_SERVED(clock)) {
		if (RAWCLOCK_USUALLY(!rawclock_try_vdso(RAWCLOCK_RECORD(clock),
							how, &tick))) {
			*cycles = tick.cycles;
			*generation = tick.generation;
			return 0;
		}
	} else if (RAWCLOCK_USUALLY(!rawclock_try_counter(
			   RAWCLOCK_PAGE(clock), how | RAWCLOCK_HOW_USUAL, &now,
			   generation))) {
		*cycles = now.cycles;
		return 0;
	}
	return rawclock_any_counter(clock, how, cycles, generation);
}

RAWCLOCK_INLINE uint64_t rawclock_now(const struct rawclock *clock)
{
	return rawclock_read_now(clock, RAWCLOCK_ORDERED(clock));
}

RAWCLOCK_INLINE uint64_t rawclock_now_relaxed(const struct rawclock *clock)
{
	return rawclock_read_now(clock, 0);
}

RAWCLOCK_INLINE int rawclock_gettime(const struct rawclock *clock,
				     enum rawclock_domain domain, uint64_t *ns)
{
	return rawclock_read_time(clock, RAWCLOCK_ORDERED(clock), domain, ns);
}

RAWCLOCK_INLINE int rawclock_gettime_relaxed(const struct rawclock *clock,
					     enum rawclock_domain domain,
					     uint64_t *ns)
{
	return rawclock_read_time(clock, 0, domain, ns);
}

RAWCLOCK_INLINE int rawclock_counter(const struct rawclock *clock,
				     uint64_t *cycles, uint64_t *generation)
{
	return rawclock_read_counter(clock, RAWCLOCK_ORDERED(clock), cycles,
				     generation);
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
