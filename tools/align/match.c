// SPDX-License-Identifier: MIT
/* Sort the series of all inputs into teams. */
#include "common/array.h"
#include "team.h"

/* A series tries no more leaders than this, which keeps the cost linear. */
#define LEADERS_MAX 64

/* Returns the index of the rank of @series, or -1. */
static int64_t find_rank(struct alignment *job, struct id_map *known,
			 size_t input, const struct call_series *series)
{
	int64_t rank = job->inputs[input].rank;
	struct align_rank fresh = { input, rank < 0 ? series->pid : 0,
				    .worst_step = STEP_NONE };
	uint64_t key = rank < 0 ?
			       ~((uint64_t)input << 32 | (uint32_t)fresh.pid) :
			       (uint64_t)rank;

	if (!id_map_get(known, key) &&
	    (ARRAY_APPEND(job->ranks, job->rank_count, fresh) ||
	     id_map_put(known, key, job->rank_count)))
		return -1;
	return id_map_get(known, key) - 1;
}

static uint64_t channel_of(const struct call_series *series, int64_t rank)
{
	if (series->kind == SERIES_SEND)
		return hash_word(hash_word(series->group, rank), series->peer);
	if (series->kind == SERIES_RECEIVE)
		return hash_word(hash_word(series->group, series->peer), rank);
	return hash_word(series->group, series->kind);
}

static int add_players(struct roster *roster, struct id_map *ranks,
		       size_t index)
{
	struct alignment *job = roster->job;
	struct align_input *input = &job->inputs[index];

	for (size_t i = 0; i < input->calls.series_count; i++) {
		const struct call_series *series = &input->calls.series[i];
		int64_t rank = find_rank(job, ranks, index, series);
		struct player player = {
			series->calls, series->count,
			series->kind,  channel_of(series, input->rank),
			input,	       i,
			.rank = rank
		};

		unpair(&player);
		job->call_count += series->count;
		if (series->is_unclear)
			job->ambiguous++;
		else if (rank < 0 ||
			 ARRAY_APPEND(roster->players, roster->count, player))
			return -1;
	}
	return 0;
}

static int compare_players(const void *first, const void *second)
{
	const struct player *a = first, *b = second;

	if (a->channel != b->channel)
		return a->channel < b->channel ? -1 : 1;
	if (a->input->host != b->input->host)
		return a->input->host < b->input->host ? -1 : 1;
	if (a->input != b->input)
		return a->input < b->input ? -1 : 1;
	return (a->number > b->number) - (a->number < b->number);
}

/* The first leader should be on the first host, but must have nearly all calls. */
static void put_leader_first(struct player *players, size_t count)
{
	size_t most = 0, at = 0;
	struct player leader;

	for (size_t i = 0; i < count; i++)
		most = greatest((int64_t)most, (int64_t)players[i].count);
	while (players[at].count < most - most / 10)
		at++;
	leader = players[at];
	memmove(players + 1, players, at * sizeof(*players));
	*players = leader;
}

/* Whether two profiles of a rank seem to be of two runs, and not two parts of one. */
static int has_repeats(const struct player *players, size_t count)
{
	struct id_map seen = {};
	int status = 0;

	for (size_t i = 0; i < count && !status; i++) {
		const struct call *call =
			&players[i].calls[players[i].count / 2];
		uint64_t key = hash_word(players[i].rank,
					 call->step == STEP_NONE ?
						 call->sequence :
						 (uint32_t)call->step);
		uint32_t own =
			(uint32_t)(players[i].input - players->input) << 1 | 1;
		uint32_t input = id_map_get(&seen, key);

		status = input && input != own ? 1 :
						 id_map_put(&seen, key, own);
	}
	id_map_free(&seen);
	return status;
}

static bool may_pair(const struct player *a, const struct player *b)
{
	/* One process may drive several GPUs, each with a stream. */
	if (a->kind == SERIES_STREAM)
		return a->input == b->input || a->rank != b->rank;
	return a->rank != b->rank &&
	       (a->kind < SERIES_SEND || a->kind != b->kind);
}

