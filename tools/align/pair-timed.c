// SPDX-License-Identifier: MIT
/*
 * Pair NCCL's kernels that have no numbers. Order alone fails as soon as a profile has
 * dropped one. But the ranks of a collective end together, and the gaps between
 * collectives vary, so the ends of two series are one pattern at two offsets.
 *
 * We take a call of the series, the probe, and try each call of the leader as its
 * partner, by walking a short way to both sides. Each try gets a score, which is low
 * if the ends agree. Training steps repeat, so a try that is off by a whole step can
 * score well too, and the true partner may have been dropped. So there are several
 * probes, and their best try counts only if it is far better than each that differs.
 */
#include <math.h>
#include <stdlib.h>

#include "common/array.h"
#include "team.h"

/* A try takes at most this many pairs to each side. */
#define TRY_PAIRS 32

/* A pairing needs this many pairs, unless it has no miss and most of the calls. */
#define PAIRS_MIN 12

/* A message arrives at most this much later than the rule for ends allows. */
#define LATENCY_NS 20000

/* Ends that agree this well on average need no other evidence. */
#define TIGHT_NS 10000

/* A call with no partner counts as a pair that is this far apart. */
#define MISS_NS 10000

#define RUN_MISSES 2

/* How far one pair may move the offset, beyond the clocks' wander. */
#define CREEP_NS 500

/* The best try must be this many times better than the next. */
#define LEAD 2

#define PROBES 5

/**
 * struct pair_walk - the pairs that a walk has found
 * @pairs: how many there are
 * @misses: how many calls it has passed over. A profiler drops its events in runs,
 *	so a run counts as no more than RUN_MISSES.
 * @steps_agree: how many more of them are in one training step than in two
 * @distance: the sum of the distances between their ends
 */
struct pair_walk {
	int64_t pairs;
	int64_t misses;
	int64_t steps_agree;
	int64_t distance;
};

/**
 * struct end_offset - how far the leader's ends are ahead, as a walk follows that
 * @origin: the end at which the walk began
 * @at_origin: the offset there
 * @time: the end of the latest pair
 * @value: the offset there
 */
struct end_offset {
	int64_t origin;
	int64_t at_origin;
	int64_t time;
	int64_t value;
};

/* What the offset is at @time, and by how much *@doubt that may be wrong. */
static int64_t predict(const struct end_offset *offset, int64_t time,
		       int64_t *doubt)
{
	double gap = (double)(time - offset->time);
	double past = (double)(offset->time - offset->origin);

	*doubt = llabs(time - offset->time) / ALIGN_WANDER;
	/* The drift so far is a guide once it is known better than it is limited. */
	if (*doubt < STAMP_NOISE_NS ||
	    fabs(past) < (double)TIGHT_NS * ALIGN_WANDER)
		return offset->value;
	*doubt = *doubt / 16 + (int64_t)(fabs(gap / past) * TIGHT_NS);
	return offset->value +
	       (int64_t)(gap / past *
			 (double)(offset->value - offset->at_origin));
}

/*
 * The end of a call's successor is further from that call's than the successor is long.
 * So two ends that are closer than half the shorter call are of one collective.
 */
static int64_t reach_of(const struct player *player, const struct call *a,
			const struct call *b)
{
	return least(a->end - a->start, b->end - b->start) / 2 +
	       (player->kind >= SERIES_SEND ? LATENCY_NS : STAMP_NOISE_NS);
}

/*
 * Walk forwards, if @way is 1, or backwards from the pair of @own and @theirs. A @limit
 * on the pairs makes it a try, which sets no meeting and gives up early.
 */
