// SPDX-License-Identifier: MIT
/* Pair the calls of a series with its leader's, by their numbers or their order. */
#include <stdlib.h>

#include "team.h"

/* No two hosts of a job are further apart than this, which is about a year. */
#define OFFSET_MAX (1LL << 55)

/* The profiles of one host may differ in their times by this much. */
#define SAME_HOST_NS 1000000

/* One profile is taken to start within this many calls of where the counts suggest. */
#define SHIFT_REACH 8
#define SHIFT_MAX 64

/* With fewer pairs than this, nearly any pairing is free of contradictions. */
#define PAIRS_MIN 3

/**
 * struct verdict - what the pairs of a series say, taken together
 * @count: how many there are
 * @is_contradictory: no correction, however it wanders, fits all of them
 * @distance: the least correction that fits the last ones, without its sign
 */
struct verdict {
	size_t count;
	bool is_contradictory;
	int64_t distance;
};

static struct verdict judge(const struct player *player)
{
	const struct player *leader = player->leader;
	int64_t slack = slack_between(player, leader) + STAMP_NOISE_NS;
	int64_t low = -ALIGN_OPEN, high = ALIGN_OPEN, time = 0;
	/* Numbers leave no doubt of a pairing, even at a drift that would. */
	int64_t rate = player->calls->sequence ? DRIFT_MAX : ALIGN_WANDER;
	struct verdict verdict = {};

	for (size_t i = 0; i < player->count; i++) {
		const struct call *call = &player->calls[i], *partner;
		int64_t wander;

		if (!call->meeting)
			continue;
		partner = partner_of(player, call);
		wander = verdict.count++ ? (call->end - time) / rate : 0;
		time = call->start;
		if (waits_for(player, leader))
			low = greatest(low - wander,
				       partner->start - call->end - slack);
		if (waits_for(leader, player))
			high = least(high + wander,
				     partner->end - call->start + slack);
		if (low > high ||
		    llabs(partner->end - call->end) > OFFSET_MAX) {
			verdict.is_contradictory = true;
			break;
		}
	}
	verdict.distance = greatest(greatest(low, -high), 0);
	verdict.is_contradictory |= player->input->host ==
					    leader->input->host &&
				    verdict.distance > SAME_HOST_NS;
	return verdict;
}

/* A graph that is replayed, or a batch of calls, has one number several times. */
static bool has_own_number(const struct player *player, size_t i)
{
	const struct call *call = &player->calls[i];

	return call->sequence && (!i || call[-1].sequence != call->sequence) &&
	       (i + 1 == player->count || call[1].sequence != call->sequence);
}

static bool is_numbered(const struct player *player)
{
	for (size_t i = 1; i < player->count; i++)
		if (player->calls[i].sequence < player->calls[i - 1].sequence)
			return false;
	return player->calls[player->count - 1].sequence;
}

static enum pairing pair_by_number(struct player *player)
{
	const struct player *leader = player->leader;
	size_t at = 0;

	for (size_t i = 0; i < player->count; i++) {
		struct call *call = &player->calls[i];

		while (at + 1 < leader->count &&
		       leader->calls[at].sequence < call->sequence)
			at++;
		if (leader->calls[at].sequence != call->sequence ||
		    !has_own_number(player, i) || !has_own_number(leader, at))
			continue;
		if (leader->calls[at].signature != call->signature)
			return PAIRING_CONTRADICTORY;
		call->meeting = leader->first_meeting + at;
	}
	return PAIRING_FOUND;
}

/*
 * Pair @count calls from @first on with the leader's from @theirs on. gloo's threads
 * may start two calls in either order, so a few need not be alike. Returns whether
 * enough are.
 */
static bool pair_in_order(struct player *player, size_t first, size_t theirs,
			  size_t count)
{
	const struct player *leader = player->leader;
	size_t unlike = 0;

	for (size_t i = 0; i < count; i++)
		unlike += player->calls[first + i].signature !=
			  leader->calls[theirs + i].signature;
	for (size_t i = 0; i < count && unlike <= count / 4; i++)
		if (player->calls[first + i].signature ==
		    leader->calls[theirs + i].signature)
			player->calls[first + i].meeting =
				leader->first_meeting + theirs + i;
	return unlike <= count / 4;
}

