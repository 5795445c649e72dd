/* SPDX-License-Identifier: MIT */
/*
 * The inline reads of rawclock.h. Include that header, not this one.
 *
 * This code lives on in programs built against old releases, so it relies on
 * just three things: the handle starts with struct rawclock_prefix, the page's
 * line keeps its layout, and the two _slow functions exist. It makes one try
 * in the one mode that it knows, and leaves all else to the library.
 */
#ifndef RAWCLOCK_INLINE_H
#define RAWCLOCK_INLINE_H

#include "rawclock-arch.h"

#ifdef __cplusplus
extern "C" {
#define RAWCLOCK_PAGE(clock) \
	(reinterpret_cast<const struct rawclock_prefix *>(clock)->page)
#else
#define RAWCLOCK_PAGE(clock) (((const struct rawclock_prefix *)(clock))->page)
#endif

struct rawclock_prefix {
	const struct rawclock_page *page;
};

#pragma GCC visibility push(default)
uint64_t rawclock_now_slow(const struct rawclock *clock);
int rawclock_counter_slow(const struct rawclock *clock, uint64_t *cycles,
			  uint64_t *generation);
#pragma GCC visibility pop

#define RAWCLOCK_LOAD(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)

/*
 * The fence pairs with the writer's barrier before it makes @seq even. Unlike a
 * load-acquire, it also keeps the caller's earlier loads ahead of the counter.
 */
RAWCLOCK_HOT uint32_t rawclock_seq_begin(const uint32_t *seq)
{
	uint32_t begin = RAWCLOCK_LOAD(*seq);

	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	return begin;
}

/* The fence pairs with the writer's barrier after it makes @seq odd. */
RAWCLOCK_HOT int rawclock_seq_valid(const uint32_t *seq, uint32_t begin)
{
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	return RAWCLOCK_LOAD(*seq) == begin;
}

RAWCLOCK_HOT void rawclock_fold_load(struct rawclock_fold *to,
				     const struct rawclock_fold *from)
{
	to->rate = RAWCLOCK_LOAD(from->rate);
	to->ns = RAWCLOCK_LOAD(from->ns);
	to->frac = RAWCLOCK_LOAD(from->frac);
}

/* One try at @fold, which @seq and @mode guard, on the CPU's own counter. */
RAWCLOCK_HOT int rawclock_try_fold(const uint32_t *seq, const uint32_t *mode,
				   const struct rawclock_fold *fold,
				   int ordered, uint64_t *ns)
{
	uint32_t begin = rawclock_seq_begin(seq);
	struct rawclock_fold copy;

	/* Load first: what follows the counter's fence adds to the latency. */
	rawclock_fold_load(&copy, fold);
	if (RAWCLOCK_RARELY(begin & 1) ||
	    RAWCLOCK_RARELY(RAWCLOCK_LOAD(*mode) != RAWCLOCK_ARCH_MODE) ||
	    RAWCLOCK_RARELY(copy.rate > RAWCLOCK_ARCH_MAX_RATE))
		return 0;
	*ns = rawclock_arch_time(&copy, ordered);
	return rawclock_seq_valid(seq, begin);
}

RAWCLOCK_HOT uint64_t rawclock_read_now(const struct rawclock *clock,
					int ordered)
{
	const struct rawclock_page_line *line = &RAWCLOCK_PAGE(clock)->line;
	uint64_t ns;

	if (RAWCLOCK_RARELY(!rawclock_try_fold(&line->seq, &line->mode,
					       &line->fold, ordered, &ns)))
		return rawclock_now_slow(clock);
	return ns;
}

RAWCLOCK_HOT int rawclock_read_counter(const struct rawclock *clock,
				       int ordered, uint64_t *cycles,
				       uint64_t *generation)
{
	const struct rawclock_page_line *line = &RAWCLOCK_PAGE(clock)->line;
	uint32_t begin = rawclock_seq_begin(&line->seq);

	if (RAWCLOCK_RARELY(begin & 1) ||
	    RAWCLOCK_RARELY(RAWCLOCK_LOAD(line->mode) != RAWCLOCK_ARCH_MODE))
		return rawclock_counter_slow(clock, cycles, generation);
	*generation = RAWCLOCK_LOAD(line->generation);
	*cycles = rawclock_arch_counter(ordered);
	if (RAWCLOCK_RARELY(!rawclock_seq_valid(&line->seq, begin)))
		return rawclock_counter_slow(clock, cycles, generation);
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