static void walk(struct player *player, size_t own, size_t theirs, int way,
		 int64_t limit, struct pair_walk *found)
{
	const struct player *leader = player->leader;
	int64_t time = player->calls[own].end, pairs = 0, misses = 0, run = 0;
	int64_t first = leader->calls[theirs].end - time;
	struct end_offset offset = { time, first, time, first };

	own += way;
	theirs += way;
	while (own < player->count && theirs < leader->count &&
	       (!limit || (pairs < limit && misses <= 3 + 2 * pairs))) {
		const struct call *partner = &leader->calls[theirs];
		struct call *call = &player->calls[own];
		int64_t doubt, expected = predict(&offset, call->end, &doubt);
		int64_t apart = partner->end - call->end - expected;

		if (call->signature != partner->signature ||
		    llabs(apart) > reach_of(player, call, partner) + doubt) {
			int side = apart * way > 0 ? 1 : -1;

			*(side > 0 ? &own : &theirs) += way;
			run = run * side > 0 ? run + side : side;
			misses += llabs(run) <= RUN_MISSES ||
				  (limit && llabs(run) > limit);
			continue;
		}
		run = 0;
		pairs++;
		found->distance += greatest(llabs(apart) - doubt, 0);
		if (call->step != STEP_NONE && partner->step != STEP_NONE)
			found->steps_agree += call->step == partner->step ? 1 :
									    -1;
		offset.time = call->end;
		/* A wrong try must not creep over to the right offset. */
		doubt += CREEP_NS;
		offset.value = expected + least(greatest(apart, -doubt), doubt);
		if (!limit)
			call->meeting = leader->first_meeting + theirs;
		own += way;
		theirs += way;
	}
	found->pairs += pairs;
	found->misses += misses;
}

static bool is_covering(const struct pair_walk *found)
{
	return found->misses <= (found->pairs + 1) / 2 &&
	       found->steps_agree >= 0;
}

static struct pair_walk walk_both_ways(struct player *player, size_t own,
				       size_t theirs, int64_t limit)
{
	struct pair_walk found = { .pairs = 1 };

	walk(player, own, theirs, 1, limit, &found);
	walk(player, own, theirs, -1, limit, &found);
	return found;
}

/* The call @probe of the series, a @partner in the leader, and what a walk has @found. */
struct
try {
	size_t probe;
	size_t partner;
	struct pair_walk found;
};

/**
 * struct tries - the tries so far
 * @all: those that were in the running when they were made
 * @count: how many there are
 * @most_pairs: the most pairs that any has found
 */
struct tries {
	struct try *all;
	size_t count;
	int64_t most_pairs;
};

/* A few pairs agree by chance, most of all at an end of the series. */
static bool is_in_running(const struct tries *tries, const struct try *try)
{
	return 2 * try->found.pairs > tries->most_pairs &&
	       try->found.steps_agree >= 0;
}

/* Events may be dropped by chance, so a rival is not ruled out for a few misses. */
static int64_t score_of(const struct try *try, bool is_rival)
{
	const struct pair_walk *found = &try->found;
	int64_t excused = is_rival ? 4 + found->pairs / 2 : 0;

	return (found->distance +
		greatest(found->misses - excused, 0) * MISS_NS) /
		       greatest(found->pairs - 1, 1) +
	       STAMP_NOISE_NS / 2;
}

static bool may_be_partners(const struct call *a, const struct call *b)
{
	/* A GPU runs behind its CPU, which marks the steps. */
	return a->signature == b->signature &&
	       (a->step == STEP_NONE || b->step == STEP_NONE ||
		llabs((int64_t)a->step - b->step) <= 1);
}

static int try_probe(struct player *player, size_t probe, struct tries *tries)
{
	for (size_t i = 0; i < player->leader->count; i++) {
		struct try try = { probe, .partner = i };

		if (!may_be_partners(&player->calls[probe],
				     &player->leader->calls[i]))
			continue;
		try.found = walk_both_ways(player, probe, i, TRY_PAIRS);
		if (!is_in_running(tries, &try))
			continue;
		tries->most_pairs =
			greatest(tries->most_pairs, try.found.pairs);
		if (ARRAY_APPEND(tries->all, tries->count, try))
			return -1;
	}
	return 0;
}

static const struct try *best_of(const struct tries *tries)
{
	const struct try *best = NULL;

	for (size_t i = 0; i < tries->count; i++)
		if (is_in_running(tries, &tries->all[i]) &&
		    (!best ||
		     score_of(&tries->all[i], false) < score_of(best, false)))
			best = &tries->all[i];
	return best;
}

