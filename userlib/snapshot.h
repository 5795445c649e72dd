/* SPDX-License-Identifier: MIT */
/* Snapshots for the log's writer, which needs more than rawclock.h offers. */
#ifndef RAWCLOCK_SNAPSHOT_H
#define RAWCLOCK_SNAPSHOT_H

#include "handle.h"

/* A snapshot, and the line of its generation. */
struct rawclock_moment {
	struct rawclock_snapshot snapshot;
	struct rawclock_line line;
};

/*
 * A snapshot that the publisher took itself, no earlier than this call. On a
 * served page that means waiting for its next poll.
 */
int rawclock_moment_observed(const struct rawclock *clock,
			     struct rawclock_moment *moment);

/* Find the journal's first entry after @after and before @before, if any. */
bool rawclock_journal_next(const struct rawclock *clock,
			   const struct rawclock_snapshot *after,
			   const struct rawclock_snapshot *before,
			   struct rawclock_moment *moment);

/* Copy the line and the snapshot of a served page's next poll. */
int rawclock_copy_next_poll(const struct rawclock *clock,
			    struct rawclock_page *copy);

/*
 * These two are for a served page on its publisher's kernel. The first gives the
 * kernel's line, and its clocks at this moment, with what the page adds to them.
 * The second gives the page's own snapshot instead, if that is on the same line.
 */
void rawclock_copy_kernel(const struct rawclock *clock,
			  struct rawclock_page *copy);
void rawclock_copy_latest(const struct rawclock *clock,
			  struct rawclock_page *copy);

/* Put the page's snapshot and line into the library's structs. */
int rawclock_export(struct rawclock_moment *to,
		    const struct rawclock_page *from);

#endif /* RAWCLOCK_SNAPSHOT_H */
