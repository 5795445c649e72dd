// SPDX-License-Identifier: MIT
/*
 * Search for the vDSO's records, and prove what they say.
 *
 * The kernel maps its data just below the vDSO. Some of those pages raise SIGBUS,
 * and nothing says where they end. So the search has the kernel copy each page,
 * through a pipe, and touches only those that it has recognised. It recognises a
 * record by its coarse realtime, which the kernel keeps up on every counter.
 *
 *  1. Search the pages below the vDSO. The first record starts a cache line, and
 *     holds the present CLOCK_REALTIME_COARSE. The raw record follows it, with
 *     the same seqcount and mode. rawclock-vdso.h has their fields.
 *  2. In a time namespace, a lower page has the seqcount 1 and VDSO_MODE_TIMENS in
 *     the same place. Its times are the namespace's offsets, and the records of
 *     step 1 hold the host's clocks.
 *  3. Prove each mode before its first use: all five clocks must lie between two
 *     answers of the system call, less those offsets. The clock page of kvm-clock
 *     or Hyper-V is the one of these pages that passes the proof.
 *
 * A record gives a clock as in the kernel, where the difference is masked, and is
 * 0 for a counter value before cycle_last:
 *
 *	seconds * 10^9 + (((cycles - cycle_last) * mult + ns) >> shift)
 */
#include "vdso.h"

/* Today's kernels have at most six pages, with both records in this much of one. */
#define MAX_PAGES 8
#define START_SIZE 1024

/* The first record starts a cache line, and the other follows within one. */
#define ALIGNMENT 64

/* A try fails when it meets one of the kernel's updates. */
#define MAX_TRIES 16

#define WORD sizeof(uint64_t)
#define RECORD_SIZE                                 \
	(sizeof(struct rawclock_vdso_head) + WORD + \
	 sizeof(struct rawclock_vdso_tail))

/**
 * struct search - a look at the pages below the vDSO
 * @ends: the pipe
 * @start: a copy of the start of one page
 * @head: the offset of the first record in its page
 * @tail: the offset of its tail
 * @stride: how much further the raw record is
 */
struct search {
	int ends[2];
	char start[START_SIZE] __attribute__((aligned(WORD)));
	size_t head;
	size_t tail;
	size_t stride;
};

static bool open_pipe(int ends[2])
{
	long err = sys_call(SYS_pipe2, (long)ends, O_CLOEXEC, 0, 0, 0);

	sys_filled(ends);
	return !err;
}

static void close_pipe(const int ends[2])
{
	sys_close(ends[0]);
	sys_close(ends[1]);
}

/* Returns false where to read @from would raise a signal. */
static bool copy_safely(const int ends[2], void *to, const void *from,
			long size)
{
	bool done = sys_call(SYS_write, ends[1], (long)from, size, 0, 0) ==
			    size &&
		    sys_call(SYS_read, ends[0], (long)to, size, 0, 0) == size;

	sys_filled(to);
	return done;
}

static const char *page_below(const struct rawclock_vdso *vdso, long count)
{
	return vdso->image - count * vdso->page_size;
}

static const struct rawclock_vdso_head *head_at(const struct search *search,
						size_t at)
{
	return (const void *)(search->start + at);
}

/* The coarse realtime of the candidate record, or 0 if it cannot be one. */
static uint64_t coarse_time(const struct search *search)
{
	const struct rawclock_vdso_tail *tail =
		(const void *)(search->start + search->tail);
	const struct rawclock_vdso_time *time =
		&tail->times[CLOCK_REALTIME_COARSE];

	if (head_at(search, search->head)->mode > VDSO_MODE_LAST ||
	    tail->times[CLOCK_PROCESS_CPUTIME_ID].seconds ||
	    time->ns >= NSEC_PER_SEC)
		return 0;
	return time->seconds * NSEC_PER_SEC + time->ns;
}

/* Between two updates, both records have the same seqcount and mode. */
static bool find_raw(struct search *search)
{
	const struct rawclock_vdso_head *head = head_at(search, search->head);
	size_t end = search->tail + sizeof(struct rawclock_vdso_tail);

	for (size_t at = end; at <= end + ALIGNMENT; at += WORD) {
		search->stride = at - search->head;
		if (head_at(search, at)->seq == head->seq &&
		    head_at(search, at)->mode == head->mode)
			return head->seq;
	}
	return false;
}

