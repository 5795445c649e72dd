// SPDX-License-Identifier: MIT
/*
 * An unmodified program does not check clock_gettime(), so it must get a time even
 * when the page gives none, and that time must keep moving forward.
 *
 * In a sandbox, the time comes from the first of these that can be had:
 *
 *  1. the served page's line, within its lease;
 *  2. that line beyond the lease, while it agrees with the local clock;
 *  3. the local clock, plus the offset that the line last had from it.
 *
 * A new source may be behind the old one, and gVisor's clock can itself go back or
 * stand still after a suspend. So we keep a mark, which no result has passed, and
 * no result is below it. While a line is behind the mark, results run at 3/4 of
 * its speed, until it has caught up. The local clock just gets a greater offset.
 *
 * To raise the mark at every read would make all threads fight for one cache line.
 * So a line that has passed the mark becomes the current line, whose reads keep
 * their order by themselves. They set the mark one stride ahead, and until they
 * reach it they store nothing.
 *
 * There is no lock, since a signal handler or a forked child could wait for ever.
 * All accesses to the state are sequentially consistent, and their order matters.
 * A read loads the mark before all else. After it has raised the mark, it
 * looks whether the current line is still the one that it went by, or there is still
 * none, and if not it starts over. selftests/writer/steady.pml is a model of this.
 */
#include "preload.h"

/* This is also how far the end of a line can push the clock ahead. */
#define STRIDE_NS (1L << 17)

/* NTP can slew by less than 2^-2, and a sandbox follows it with some noise. */
#define SLEW_SHIFT 2
#define NOISE_NS (10 * NSEC_PER_SEC / 1000)

/* A stale line cannot have been further ahead than the length of its lease. */
#define MAX_LEAD_NS (8 * NSEC_PER_SEC)

/* The kernel updates the module's snapshot at least this often while we run. */
#define TICK_NS (10 * NSEC_PER_SEC / 1000)

#define PAIR_TRIES 4
#define UNSET INT64_MIN

/**
 * struct state - what all threads know of earlier results
 * @line: the identity of the current line; 0 if there is none
 * @mark: no result has been later than this
 * @lift: while a line is behind @mark, a result is this plus slow() of its time
 * @offset: the line minus the local clock, when they last agreed
 * @refuted: the identity of a line that has disagreed with the local clock
 * @local: the vDSO's clock_gettime(), once it has been looked up
 * @lost: a read of the module's page has failed
 */
static struct state {
	uint64_t line;
	int64_t mark;
	int64_t lift;
	int64_t offset;
	uint64_t refuted;
	gettime_t local;
	bool lost;
} state __attribute__((aligned(64))) = { .lift = UNSET, .offset = UNSET };

#define GET(field) __atomic_load_n(&state.field, __ATOMIC_SEQ_CST)
#define SET(field, value) \
	__atomic_store_n(&state.field, value, __ATOMIC_SEQ_CST)
#define REPLACE(field, old, value) \
	__sync_bool_compare_and_swap(&state.field, old, value)

/**
 * struct sight - the page's line at one moment
 * @line: its identity, or 0 if the page has no line
 * @ns: its time
 * @leased: the publisher vouches for that time
 * @local: the local clock just afterwards
 */
struct sight {
	uint64_t line;
	int64_t ns;
	bool leased;
	int64_t local;
};

