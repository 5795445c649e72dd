// SPDX-License-Identifier: MIT
/* All POSIX clocks at once: from the vDSO's data, or else by system calls. */
#include "vdso.h"

#define RATE_ONE_NS (1ULL << 32)

const struct rawclock_page_line rawclock_identity_line = {
	.generation = 1, /* what rawclock_generation_of() gives for it */
	.fold.rate = RATE_ONE_NS,
	.mult = 1,
};

/* The clock @id of @tail, as a function of the counter. */
static bool load_fold(const struct rawclock_vdso_tail *tail, clockid_t id,
		      uint64_t last, struct rawclock_fold *fold)
{
	uint32_t shift = RAWCLOCK_LOAD(tail->shift);

	if (shift > RAWCLOCK_MAX_SHIFT)
		return false;
	rawclock_fold_line(fold, last,
			   RAWCLOCK_LOAD(tail->times[id].seconds) *
				   NSEC_PER_SEC,
			   RAWCLOCK_LOAD(tail->times[id].ns),
			   RAWCLOCK_LOAD(tail->mult), shift);
	return fold->rate;
}

/* The line's anchor is @last, the counter value of the kernel's latest update. */
static bool load_line(const struct rawclock_vdso_tail *tail, uint64_t last,
		      struct rawclock_page_line *line)
{
	line->shift = RAWCLOCK_LOAD(tail->shift);
	if (line->shift > RAWCLOCK_MAX_SHIFT ||
	    !load_fold(tail, CLOCK_MONOTONIC_RAW, last, &line->fold))
		return false;
	line->mult = RAWCLOCK_LOAD(tail->mult);
	line->cycles = last;
	line->ns = rawclock_fold_at(&line->fold, last);
	line->frac = (uint64_t)rawclock_fold_frac_at(&line->fold, last) >>
		     (RAWCLOCK_MAX_SHIFT - line->shift);
	line->generation = rawclock_generation_of(last, line->ns, line->frac,
						  line->mult, line->shift);
	return true;
}

static uint64_t *clock_in(struct rawclock_page *copy,
			  enum rawclock_domain domain)
{
	return (uint64_t *)rawclock_clock_in(&copy->snapshot, domain);
}

static enum rawclock_outcome load(const struct rawclock_vdso *vdso,
				  struct rawclock_vdso_record raw,
				  struct rawclock_vdso_record mono,
				  struct rawclock_page *copy)
{
	struct rawclock_page_snapshot *snap = &copy->snapshot;
	uint32_t mode = RAWCLOCK_LOAD(raw.head->mode);
	uint64_t mask = RAWCLOCK_LOAD(raw.tail->mask), delta, last;
	struct rawclock_fold fold;
	enum rawclock_outcome outcome = rawclock_vdso_counter(
		vdso, mode, RAWCLOCK_HOW_ORDERED, &snap->cycles);

	if (outcome)
		return outcome;
	/* The kernel's copy of the counter need not have its bits above the mask. */
	delta = (snap->cycles - RAWCLOCK_LOAD(raw.head->cycle_last)) & mask;
	last = snap->cycles - (delta > mask >> 1 ? delta | ~mask : delta);
	/* As the kernel does, raise a value before its update to that update. */
	if (delta > mask >> 1)
		snap->cycles = last;

	if (!load_line(raw.tail, last, &copy->line))
		return RAWCLOCK_TRY_UNREADABLE;
	for (int domain = RAWCLOCK_MONOTONIC; domain <= RAWCLOCK_TAI;
	     domain++) {
		if (!load_fold(mono.tail, rawclock_clock_id(domain), last,
			       &fold))
			return RAWCLOCK_TRY_UNREADABLE;
		*clock_in(copy, domain) = rawclock_fold_at(&fold, snap->cycles);
	}
	copy->line.mode = RAWCLOCK_MODE_READY(rawclock_vdso_kind(mode));
	snap->generation = copy->line.generation;
	snap->raw = rawclock_fold_at(&copy->line.fold, snap->cycles);
	snap->raw_rate = copy->line.fold.rate;
	snap->mono_rate = fold.rate;
	snap->mono_frac = rawclock_fold_frac_at(&fold, snap->cycles);
	return RAWCLOCK_TRY_DONE;
}