/* AGAIN means that something in the copy may be a record of another moment. */
static enum rawclock_outcome try_page(struct search *search, const char *page)
{
	enum rawclock_outcome outcome = RAWCLOCK_TRY_UNREADABLE;
	uint64_t now = 0;

	if (!copy_safely(search->ends, search->start, page, START_SIZE))
		return outcome;
	for (search->head = 0;
	     search->head + 2 * RECORD_SIZE + ALIGNMENT <= START_SIZE;
	     search->head += ALIGNMENT) {
		for (size_t gap = 0; gap <= WORD; gap += WORD) {
			uint64_t coarse;

			search->tail = search->head +
				       sizeof(struct rawclock_vdso_head) + gap;
			coarse = coarse_time(search);
			if (!coarse)
				continue;
			if (!now)
				now = sys_clock_ns(CLOCK_REALTIME_COARSE);
			if (coarse == now && find_raw(search))
				return RAWCLOCK_TRY_DONE;
			outcome = RAWCLOCK_TRY_AGAIN;
		}
	}
	return outcome;
}

static bool has_records(struct search *search, const char *page)
{
	enum rawclock_outcome outcome = RAWCLOCK_TRY_AGAIN;

	for (int i = 0; i < MAX_TRIES && outcome == RAWCLOCK_TRY_AGAIN; i++)
		outcome = try_page(search, page);
	return !outcome;
}

/* Set the records' places, given that they are @count pages below the vDSO. */
static void place(struct rawclock_vdso *vdso, const struct search *search,
		  long count)
{
	const char *first = page_below(vdso, count);
	struct rawclock_vdso_head head;

	vdso->timens = 0;
	for (long more = count + 1; more <= MAX_PAGES && !vdso->timens; more++)
		if (copy_safely(search->ends, &head,
				page_below(vdso, more) + search->head,
				sizeof(head)) &&
		    head.seq == 1 && head.mode == VDSO_MODE_TIMENS)
			vdso->timens = (more - count) * vdso->page_size;
	first -= vdso->timens;
	vdso->mono.head = (const void *)(first + search->head);
	vdso->mono.tail = (const void *)(first + search->tail);
	vdso->raw.head = (const void *)vdso->mono.head + search->stride;
	vdso->raw.tail = (const void *)vdso->mono.tail + search->stride;
}

/* This shows that no time namespace was missed, and none was imagined. */
static bool explains_monotonic(const struct rawclock_vdso *vdso)
{
	const struct rawclock_vdso_time *times =
		rawclock_vdso_host(vdso, vdso->mono).tail->times;

	for (int i = 0; i < MAX_TRIES; i++) {
		const struct rawclock_vdso_time *wall =
			&times[CLOCK_REALTIME_COARSE];
		const struct rawclock_vdso_time *mono =
			&times[CLOCK_MONOTONIC_COARSE];
		uint64_t offset = rawclock_vdso_wall_offset(vdso);

		if ((RAWCLOCK_LOAD(wall->seconds) -
		     RAWCLOCK_LOAD(mono->seconds)) *
				    NSEC_PER_SEC +
			    RAWCLOCK_LOAD(wall->ns) - RAWCLOCK_LOAD(mono->ns) ==
		    offset)
			return true;
	}
	return false;
}

static bool find_records(struct rawclock_vdso *vdso)
{
	struct search search;
	long count = 1;

	if (!open_pipe(search.ends))
		return false;
	while (count <= MAX_PAGES &&
	       !has_records(&search, page_below(vdso, count)))
		count++;
	if (count <= MAX_PAGES)
		place(vdso, &search, count);
	close_pipe(search.ends);
	return count <= MAX_PAGES && explains_monotonic(vdso);
}

