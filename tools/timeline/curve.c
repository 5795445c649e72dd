// SPDX-License-Identifier: MIT
/*
 * Monotonic against raw between two samples. Each sample gives a point and a
 * slope, and the later one also the time of the latest event. That settles one
 * knee exactly, bounds two, and leaves three or more to the kernel's limit.
 */
#include "interval.h"

#define SLOPE_SHIFT 48

/* Slopes stay within 1/8 of raw's, so a curve is within 1/16 of its chord. */
#define WORST_BEND_SHIFT 4

/* Monotonic's slope less raw's, in fixed point. */
static wide_t slope_of(const struct rawclock_snapshot *snapshot)
{
	return ((wide_t)snapshot->mono_rate - snapshot->raw_rate) *
	       (1LL << SLOPE_SHIFT) / snapshot->raw_rate;
}

wide_t slew_over(const struct rawclock_snapshot *snapshot, wide_t ns)
{
	return slope_of(snapshot) * ns / (1LL << SLOPE_SHIFT);
}

wide_t dither_over(const struct rawclock_line *line, wide_t ns)
{
	return wide_abs(ns) / line->mult + 1;
}

/* The lead at @raw, had the slope of @sample held until then. */
static wide_t lead_from(const struct sample *sample, wide_t raw)
{
	const struct rawclock_snapshot *snapshot = &sample->snapshot;

	return offset_of(snapshot, RAWCLOCK_MONOTONIC, RAWCLOCK_RAW) +
	       slew_over(snapshot, raw - snapshot->ns[RAWCLOCK_RAW]);
}

/* How far the two samples' slopes miss each other at @raw. */
static wide_t miss_at(const struct interval *in, wide_t raw)
{
	return wide_abs(lead_from(in->a, raw) - lead_from(in->b, raw));
}

static wide_t dither_in(const struct interval *in)
{
	return wide_max(dither_over(&in->a->line, in->to - in->from),
			dither_over(&in->b->line, in->to - in->from));
}

/* @usual, unless the slopes miss each other at @raw by more than dither. */
static struct bound checked(const struct interval *in, wide_t raw, wide_t usual)
{
	wide_t excess = miss_at(in, raw) - dither_in(in);

	if (excess <= 0)
		return (struct bound){ usual, DOUBT_DISTANCE };
	return (struct bound){ usual + excess, DOUBT_SLOPES };
}

static void add(struct curve *curve, wide_t raw, wide_t lead,
		struct bound bound)
{
	curve->points[curve->count].raw = raw;
	curve->points[curve->count].lead = lead;
	curve->points[curve->count++].bound = bound;
}

static void add_start(struct curve *curve, const struct interval *in,
		      struct bound bound)
{
	add(curve, in->from, lead_from(in->a, in->from), bound);
}

static void fit_knee(struct curve *curve, const struct interval *in,
		     wide_t knee, wide_t usual)
{
	bool early = knee - in->from < in->to - knee;
	struct bound bound = checked(in, knee, usual);

	add_start(curve, in, bound);
	add(curve, knee, lead_from(early ? in->a : in->b, knee), bound);
}

/* Where the two slopes meet: the knee, when a later step hides its time. */
static wide_t crossing(const struct interval *in)
{
	wide_t turn = slope_of(&in->a->snapshot) - slope_of(&in->b->snapshot);
	wide_t gap = lead_from(in->b, in->from) - lead_from(in->a, in->from);

	if (!turn)
		return in->to;
	return wide_clamp(in->from + gap * (1LL << SLOPE_SHIFT) / turn,
			  in->from, in->to);
}

/* From the latest event on, the later sample's slope holds. */
static void fit_several(struct curve *curve, const struct interval *in,
			wide_t knees, bool last_is_knee)
{
	struct bound usual = { 2 * dither_in(in), DOUBT_DISTANCE };
	struct bound wider = { usual.ns, DOUBT_SLOPES };
	wide_t last = in->last_event;

	if (knees == 2 && last_is_knee && in->broken && in->birth < last) {
		add_start(curve, in, usual);
		add(curve, in->birth, lead_from(in->a, in->birth), usual);
	} else if (knees == 2 && last_is_knee) {
		/* It left the first slope at some time, straight for @last. */
		wider.ns += miss_at(in, last);
		add_start(curve, in, wider);
	} else {
		wider.ns += (last - in->from) >> WORST_BEND_SHIFT;
		add_start(curve, in, wider);
	}
	add(curve, last, lead_from(in->b, last), usual);
}

/* An update that both steps and turns the clocks counts as one event. */
static bool has_turned(const struct interval *in)
{
	return wide_abs(miss_at(in, in->from) - miss_at(in, in->to)) >
		       dither_in(in) + 2 ||
	       miss_at(in, in->from) > dither_in(in) + 2;
}

void curve_fit(struct curve *curve, const struct interval *in)
{
	bool last_is_knee = in->last_event > in->last_step ||
			    (in->broken && in->last_event == in->birth);
	wide_t dither = dither_in(in);
	wide_t knees = in->slopes;

	/* A new generation has a new multiplier; any hidden step may be one. */
	if (in->broken)
		knees += 1 + in->hidden_steps;

	curve->count = 0;
	if (knees > 1)
		fit_several(curve, in, knees, last_is_knee);
	else if (in->broken)
		fit_knee(curve, in, in->birth, dither);
	else if (knees && last_is_knee)
		fit_knee(curve, in, in->last_event, dither);
	else if (knees || has_turned(in))
		fit_knee(curve, in, crossing(in), 2 * dither);
	else
		add_start(curve, in,
			  (struct bound){ dither / 4 + 1, DOUBT_DISTANCE });
	add(curve, in->to, lead_from(in->b, in->to), (struct bound){ 0 });
}

wide_t curve_at(const struct curve *curve, wide_t raw, struct bound *bound)
{
	int i = 0;

	while (i + 2 < curve->count && curve->points[i + 1].raw <= raw)
		i++;
	if (bound)
		*bound = curve->points[i].bound;
	if (raw >= curve->points[curve->count - 1].raw)
		return curve->points[curve->count - 1].lead;
	return curve->points[i].lead +
	       share(curve->points[i + 1].lead - curve->points[i].lead,
		     raw - curve->points[i].raw,
		     curve->points[i + 1].raw - curve->points[i].raw);
}
