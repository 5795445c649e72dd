// SPDX-License-Identifier: MIT
/* Find the last rank of each meeting, and what its lateness has cost the others. */
#include <stdlib.h>

#include "common/array.h"
#include "team.h"

/**
 * struct meeting - the starts of one collective, with their corrections
 * @last: the latest
 * @other: the latest on any other host, or INT64_MIN
 * @sum: the sum of all, modulo 2^64
 * @player: the player that has the latest
 * @step: the training step of that call
 * @count: how many calls there are
 * @arrows: how many arrows leave the latest
 * @is_blamed: its rank was last by more than the bound
 */
struct meeting {
	int64_t last;
	int64_t other;
	uint64_t sum;
	const struct player *player;
	int32_t step;
	uint32_t count;
	uint32_t arrows;
	bool is_blamed;
};

static int64_t start_of(const struct alignment *job,
			const struct player *player, const struct call *call)
{
	return call->start +
	       correction_at(&job->hosts[player->input->host].correction,
			     call->start);
}

static void note_starts(const struct alignment *job, struct meeting *meetings,
			const struct player *player)
{
	for (size_t i = 0; i < player->count; i++) {
		const struct call *call = &player->calls[i];
		struct meeting *m = &meetings[call->meeting];
		int64_t start = start_of(job, player, call);
		bool is_elsewhere;

		if (!call->meeting)
			continue;
		if (!m->count++)
			*m = (struct meeting){ start,  INT64_MIN,  0,
					       player, call->step, .count = 1 };
		is_elsewhere = m->player->input->host != player->input->host;
		m->sum += start;
		if (is_elsewhere)
			m->other = greatest(m->other, least(start, m->last));
		if (start <= m->last)
			continue;
		m->last = start;
		m->player = player;
		m->step = call->step;
	}
}

/* The bound between any two hosts that share meetings. */
static int64_t bound_within_teams(const struct alignment *job)
{
	struct widest_two widest = {};

	for (size_t i = 0; i < job->host_count; i++)
		widest_two_take(&widest,
				align_host_bound(&job->hosts[i], true));
	return widest.first + widest.second;
}

static void add_wait(int64_t *sum, int64_t wait)
{
	if (__builtin_add_overflow(*sum, wait, sum))
		*sum = INT64_MAX;
}

/* The waits that each rank has caused in each training step. */
struct step_waits {
	struct id_map index;
	int64_t *waits;
	size_t count;
};

static int charge(struct alignment *job, struct step_waits *steps,
		  const struct meeting *m)
{
	struct align_rank *rank = &job->ranks[m->player->rank];
	uint64_t key = (uint64_t)m->player->rank << 32 | (uint32_t)m->step;
	int64_t wait = (int64_t)((uint64_t)m->last * m->count - m->sum), *sum;

	rank->times_last++;
	add_wait(&rank->wait, wait);
	if (m->step == STEP_NONE)
		return 0;
	if (!id_map_get(&steps->index, key) &&
	    (ARRAY_APPEND(steps->waits, steps->count, 0) ||
	     id_map_put(&steps->index, key, steps->count)))
		return -1;
	sum = &steps->waits[id_map_get(&steps->index, key) - 1];
	add_wait(sum, wait);
	if (*sum > rank->worst_wait) {
		rank->worst_wait = *sum;
		rank->worst_step = m->step;
	}
	return 0;
}

static int charge_all(const struct roster *roster, struct meeting *meetings)
{
	struct alignment *job = roster->job;
	int64_t bound = bound_within_teams(job);
	struct step_waits steps = {};
	int status = 0;

	for (size_t i = 1; i < roster->meeting_limit && !status; i++) {
		struct meeting *m = &meetings[i];

		/* A send need not wait for its receiver. */
		if (!m->count || m->player->kind == SERIES_RECEIVE)
			continue;
		/* The last rank may well be in the other part of a team that is split. */
		if (2 * m->player->leader->size <=
		    m->player->leader->whole->whole_size)
			continue;
		m->is_blamed = m->other < m->last - bound &&
			       (uint64_t)m->last * m->count != m->sum;
		job->unblamed += !m->is_blamed;
		if (m->is_blamed)
			status = charge(job, &steps, m);
	}
	id_map_free(&steps.index);
	free(steps.waits);
	return status;
}

static void fill_marks(const struct alignment *job, struct meeting *meetings,
		       const struct player *player)
{
	for (size_t i = 0; i < player->count; i++) {
		const struct call *call = &player->calls[i];
		struct meeting *m = &meetings[call->meeting];
		struct call_mark *mark;

		if (!call->meeting || !call->mark)
			continue;
		mark = &player->input->calls.marks[call->mark - 1];
		mark->meeting = call->meeting;
		mark->wait = m->last - start_of(job, player, call);
		mark->last = m->is_blamed ? m->player->rank : RANK_UNBLAMED;
		mark->is_last = m->player == player;
		if (m->is_blamed && !mark->is_last &&
		    m->player->input->is_shown)
			mark->arrows = ++m->arrows;
	}
}

static void finish_marks(struct align_input *input,
			 const struct meeting *meetings)
{
	input->marks = input->calls.marks;
	for (size_t i = 0; i < input->calls.mark_count; i++) {
		struct call_mark mark = input->marks[i];

		if (mark.is_last)
			mark.arrows = meetings[mark.meeting].arrows;
		if (mark.meeting)
			input->marks[input->mark_count++] = mark;
	}
}

int blame_ranks(struct roster *roster)
{
	struct meeting *meetings =
		calloc(roster->meeting_limit, sizeof(*meetings));
	struct alignment *job = roster->job;
	int status;

	if (!meetings)
		return -1;
	for (size_t i = 0; i < roster->count; i++)
		note_starts(job, meetings, &roster->players[i]);
	status = charge_all(roster, meetings);
	for (size_t i = 0; i < roster->count; i++)
		if (roster->players[i].input->is_shown)
			fill_marks(job, meetings, &roster->players[i]);
	for (size_t i = 0; i < job->input_count; i++)
		finish_marks(&job->inputs[i], meetings);
	free(meetings);
	return status;
}
