// SPDX-License-Identifier: MIT
/* Chain the links between hosts from the first host on, and decide which to move. */
#include <stdlib.h>

#include "common/array.h"
#include "team.h"

/* A pair of series on two hosts, as it is listed for the host @from. */
struct edge {
	size_t from;
	size_t to;
	struct player *player;
};

/**
 * struct chain - the hosts that have been reached so far
 * @roster: the job's players
 * @edges: each pair of series twice, in the order of their hosts
 * @edge_count: how many there are
 * @players: the player of each edge
 * @first_edges: for each host, the first of its edges
 * @links: for each host that has been reached, its link with its base
 * @queue: those hosts, in the order in which they were reached
 * @reached: how many there are
 */
struct chain {
	struct roster *roster;
	struct edge *edges;
	size_t edge_count;
	struct player **players;
	size_t *first_edges;
	struct link *links;
	size_t *queue;
	size_t reached;
};

static bool is_open(int64_t end)
{
	return llabs(end) > ALIGN_OPEN / 2;
}

/* The sum of two ends of intervals, or of two bounds. */
static int64_t add_ends(int64_t a, int64_t b)
{
	if (is_open(a) || is_open(b))
		return (is_open(a) ? a : b) < 0 ? -ALIGN_OPEN : ALIGN_OPEN;
	return a + b;
}

static int compare_edges(const void *first, const void *second)
{
	const struct edge *a = first, *b = second;

	if (a->from != b->from)
		return a->from < b->from ? -1 : 1;
	if (a->to != b->to)
		return a->to < b->to ? -1 : 1;
	return (a->player > b->player) - (a->player < b->player);
}

static void note_range(struct correction *range, const struct player *player)
{
	for (size_t i = 0; i < player->count; i++) {
		if (!player->calls[i].meeting)
			continue;
		range->first = least(range->first, player->calls[i].start);
		range->last = greatest(range->last, player->calls[i].end);
	}
}

static int list_edges(struct chain *chain)
{
	const struct roster *roster = chain->roster;
	size_t hosts = roster->job->host_count + 1;

	for (size_t i = 0; i < roster->count; i++) {
		struct player *player = &roster->players[i];
		size_t own = player->input->host;
		size_t theirs = player->leader->input->host;

		note_range(&roster->job->hosts[own].correction, player);
		if (own != theirs &&
		    (ARRAY_APPEND(chain->edges, chain->edge_count,
				  ((struct edge){ own, theirs, player })) ||
		     ARRAY_APPEND(chain->edges, chain->edge_count,
				  ((struct edge){ theirs, own, player }))))
			return -1;
	}
	if (chain->edge_count)
		qsort(chain->edges, chain->edge_count, sizeof(*chain->edges),
		      compare_edges);
	chain->players = calloc(chain->edge_count + 1, sizeof(void *));
	chain->first_edges = calloc(hosts, sizeof(*chain->first_edges));
	chain->links = calloc(hosts, sizeof(*chain->links));
	chain->queue = calloc(hosts, sizeof(*chain->queue));
	if (!chain->players || !chain->first_edges || !chain->links ||
	    !chain->queue)
		return -1;
	for (size_t i = chain->edge_count; i--;) {
		chain->players[i] = chain->edges[i].player;
		chain->first_edges[chain->edges[i].from] = i;
	}
	return 0;
}

/* Turn @link, which leads to a host that has the link @before, into one to its base. */
static void extend(struct link *link, const struct link *before)
{
	const struct correction *theirs = &before->line;
	struct correction *line = &link->line;
	int64_t first = line->first + line->value;
	int64_t last = line->last + correction_at(line, line->last);
	int64_t beyond = greatest(
		greatest(theirs->first - first, last - theirs->last), 0);
	int64_t wander = before->count ? beyond / ALIGN_WANDER : 0;

	line->value +=
		theirs->value +
		(int64_t)(theirs->slope * (double)(first - theirs->first));
	line->slope += theirs->slope * (1 + line->slope);
	link->low = add_ends(link->low, add_ends(before->low, -wander));
	link->high = add_ends(link->high, add_ends(before->high, wander));
	link->precision = greatest(link->precision, before->precision);
}

/* Reach each host that has meetings with @from, and has not been reached yet. */
static int reach_from(struct chain *chain, size_t from)
{
	struct align_host *hosts = chain->roster->job->hosts;
	const struct edge *edges = chain->edges;
	size_t first = chain->first_edges[from], end;

	for (; first < chain->edge_count && edges[first].from == from;
	     first = end) {
		size_t to = edges[first].to;
		struct link link = { .line = hosts[to].correction };

		for (end = first; end < chain->edge_count &&
				  edges[end].from == from &&
				  edges[end].to == to;)
			end++;
		if (hosts[to].base != SIZE_MAX)
			continue;
		if (link_hosts(&link, chain->players + first, end - first, to))
			return -1;
		hosts[to].contradicts_itself |= link.is_contradictory;
		if (link.is_contradictory)
			continue;
		extend(&link, &chain->links[from]);
		chain->links[to] = link;
		hosts[to].base = hosts[from].base;
		hosts[to].meetings = link.count;
		chain->queue[chain->reached++] = to;
	}
	return 0;
}

