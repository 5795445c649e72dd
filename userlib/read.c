// SPDX-License-Identifier: MIT
/*
 * Reads that do not give up at the first try. Each repeats its try while a
 * writer is at work, and then asks the module for a fresh copy of the page. A
 * served page has no module to ask, so served.c takes over its reads.
 */
#include <errno.h>

#include "served.h"

/* Tens of microseconds. A writer takes longer only if it was stopped. */
#define MAX_TRIES 2048

bool rawclock_try_again(const struct rawclock *clock,
			enum rawclock_outcome outcome,
			struct rawclock_effort *effort)
{
	if (outcome == RAWCLOCK_TRY_AGAIN && ++effort->tries < MAX_TRIES) {
		rawclock_arch_relax();
		return true;
	}
	return outcome && rawclock_is_served(clock) &&
	       rawclock_served_nap(clock, &effort->naps);
}

/* The tries have failed. Only the module's page has another way to the time. */
static int fall_back(const struct rawclock *clock,
		     enum rawclock_outcome outcome, struct rawclock_page *copy)
{
	if (clock->kind == RAWCLOCK_KIND_MODULE)
		return rawclock_module_copy(clock, copy);
	if (rawclock_is_served(clock))
		return rawclock_served_error(clock);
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
	struct rawclock_effort effort = { 0 };

	if (rawclock_is_served(clock))
		return rawclock_served_time(clock, domain, ns);
	do {
		outcome = rawclock_try_domain(page, domain,
					      RAWCLOCK_ORDERED(clock), &now);
	} while (rawclock_try_again(clock, outcome, &effort));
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
	struct rawclock_effort effort = { 0 };
	int err;

	if (rawclock_is_served(clock))
		return rawclock_served_counter(clock, cycles, generation);
	do {
		outcome = rawclock_try_counter(clock->prefix.page,
					       RAWCLOCK_ORDERED(clock), &now,
					       generation);
	} while (rawclock_try_again(clock, outcome, &effort));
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
	struct rawclock_point now;

	if (rawclock_counter_is_foreign(clock))
		return false;
	return rawclock_arch_read(clock->page, rawclock_unleased(mode), NULL,
				  RAWCLOCK_HOW_ORDERED,
				  &now) != RAWCLOCK_TRY_UNREADABLE;
}

/* Every part starts with its seqcount, and is a whole number of these. */
typedef uint64_t __attribute__((may_alias)) word_t;

enum rawclock_outcome rawclock_try_copy(const void *part, void *copy,
					size_t size)
{
	uint32_t begin = rawclock_seq_begin(part);
	const word_t *from = part;
	word_t *to = copy;

	for (size_t i = 0; i < size / sizeof(*to); i++)
		to[i] = RAWCLOCK_LOAD(from[i]);
	if (begin & 1 || !rawclock_seq_valid(part, begin))
		return RAWCLOCK_TRY_AGAIN;
	return RAWCLOCK_TRY_DONE;
}

int rawclock_page_part(const struct rawclock *clock, struct rawclock_page *copy,
		       size_t offset, size_t size)
{
	const void *page = clock->page;
	enum rawclock_outcome outcome;
	struct rawclock_effort effort = { 0 };

	do {
		outcome = rawclock_try_copy(page + offset,
					    (void *)copy + offset, size);
	} while (rawclock_try_again(clock, outcome, &effort));
	return outcome ? fall_back(clock, outcome, copy) : 0;
}