static size_t end_of_step(const struct player *player, size_t first)
{
	size_t end = first;

	while (end < player->count &&
	       player->calls[end].step == player->calls[first].step)
		end++;
	return end;
}

static enum pairing pair_by_step(struct player *player)
{
	const struct player *leader = player->leader;
	size_t at = 0;

	for (size_t first = 0, end; first < player->count; first = end) {
		int32_t step = player->calls[first].step;

		end = end_of_step(player, first);
		while (at < leader->count && leader->calls[at].step < step)
			at++;
		if (step != STEP_NONE && at < leader->count &&
		    leader->calls[at].step == step &&
		    end_of_step(leader, at) - at == end - first)
			pair_in_order(player, first, at, end - first);
	}
	return PAIRING_FOUND;
}

/* Pair each call with the one that comes @shift places later in the leader. */
static struct verdict try_shift(struct player *player, int64_t shift)
{
	int64_t own = (int64_t)player->count;
	int64_t theirs = (int64_t)player->leader->count;
	int64_t first = greatest(0, -shift);
	int64_t count = least(own, theirs - shift) - first;
	int64_t enough = greatest(least(own, theirs) / 2, PAIRS_MIN);

	unpair(player);
	if ((count < enough && (shift || own != theirs)) ||
	    !pair_in_order(player, first, first + shift, count))
		return (struct verdict){ .is_contradictory = true };
	return judge(player);
}

/*
 * With only the order to go by, one shift must be the only one that is free of
 * contradictions. Or else it leaves no call over, and no other needs less correction.
 */
static enum pairing pair_by_shift(struct player *player)
{
	int64_t extra = (int64_t)player->leader->count - (int64_t)player->count;
	int64_t whole = ALIGN_OPEN, nearest = ALIGN_OPEN, chosen = 0;
	int sound = 0;

	if (llabs(extra) > SHIFT_MAX)
		return PAIRING_AMBIGUOUS;
	for (int64_t shift = least(extra, 0) - SHIFT_REACH;
	     shift <= greatest(extra, 0) + SHIFT_REACH; shift++) {
		struct verdict verdict = try_shift(player, shift);

		if (verdict.is_contradictory)
			continue;
		sound++;
		chosen = shift;
		if (!shift && !extra)
			whole = verdict.distance;
		else
			nearest = least(nearest, verdict.distance);
	}
	if (!sound)
		return PAIRING_CONTRADICTORY;
	if (sound > 1 && whole >= nearest)
		return PAIRING_AMBIGUOUS;
	try_shift(player, sound > 1 ? 0 : chosen);
	return PAIRING_FOUND;
}

static bool has_steps(const struct player *player)
{
	return player->calls[player->count / 2].step != STEP_NONE;
}

static enum pairing choose_pairs(struct player *player)
{
	const struct player *leader = player->leader;

	if (is_numbered(player) && is_numbered(leader))
		return pair_by_number(player);
	if (player->kind != SERIES_GLOO)
		return pair_by_ends(player);
	if (has_steps(player) && has_steps(leader))
		return pair_by_step(player);
	return pair_by_shift(player);
}

static bool overlaps(const struct player *a, const struct player *b)
{
	return a->calls->start <= b->calls[b->count - 1].end &&
	       b->calls->start <= a->calls[a->count - 1].end;
}

enum pairing pair_calls(struct player *player, bool must_overlap)
{
	enum pairing pairing;
	struct verdict verdict;

	if (must_overlap && !overlaps(player, player->leader))
		return PAIRING_NONE;
	pairing = choose_pairs(player);
	if (pairing == PAIRING_FOUND) {
		verdict = judge(player);
		if (verdict.is_contradictory)
			pairing = PAIRING_CONTRADICTORY;
		else if (!verdict.count)
			pairing = PAIRING_NONE;
	}
	if (pairing != PAIRING_FOUND)
		unpair(player);
	return pairing;
}
