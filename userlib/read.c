// SPDX-License-Identifier: MIT
/* The reader: bounded tries at the mapped page, then the module's answer. */
#include <errno.h>

#include "try.h"

/* Tens of microseconds. A writer takes longer only if its vCPU was stopped. */
#define MAX_TRIES 2048

static bool try_again(int err, int *tries)
{
	if (err != -EBUSY || ++*tries == MAX_TRIES)
		return false;
	rawclock_arch_relax();
	return true;
}

static const uint64_t *posix_clock(const struct rawclock_page_snapshot *snap,
				   enum rawclock_domain domain)
{
	switch (domain) {
	case RAWCLOCK_MONOTONIC:
		return &snap->monotonic;
	case RAWCLOCK_BOOTTIME:
		return &snap->boottime;
	case RAWCLOCK_REALTIME:
		return &snap->realtime;
	case RAWCLOCK_TAI:
		return &snap->tai;
	default:
		return &snap->raw;
	}
}

static int try_snapshot(const struct rawclock *clock,
			enum rawclock_domain domain, uint64_t *ns)
{
	const struct rawclock_page_snapshot *snap =
		&clock->prefix.page->snapshot;
	uint32_t begin = rawclock_seq_begin(&snap->seq);
	uint64_t then = RAWCLOCK_LOAD(snap->cycles), now = 0;
	struct rawclock_fold fold = {
		.rate = RAWCLOCK_LOAD(snap->mono_rate),
		.ns = RAWCLOCK_LOAD(*posix_clock(snap, domain)),
		.frac = RAWCLOCK_LOAD(snap->mono_frac),
	};
	int err;

	err = end_section(clock, &snap->seq, begin, RAWCLOCK_LOAD(snap->mode),
			  &now);
	if (!err)
		*ns = rawclock_fold_at(&fold, now > then ? now - then : 0);
	return err;
}

static int try_domain(const struct rawclock *clock, enum rawclock_domain domain,
		      uint64_t *ns)
{
	const struct rawclock_page_sched *sched = &clock->prefix.page->sched;

	switch (domain) {
	case RAWCLOCK_RAW:
		return try_raw(clock, ns);
	case RAWCLOCK_PERF:
	case RAWCLOCK_FTRACE:
		return try_fold(clock, &sched->seq, &sched->mode,
				domain == RAWCLOCK_PERF ? &sched->perf :
							  &sched->ftrace,
				ns);
	default:
		return try_snapshot(clock, domain, ns);
	}
}

static int ask_time(const struct rawclock *clock, enum rawclock_domain domain,
		    uint64_t *ns)
{
	struct rawclock_page copy;
	int err = rawclock_page_fresh(clock, &copy);

	if (err)
		return err;
	if (domain == RAWCLOCK_PERF)
		*ns = copy.snapshot.perf;
	else if (domain == RAWCLOCK_FTRACE)
		*ns = copy.snapshot.ftrace;
	else
		*ns = *posix_clock(&copy.snapshot, domain);
	return 0;
}

int rawclock_page_time(const struct rawclock *clock,
		       enum rawclock_domain domain, uint64_t *ns)
{
	int err, tries = 0;

	do {
		err = try_domain(clock, domain, ns);
	} while (try_again(err, &tries));
	return err && rawclock_is_live(clock) ? ask_time(clock, domain, ns) :
						err;
}

/* The hot path on a hypervisor's counter: one try, with nothing around it. */
int rawclock_page_raw(const struct rawclock *clock, uint64_t *ns)
{
	if (RAWCLOCK_RARELY(try_raw(clock, ns)))
		return rawclock_page_time(clock, RAWCLOCK_RAW, ns);
	return 0;
}

int rawclock_page_counter(const struct rawclock *clock, uint64_t *cycles,
			  uint64_t *generation)
{
	const struct rawclock_page_line *line = &clock->prefix.page->line;
	struct rawclock_page copy;
	int err, tries = 0;

	do {
		uint32_t begin = rawclock_seq_begin(&line->seq);

		*generation = RAWCLOCK_LOAD(line->generation);
		err = end_section(clock, &line->seq, begin,
				  RAWCLOCK_LOAD(line->mode), cycles);
	} while (try_again(err, &tries));
	if (!err || !rawclock_is_live(clock))
		return err;

	err = rawclock_page_fresh(clock, &copy);
	if (!err) {
		*cycles = copy.snapshot.cycles;
		*generation = copy.snapshot.generation;
	}
	return err;
}

bool rawclock_page_usable(const struct rawclock *clock, uint32_t mode)
{
	uint64_t cycles;

	return read_counter(clock, mode, &cycles) != -ESTALE;
}

/* Every part starts with its seqcount and is a whole number of these. */
typedef uint64_t __attribute__((may_alias)) word_t;

static int try_part(const void *part, word_t *to, size_t size)
{
	uint32_t begin = rawclock_seq_begin(part);
	const word_t *from = part;

	for (size_t i = 0; i < size / sizeof(*to); i++)
		to[i] = RAWCLOCK_LOAD(from[i]);
	return !(begin & 1) && rawclock_seq_valid(part, begin) ? 0 : -EBUSY;
}

int rawclock_page_part(const struct rawclock *clock, struct rawclock_page *copy,
		       size_t offset, size_t size)
{
	const void *page = clock->prefix.page;
	int err, tries = 0;

	do {
		err = try_part(page + offset, (void *)copy + offset, size);
	} while (try_again(err, &tries));
	return err && rawclock_is_live(clock) ?
		       rawclock_page_fresh(clock, copy) :
		       err;
}
