/* SPDX-License-Identifier: MIT */
/*
 * The kernel stamps packets with realtime, which may be slewed or stepped. So we
 * read both clocks around each packet, and take realtime - raw at the stamp to be
 * anywhere between its two values. After a step that leaves nothing of the stamp,
 * and the readings themselves are the result.
 */
#ifndef EXCHANGE_MARK_H
#define EXCHANGE_MARK_H

#include <stdbool.h>

#include <rawclock.h>

/* How many packets may queue up before the oldest one loses its stamp. */
#define MARKS 512

/* Realtime was read between the raw times @before and @after. */
struct clock_mark {
	int64_t before, realtime, after;
	uint64_t generation;
};

/* The latest marks on @clock, of @count in all. */
struct mark_history {
	const struct rawclock *clock;
	uint64_t count;
	struct clock_mark ring[MARKS];
};

/* Read the clocks, and remember that. Returns NULL if the page gives no time. */
const struct clock_mark *mark_now(struct mark_history *history);

/*
 * A raw time at which a packet had not yet left. It was sent after @first, and its
 * @stamp was read before @last.
 */
int64_t mark_departure(const struct clock_mark *first, int64_t stamp,
		       const struct clock_mark *last);

/*
 * A raw time at which a packet had arrived. It was read before the latest mark.
 * @stamp is 0 if there is none.
 */
int64_t mark_arrival(const struct mark_history *history, int64_t stamp);

#endif /* EXCHANGE_MARK_H */
