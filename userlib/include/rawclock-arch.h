/* SPDX-License-Identifier: MIT */
/*
 * The CPU's own counter, for rawclock-inline.h. An architecture provides:
 *
 * RAWCLOCK_ARCH_MODE       the page's mode when that counter keeps the time
 * rawclock_arch_counter()  the counter, after earlier instructions if @ordered
 * rawclock_arch_time()     a fold at the counter
 * RAWCLOCK_ARCH_MAX_RATE   the steepest fold that rawclock_arch_time() takes
 * rawclock_arch_relax()    a pause in a retry loop
 */
#ifndef RAWCLOCK_ARCH_H
#define RAWCLOCK_ARCH_H

#include "rawclock-abi.h"

#define RAWCLOCK_HOT static inline __attribute__((__always_inline__))
#define RAWCLOCK_RARELY(condition) __builtin_expect(!!(condition), 0)

#if defined(__x86_64__) && defined(__LP64__)

#define RAWCLOCK_ARCH_MODE RAWCLOCK_MODE_READY(RAWCLOCK_COUNTER_TSC)
#define RAWCLOCK_ARCH_MAX_RATE 0xffffffffU /* a TSC above 1 GHz */

/* The module offers the TSC only where LFENCE orders RDTSC. */
RAWCLOCK_HOT uint64_t rawclock_rdtsc(int ordered, uint64_t *high)
{
	uint64_t eax, edx;

	if (ordered)
		__asm__ __volatile__("lfence" ::: "memory");
	__asm__ __volatile__("rdtsc" : "=a"(eax), "=d"(edx)::"memory");
	*high = edx;
	return eax;
}

RAWCLOCK_HOT uint64_t rawclock_arch_counter(int ordered)
{
	uint64_t high, low = rawclock_rdtsc(ordered, &high);

	return high << 32 | low;
}

/* RDTSC delivers two halves: scale them side by side and never join them. */
RAWCLOCK_HOT uint64_t rawclock_arch_time(const struct rawclock_fold *fold,
					 int ordered)
{
	uint64_t high, low = rawclock_rdtsc(ordered, &high);

	low = (low * fold->rate + fold->frac) >> 32;
	high = high * fold->rate + fold->ns;
	/* Keep the compiler from moving an addition onto the longer chain. */
	__asm__("" : "+r"(high));
	return high + low;
}

RAWCLOCK_HOT void rawclock_arch_relax(void)
{
	__asm__ __volatile__("pause" ::: "memory");
}

#elif defined(__aarch64__) && defined(__LP64__) && !defined(__AARCH64EB__)

#define RAWCLOCK_ARCH_MODE RAWCLOCK_MODE_READY(RAWCLOCK_COUNTER_CNTVCT)
#define RAWCLOCK_ARCH_MAX_RATE 0xffffffffffffffffULL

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

RAWCLOCK_HOT uint64_t rawclock_arch_time(const struct rawclock_fold *fold,
					 int ordered)
{
	return rawclock_fold_at(fold, rawclock_arch_counter(ordered));
}

RAWCLOCK_HOT void rawclock_arch_relax(void)
{
	__asm__ __volatile__("yield" ::: "memory");
}

#else
#error "rawclock supports only x86-64 and little-endian arm64."
#endif

#endif /* RAWCLOCK_ARCH_H */
