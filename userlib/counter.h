/* SPDX-License-Identifier: MIT */
/* Every counter that a page can name, the hypervisors' included. */
#ifndef RAWCLOCK_COUNTER_H
#define RAWCLOCK_COUNTER_H

#include <errno.h>

#include "handle.h"

#ifdef __x86_64__

/* vCPU 0's record, as Linux's Documentation/virt/kvm/x86/msr.rst gives it. */
struct pvclock {
	uint32_t version;
	uint32_t pad;
	uint64_t tsc;
	uint64_t ns;
	uint32_t mult;
	int8_t shift;
	uint8_t flags;
};

#define PVCLOCK_TSC_STABLE 0x1

/* The reference TSC page of the Hyper-V Top Level Functional Specification. */
struct hvclock {
	uint32_t sequence;
	uint32_t pad;
	uint64_t scale;
	uint64_t offset;
};

RAWCLOCK_HOT uint64_t mul_high(uint64_t a, uint64_t b)
{
	return (uint64_t)((unsigned __int128)a * b >> 64);
}

RAWCLOCK_HOT int read_pvclock(const struct pvclock *pv, uint64_t *cycles)
{
	uint32_t begin = rawclock_seq_begin(&pv->version);
	uint64_t scale = (uint64_t)RAWCLOCK_LOAD(pv->mult) << 32;
	uint64_t tsc = RAWCLOCK_LOAD(pv->tsc);
	uint64_t ns = RAWCLOCK_LOAD(pv->ns);
	int8_t shift = RAWCLOCK_LOAD(pv->shift);
	uint64_t delta;

	/* Without this promise, vCPU 0's record says nothing about others. */
	if (RAWCLOCK_RARELY(!(RAWCLOCK_LOAD(pv->flags) & PVCLOCK_TSC_STABLE)))
		return -ESTALE;
	delta = rawclock_arch_counter(1) - tsc;
	/* The kernel may clamp or wrap here, by version. Let it decide. */
	if (RAWCLOCK_RARELY((int64_t)delta < 0))
		return -ESTALE;
	delta = shift < 0 ? delta >> (-shift & 63) : delta << (shift & 63);
	*cycles = ns + mul_high(delta, scale);
	if (RAWCLOCK_RARELY(begin & 1) ||
	    RAWCLOCK_RARELY(!rawclock_seq_valid(&pv->version, begin)))
		return -EBUSY;
	return 0;
}

RAWCLOCK_HOT int read_hvclock(const struct hvclock *hv, uint64_t *cycles)
{
	uint32_t begin = rawclock_seq_begin(&hv->sequence);
	uint64_t scale = RAWCLOCK_LOAD(hv->scale);
	uint64_t offset = RAWCLOCK_LOAD(hv->offset);

	if (RAWCLOCK_RARELY(!begin))
		return -ESTALE;
	*cycles = mul_high(rawclock_arch_counter(1), scale) + offset;
	if (RAWCLOCK_RARELY(!rawclock_seq_valid(&hv->sequence, begin)))
		return -EBUSY;
	return 0;
}

RAWCLOCK_HOT int read_hypervisor(const struct rawclock *clock, uint32_t mode,
				 uint64_t *cycles)
{
	const void *file = clock->prefix.page;

	if (RAWCLOCK_RARELY(clock->mapped < RAWCLOCK_X86_FILE_SIZE))
		return -ESTALE;
	if (mode == RAWCLOCK_MODE_READY(RAWCLOCK_COUNTER_PVCLOCK))
		return read_pvclock(file + RAWCLOCK_PVCLOCK_OFFSET, cycles);
	if (mode == RAWCLOCK_MODE_READY(RAWCLOCK_COUNTER_HVCLOCK))
		return read_hvclock(file + RAWCLOCK_HVCLOCK_OFFSET, cycles);
	return -ESTALE;
}

#else

RAWCLOCK_HOT int read_hypervisor(const struct rawclock *clock, uint32_t mode,
				 uint64_t *cycles)
{
	return -ESTALE;
}

#endif

/* 0, -EBUSY to try again, or -ESTALE if only the kernel can read @mode now. */
RAWCLOCK_HOT int read_counter(const struct rawclock *clock, uint32_t mode,
			      uint64_t *cycles)
{
	if (mode != RAWCLOCK_ARCH_MODE)
		return read_hypervisor(clock, mode, cycles);
	*cycles = rawclock_arch_counter(1);
	return 0;
}

#endif /* RAWCLOCK_COUNTER_H */
