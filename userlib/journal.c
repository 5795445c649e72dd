// SPDX-License-Identifier: MIT
/* Read the journal, in which the page keeps the snapshots of its last events. */
#include <string.h>

#include "snapshot.h"

/* Raw time stands still during a suspend, so the event count comes first. */
static bool is_before(const struct rawclock_snapshot *a,
		      const struct rawclock_snapshot *b)
{
	if (a->events != b->events)
		return a->events < b->events;
	return a->ns[RAWCLOCK_RAW] < b->ns[RAWCLOCK_RAW];
}

/* An entry that is being replaced is one that has been lost, so try once. */
static bool read_entry(const struct rawclock_page_entry *shared,
		       struct rawclock_moment *moment)
{
	struct rawclock_page_entry entry;
	struct rawclock_page copy;

	if (rawclock_try_copy(shared, &entry, sizeof(entry)) || !entry.seq)
		return false;
	memcpy(&copy.snapshot, &entry, offsetof(typeof(entry), cycles));
	copy.line = (struct rawclock_page_line){
		.mode = entry.mode,
		.generation = copy.snapshot.generation,
		.cycles = entry.cycles,
		.ns = entry.ns,
		.mult = entry.mult,
		.shift = entry.shift,
		.frac = entry.frac,
	};
	return !rawclock_export(moment, &copy);
}

bool rawclock_journal_next(const struct rawclock *clock,
			   const struct rawclock_snapshot *after,
			   const struct rawclock_snapshot *before,
			   struct rawclock_moment *moment)
{
	const struct rawclock_block *block = (const void *)clock->page;
	struct rawclock_moment entry;
	bool found = false;

	if (after->events == before->events ||
	    block->page.header.size < sizeof(*block))
		return false;
	for (int i = 0; i < RAWCLOCK_JOURNAL_ENTRIES; i++) {
		if (read_entry(&block->journal[i], &entry) &&
		    is_before(after, &entry.snapshot) &&
		    is_before(&entry.snapshot,
			      found ? &moment->snapshot : before)) {
			*moment = entry;
			found = true;
		}
	}
	return found;
}
