/* SPDX-License-Identifier: MIT */
/*
 * The counters of x86-64: the TSC, and the two that hypervisors derive from it.
 * rawclock-arch.h says what this header provides.
 */
#ifndef RAWCLOCK_X86_H
#define RAWCLOCK_X86_H

#define RAWCLOCK_ARCH_MODE RAWCLOCK_MODE_READY(RAWCLOCK_COUNTER_TSC)
#define RAWCLOCK_ARCH_FILE_SIZE RAWCLOCK_X86_FILE_SIZE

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

/* The upper 64 bits of a 128-bit product. */
RAWCLOCK_HOT uint64_t rawclock_mul_high(uint64_t a, uint64_t b)
{
	uint64_t high;

	__asm__("mulq %2" : "+a"(a), "=d"(high) : "r"(b) : "cc");
	return high;
}

RAWCLOCK_HOT enum rawclock_outcome
rawclock_read_pvclock(const struct rawclock_pvclock *pv, int ordered,
		      uint64_t *cycles)
{
	uint32_t begin = rawclock_seq_begin(&pv->version);
	uint64_t scale = RAWCLOCK_LOAD(pv->mult);
	uint64_t tsc = RAWCLOCK_LOAD(pv->tsc);
	uint64_t ns = RAWCLOCK_LOAD(pv->ns);
	int8_t shift = RAWCLOCK_LOAD(pv->shift);
	uint64_t delta;

	/* The record is vCPU 0's. This flag says that it holds for all. */
	if (RAWCLOCK_RARELY(
		    !(RAWCLOCK_LOAD(pv->flags) & RAWCLOCK_PVCLOCK_STABLE)))
		return RAWCLOCK_TRY_UNREADABLE;
	delta = rawclock_arch_counter(ordered) - tsc;
	/* Before the record's timestamp, some kernels clamp and others wrap. */
	if (RAWCLOCK_RARELY(delta >> 63))
		return RAWCLOCK_TRY_UNREADABLE;
	delta = shift < 0 ? delta >> (-shift & 63) : delta << (shift & 63);
	*cycles = ns + rawclock_mul_high(delta, scale << 32);
	if (RAWCLOCK_RARELY(begin & 1) ||
	    RAWCLOCK_RARELY(!rawclock_seq_valid(&pv->version, begin)))
		return RAWCLOCK_TRY_AGAIN;
	return RAWCLOCK_TRY_DONE;
}

RAWCLOCK_HOT enum rawclock_outcome
rawclock_read_hvclock(const struct rawclock_hvclock *hv, int ordered,
		      uint64_t *cycles)
{
	uint32_t begin = rawclock_seq_begin(&hv->sequence);
	uint64_t scale = RAWCLOCK_LOAD(hv->scale);
	uint64_t offset = RAWCLOCK_LOAD(hv->offset);

	if (RAWCLOCK_RARELY(!begin))
		return RAWCLOCK_TRY_UNREADABLE;
	*cycles = rawclock_mul_high(rawclock_arch_counter(ordered), scale) +
		  offset;
	if (RAWCLOCK_RARELY(!rawclock_seq_valid(&hv->sequence, begin)))
		return RAWCLOCK_TRY_AGAIN;
	return RAWCLOCK_TRY_DONE;
}

/*
 * The usual case: a TSC above 1 GHz, whose rate fits in 32 bits. RDTSC gives
 * two halves, and to scale them side by side is quicker than to join them.
 */
RAWCLOCK_HOT void rawclock_read_tsc(const struct rawclock_fold *fold,
				    int ordered, struct rawclock_point *now)
{
	uint64_t high, low = rawclock_rdtsc(ordered, &high);

	now->cycles = high << 32 | low;
	low = (low * fold->rate + fold->frac) >> 32;
	high = high * fold->rate + fold->ns;
	/* Keep the compiler from moving an addition onto the longer chain. */
	__asm__("" : "+r"(high));
	now->ns = high + low;
}

RAWCLOCK_HOT enum rawclock_outcome
rawclock_arch_read(const struct rawclock_page *page, uint32_t mode,
		   const struct rawclock_fold *fold, int ordered,
		   struct rawclock_point *now)
{
	const char *file = RAWCLOCK_AS(char, page);
	enum rawclock_outcome outcome = RAWCLOCK_TRY_DONE;

	if (!RAWCLOCK_RARELY(mode != RAWCLOCK_ARCH_MODE) &&
	    !RAWCLOCK_RARELY(fold->rate >> 32)) {
		rawclock_read_tsc(fold, ordered, now);
		return outcome;
	}
	if (mode == RAWCLOCK_MODE_READY(RAWCLOCK_COUNTER_PVCLOCK))
		outcome = rawclock_read_pvclock(
			RAWCLOCK_AS(struct rawclock_pvclock,
				    file + RAWCLOCK_PVCLOCK_OFFSET),
			ordered, &now->cycles);
	else if (mode == RAWCLOCK_MODE_READY(RAWCLOCK_COUNTER_HVCLOCK))
		outcome = rawclock_read_hvclock(
			RAWCLOCK_AS(struct rawclock_hvclock,
				    file + RAWCLOCK_HVCLOCK_OFFSET),
			ordered, &now->cycles);
	else if (mode == RAWCLOCK_ARCH_MODE)
		now->cycles = rawclock_arch_counter(ordered);
	else
		return RAWCLOCK_TRY_UNREADABLE;
	if (RAWCLOCK_RARELY(outcome))
		return outcome;

	/* A hypervisor's cycle is a whole number of raw nanoseconds. */
	if (fold->rate & 0xffffffff)
		now->ns = rawclock_fold_at(fold, now->cycles);
	else
		now->ns = fold->ns + now->cycles * (fold->rate >> 32);
	return outcome;
}

RAWCLOCK_HOT void rawclock_arch_relax(void)
{
	__asm__ __volatile__("pause" ::: "memory");
}

#endif /* RAWCLOCK_X86_H */
