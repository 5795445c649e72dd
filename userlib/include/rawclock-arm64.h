/* SPDX-License-Identifier: MIT */
/*
 * The counter of arm64: the architected timer. rawclock-arch.h says what this
 * header provides.
 */
#ifndef RAWCLOCK_ARM64_H
#define RAWCLOCK_ARM64_H

#define RAWCLOCK_ARCH_MODE RAWCLOCK_MODE_READY(RAWCLOCK_COUNTER_CNTVCT)
#define RAWCLOCK_ARCH_FILE_SIZE RAWCLOCK_BLOCK_SIZE

RAWCLOCK_HOT uint64_t rawclock_arch_counter(int ordered)
{
	uint64_t cycles, scratch;

	if (ordered)
		__asm__ __volatile__("isb" ::: "memory");
	/*
	 * Barriers order loads, not system registers. A load whose address
	 * depends on the counter lets the fence in rawclock_seq_valid() keep
	 * the counter ahead of the second look at the seqcount.
	 */
	__asm__ __volatile__("mrs %0, cntvct_el0\n\t"
			     "eor %1, %0, %0\n\t"
			     "ldr xzr, [sp, %1]"
			     : "=r"(cycles), "=r"(scratch)::"memory");
	return cycles;
}

RAWCLOCK_HOT enum rawclock_outcome
rawclock_arch_read(const struct rawclock_page *page, uint32_t mode,
		   const struct rawclock_fold *fold, int ordered,
		   struct rawclock_point *now)
{
	(void)page;
	if (RAWCLOCK_RARELY(mode != RAWCLOCK_ARCH_MODE))
		return RAWCLOCK_TRY_UNREADABLE;
	now->cycles = rawclock_arch_counter(ordered);
	now->ns = rawclock_fold_at(fold, now->cycles);
	return RAWCLOCK_TRY_DONE;
}

RAWCLOCK_HOT void rawclock_arch_relax(void)
{
	__asm__ __volatile__("yield" ::: "memory");
}

#endif /* RAWCLOCK_ARM64_H */
