/* SPDX-License-Identifier: MIT */
/*
 * The reader of a served page. Its publisher polls, so the page may be out of date
 * at any moment, and stays behind as a file when the publisher has gone.
 *
 * On the publisher's kernel, the POSIX clocks therefore come from that kernel's
 * own data; see vdso.h. The page adds the perf and ftrace clocks and the event
 * counts, but only while its snapshot lies on the kernel's line.
 *
 * A sandbox with a kernel of its own has only the page. There raw holds within the
 * lease, and the other POSIX clocks, whose slope NTP changes, are refused.
 */
#ifndef RAWCLOCK_SERVED_H
#define RAWCLOCK_SERVED_H

#include "handle.h"

/* A publisher polls at least this often, and a read waits this long for it. */
#define RAWCLOCK_POLL_MS 100
#define RAWCLOCK_RENEWAL_WAIT_MS 250

/* With rawclock_attach()'s @flags: 0, or why a served page gives no time. */
int rawclock_served_attach(struct rawclock *clock, unsigned int flags,
			   const struct rawclock_auxv *auxv);

/* rawclock_page_time() and rawclock_page_counter() for a served page. */
int rawclock_served_time(const struct rawclock *clock,
			 enum rawclock_domain domain, uint64_t *ns);
int rawclock_served_counter(const struct rawclock *clock, uint64_t *cycles,
			    uint64_t *generation);

/*
 * Wait until the page itself gives the raw time, and put that into @now. The
 * generation is the page's. Fails with rawclock_served_error().
 */
int rawclock_served_await(const struct rawclock *clock,
			  struct rawclock_tick *now);

/* One try at the same. */
enum rawclock_outcome rawclock_served_try_page(const struct rawclock *clock,
					       struct rawclock_tick *now);

/* Why the page itself gives no time: -ENOLINK if it says so, and else -ETIME. */
int rawclock_served_error(const struct rawclock *clock);

/*
 * Sleep a little for the publisher, and count that in @naps. Returns false,
 * without sleeping, once there is no point in waiting.
 */
bool rawclock_served_nap(const struct rawclock *clock, int *naps);

/* The bound @error of a scheduler clock, @age nanoseconds after its poll. */
uint32_t rawclock_aged_error(uint32_t error, int64_t age);

static inline bool rawclock_is_leased(uint32_t mode)
{
	return RAWCLOCK_MODE_STATE(mode) == RAWCLOCK_STATE_LEASED;
}

/* The ready mode of the same counter if @mode is leased, and else @mode. */
static inline uint32_t rawclock_unleased(uint32_t mode)
{
	return rawclock_is_leased(mode) ?
		       mode - RAWCLOCK_STATE_LEASED + RAWCLOCK_STATE_READY :
		       mode;
}

RAWCLOCK_HOT bool rawclock_lease_holds(const struct rawclock_lease *lease,
				       uint64_t cycles)
{
	return cycles - RAWCLOCK_LOAD(lease->begin) <
	       RAWCLOCK_LOAD(lease->length);
}

/* Whether the raw line of @now passes through the raw time @ns at @cycles. */
RAWCLOCK_HOT bool rawclock_passes_through(const struct rawclock_tick *now,
					  uint64_t cycles, uint64_t ns)
{
	uint64_t below =
		rawclock_generation_of(cycles, ns, 0, now->mult, now->shift);

	/* The two numbers differ by the fraction of a nanosecond that @ns lacks. */
	return !((now->generation - below) >> now->shift);
}

/* One try at the kernel's raw clock, which fails unless the snapshot is on it. */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_try_kernel_line(const struct rawclock *clock, int how,
			 struct rawclock_tick *now)
{
	const struct rawclock_page_snapshot *snap = &clock->page->snapshot;
	uint32_t begin = rawclock_seq_begin(&snap->seq) & ~1U;
	enum rawclock_outcome outcome =
		rawclock_vdso_try(&clock->vdso, RAWCLOCK_RAW, how, now);