/* Whether two series of one process group seem to be of the same collectives. */
static bool belong_together(const struct player *a, const struct player *b)
{
	const struct call *x = &a->calls[a->count / 2];
	const struct call *first = b->calls, *last = first + b->count - 1;

	if (a->kind == SERIES_STREAM)
		return false;
	if (x->sequence && last->sequence)
		return x->sequence >= first->sequence &&
		       x->sequence <= last->sequence;
	return x->step == STEP_NONE ||
	       (x->step >= first->step &&
		(x->step <= last->step || last->step == STEP_NONE));
}

/* Returns the most telling outcome for @player and the @count @leaders. */
static enum pairing join_team(struct player *player, struct player **leaders,
			      size_t count, bool must_overlap)
{
	enum pairing worst = PAIRING_NONE;

	for (size_t i = 0; i < count && i < LEADERS_MAX; i++) {
		/* The groups of a stream are unknown, and neighbours are the likeliest. */
		size_t at = player->kind == SERIES_STREAM ? count - 1 - i : i;
		enum pairing pairing;

		player->leader = leaders[at];
		if (!may_pair(player, player->leader))
			continue;
		pairing = pair_calls(player, must_overlap);
		if (pairing >= PAIRING_FOUND)
			return pairing;
		if (!player->whole && belong_together(player, player->leader))
			player->whole = player->leader->whole;
		worst = pairing > worst ? pairing : worst;
	}
	return !worst && player->whole ? PAIRING_AMBIGUOUS : worst;
}

static int match_channel(struct roster *roster, struct player *players,
			 size_t count)
{
	int repeats = has_repeats(players, count);
	struct alignment *job = roster->job;
	struct player **leaders = NULL;
	size_t leader_count = 0;

	put_leader_first(players, count);
	for (struct player *p = players; repeats >= 0 && p < players + count;
	     p++) {
		enum pairing pairing =
			join_team(p, leaders, leader_count, repeats);

		if (pairing != PAIRING_FOUND) {
			p->leader = p;
			p->whole = p->whole ?: p;
		}
		p->leader->size++;
		p->leader->whole->whole_size++;
		if (pairing == PAIRING_FOUND)
			continue;
		job->ambiguous += pairing == PAIRING_AMBIGUOUS;
		job->contradictory += pairing == PAIRING_CONTRADICTORY;
		p->first_meeting = roster->meeting_limit;
		roster->meeting_limit += p->count;
		if (pairing == PAIRING_FAILED ||
		    ARRAY_APPEND(leaders, leader_count, p))
			repeats = -1;
	}
	free(leaders);
	return repeats < 0 ? -1 : 0;
}

/* A leader's call is in a meeting only if some other call is. */
static void enrol_leaders(struct roster *roster)
{
	struct alignment *job = roster->job;

	job->unmatched = job->call_count;
	for (size_t i = 0; i < roster->count; i++) {
		const struct player *player = &roster->players[i];
		const struct player *leader = player->leader;

		for (size_t j = 0; leader != player && j < player->count; j++) {
			uint32_t meeting = player->calls[j].meeting;
			struct call *partner;

			if (!meeting)
				continue;
			partner =
				&leader->calls[meeting - leader->first_meeting];
			job->meeting_count += !partner->meeting;
			job->unmatched -= 1 + !partner->meeting;
			partner->meeting = meeting;
		}
	}
}

int match_calls(struct roster *roster)
{
	struct id_map ranks = {};
	int status = 0;

	roster->meeting_limit = 1;
	for (size_t i = 0; i < roster->job->input_count && !status; i++)
		status = add_players(roster, &ranks, i);
	id_map_free(&ranks);
	if (status || !roster->count || roster->job->call_count >= UINT32_MAX)
		return status;
	qsort(roster->players, roster->count, sizeof(*roster->players),
	      compare_players);
	for (size_t first = 0, end; first < roster->count; first = end) {
		struct player *players = roster->players;

		for (end = first;
		     end < roster->count &&
		     players[end].channel == players[first].channel;)
			end++;
		if (match_channel(roster, players + first, end - first))
			return -1;
	}
	enrol_leaders(roster);
	return 0;
}
