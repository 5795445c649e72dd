/* SPDX-License-Identifier: MIT */
/* What the steps of an alignment share. align.h tells how they work together. */
#ifndef ALIGN_TEAM_H
#define ALIGN_TEAM_H

#include "align.h"

/* The rates of two clocks differ by no more than 1 in this many. */
#define DRIFT_MAX 1000

/* The times that a GPU gives its kernels may contradict each other by this much. */
#define STAMP_NOISE_NS 2000

/**
 * struct player - a series, as a part of the job
 * @calls: its calls
 * @count: how many there are
 * @kind: what they are
 * @channel: a hash of what it has in common with each series that it may pair with
 * @input: its input
 * @number: its place among the series of that input
 * @rank: its index in the alignment's ranks
 * @leader: the series that it is paired with, or itself if it is a leader; or NULL
 * @first_meeting: for a leader, the meeting of its first call
 * @size: for a leader, the number of series in its team
 * @whole: for a leader, the first leader whose team it should have joined, or itself
 * @whole_size: for that one, the number of series in all such teams
 */
struct player {
	struct call *calls;
	size_t count;
	enum series_kind kind;
	uint64_t channel;
	struct align_input *input;
	size_t number;
	uint32_t rank;
	struct player *leader;
	uint32_t first_meeting;
	uint32_t size;
	struct player *whole;
	uint32_t whole_size;
};

/**
 * struct roster - all players
 * @job: their job
 * @players: the players, by their channels
 * @count: how many there are
 * @meeting_limit: every meeting has a lower number
 */
struct roster {
	struct alignment *job;
	struct player *players;
	size_t count;
	uint32_t meeting_limit;
};

static inline int64_t least(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static inline int64_t greatest(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

/* The leader's call in the meeting of @call, which is one of @player's. */
static inline const struct call *partner_of(const struct player *player,
					    const struct call *call)
{
	return &player->leader
			->calls[call->meeting - player->leader->first_meeting];
}

static inline void unpair(struct player *player)
{
	for (size_t i = 0; i < player->count; i++)
		player->calls[i].meeting = 0;
}

/* Whether the end of each call of @waiter follows the start of its partner in @other. */
static inline bool waits_for(const struct player *waiter,
			     const struct player *other)
{
	return waiter->kind != SERIES_SEND && other->kind != SERIES_RECEIVE;
}

/* By how much the times of two players may break that rule, with no fault. */
static inline int64_t slack_between(const struct player *a,
				    const struct player *b)
{
	return a->input->resolution + b->input->resolution;
}

/* Fill in @roster, which has only its job. Returns 0, or -1 if memory runs out. */
int match_calls(struct roster *roster);

/* What has come of two series. The last means that memory has run out. */
enum pairing {
	PAIRING_NONE,
	PAIRING_AMBIGUOUS,
	PAIRING_CONTRADICTORY,
	PAIRING_FOUND,
	PAIRING_FAILED,
};

/*
 * Give each call of @player that has a partner in its leader the meeting of that one.
 * If @must_overlap, the two have to cover about the same time as they are.
 */
enum pairing pair_calls(struct player *player, bool must_overlap);

/* For that, where the calls have no numbers and end together. */
enum pairing pair_by_ends(struct player *player);

/**
 * struct link - what the meetings of two hosts say of the second one's correction
 * @line: the best estimate, against the clock of the first
 * @low: the truth is at least this much more, over the whole range of @line
 * @high: and at most this much more
 * @precision: an estimate that is less than this may as well be 0
 * @count: the number of pairs of calls
 * @is_contradictory: no correction fits all of them
 */
struct link {
	struct correction line;
	int64_t low;
	int64_t high;
	int64_t precision;
	uint64_t count;
	bool is_contradictory;
};

/*
 * Of each of the @count @players and its leader, one is on @host and the other on the
 * first host of the link. The caller sets the range of @link->line. Returns 0 or -1.
 */
int link_hosts(struct link *link, struct player *const *players, size_t count,
	       size_t host);

/* Count the conflicts, and move hosts until there are none. Returns 0 or -1. */
int settle_conflicts(struct roster *roster);

/* Fill in the ranks' waits, and the inputs' marks. Returns 0 or -1. */
int blame_ranks(struct roster *roster);

#endif /* ALIGN_TEAM_H */
