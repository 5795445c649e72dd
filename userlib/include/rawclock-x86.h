/* SPDX-License-Identifier: MIT */
/*
 * The counters of x86-64: the TSC, and the two that hypervisors derive from it.
 * rawclock-arch.h says what this header provides.
 */
#ifndef RAWCLOCK_X86_H
#define RAWCLOCK_X86_H

#define RAWCLOCK_ARCH_MODE RAWCLOCK_MODE_READY(RAWCLOCK_COUNTER_TSC)
#define RAWCLOCK_ARCH_FILE_SIZE RAWCLOCK_X86_FILE_SIZE
#define RAWCLOCK_ARCH_HOW 0

/* kvm-clock's record, as Linux's Documentation/virt/kvm/x86/msr.rst gives it. */
struct rawclock_pvclock {
	uint32_t version;
	uint32_t pad;
	uint64_t tsc;
	uint64_t ns;
	uint32_t mult;
	int8_t shift;
	uint8_t flags;
};

#define RAWCLOCK_PVCLOCK_STABLE 0x1

/* The reference TSC page of the Hyper-V Top Level Functional Specification. */
struct rawclock_hvclock {
	uint32_t sequence;
	uint32_t pad;
	uint64_t scale;
	uint64_t offset;
};

/* A page names these counters only on a CPU where LFENCE orders RDTSC. */
RAWCLOCK_HOT uint64_t rawclock_rdtsc(int how, uint64_t *high)
{
	uint64_t eax, edx;

	if (RAWCLOCK_USUALLY(how & RAWCLOCK_HOW_ORDERED))
		__asm__ __volatile__("lfence" ::: "memory");
	__asm__ __volatile__("rdtsc" : "=a"(eax), "=d"(edx)::"memory");
	*high = edx;
	return eax;
}

RAWCLOCK_HOT uint64_t rawclock_arch_counter(int how)
{
	uint64_t high, low = rawclock_rdtsc(how, &high);

	return high << 32 | low;
}

/*
 * An ordered read costs the fence, RDTSC, and the longest chain of operations
 * that wait for its result. This keeps the compiler from merging the computation
 * of @value into that chain.
 */
#define RAWCLOCK_SETTLE(value) __asm__ __volatile__("" : "+r"(value))

/* The upper 64 bits of a 128-bit product. */
RAWCLOCK_HOT uint64_t rawclock_mul_high(uint64_t a, uint64_t b)
{
	__extension__ unsigned __int128 product = a;

	return (product * b >> 64) & UINT64_MAX;
}

/*
 * Set @now for the counter value @offset + @scaled, of which only @scaled waits
 * for the TSC. This is quickest if a cycle lasts exactly @period nanoseconds, as
 * a hypervisor's does on the raw clock.
 */
RAWCLOCK_HOT void rawclock_fold_sum(const struct rawclock_fold *fold,
				    uint64_t period, uint64_t offset,
				    uint64_t scaled, struct rawclock_point *now)
{
	now->cycles = offset + scaled;
	if (RAWCLOCK_RARELY(!fold))
		return;
	if (RAWCLOCK_RARELY(RAWCLOCK_LOAD(fold->rate) != period << 32)) {
		now->ns = rawclock_fold_load_at(fold, now->cycles);
		return;
	}
	/* One multiplication is quicker than the three LEAs that would replace it. */
	if (period > 1)
		RAWCLOCK_SETTLE(period);
	offset = RAWCLOCK_LOAD(fold->ns) + offset * period;
	RAWCLOCK_SETTLE(offset);
	now->ns = offset + scaled * period;
}

RAWCLOCK_HOT enum rawclock_outcome
rawclock_read_pvclock(const struct rawclock_pvclock *pv,
		      const struct rawclock_fold *fold, int how,
		      struct rawclock_point *now)
{
	uint32_t begin = rawclock_seq_begin(&pv->version);
	uint64_t high, delta = rawclock_rdtsc(how, &high);
	uint64_t scale = RAWCLOCK_LOAD(pv->mult);
	int8_t shift = RAWCLOCK_LOAD(pv->shift);

