/* SPDX-License-Identifier: MIT */
/*
 * The kernel's record of a clock, in the data that it gives to the vDSO. A served
 * page may be out of date, so on its publisher's kernel reads use this instead.
 * Include rawclock.h, not this header.
 *
 * This layout is not an ABI of the kernel. The library hands a record to the
 * inline reads only after it has proven the times that come from it.
 */
#ifndef RAWCLOCK_VDSO_RECORD_H
#define RAWCLOCK_VDSO_RECORD_H

#include "rawclock-arch.h"

/* The kernel's clock mode for the CPU's own counter, and the raw clock's id. */
#define RAWCLOCK_VDSO_NATIVE 1
#define RAWCLOCK_VDSO_RAW 4

struct rawclock_vdso_head {
	uint32_t seq;
	uint32_t mode;
	uint64_t cycle_last;
};

/* A clock at cycle_last. The nanoseconds are shifted, but for a coarse clock. */
struct rawclock_vdso_time {
	uint64_t seconds;
	uint64_t ns;
};

/* This follows the head at once, or in some kernels after one more word. */
struct rawclock_vdso_tail {
	uint64_t mask;
	uint32_t mult;
	uint32_t shift;
	struct rawclock_vdso_time times[12]; /* by clock id */
};

struct rawclock_vdso_record {
	const struct rawclock_vdso_head *head;
	const struct rawclock_vdso_tail *tail;
};

/* A clock's time, with the counter value and the line that it came from. */
struct rawclock_tick {
	uint64_t ns;
	uint64_t cycles;
	uint64_t generation;
	uint32_t mult;
	uint32_t shift;
};

/*
 * Finish a try at the clock @id of @record. The caller has loaded @begin from the
 * record's seqcount, and then read the counter into @now.
 */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_vdso_finish(struct rawclock_vdso_record record, int id, uint32_t begin,
		     struct rawclock_tick *now)
{
	const struct rawclock_vdso_time *time = &record.tail->times[id];
	uint64_t last = RAWCLOCK_LOAD(record.head->cycle_last);
	uint64_t delta = now->cycles - last, ns, frac;

	/* The library sees to a value before the kernel's update, or long after. */
	if (RAWCLOCK_RARELY(delta > INT32_MAX))
		return RAWCLOCK_TRY_UNREADABLE;
	now->mult = RAWCLOCK_LOAD(record.tail->mult);
	now->shift = RAWCLOCK_LOAD(record.tail->shift) & 63;
	ns = RAWCLOCK_LOAD(time->seconds) * 1000000000;
	frac = RAWCLOCK_LOAD(time->ns);
	now->ns = ns + ((delta * now->mult + frac) >> now->shift);
	now->generation =
		rawclock_generation_of(last, ns, frac, now->mult, now->shift);
	if (RAWCLOCK_RARELY(
		    !rawclock_seq_valid(&record.head->seq, begin & ~1U)))
		return RAWCLOCK_TRY_AGAIN;
	return RAWCLOCK_TRY_DONE;
}

/* One try at the raw clock's @record, while the CPU's own counter keeps time. */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_try_vdso(struct rawclock_vdso_record record, int how,
		  struct rawclock_tick *now)
{
	uint32_t begin = rawclock_seq_begin(&record.head->seq);

	if (RAWCLOCK_RARELY(RAWCLOCK_LOAD(record.head->mode) !=
			    RAWCLOCK_VDSO_NATIVE))
		return RAWCLOCK_TRY_UNREADABLE;
	now->cycles = rawclock_arch_counter(how);
	return rawclock_vdso_finish(record, RAWCLOCK_VDSO_RAW, begin, now);
}

#endif /* RAWCLOCK_VDSO_RECORD_H */
