// SPDX-License-Identifier: MIT
/*
 * A conflict is a call that ends before a peer has started. The chain has used only one
 * link for each host, so other meetings may still have some. Each round here finds the
 * worst conflict of each host, and moves one side just far enough.
 */
#include <stdlib.h>

#include "team.h"

/* For this many rounds, a host that has been moved yields to one that has not. */
#define FAIR_ROUNDS 4
#define ROUNDS_MAX 24

/* The latest start in a meeting on one @host, and the latest on any other. */
struct arrival {
	int64_t time;
	int64_t other_time;
	uint32_t host;
	uint32_t other_host;
};

/**
 * struct settling - the state of the rounds
 * @roster: the players
 * @arrivals: one for each meeting
 * @moves: for each host, how far it is to be moved after this round
 * @is_corrected: the times count with their corrections
 * @round: the number of this round
 * @between: how many conflicts it has found between two hosts
 * @within: and how many on one
 */
struct settling {
	struct roster *roster;
	struct arrival *arrivals;
	int64_t *moves;
	bool is_corrected;
	int round;
	uint64_t between;
	uint64_t within;
};

static struct correction line_of(const struct settling *s, size_t host)
{
	return s->is_corrected ? s->roster->job->hosts[host].correction :
				 (struct correction){};
}

static void note_starts(struct settling *s, const struct player *player)
{
	uint32_t host = player->input->host;
	const struct correction line = line_of(s, host);

	for (size_t i = 0; player->kind != SERIES_RECEIVE && i < player->count;
	     i++) {
		const struct call *call = &player->calls[i];
		struct arrival *last = &s->arrivals[call->meeting];
		int64_t time = call->start + correction_at(&line, call->start) -
			       player->input->resolution;

		if (time > last->time && host != last->host)
			*last = (struct arrival){ time, last->time, host,
						  last->host };
		else if (time > last->time)
			last->time = time;
		else if (time > last->other_time && host != last->host)
			*last = (struct arrival){ last->time, time, last->host,
						  host };
	}
}

/* Plan to move @early, whose call ends too soon by @gap, or else @late. */
static void plan_move(struct settling *s, uint32_t early, uint32_t late,
		      int64_t gap)
{
	const struct align_host *hosts = s->roster->job->hosts;
	bool late_yields = hosts[early].base == early ||
			   (hosts[late].is_moved && !hosts[early].is_moved);

	s->between++;
	if (s->round < FAIR_ROUNDS && late_yields && s->moves[late] <= 0)
		s->moves[late] = least(s->moves[late], -gap);
	else if (s->round >= FAIR_ROUNDS || s->moves[early] >= 0)
		s->moves[early] = greatest(s->moves[early], gap);
}

static void check_ends(struct settling *s, const struct player *player)
{
	uint32_t host = player->input->host;
	const struct correction line = line_of(s, host);

	for (size_t i = 0; player->kind != SERIES_SEND && i < player->count;
	     i++) {
		const struct call *call = &player->calls[i];
		const struct arrival *last = &s->arrivals[call->meeting];
		int64_t end = call->end + correction_at(&line, call->end) +
			      player->input->resolution;

		if (!call->meeting || end >= last->time)
			continue;
		if (last->host != host)
			plan_move(s, host, last->host, last->time - end);
		else if (end < last->other_time)
			plan_move(s, host, last->other_host,
				  last->other_time - end);
		else
			s->within++;
	}
}

static void find_conflicts(struct settling *s)
{
	const struct roster *roster = s->roster;

	for (size_t i = 0; i < roster->meeting_limit; i++)
		s->arrivals[i] = (struct arrival){ INT64_MIN, INT64_MIN,
						   UINT32_MAX, UINT32_MAX };
	memset(s->moves, 0, roster->job->host_count * sizeof(*s->moves));
	s->between = 0;
	s->within = 0;
	for (size_t i = 0; i < roster->count; i++)
		note_starts(s, &roster->players[i]);
	for (size_t i = 0; i < roster->count; i++)
		check_ends(s, &roster->players[i]);
}

/* A base stays where it is, so the hosts that refer to it move the other way. */
static void move_hosts(struct settling *s)
{
	const struct alignment *job = s->roster->job;

	for (size_t i = 0; i < job->host_count; i++) {
		struct align_host *host = &job->hosts[i];
		int64_t move = s->moves[i] - s->moves[host->base];

		host->correction.value += move;
		host->is_moved |= move != 0;
		host->low -= host->low > -ALIGN_OPEN ? move : 0;
		host->high -= host->high < ALIGN_OPEN ? move : 0;
	}
}

/* If no corrections fit all meetings, go back to those of the chain, with no bound. */
static void give_up(struct settling *s, const struct align_host *before)
{
	struct alignment *job = s->roster->job;

	memcpy(job->hosts, before, job->host_count * sizeof(*before));
	find_conflicts(s);
	for (size_t i = 0; i < job->host_count; i++)
		job->hosts[i].contradicts_itself |= s->moves[i] != 0;
}

static void settle(struct settling *s, struct align_host *before)
{
	struct alignment *job = s->roster->job;
	bool is_moved = false;

	memcpy(before, job->hosts, job->host_count * sizeof(*before));
	find_conflicts(s);
	job->conflicts = s->between + s->within;
	for (size_t i = 0; i < job->host_count; i++)
		is_moved |= job->hosts[i].is_moved;
	s->is_corrected = true;
	if (is_moved)
		find_conflicts(s);
	for (; s->between && s->round < ROUNDS_MAX; find_conflicts(s)) {
		move_hosts(s);
		s->round++;
	}
	if (s->between)
		give_up(s, before);
	job->conflicts_left = s->between + s->within;
}

int settle_conflicts(struct roster *roster)
{
	size_t hosts = roster->job->host_count;
	struct align_host *before = calloc(hosts, sizeof(*before));
	struct settling s = {
		roster, calloc(roster->meeting_limit, sizeof(*s.arrivals)),
		.moves = calloc(hosts, sizeof(*s.moves))
	};
	bool has_room = before && s.arrivals && s.moves;

	if (has_room)
		settle(&s, before);
	free(before);
	free(s.arrivals);
	free(s.moves);
	return has_room ? 0 : -1;
}