static void raise_to(int64_t *word, int64_t value)
{
	int64_t old = __atomic_load_n(word, __ATOMIC_SEQ_CST);

	while (old < value &&
	       !__atomic_compare_exchange_n(word, &old, value, false,
					    __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
		;
}

static int by_system_call(clockid_t id, struct timespec *time)
{
	return (int)sys_call(SYS_clock_gettime, id, (long)time, 0, 0, 0);
}

/* Not through the next preload, which may fake this clock or hold it still. */
static int64_t local_ns(void)
{
	gettime_t gettime = GET(local);
	struct timespec now = { 0 };

	if (!gettime) {
		gettime = find_vdso_gettime() ?: by_system_call;
		SET(local, gettime);
	}
	gettime(CLOCK_MONOTONIC_RAW, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

static int64_t slow(int64_t ns)
{
	return ns - (ns >> SLEW_SHIFT);
}

/* @time plus the addend at @word, which is raised as needed to get above @mark. */
static int64_t above(int64_t mark, int64_t time, int64_t *word)
{
	raise_to(word, mark + 1 - time);
	time += __atomic_load_n(word, __ATOMIC_SEQ_CST);
	/* Another read may have set the word anew meanwhile. */
	return time > mark ? time : mark + 1;
}

static int64_t catch_up(int64_t mark, int64_t ns)
{
	return ns >= mark ? ns : above(mark, slow(ns), &state.lift);
}

static int64_t follow_local(int64_t mark)
{
	warn_once(WARNING_LOCAL_CLOCK);
	return above(mark, local_ns(), &state.offset);
}

/* A hypervisor's record is a part of the line, but not of its generation. */
RAWCLOCK_HOT uint64_t identity_of(const struct rawclock_page *page)
{
	uint64_t identity = RAWCLOCK_LOAD(page->line.generation);

#ifdef __x86_64__
	if (RAWCLOCK_MODE_COUNTER(RAWCLOCK_LOAD(page->line.mode)) !=
	    RAWCLOCK_COUNTER_TSC) {
		const struct rawclock_pvclock *pv =
			(const void *)page + RAWCLOCK_PVCLOCK_OFFSET;
		const struct rawclock_hvclock *hv =
			(const void *)page + RAWCLOCK_HVCLOCK_OFFSET;

		identity += RAWCLOCK_LOAD(pv->ns) + RAWCLOCK_LOAD(pv->mult) +
			    RAWCLOCK_LOAD(hv->offset) +
			    RAWCLOCK_LOAD(hv->scale);
	}
#endif
	return identity;
}

RAWCLOCK_HOT enum rawclock_outcome try_line(const struct rawclock *clock,
					    struct rawclock_tick *now)
{
	const struct rawclock_page_line *line = &clock->page->line;

	return rawclock_try_leased(clock, line, &line->fold, NULL,
				   RAWCLOCK_ORDERED(clock), now);
}

static enum rawclock_outcome try_look(const struct rawclock *clock,
				      struct sight *sight)
{
	const struct rawclock_page *page = clock->page;
	uint64_t line = identity_of(page);
	struct rawclock_tick now;
	enum rawclock_outcome outcome = try_line(clock, &now);

	*sight = (struct sight){ .local = local_ns() };
	if (outcome)
		return outcome;
	if (line != identity_of(page))
		return RAWCLOCK_TRY_AGAIN;
	sight->line = line;
	sight->ns = (int64_t)now.ns;
	sight->leased = rawclock_lease_holds(&page->line.lease, now.cycles);
	return sight->leased ? RAWCLOCK_TRY_DONE : RAWCLOCK_TRY_UNREADABLE;
}

/*
 * Wait for a lease as the library does, since after a resume one is on its way.
 * Look again after an interruption, which would set the two clocks apart.
 */
static struct sight look(const struct rawclock *clock)
{
	struct rawclock_effort effort = { 0 };
	struct sight sight;
	int64_t before;
	int tries = 0;

	do {
		before = local_ns();
	} while (rawclock_try_again(clock, try_look(clock, &sight), &effort) ||
		 (sight.local - before > NOISE_NS / 2 && ++tries < PAIR_TRIES));
	return sight;
}

/*
 * A program that has seen no lease cannot tell what its local clock was at the
 * last poll. But the snapshot has the wall clock of that poll, and we have ours.
 */
static void start_from_snapshot(const struct rawclock_page_snapshot *snap)
{
	int64_t raw = (int64_t)RAWCLOCK_LOAD(snap->raw);
	int64_t age = (int64_t)(sys_clock_ns(CLOCK_REALTIME) -
				RAWCLOCK_LOAD(snap->realtime));

	raise_to(&state.mark, raw);
	REPLACE(offset, UNSET, raw + (age > 0 ? age : 0) - local_ns());
}

/* Whether to go by the line of @sight. It last agreed at about the time @mark. */
static bool is_believable(const struct sight *sight, int64_t mark)
{
	int64_t expected, slack;

	if (sight->leased)
		return sight->ns >= mark - MAX_LEAD_NS;
	if (!sight->line || sight->line == GET(refuted))
		return false;
	expected = sight->local + GET(offset);
	slack = NOISE_NS +
		(expected > mark ? (expected - mark) >> SLEW_SHIFT : 0);
	if (sight->ns > expected + slack || sight->ns < expected - slack) {
		SET(refuted, sight->line);
		return false;
	}
	warn_once(WARNING_LAST_LINE);
	return true;
}

/*
 * Make the line of @sight the current one if it has passed the mark, and give its
 * time. While a ticket stands in its place, no other read ends without removing it.
 */
static bool adopt(const struct rawclock *clock, const struct sight *sight,
		  int64_t *ns)
{
	uint64_t ticket = ~(uint64_t)sight->ns;
	struct rawclock_tick now;
	int64_t mark;

	if (!REPLACE(line, 0, ticket))
		return false;
	mark = GET(mark);
	if (try_line(clock, &now) || identity_of(clock->page) != sight->line ||
	    (int64_t)now.ns < mark || !REPLACE(line, ticket, sight->line)) {
		REPLACE(line, ticket, 0);
		return false;
	}
	SET(lift, UNSET);
	*ns = (int64_t)now.ns;
	return true;
}

/* Cover the result @ns, on the current @line or on none. Fails if that has changed. */
static bool settle(uint64_t line, int64_t ns)
{
	raise_to(&state.mark, line ? ns + STRIDE_NS : ns);
	return GET(line) == line;
}

/* Returns false if the read must start over. */
static bool try_time(const struct rawclock *clock, int64_t *ns)
{
	int64_t mark = GET(mark);
	uint64_t current = GET(line);
	struct sight sight = look(clock);
	bool believable;

	if (!sight.leased && GET(offset) == UNSET) {
		start_from_snapshot(&clock->page->snapshot);
		return false;
	}
	believable = is_believable(&sight, mark);
	if (believable)
		SET(offset, sight.ns - sight.local);
	if (believable && sight.leased && GET(refuted))
		SET(refuted, 0);
	*ns = sight.ns;
	if (believable && sight.line == current && sight.ns >= mark - STRIDE_NS)
		return settle(current, *ns);
	REPLACE(line, current, 0);
	if (believable && sight.ns >= mark && adopt(clock, &sight, ns))
		return settle(sight.line, *ns);
	*ns = believable ? catch_up(mark, sight.ns) : follow_local(mark);
	return settle(0, *ns);
}

static NOINLINE int64_t time_beyond_mark(const struct rawclock *clock)
{
	int64_t ns;

	while (!try_time(clock, &ns))
		;
	return ns;
}

static int64_t served_time(const struct rawclock *clock)
{
	int64_t mark = GET(mark);
	uint64_t line = GET(line);
	struct rawclock_tick now;

	if (RAWCLOCK_USUALLY(!try_line(clock, &now) &&
			     (uint64_t)mark - now.ns <= STRIDE_NS && line &&
			     identity_of(clock->page) == line))
		return (int64_t)now.ns;
	return time_beyond_mark(clock);
}

/*
 * The module's page fails only if it is not ready and its file is out of reach.
 * Its snapshot is then still mapped, and shows the raw time of the latest tick.
 */
static NOINLINE int64_t module_time(const struct rawclock *clock)
{
	const struct rawclock_page_snapshot *snap = &clock->page->snapshot;
	int64_t mark = GET(mark), tick = (int64_t)RAWCLOCK_LOAD(snap->raw);
	uint64_t ns;

	if (!rawclock_page_time(clock, RAWCLOCK_RAW, &ns)) {
		if (GET(lost))
			ns = catch_up(mark, (int64_t)ns);
	} else {
		/* If only the hypervisor has withdrawn, reads went on after the tick. */
		if (!GET(lost) && RAWCLOCK_MODE_STATE(RAWCLOCK_LOAD(
					  snap->mode)) == RAWCLOCK_STATE_READY)
			tick += TICK_NS;
		ns = follow_local(mark > tick ? mark : tick);
		SET(lost, true);
	}
	raise_to(&state.mark, (int64_t)ns);
	return (int64_t)ns;
}

uint64_t steady_time(const struct rawclock *clock)
{
	return rawclock_is_served(clock) ? served_time(clock) :
					   module_time(clock);
}

bool steady_has_taken_over(void)
{
	return GET(lost);
}
