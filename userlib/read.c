// SPDX-License-Identifier: MIT
/*
 * Reads that do not give up at the first try. Each repeats a try at the mapped
 * page while a writer is at work, and then asks the module for a fresh copy.
 */
#include <errno.h>

#include "handle.h"

/* Tens of microseconds. A writer takes longer only if its vCPU was stopped. */
#define MAX_TRIES 2048

static bool try_again(enum rawclock_outcome outcome, int *tries)
{
	if (outcome != RAWCLOCK_TRY_AGAIN || ++*tries == MAX_TRIES)
		return false;
	rawclock_arch_relax();
	return true;
}

/* The tries have failed. Only the module's page has another way to the time. */
static int fall_back(const struct rawclock *clock,
		     enum rawclock_outcome outcome, struct rawclock_page *copy)
{
	if (rawclock_is_live(clock))
		return rawclock_page_fresh(clock, copy);
	return outcome == RAWCLOCK_TRY_AGAIN ? -EBUSY : -ESTALE;
}

static int ask_time(const struct rawclock *clock, enum rawclock_outcome outcome,
		    enum rawclock_domain domain, uint64_t *ns)
{
	struct rawclock_page copy;
	int err = fall_back(clock, outcome, &copy);

	if (!err)
		*ns = *rawclock_clock_in(&copy.snapshot, domain);
	return err;
}

int rawclock_page_time(const struct rawclock *clock,
		       enum rawclock_domain domain, uint64_t *ns)
{
	const struct rawclock_page *page = clock->prefix.page;
	enum rawclock_outcome outcome;
	struct rawclock_point now;
	int tries = 0;

	do {
		outcome = rawclock_try_domain(page, domain, 1, &now);
	} while (try_again(outcome, &tries));
	if (RAWCLOCK_RARELY(outcome))
		return ask_time(clock, outcome, domain, ns);
	*ns = now.ns;
	return 0;
}

int rawclock_page_counter(const struct rawclock *clock, uint64_t *cycles,
			  uint64_t *generation)
{
	enum rawclock_outcome outcome;
	struct rawclock_page copy;
	struct rawclock_point now;
	int err, tries = 0;

	do {
		outcome = rawclock_try_counter(clock->prefix.page, 1, &now,
					       generation);
	} while (try_again(outcome, &tries));
	if (!outcome) {
		*cycles = now.cycles;
		return 0;
	}
	err = fall_back(clock, outcome, &copy);
	if (!err) {
		*cycles = copy.snapshot.cycles;
		*generation = copy.snapshot.generation;
	}
	return err;
}

bool rawclock_page_usable(const struct rawclock *clock, uint32_t mode)
{
	const struct rawclock_fold none = { 0 };
	struct rawclock_point now;

	return rawclock_arch_read(clock->prefix.page, mode, &none, 1, &now) !=
	       RAWCLOCK_TRY_UNREADABLE;
}

/* Every part starts with its seqcount, and is a whole number of these. */
typedef uint64_t __attribute__((may_alias)) word_t;

static enum rawclock_outcome try_part(const void *part, word_t *to, size_t size)
{
	uint32_t begin = rawclock_seq_begin(part);
	const word_t *from = part;

	for (size_t i = 0; i < size / sizeof(*to); i++)
		to[i] = RAWCLOCK_LOAD(from[i]);
	if (begin & 1 || !rawclock_seq_valid(part, begin))
		return RAWCLOCK_TRY_AGAIN;
	return RAWCLOCK_TRY_DONE;
}

int rawclock_page_part(const struct rawclock *clock, struct rawclock_page *copy,
		       size_t offset, size_t size)
{
	const void *page = clock->prefix.page;
	enum rawclock_outcome outcome;
	int tries = 0;

	do {
		outcome = try_part(page + offset, (void *)copy + offset, size);
	} while (try_again(outcome, &tries));
	return outcome ? fall_back(clock, outcome, copy) : 0;
}
