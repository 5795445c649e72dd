// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The journal: a ring in the page of the snapshots of the latest events. */
#include "publish.h"
#include "writer.h"

static struct rawclock_page_entry *journal_of(struct rawclock_writer *writer)
{
	return ((struct rawclock_block *)writer->page)->journal;
}

void rawclock_journal_add(struct rawclock_writer *writer)
{
	const struct rawclock_part *snap = (void *)&writer->snapshot;
	const struct rawclock_page_line *line = &writer->page->line;
	struct rawclock_page_entry entry = {
		.mode = snap->mode,
		.cycles = line->cycles,
		.ns = line->ns,
		.mult = line->mult,
		.shift = line->shift,
		.frac = line->frac,
	};
	int i;

	for (i = 0; i < RAWCLOCK_ENTRY_WORDS; i++)
		entry.snapshot[i] = snap->words[i];
	publish(&journal_of(writer)[writer->next_entry], &entry);
	writer->next_entry =
		(writer->next_entry + 1) % RAWCLOCK_JOURNAL_ENTRIES;
	writer->journalled = true;
}