	if (RAWCLOCK_RARELY(outcome))
		return outcome;
	if (RAWCLOCK_RARELY(
		    !rawclock_passes_through(now, RAWCLOCK_LOAD(snap->cycles),
					     RAWCLOCK_LOAD(snap->raw))))
		outcome = RAWCLOCK_TRY_UNREADABLE;
	return rawclock_seq_valid(&snap->seq, begin) ? outcome :
						       RAWCLOCK_TRY_AGAIN;
}

/* The line and the scheduler part both start like this. */
struct __attribute__((may_alias)) rawclock_part_head {
	uint32_t seq;
	uint32_t mode;
	uint64_t generation;
};

/*
 * One try at the @fold of a leased @part. A null @lease has no limits.
 *
 * The publisher writes the snapshot last. So if the snapshot is on the kernel's
 * line, and the part has not changed around that test, the part is on it too.
 */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_try_leased(const struct rawclock *clock, const void *part,
		    const struct rawclock_fold *fold,
		    const struct rawclock_lease *lease, int how,
		    struct rawclock_tick *now)
{
	const struct rawclock_part_head *head = part;
	uint32_t begin = rawclock_seq_begin(&head->seq) & ~1U;
	uint32_t mode = RAWCLOCK_LOAD(head->mode);
	struct rawclock_point point = { 0 };
	enum rawclock_outcome outcome;

	if (RAWCLOCK_RARELY(!rawclock_is_leased(mode) ||
			    !RAWCLOCK_LOAD(fold->rate))) {
		outcome = RAWCLOCK_TRY_UNREADABLE;
	} else if (rawclock_same_kernel(clock)) {
		outcome = rawclock_try_kernel_line(clock, how, now);
		if (RAWCLOCK_USUALLY(!outcome)) {
			point.cycles = now->cycles;
			point.ns = rawclock_fold_load_at(fold, point.cycles);
		}
	} else {
		outcome = rawclock_arch_read(clock->page,
					     rawclock_unleased(mode), fold, how,
					     &point);
	}
	if (RAWCLOCK_RARELY(!outcome && lease &&
			    !rawclock_lease_holds(lease, point.cycles)))
		outcome = RAWCLOCK_TRY_UNREADABLE;
	now->ns = point.ns;
	now->cycles = point.cycles;
	now->generation = RAWCLOCK_LOAD(head->generation);
	return rawclock_seq_valid(&head->seq, begin) ? outcome :
						       RAWCLOCK_TRY_AGAIN;
}

/* One try at the raw clock of any handle. It fails unless the page is served. */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_served_try_raw(const struct rawclock *clock, int how,
			struct rawclock_tick *now)
{
	const struct rawclock_page_line *line = &clock->page->line;

	if (RAWCLOCK_USUALLY(rawclock_same_kernel(clock)))
		return rawclock_vdso_try(&clock->vdso, RAWCLOCK_RAW, how, now);
	if (!rawclock_is_served(clock))
		return RAWCLOCK_TRY_UNREADABLE;
	return rawclock_try_leased(clock, line, &line->fold, &line->lease, how,
				   now);
}

/* The same for any @domain. An unknown one is unreadable. */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_served_try(const struct rawclock *clock, enum rawclock_domain domain,
		    int how, struct rawclock_tick *now)
{
	const struct rawclock_page_sched *sched = &clock->page->sched;

	if (domain == RAWCLOCK_RAW)
		return rawclock_served_try_raw(clock, how, now);
	if (domain + 0U <= RAWCLOCK_TAI && rawclock_same_kernel(clock))
		return rawclock_vdso_try(&clock->vdso, domain, how, now);
	if ((domain != RAWCLOCK_PERF && domain != RAWCLOCK_FTRACE) ||
	    !rawclock_is_served(clock))
		return RAWCLOCK_TRY_UNREADABLE;
	return rawclock_try_leased(clock, sched,
				   domain == RAWCLOCK_PERF ? &sched->perf :
							     &sched->ftrace,
				   &sched->lease, how, now);
}

#endif /* RAWCLOCK_SERVED_H */
