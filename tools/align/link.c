// SPDX-License-Identifier: MIT
/*
 * What the meetings of two hosts say of their clocks.
 *
 * The estimate is a line through the differences of the calls' ends. It is made of
 * medians, so a few odd ends do not bend it.
 *
 * The interval trusts no line. Each pair limits the correction at its own time, and
 * the limit loosens with the distance from there, as far as the clocks can wander. The
 * interval is the widest that these limits leave open at any time near a pair.
 */
#include <stdlib.h>

#include "team.h"

#define SAMPLES_MAX 384
#define FIT_ROUNDS 4
#define BINS_MAX 16384

/* A drift is believed only from this many samples. */
#define DRIFT_SAMPLES 9

/* NCCL's ranks may end this far apart, even if they always do so in the same order. */
#define END_BIAS_NS 15000

/* The interval holds this far to each side of a pair. */
#define REACH_NS 1000000000

/* How far the first host's end of a pair is ahead, at a time of the second host. */
struct end_gap {
	int64_t time;
	int64_t value;
};

/* The two calls of a pair, by their hosts, and whether each waits for the other. */
struct sides {
	const struct call *first;
	const struct call *second;
	bool first_waits;
	bool second_waits;
};

static struct sides sides_of(const struct player *player,
			     const struct call *call, size_t host)
{
	const struct player *leader = player->leader;
	bool waits = waits_for(player, leader),
	     awaited = waits_for(leader, player);

	if (player->input->host == host)
		return (struct sides){ partner_of(player, call), call, awaited,
				       waits };
	return (struct sides){ call, partner_of(player, call), waits, awaited };
}

static int compare_times(const void *first, const void *second)
{
	const struct end_gap *a = first, *b = second;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return (a->value > b->value) - (a->value < b->value);
}

static int compare_numbers(const void *first, const void *second)
{
	const int64_t *a = first, *b = second;

	return (*a > *b) - (*a < *b);
}

/* The median of how far the @points lie above @line, with or without its sign. */
static int64_t median_above(const struct end_gap *points, size_t count,
			    const struct correction *line, bool has_sign)
{
	int64_t values[SAMPLES_MAX];

	for (size_t i = 0; i < count; i++) {
		values[i] =
			points[i].value - correction_at(line, points[i].time);
		values[i] = has_sign ? values[i] : llabs(values[i]);
	}
	qsort(values, count, sizeof(*values), compare_numbers);
	return values[(count - 1) / 2] +
	       (values[count / 2] - values[(count - 1) / 2]) / 2;
}

/*
 * Fit @line to the @points, with a slope below 1 in @steepest. Returns their usual
 * distance from it.
 */
static int64_t fit_line(struct correction *line, struct end_gap *points,
			size_t count, int steepest)
{
	struct correction tilted = *line;
	size_t third = count / 3;
	const struct end_gap *late = points + count - third;
	int64_t scatter, rise = 0, run;

	qsort(points, count, sizeof(*points), compare_times);
	line->value = median_above(points, count, line, true);
	scatter = median_above(points, count, line, false);
	if (count < DRIFT_SAMPLES)
		return scatter;
	run = late[third / 2].time - points[third / 2].time;
	/* A median of tilted points is not at their median time, so fit what is left. */
	for (int round = 0; round < FIT_ROUNDS; round++) {
		rise += median_above(late, third, &tilted, true) -
			median_above(points, third, &tilted, true);
		if (llabs(rise) >= run / steepest)
			return scatter;
		tilted.slope = (double)rise / (double)run;
	}
	tilted.value = median_above(points, count, &tilted, true);
	/* The run is long enough to show a drift only if that stands out. */
	if (llabs(rise) <=
	    STAMP_NOISE_NS + 3 * median_above(points, count, &tilted, false))
		return scatter;
	*line = tilted;
	return median_above(points, count, line, false);
}

/* The kind whose ends agree best comes first. */
static int quality_of(const struct player *player)
{
	if (player->kind == SERIES_GLOO)
		return 0;
	return player->kind >= SERIES_SEND ? 1 : 2;
}

