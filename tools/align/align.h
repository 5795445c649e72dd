/* SPDX-License-Identifier: MIT */
/*
 * Align the hosts of a job by its own collectives, and find the ranks that kept the
 * others waiting. The caller describes the inputs and the hosts, and calls align_job().
 *
 *  1. calls.c has picked out each input's calls while it was imported.
 *  2. match.c sorts their series into teams. A team has a leader, and pair.c or
 *     pair-timed.c pairs each other series with that. The calls that are paired with
 *     one call of a leader form a meeting, which is one collective of the job.
 *  3. link.c works out what the meetings of two hosts say of their clocks. No rank ends
 *     before a peer has started, which gives an interval. NCCL's ranks end together,
 *     which gives an estimate.
 *  4. align.c chains the links from the first host, and decides which hosts to move.
 *     settle.c then removes any conflict that the chain has not seen.
 *  5. blame.c finds the last rank of each meeting.
 *
 * A correction is what is added to a host's times to put them on the first host's clock.
 */
#ifndef ALIGN_ALIGN_H
#define ALIGN_ALIGN_H

#include "calls.h"

/* An end of an interval that is this far out stands for none. */
#define ALIGN_OPEN (1LL << 60)

#define RANK_UNBLAMED UINT32_MAX

/* The rates of two clocks are taken to stay within 1 in this many of their line. */
#define ALIGN_WANDER 10000

/**
 * struct correction - a straight line through a range of time
 * @first: the start of the range, on the host's own clock
 * @last: its end
 * @value: the correction at @first
 * @slope: how much it grows in each nanosecond
 *
 * It goes on for the length of that range to each side, and is level from there.
 */
struct correction {
	int64_t first;
	int64_t last;
	int64_t value;
	double slope;
};

static inline int64_t correction_at(const struct correction *line, int64_t time)
{
	int64_t length, since;

	if (!line->slope)
		return line->value;
	length = line->last - line->first;
	since = time - line->first;
	since = since < -length ? -length : since;
	since = since / 2 > length ? 2 * length : since;
	return line->value + (int64_t)(line->slope * (double)since);
}

/**
 * struct align_host - inputs that share a clock
 * @is_rank: they are those of one rank that names no host. It may share a clock with
 *	others, so it is moved only if it must be.
 * @log_bound: how far its clock is from UTC at most, or ALIGN_OPEN. The caller sets
 *	the members up to here, and zeroes the others.
 * @correction: what it is to be moved by; its range is that of its meetings
 * @low: in that range, the true correction is at least this much more
 * @high: and at most this much more
 * @base: the host that these refer to, which is the first that it is linked with
 * @meetings: how many calls it has in the meetings that link it to the others
 * @is_moved: @correction is not 0
 * @has_estimate: the ends of those calls give @correction, and not only the interval
 * @uses_logs: the clock logs have narrowed the interval, or have given it alone
 * @contradicts_logs: they have no correction in common with its meetings
 * @contradicts_itself: its meetings have none in common with each other
 */
struct align_host {
	bool is_rank;
	int64_t log_bound;
	struct correction correction;
	int64_t low;
	int64_t high;
	size_t base;
	uint64_t meetings;
	bool is_moved;
	bool has_estimate;
	bool uses_logs;
	bool contradicts_logs;
	bool contradicts_itself;
};

/**
 * struct align_input - an input
 * @calls: its calls, which are finished
 * @host: the index of its host
 * @rank: its rank, or a negative number
 * @resolution: its times are rounded to this many nanoseconds
 * @is_shown: it will be in the picture. The caller sets the members up to here.
 * @marks: if so, those of its @calls that were matched, by ascending @event
 * @mark_count: how many there are
 */
struct align_input {
	struct calls calls;
	size_t host;
	int64_t rank;
	int64_t resolution;
	bool is_shown;
	struct call_mark *marks;
	size_t mark_count;
};

/**
 * struct align_rank - a rank, or a process of an input that has no rank
 * @input: the index of its first input
 * @pid: that process, or 0
 * @times_last: in how many meetings it was the last, by more than the bound
 * @wait: the sum of the other ranks' waits in those
 * @worst_step: the training step that has the most of that, or STEP_NONE
 * @worst_wait: how much it has
 */
struct align_rank {
	size_t input;
	int32_t pid;
	uint64_t times_last;
	int64_t wait;
	int32_t worst_step;
	int64_t worst_wait;
};

/**
 * struct alignment - a job; the caller sets the first five members and zeroes the rest
 * @inputs: its inputs
 * @input_count: how many there are
 * @hosts: its hosts, of which the first is never moved
 * @host_count: how many there are
 * @is_trial: some inputs are on one host only for lack of other evidence
 * @ranks: those that have calls
 * @rank_count: how many there are
 * @meeting_count: how many collectives were matched
 * @call_count: how many calls could have been
 * @unmatched: how many of those were not
 * @ambiguous: how many series were left alone because no one pairing stood out
 * @contradictory: and how many because their pairing contradicts itself
 * @conflicts: how many calls end before a peer has started, with no correction
 * @conflicts_left: and how many do with it
 * @unblamed: in how many meetings no rank was last by more than the bound
 */
struct alignment {
	struct align_input *inputs;
	size_t input_count;
	struct align_host *hosts;
	size_t host_count;
	bool is_trial;
	struct align_rank *ranks;
	size_t rank_count;
	uint64_t meeting_count;
	uint64_t call_count;
	uint64_t unmatched;
	uint64_t ambiguous;
	uint64_t contradictory;
	uint64_t conflicts;
	uint64_t conflicts_left;
	uint64_t unblamed;
};

/*
 * Returns 0, or -1 if memory runs out. A trial returns 1 if the calls contradict its
 * hosts, and they can then be aligned again. The caller frees @ranks.
 */
int align_job(struct alignment *job);

/* How far from its true place @host is at most, or ALIGN_OPEN. */
int64_t align_host_bound(const struct align_host *host, bool is_corrected);

/* The most by which two hosts are then apart, or ALIGN_OPEN. */
int64_t align_bound(const struct alignment *job, bool is_corrected);

/* Two hosts can be off in opposite directions, so the two widest bounds add up. */
struct widest_two {
	int64_t first;
	int64_t second;
};

static inline void widest_two_take(struct widest_two *widest, int64_t bound)
{
	if (bound > widest->first)
		*widest = (struct widest_two){ bound, widest->first };
	else if (bound > widest->second)
		widest->second = bound;
}

#endif /* ALIGN_ALIGN_H */