static int64_t correction_of(const struct player *player, const struct try *try)
{
	return llabs(player->leader->calls[try->partner].end -
		     player->calls[try->probe].end);
}

/* Pair the whole series as @try does. Returns whether the result is more than chance. */
static bool pair_as(struct player *player, const struct try *try,
		    struct pair_walk *found)
{
	const struct player *leader = player->leader;
	int64_t shorter = least((int64_t)player->count, (int64_t)leader->count);
	struct call *call = &player->calls[try->probe];
	bool is_tight;

	unpair(player);
	call->meeting = leader->first_meeting + try->partner;
	*found = walk_both_ways(player, try->probe, try->partner, 0);
	is_tight = found->pairs >= 3 &&
		   found->distance <= TIGHT_NS * (found->pairs - 1);
	if (!is_covering(found) || found->pairs < shorter / 3 ||
	    (found->pairs < PAIRS_MIN &&
	     (found->misses || found->pairs < shorter - shorter / 3)))
		return false;
	/* Only the ends can show that two streams are in one group. */
	if (player->kind == SERIES_STREAM)
		return is_tight;
	return is_tight || found->steps_agree ||
	       correction_of(player, try) <= call->end - call->start;
}

/* The lowest score, and the least correction, of the tries that contradict a pairing. */
struct rivals {
	int64_t score;
	int64_t correction;
};

static struct rivals rivals_of(const struct player *player,
			       const struct tries *tries)
{
	struct rivals rivals = { ALIGN_OPEN, ALIGN_OPEN };

	for (size_t i = 0; i < tries->count; i++) {
		const struct try *try = &tries->all[i];

		if (!is_in_running(tries, try) ||
		    player->calls[try->probe].meeting ==
			    player->leader->first_meeting + try->partner)
			continue;
		rivals.score = least(rivals.score, score_of(try, true));
		rivals.correction =
			least(rivals.correction, correction_of(player, try));
	}
	return rivals;
}

/*
 * Two series are mostly of the same calls. So a pairing that leaves no call over needs
 * only a small lead, and none if no other needs less correction.
 */
static bool pair_whole(struct player *player, const struct tries *tries)
{
	const struct try *try = tries->all, *end = try + tries->count;
	struct pair_walk found;
	struct rivals rivals;

	while (try < end && try->partner != try->probe)
		try++;
	if (try == end || player->count != player->leader->count ||
	    !pair_as(player, try, &found) || found.misses)
		return false;
	rivals = rivals_of(player, tries);
	if (correction_of(player, try) < rivals.correction)
		return score_of(try, false) < rivals.score + rivals.score / 2;
	return score_of(try, false) < rivals.score - rivals.score / 4;
}

/* If it @is_early, more probes can follow, and only a long try with no flaw counts. */
static enum pairing choose_try(struct player *player, const struct tries *tries,
			       bool is_early)
{
	const struct try *best = best_of(tries);
	struct pair_walk found;
	bool is_credible;

	if (!best || (is_early && (best->found.misses ||
				   best->found.pairs < 3 * TRY_PAIRS / 2)))
		return PAIRING_NONE;
	is_credible = pair_as(player, best, &found);
	if (is_credible &&
	    score_of(best, false) < rivals_of(player, tries).score /
					    (is_early ? 2 * LEAD : LEAD))
		return PAIRING_FOUND;
	if (!is_early && pair_whole(player, tries))
		return PAIRING_FOUND;
	return is_credible ? PAIRING_AMBIGUOUS : PAIRING_NONE;
}

enum pairing pair_by_ends(struct player *player)
{
	/* Near an end of the series, a try would have few pairs on one side. */
	static const int eighths[PROBES] = { 4, 2, 6, 3, 5 };
	enum pairing pairing = PAIRING_NONE;
	struct tries tries = {};

	for (int i = 0; i < PROBES && pairing < PAIRING_FOUND; i++)
		pairing = try_probe(player, player->count * eighths[i] / 8,
				    &tries) ?
				  PAIRING_FAILED :
				  choose_try(player, &tries, i + 1 < PROBES);
	free(tries.all);
	return pairing;
}
