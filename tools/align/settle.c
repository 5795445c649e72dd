// SPDX-License-Identifier: MIT
/*
 * A conflict is a call that ends before a peer has started. The chain has used only one
 * link for each host, so other meetings may still have some. Each round here finds the
 * worst conflict of each host, and moves one side just far enough.
 */
#include <math.h>
#include <stdlib.h>

#include "team.h"

/* For this many rounds, a host that has been moved yields to one that has not. */
#define FAIR_ROUNDS 4

/* From this round on, a move changes the drift too. gloo's ends scatter too much to show one. */
#define TILT_ROUND 12
#define ROUNDS_MAX 200

/* How far a host is to be moved at the start and at the end of its range. */
struct host_move {
	int64_t first;
	int64_t last;
};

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
	struct host_move *moves;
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

/* Plan to move @early, whose call ends at @time and so too soon by @gap, or else @late. */
static void plan_move(struct settling *s, uint32_t early, uint32_t late,
		      int64_t time, int64_t gap)
{
	const struct align_host *hosts = s->roster->job->hosts;
	const struct correction *line = &hosts[early].correction;
	bool late_yields = hosts[early].base == early ||
			   (hosts[late].is_moved && !hosts[early].is_moved);
	double share = (double)(time - line->first) /
		       (double)(line->last - line->first + 1);
	struct host_move *move = &s->moves[early];
	struct host_move needed = { gap, gap };

	s->between++;
	if (s->round < FAIR_ROUNDS && late_yields &&
	    s->moves[late].first <= 0) {
		gap = least(s->moves[late].first, -gap);
		s->moves[late] = (struct host_move){ gap, gap };
		return;
	}
	/* Move only the nearer end of the range. */
	if (s->round >= TILT_ROUND && share < 0.5)
		needed = (struct host_move){
			(int64_t)((double)gap / (1 - share)) + 2, 0
		};
	else if (s->round >= TILT_ROUND)
		needed = (struct host_move){ 0, (int64_t)((double)gap / share) +
							2 };
	if (move->first >= 0)
		*move = (struct host_move){ greatest(move->first, needed.first),
					    greatest(move->last, needed.last) };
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
			plan_move(s, host, last->host, call->end,
				  last->time - end);
		else if (end < last->other_time)
			plan_move(s, host, last->other_host, call->end,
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
		struct correction *line = &host->correction;
		int64_t first = s->moves[i].first - s->moves[host->base].first;
		int64_t last = s->moves[i].last - s->moves[host->base].last;

		if (!first && !last)
			continue;
		host->is_moved = true;
		line->value += first;
		line->slope += (double)(last - first) /
			       (double)(line->last - line->first + 1);
	}
}

static bool is_likely(const struct alignment *job)
{
	for (size_t i = 0; i < job->host_count; i++)
		if (fabs(job->hosts[i].correction.slope) * DRIFT_MAX > 2)
			return false;
	return true;
}

/* If no corrections fit all meetings, go back to those of the chain, with no bound. */
static void give_up(struct settling *s, const struct align_host *before)
{
	struct alignment *job = s->roster->job;

	memcpy(job->hosts, before, job->host_count * sizeof(*before));
	find_conflicts(s);
	for (size_t i = 0; i < job->host_count; i++)
		job->hosts[i].contradicts_itself |= s->moves[i].first ||
						    s->moves[i].last;
}

/* An interval stays where it was, but is given against the correction. */
static void keep_interval(struct align_host *host,
			  const struct align_host *before)
{
	const struct correction *line = &host->correction;
	int64_t first = line->value - before->correction.value;
	int64_t last = correction_at(line, line->last) -
		       correction_at(&before->correction, line->last);

	host->low -= host->low > -ALIGN_OPEN ? greatest(first, last) : 0;
	host->high -= host->high < ALIGN_OPEN ? least(first, last) : 0;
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
	for (; s->between && s->round < ROUNDS_MAX && is_likely(job);
	     find_conflicts(s)) {
		move_hosts(s);
		s->round++;
	}
	if (s->between || !is_likely(job))
		give_up(s, before);
	for (size_t i = 0; i < job->host_count; i++)
		keep_interval(&job->hosts[i], &before[i]);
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