	/* The record is vCPU 0's. This flag says that it holds for all. */
	if (RAWCLOCK_RARELY(
		    !(RAWCLOCK_LOAD(pv->flags) & RAWCLOCK_PVCLOCK_STABLE)))
		return RAWCLOCK_TRY_UNREADABLE;
	delta -= RAWCLOCK_LOAD(pv->tsc);
	RAWCLOCK_SETTLE(delta);
	delta += high << 32;
	/* Before the record's timestamp, some kernels clamp and others wrap. */
	if (RAWCLOCK_RARELY(delta >> 63))
		return RAWCLOCK_TRY_UNREADABLE;
	if (RAWCLOCK_RARELY(shift > 0)) {
		delta <<= shift & 63;
		RAWCLOCK_SETTLE(delta);
	} else {
		delta >>= -shift & 63;
	}
	rawclock_fold_sum(fold, 1, RAWCLOCK_LOAD(pv->ns),
			  rawclock_mul_high(delta, scale << 32), now);
	if (RAWCLOCK_RARELY(!rawclock_seq_valid(&pv->version, begin & ~1U)))
		return RAWCLOCK_TRY_AGAIN;
	return RAWCLOCK_TRY_DONE;
}

RAWCLOCK_HOT enum rawclock_outcome
rawclock_read_hvclock(const struct rawclock_hvclock *hv,
		      const struct rawclock_fold *fold, int how,
		      struct rawclock_point *now)
{
	uint32_t begin = rawclock_seq_begin(&hv->sequence);
	uint64_t tsc = rawclock_arch_counter(how);
	uint64_t scaled = rawclock_mul_high(tsc, RAWCLOCK_LOAD(hv->scale));

	if (RAWCLOCK_RARELY(!begin))
		return RAWCLOCK_TRY_UNREADABLE;
	rawclock_fold_sum(fold, 100, RAWCLOCK_LOAD(hv->offset), scaled, now);
	if (RAWCLOCK_RARELY(!rawclock_seq_valid(&hv->sequence, begin)))
		return RAWCLOCK_TRY_AGAIN;
	return RAWCLOCK_TRY_DONE;
}

/*
 * The usual case: a TSC above 1 GHz, whose @rate fits in 32 bits. RDTSC gives
 * two halves, and to scale them side by side is quicker than to join them.
 */
RAWCLOCK_HOT void rawclock_read_tsc(const struct rawclock_fold *fold,
				    uint64_t rate, int how,
				    struct rawclock_point *now)
{
	uint64_t ns = fold ? RAWCLOCK_LOAD(fold->ns) : 0;
	uint64_t frac = fold ? RAWCLOCK_LOAD(fold->frac) : 0;
	uint64_t high, low = rawclock_rdtsc(how, &high);

	frac += low * rate;
	ns += high * rate;
	RAWCLOCK_SETTLE(ns);
	now->ns = ns + (frac >> 32);
	now->cycles = high << 32 | low;
}

RAWCLOCK_HOT enum rawclock_outcome
rawclock_arch_read(const struct rawclock_page *page, uint32_t mode,
		   const struct rawclock_fold *fold, int how,
		   struct rawclock_point *now)
{
	const char *file = RAWCLOCK_AS(char, page);
	uint64_t rate;

	if (!(how & RAWCLOCK_HOW_USUAL)) {
		if (RAWCLOCK_USUALLY(mode == RAWCLOCK_MODE_READY(
						     RAWCLOCK_COUNTER_HVCLOCK)))
			return rawclock_read_hvclock(
				RAWCLOCK_AS(struct rawclock_hvclock,
					    file + RAWCLOCK_HVCLOCK_OFFSET),
				fold, how, now);
		if (mode == RAWCLOCK_MODE_READY(RAWCLOCK_COUNTER_PVCLOCK))
			return rawclock_read_pvclock(
				RAWCLOCK_AS(struct rawclock_pvclock,
					    file + RAWCLOCK_PVCLOCK_OFFSET),
				fold, how, now);
	}
	if (RAWCLOCK_RARELY(mode != RAWCLOCK_ARCH_MODE))
		return RAWCLOCK_TRY_UNREADABLE;
	rate = fold ? RAWCLOCK_LOAD(fold->rate) : 0;
	if (RAWCLOCK_USUALLY(rate <= UINT32_MAX)) {
		rawclock_read_tsc(fold, rate, how, now);
		return RAWCLOCK_TRY_DONE;
	}
	if (how & RAWCLOCK_HOW_USUAL)
		return RAWCLOCK_TRY_UNREADABLE;
	rawclock_fold_sum(fold, 1, 0, rawclock_arch_counter(how), now);
	return RAWCLOCK_TRY_DONE;
}

RAWCLOCK_HOT void rawclock_arch_relax(void)
{
	__asm__ __volatile__("pause" ::: "memory");
}

#endif /* RAWCLOCK_X86_H */