static void estimate(struct link *link, struct player *const *players,
		     size_t count, size_t host)
{
	size_t total = 0, taken = 0, stride, skip = 0;
	struct end_gap points[SAMPLES_MAX];
	int best = 0;

	for (size_t i = 0; i < count; i++)
		best = (int)greatest(best, quality_of(players[i]));
	for (size_t i = 0; i < count; i++)
		total += quality_of(players[i]) == best ? players[i]->count : 0;
	stride = total / SAMPLES_MAX + 1;
	for (size_t i = 0; i < count; i++) {
		const struct player *player = players[i];
		size_t at = least((int64_t)skip, (int64_t)player->count);

		if (quality_of(player) != best)
			continue;
		/* The first player must give a sample, whichever calls it has paired. */
		for (; at < player->count && taken < SAMPLES_MAX; at++) {
			struct sides pair;

			if (!player->calls[at].meeting)
				continue;
			pair = sides_of(player, &player->calls[at], host);
			points[taken++] =
				(struct end_gap){ pair.second->end,
						  pair.first->end -
							  pair.second->end };
			at += stride - 1;
		}
		skip = at - least((int64_t)at, (int64_t)player->count);
	}
	/* Ends that need not agree can show a drift by chance, which must do no harm. */
	link->precision =
		END_BIAS_NS + 4 * fit_line(&link->line, points, taken,
					   best < 2 ? ALIGN_WANDER : DRIFT_MAX);
	if (best < 2)
		link->precision = ALIGN_OPEN;
}

/*
 * The tightest limits of the pairs in a stretch of time, less the line. The nearest
 * stretch that has a pair is @distance stretches away.
 */
struct limits {
	int64_t low;
	int64_t high;
	int64_t distance;
};

static void add_limits(struct link *link, const struct player *player,
		       size_t host, struct limits *bins, int64_t width)
{
	int64_t slack = slack_between(player, player->leader);
	const struct correction *line = &link->line;
	double per_bin = 1 / (double)width;

	for (size_t i = 0; i < player->count; i++) {
		const struct call *call = &player->calls[i];
		int64_t start, end;
		struct sides pair;
		struct limits *bin;

		if (!call->meeting)
			continue;
		link->count++;
		pair = sides_of(player, call, host);
		start = pair.second->start;
		end = pair.second->end;
		bin = &bins[(size_t)((double)(end - line->first) * per_bin)];
		bin->distance = 0;
		if (pair.second_waits)
			bin->low = greatest(bin->low,
					    pair.first->start - end - slack -
						    correction_at(line, end));
		bin = &bins[(size_t)((double)(start - line->first) * per_bin)];
		bin->distance = 0;
		if (pair.first_waits)
			bin->high = least(bin->high,
					  pair.first->end - start + slack -
						  correction_at(line, start));
	}
}

static void loosen(struct limits *bin, const struct limits *neighbour,
		   int64_t wander)
{
	bin->low = greatest(bin->low, neighbour->low - wander);
	bin->high = least(bin->high, neighbour->high + wander);
	bin->distance = least(bin->distance, neighbour->distance + 1);
}

static void find_interval(struct link *link, struct limits *bins, size_t count,
			  int64_t width)
{
	int64_t wander = width / ALIGN_WANDER + 1;

	if (link->precision == ALIGN_OPEN)
		wander += llabs((int64_t)(link->line.slope * (double)width));
	for (size_t i = 1; i < count; i++)
		loosen(&bins[i], &bins[i - 1], wander);
	for (size_t i = count - 1; i--;)
		loosen(&bins[i], &bins[i + 1], wander);
	link->low = ALIGN_OPEN;
	link->high = -ALIGN_OPEN;
	for (size_t i = 0; i < count; i++) {
		link->is_contradictory |= bins[i].low - bins[i].high >
					  2 * wander + STAMP_NOISE_NS;
		if (bins[i].distance > REACH_NS / width + 1)
			continue;
		link->low = least(link->low, bins[i].low - wander);
		link->high = greatest(link->high, bins[i].high + wander);
	}
}

int link_hosts(struct link *link, struct player *const *players, size_t count,
	       size_t host)
{
	int64_t length = link->line.last - link->line.first;
	/* A bin is so short that the clocks hardly wander within it. */
	size_t bin_count =
		least(length / (100 * ALIGN_WANDER) + 1, BINS_MAX) + 1;
	int64_t width = length / (int64_t)(bin_count - 1) + 1;
	struct limits *bins = calloc(bin_count, sizeof(*bins));

	if (!bins)
		return -1;
	estimate(link, players, count, host);
	for (size_t i = 0; i < bin_count; i++)
		bins[i] = (struct limits){ -ALIGN_OPEN, ALIGN_OPEN, BINS_MAX };
	for (size_t i = 0; i < count; i++)
		add_limits(link, players[i], host, bins, width);
	find_interval(link, bins, bin_count, width);
	free(bins);
	return 0;
}
