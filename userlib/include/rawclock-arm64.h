/* SPDX-License-Identifier: MIT */
/*
 * The counter of arm64: the architected timer. rawclock-arch.h says what this
 * header provides.
 */
#ifndef RAWCLOCK_ARM64_H
#define RAWCLOCK_ARM64_H

#define RAWCLOCK_ARCH_MODE RAWCLOCK_MODE_READY(RAWCLOCK_COUNTER_CNTVCT)
#define RAWCLOCK_ARCH_FILE_SIZE RAWCLOCK_BLOCK_SIZE
#define RAWCLOCK_ARCH_HOW RAWCLOCK_HOW_ECV

RAWCLOCK_HOT uint64_t rawclock_arch_counter(int how)
{
	uint64_t cycles, scratch;

	if (how & RAWCLOCK_HOW_ECV) {
		/* CNTVCTSS_EL0, by number for assemblers that lack the name. */
		__asm__ __volatile__("mrs %0, s3_3_c14_c0_6"
				     : "=r"(cycles)::"memory");
	} else {
		if (how & RAWCLOCK_HOW_ORDERED)
			__asm__ __volatile__("isb" ::: "memory");
		__asm__ __volatile__("mrs %0, cntvct_el0"
				     : "=r"(cycles)::"memory");
	}
	/*
	 * Barriers order loads, not system registers. A load whose address
	 * depends on the counter lets the fence in rawclock_seq_valid() keep
	 * the counter ahead of the second look at the seqcount.
	 */
	__asm__ __volatile__("eor %0, %1, %1\n\t"
			     "ldr xzr, [sp, %0]"
			     : "=r"(scratch)
			     : "r"(cycles)
			     : "memory");
	return cycles;
}

RAWCLOCK_HOT enum rawclock_outcome
rawclock_arch_read(const struct rawclock_page *page, uint32_t mode,
		   const struct rawclock_fold *fold, int how,
		   struct rawclock_point *now)
{
	(void)page;
	if (RAWCLOCK_RARELY(mode != RAWCLOCK_ARCH_MODE))
		return RAWCLOCK_TRY_UNREADABLE;
	now->cycles = rawclock_arch_counter(how);
	now->ns = fold ? rawclock_fold_load_at(fold, now->cycles) : 0;
	return RAWCLOCK_TRY_DONE;
}

RAWCLOCK_HOT void rawclock_arch_relax(void)
{
	__asm__ __volatile__("yield" ::: "memory");
}

#endif /* RAWCLOCK_ARM64_H */
