/* SPDX-License-Identifier: MIT */
/* One try at the mapped page on any counter: 0, -EBUSY or -ESTALE. */
#ifndef RAWCLOCK_TRY_H
#define RAWCLOCK_TRY_H

#include "counter.h"

/* Read the counter of @mode, and close the section that @begin opened. */
RAWCLOCK_HOT int end_section(const struct rawclock *clock, const uint32_t *seq,
			     uint32_t begin, uint32_t mode, uint64_t *cycles)
{
	int err = read_counter(clock, mode, cycles);

	if (RAWCLOCK_RARELY(begin & 1) ||
	    RAWCLOCK_RARELY(!rawclock_seq_valid(seq, begin)))
		return -EBUSY;
	return err;
}

RAWCLOCK_HOT int try_fold(const struct rawclock *clock, const uint32_t *seq,
			  const uint32_t *mode,
			  const struct rawclock_fold *shared, uint64_t *ns)
{
	uint32_t begin = rawclock_seq_begin(seq);
	struct rawclock_fold fold;
	uint64_t cycles = 0;
	int err;

	rawclock_fold_load(&fold, shared);
	err = end_section(clock, seq, begin, RAWCLOCK_LOAD(*mode), &cycles);
	if (RAWCLOCK_RARELY(err))
		return err;
	/* A hypervisor's cycle is a whole number of nanoseconds. */
	if (!(uint32_t)fold.rate)
		*ns = fold.ns + cycles * (fold.rate >> 32);
	else
		*ns = rawclock_fold_at(&fold, cycles);
	return 0;
}

RAWCLOCK_HOT int try_raw(const struct rawclock *clock, uint64_t *ns)
{
	const struct rawclock_page_line *line = &clock->prefix.page->line;

	return try_fold(clock, &line->seq, &line->mode, &line->fold, ns);
}

#endif /* RAWCLOCK_TRY_H */