enum rawclock_outcome rawclock_vdso_try_copy(const struct rawclock_vdso *vdso,
					     struct rawclock_page *copy)
{
	struct rawclock_vdso_record raw = rawclock_vdso_host(vdso, vdso->raw);
	struct rawclock_vdso_record mono = rawclock_vdso_host(vdso, vdso->mono);
	uint32_t raw_begin = rawclock_seq_begin(&raw.head->seq);
	uint32_t mono_begin = rawclock_seq_begin(&mono.head->seq);
	enum rawclock_outcome outcome;

	/* The page of a namespace's offsets has an odd seqcount for good. */
	if (RAWCLOCK_LOAD(raw.head->mode) == VDSO_MODE_TIMENS ||
	    RAWCLOCK_LOAD(mono.head->mode) == VDSO_MODE_TIMENS)
		return RAWCLOCK_TRY_UNREADABLE;
	outcome = load(vdso, raw, mono, copy);
	if (!rawclock_seq_valid(&raw.head->seq, raw_begin & ~1U) ||
	    !rawclock_seq_valid(&mono.head->seq, mono_begin & ~1U))
		return RAWCLOCK_TRY_AGAIN;
	return outcome;
}

/* As in the vDSO, this has no limit: the writer is the kernel or its hypervisor. */
static bool persist(const struct rawclock_vdso *vdso,
		    struct rawclock_page *copy)
{
	enum rawclock_outcome outcome;

	while ((outcome = rawclock_vdso_try_copy(vdso, copy)) ==
	       RAWCLOCK_TRY_AGAIN)
		rawclock_arch_relax();
	return !outcome;
}

bool rawclock_vdso_read(const struct rawclock_vdso *vdso,
			struct rawclock_page *copy)
{
	if (persist(vdso, copy))
		return true;
	rawclock_vdso_learn((struct rawclock_vdso *)vdso);
	return persist(vdso, copy);
}

/* What our time namespace adds to @domain. It never changes that. */
static uint64_t timens_offset(const struct rawclock_vdso *vdso,
			      enum rawclock_domain domain)
{
	const struct rawclock_vdso_time *offset =
		&vdso->mono.tail
			 ->times[domain == RAWCLOCK_BOOTTIME ? CLOCK_BOOTTIME :
							       CLOCK_MONOTONIC];

	if (domain > RAWCLOCK_BOOTTIME ||
	    RAWCLOCK_LOAD(vdso->mono.head->mode) != VDSO_MODE_TIMENS)
		return 0;
	return offset->seconds * NSEC_PER_SEC + offset->ns;
}

uint64_t rawclock_vdso_ask(const struct rawclock_vdso *vdso,
			   enum rawclock_domain domain)
{
	return sys_clock_ns(rawclock_clock_id(domain)) -
	       timens_offset(vdso, domain);
}

uint64_t rawclock_vdso_wall_offset(const struct rawclock_vdso *vdso)
{
	uint64_t before, wall;

	/* The coarse clocks stand still between two updates. */
	do {
		before = sys_clock_ns(CLOCK_MONOTONIC_COARSE);
		wall = sys_clock_ns(CLOCK_REALTIME_COARSE);
	} while (sys_clock_ns(CLOCK_MONOTONIC_COARSE) != before);
	return wall - before + timens_offset(vdso, RAWCLOCK_MONOTONIC);
}

void rawclock_vdso_ask_all(const struct rawclock_vdso *vdso,
			   struct rawclock_page *copy)
{
	struct rawclock_page_snapshot *snap = &copy->snapshot;

	for (int domain = RAWCLOCK_RAW; domain <= RAWCLOCK_TAI; domain++)
		*clock_in(copy, domain) = rawclock_vdso_ask(vdso, domain);
	copy->line = rawclock_identity_line;
	snap->generation = copy->line.generation;
	snap->cycles = snap->raw;
	snap->raw_rate = RATE_ONE_NS;
	snap->mono_rate = RATE_ONE_NS;
	snap->mono_frac = 0;
}
