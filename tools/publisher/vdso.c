// SPDX-License-Identifier: MIT
/* Read the vDSO's records, and prove each clock against the vDSO itself. */
#include "common/domain.h"
#include "vdso.h"

/* A try fails when it meets one of the kernel's updates. */
#define MAX_TRIES 64

/* The vDSO's answer, less what a time namespace has added to it. */
static uint64_t host_time(const struct vdso *vdso, clockid_t id)
{
	struct timespec now = { 0 };
	uint64_t ns;

	clock_gettime(id, &now);
	ns = now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
	if (id == CLOCK_MONOTONIC || id == CLOCK_MONOTONIC_RAW)
		return ns - vdso->timens.monotonic;
	return id == CLOCK_BOOTTIME ? ns - vdso->timens.boottime : ns;
}

/* Load the clock @id into @base, and check it at a new counter value. */
static bool try_clock(const struct vdso *vdso, const struct vdso_record *record,
		      clockid_t id, struct rawclock_base *base,
		      uint64_t *cycles)
{
	const struct vdso_tail *tail = record->tail;
	uint64_t before = host_time(vdso, id), delta, ns;
	struct rawclock_fold fold;

	*base = (struct rawclock_base){
		.ns = RAWCLOCK_LOAD(tail->times[id].seconds) * NSEC_PER_SEC,
		.frac = RAWCLOCK_LOAD(tail->times[id].shifted_ns),
		.cycle_last = RAWCLOCK_LOAD(record->head->cycle_last),
		.mult = RAWCLOCK_LOAD(tail->mult),
		.shift = RAWCLOCK_LOAD(tail->shift),
	};
	if (!base->mult || base->shift > RAWCLOCK_MAX_SHIFT ||
	    !counter_read(&vdso->counter, cycles))
		return false;
	delta = (*cycles - base->cycle_last) & RAWCLOCK_LOAD(tail->mask);
	rawclock_fold_line(&fold, 0, base->ns, base->frac, base->mult,
			   base->shift);
	ns = rawclock_fold_at(&fold, delta);
	return before <= ns && ns <= host_time(vdso, id);
}

bool vdso_prove(struct vdso *vdso, const struct vdso_record *record,
		clockid_t id)
{
	struct rawclock_base base;
	uint64_t cycles;

	for (int i = 0; i < MAX_TRIES; i++)
		if (counter_refresh(&vdso->counter) &&
		    try_clock(vdso, record, id, &base, &cycles))
			return true;
	return false;
}

/* How far the clock @id is ahead of monotonic, with which it shares a slope. */
static bool try_offset(const struct vdso *vdso, clockid_t id,
		       const struct rawclock_base *mono, uint64_t *offset)
{
	struct rawclock_base base;
	uint64_t cycles;

	if (!try_clock(vdso, &vdso->mono, id, &base, &cycles))
		return false;
	*offset = rawclock_base_ns(&base) - rawclock_base_ns(mono);
	return true;
}

static bool try_read(struct vdso *vdso, struct rawclock_reading *now,
		     uint64_t *cycles)
{
	uint32_t raw_seq, mono_seq;

	/* The vDSO waits for the end of an update that is under way. */
	host_time(vdso, CLOCK_MONOTONIC);
	raw_seq = rawclock_seq_begin(&vdso->raw.head->seq);
	mono_seq = rawclock_seq_begin(&vdso->mono.head->seq);
	now->counter = counter_kind(RAWCLOCK_LOAD(vdso->raw.head->mode));
	now->mask = RAWCLOCK_LOAD(vdso->raw.tail->mask);
	return !((raw_seq | mono_seq) & 1) &&
	       now->counter == vdso->counter.kind &&
	       counter_refresh(&vdso->counter) &&
	       try_clock(vdso, &vdso->mono, CLOCK_MONOTONIC, &now->mono,
			 cycles) &&
	       try_offset(vdso, CLOCK_BOOTTIME, &now->mono, &now->offs_boot) &&
	       try_offset(vdso, CLOCK_REALTIME, &now->mono, &now->offs_real) &&
	       try_offset(vdso, CLOCK_TAI, &now->mono, &now->offs_tai) &&
	       try_clock(vdso, &vdso->raw, CLOCK_MONOTONIC_RAW, &now->raw,
			 cycles) &&
	       rawclock_seq_valid(&vdso->raw.head->seq, raw_seq) &&
	       rawclock_seq_valid(&vdso->mono.head->seq, mono_seq);
}

bool vdso_read(struct vdso *vdso, struct rawclock_reading *now,
	       uint64_t *cycles)
{
	for (int i = 0; vdso->raw.head && i < MAX_TRIES; i++)
		if (try_read(vdso, now, cycles))
			return true;
	return false;
}