/* Narrow the interval of @link to what the clock logs allow, if the two overlap. */
static void use_logs(struct align_host *host, struct link *link, int64_t bound)
{
	int64_t start = link->line.value;
	int64_t end = correction_at(&link->line, link->line.last);
	int64_t low = -bound - greatest(start, end);
	int64_t high = bound - least(start, end);

	if (is_open(bound))
		return;
	host->contradicts_logs = low > link->high || high < link->low;
	if (host->contradicts_logs)
		return;
	host->uses_logs = low > link->low || high < link->high;
	link->low = greatest(link->low, low);
	link->high = least(link->high, high);
	/* The ends cannot improve on a time service that is better than they are. */
	if (bound <= link->precision)
		link->precision = ALIGN_OPEN;
}

/* Move @host only by evidence that is better than leaving it where it is. */
static void decide(struct align_host *host, const struct link *link)
{
	int64_t start = link->line.value;
	int64_t end = correction_at(&link->line, link->line.last);
	int64_t low = add_ends(link->low, least(start, end));
	int64_t high = add_ends(link->high, greatest(start, end));
	int64_t nudge = least(greatest(0, link->low), link->high);
	int64_t size = greatest(llabs(start), llabs(end));

	host->has_estimate = !is_open(link->precision);
	host->is_moved = low > 0 || high < 0 ||
			 (!host->is_rank && size > link->precision);
	host->low = low;
	host->high = high;
	if (!host->is_moved)
		return;
	host->correction = link->line;
	host->correction.value += nudge;
	host->low = add_ends(link->low, -nudge);
	host->high = add_ends(link->high, -nudge);
}

/* Chain the hosts that are linked with @base, which stays where it is. */
static int chain_from(struct chain *chain, size_t base)
{
	struct align_host *hosts = chain->roster->job->hosts;
	size_t first = chain->reached;

	hosts[base].base = base;
	chain->queue[chain->reached++] = base;
	for (size_t i = first; i < chain->reached; i++)
		if (reach_from(chain, chain->queue[i]))
			return -1;
	for (size_t i = first + 1; i < chain->reached; i++) {
		struct align_host *host = &hosts[chain->queue[i]];
		struct link *link = &chain->links[chain->queue[i]];

		use_logs(host, link,
			 add_ends(host->log_bound, hosts[base].log_bound));
		decide(host, link);
	}
	return 0;
}

static int chain_hosts(struct roster *roster)
{
	struct align_host *hosts = roster->job->hosts;
	struct chain chain = { .roster = roster };
	int status;

	for (size_t i = 0; i < roster->job->host_count; i++) {
		hosts[i].correction = (struct correction){ .first = INT64_MAX };
		hosts[i].base = SIZE_MAX;
	}
	status = list_edges(&chain);
	for (size_t i = 0; i < roster->job->host_count && !status; i++)
		if (hosts[i].base == SIZE_MAX)
			status = chain_from(&chain, i);
	free(chain.edges);
	free(chain.players);
	free(chain.first_edges);
	free(chain.links);
	free(chain.queue);
	return status;
}

int64_t align_host_bound(const struct align_host *host, bool is_corrected)
{
	const struct correction *line = &host->correction;
	int64_t start = is_corrected ? 0 : line->value;
	int64_t end = is_corrected ? 0 : correction_at(line, line->last);

	if (host->contradicts_logs || host->contradicts_itself)
		return ALIGN_OPEN;
	return greatest(llabs(add_ends(host->low, least(start, end))),
			llabs(add_ends(host->high, greatest(start, end))));
}

int64_t align_bound(const struct alignment *job, bool is_corrected)
{
	struct widest_two widest = {};

	for (size_t i = 0; i < job->host_count; i++) {
		const struct align_host *host = &job->hosts[i];
		int64_t bound = align_host_bound(host, is_corrected);

		/* Only the clock logs relate it to the first host. */
		if (host->base)
			bound = add_ends(add_ends(bound, job->hosts->log_bound),
					 job->hosts[host->base].log_bound);
		widest_two_take(&widest, bound);
	}
	return add_ends(widest.first, widest.second);
}

int align_job(struct alignment *job)
{
	struct roster roster = { .job = job };
	int status = match_calls(&roster);

	if (!status && job->meeting_count)
		status = chain_hosts(&roster) ?: settle_conflicts(&roster);
	if (!status && job->is_trial &&
	    (job->contradictory || job->conflicts_left))
		status = 1;
	if (!status && job->meeting_count)
		status = blame_ranks(&roster);
	free(roster.players);
	return status;
}