static bool try_proof(const struct rawclock_vdso *vdso)
{
	uint64_t before[RAWCLOCK_TAI + 1];
	struct rawclock_page copy;

	for (int domain = RAWCLOCK_RAW; domain <= RAWCLOCK_TAI; domain++)
		before[domain] = rawclock_vdso_ask(vdso, domain);
	if (rawclock_vdso_try_copy(vdso, &copy))
		return false;
	for (int domain = RAWCLOCK_RAW; domain <= RAWCLOCK_TAI; domain++) {
		uint64_t ns = *rawclock_clock_in(&copy.snapshot, domain);

		if (ns < before[domain] || ns > rawclock_vdso_ask(vdso, domain))
			return false;
	}
	return true;
}

static bool prove(const struct rawclock_vdso *vdso, int tries)
{
	while (tries--)
		if (try_proof(vdso))
			return true;
	return false;
}

/* Each page between the records and the vDSO may be the hypervisor's. */
static bool prove_hypervisor(struct rawclock_vdso *trial)
{
	const void **record =
		&trial->hypervisor[trial->mode - VDSO_MODE_PVCLOCK];
	const char *first = (const char *)trial->mono.head;
	bool proven = false;
	int ends[2];
	char byte;

	if (*record)
		return prove(trial, MAX_TRIES);
	if (!open_pipe(ends))
		return false;
	for (int i = 0; i < MAX_TRIES && !proven; i++) {
		for (long count = 1;
		     page_below(trial, count) > first && !proven; count++) {
			*record = page_below(trial, count);
			proven = copy_safely(ends, &byte, *record, 1) &&
				 prove(trial, 1);
		}
	}
	close_pipe(ends);
	return proven;
}

static uint32_t mode_now(const struct rawclock_vdso *vdso)
{
	return RAWCLOCK_LOAD(rawclock_vdso_host(vdso, vdso->raw).head->mode);
}

/* Other threads read through @vdso meanwhile, so work on @trial, a copy of it. */
static bool learn(struct rawclock_vdso *vdso, struct rawclock_vdso *trial)
{
	/* This process has entered a time namespace since the search. */
	if (mode_now(trial) == VDSO_MODE_TIMENS) {
		if (!find_records(trial))
			return false;
		__atomic_store_n(&vdso->timens, trial->timens,
				 __ATOMIC_RELAXED);
	}
	trial->mode = mode_now(trial);
	if (trial->mode == VDSO_MODE_NONE || trial->mode > VDSO_MODE_LAST)
		return false;
	if (rawclock_vdso_kind(trial->mode) ==
	    RAWCLOCK_MODE_COUNTER(RAWCLOCK_ARCH_MODE)) {
		if (!prove(trial, MAX_TRIES))
			return false;
	} else {
		int which = (int)trial->mode - VDSO_MODE_PVCLOCK;

		if (!prove_hypervisor(trial))
			return false;
		__atomic_store_n(&vdso->hypervisor[which],
				 trial->hypervisor[which], __ATOMIC_RELAXED);
	}
	/* Whoever sees the mode must find its hypervisor's record. */
	__atomic_store_n(&vdso->mode, trial->mode, __ATOMIC_RELEASE);
	return true;
}

void rawclock_vdso_learn(struct rawclock_vdso *vdso)
{
	uint32_t mode = mode_now(vdso), second;
	struct rawclock_vdso trial;

	if (mode == VDSO_MODE_NONE || mode == RAWCLOCK_LOAD(vdso->mode))
		return;
	/* A counter that cannot be proven must not make every read search. */
	second = (uint32_t)(sys_clock_ns(CLOCK_REALTIME_COARSE) / NSEC_PER_SEC);
	if (second == RAWCLOCK_LOAD(vdso->failed))
		return;
	trial = *vdso;
	if (!learn(vdso, &trial))
		__atomic_store_n(&vdso->failed, second, __ATOMIC_RELAXED);
}

bool rawclock_vdso_find(struct rawclock_vdso *vdso,
			const struct rawclock_auxv *auxv)
{
	struct rawclock_vdso found = {
		.mode = VDSO_UNPROVEN,
		.failed = UINT32_MAX,
		.image = (const char *)auxv->vdso,
		.page_size = (long)auxv->page_size,
	};

	if (!auxv->vdso || !auxv->page_size || !find_records(&found))
		return false;
	rawclock_vdso_learn(&found);
	*vdso = found;
	return true;
}
