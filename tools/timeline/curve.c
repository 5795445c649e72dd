// SPDX-License-Identifier: MIT
/*
 * Reconstruct the monotonic clock between two samples.
 *
 * The quantity that we follow is the lead: monotonic minus raw. Its slope is
 * positive when NTP makes monotonic run fast, and is constant except at a knee,
 * where NTP changes the frequency. Each sample gives the lead and its slope, and
 * so a tangent. The later sample also tells how many knees there were, and when
 * the latest event came.
 *
 * With no knee, the lead runs straight from a to b. With one, it follows a's
 * tangent and then b's, so the knee is where the two tangents cross.
 *
 *	lead                     _ b
 *	 ^                  _ -
 *	 |             _ -
 *	 |  a--------k
 *	 +--------------------------> raw
 *
 * The knee's event is dated a little later than that. The kernel reads the counter
 * for the knee, then shows its readers the new slope, and then calls the module.
 * So from the crossing to the event, a reader may have got either tangent. The
 * miss, which is how far apart the tangents are at a given time, bounds the error
 * there. If the miss at the event is within the dither, then the crossing cannot
 * be told from the event, and the knee is placed at the event.
 *
 * With two knees, only the second, k2, has a known time. The lead left a's
 * tangent at some unknown k1, so it stayed inside the triangle a, m, k2. We take
 * the chord from a to k2. The triangle's height, from m to k2, is the miss at k2,
 * which bounds the error.
 *
 *	lead                k2--------b
 *	 ^             . '  /|
 *	 |        . '      / | miss
 *	 |   . '          /  |
 *	 |  a------------k1..m
 *	 +--------------------------> raw
 *
 * A poll dates no knee. If it has found a change, we allow for two knees at any
 * times since the poll before. The lead then went from one tangent to the other
 * in a straight line, so the greater miss at the two ends bounds the error.
 *
 * With three or more knees, the lead can have gone anywhere before the last one.
 * Only the kernel's limit on the slope bounds the error of the chord.
 *
 * Every bound also includes the kernel's dither; see dither_over() in span.h.
 */
#include "curve.h"

/* Slopes are fixed-point numbers with this many bits of fraction. */
#define SLOPE_SHIFT 48

/*
 * The kernel lets NTP change the tick by 10%, and its phase-locked loop adds up to
 * 12.5%, so the lead's slope is within 1/4 of zero. The lead therefore stays
 * within 1/8 of a stretch's length from its chord over that stretch.
 */
#define WORST_BEND_SHIFT 3

/* The slope of the lead at @snapshot. */
static wide_t slope_of(const struct rawclock_snapshot *snapshot)
{
	return ((wide_t)snapshot->mono_rate - snapshot->raw_rate) *
	       (1LL << SLOPE_SHIFT) / snapshot->raw_rate;
}

wide_t slew_over(const struct rawclock_snapshot *snapshot, wide_t ns)
{
	return ns ? slope_of(snapshot) * ns / (1LL << SLOPE_SHIFT) : 0;
}

wide_t dither_over(const struct rawclock_line *line, wide_t ns)
{
	return wide_abs(ns) / line->mult + 1;
}

/* The lead at @raw on the tangent of @sample. */
static wide_t lead_from(const struct sample *sample, wide_t raw)
{
	const struct rawclock_snapshot *snapshot = &sample->snapshot;

	return offset_of(snapshot, RAWCLOCK_MONOTONIC, RAWCLOCK_RAW) +
	       slew_over(snapshot, raw - snapshot->ns[RAWCLOCK_RAW]);
}

/* How far apart the tangents of the two samples are at @raw. */
static wide_t miss_at(const struct interval *in, wide_t raw)
{
	return wide_abs(lead_from(in->a, raw) - lead_from(in->b, raw));
}

static wide_t dither_in(const struct interval *in)
{
	return wide_max(dither_over(&in->a->line, in->to - in->from),
			dither_over(&in->b->line, in->to - in->from));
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

/* The raw time at which the two tangents cross. */
static wide_t crossing(const struct interval *in)
{
	wide_t turn = slope_of(&in->a->snapshot) - slope_of(&in->b->snapshot);
	wide_t gap = lead_from(in->b, in->from) - lead_from(in->a, in->from);

	if (!turn)
		return in->to;
	return wide_clamp(in->from + gap * (1LL << SLOPE_SHIFT) / turn,
			  in->from, in->to);
}

/* Fit one knee, whose event is dated @event. */
static void fit_dated(struct curve *curve, const struct interval *in,
		      wide_t event)
{
	struct bound usual = { dither_in(in), DOUBT_DISTANCE };
	wide_t miss = miss_at(in, event);
	bool late = miss > usual.ns;
	struct bound wider = { usual.ns + miss,
			       late ? DOUBT_UPDATE : DOUBT_DISTANCE };
	wide_t knee = late ? crossing(in) : event;

	if (knee > in->from && knee < event) {
		add_start(curve, in, usual);
		add(curve, knee, lead_from(in->b, knee), wider);
	} else {
		add_start(curve, in, wider);
	}
	add(curve, event, lead_from(in->b, event), usual);
}

/*
 * Fit knees that have no date but came before @last, with an error within @bound.
 * If the tangents do not cross in that time, take the chord.
 */
static void fit_undated(struct curve *curve, const struct interval *in,
			wide_t last, struct bound bound)
{
	wide_t knee = crossing(in);

	add_start(curve, in, bound);
	if (knee > in->from && knee < last)
		add(curve, knee, lead_from(in->b, knee), bound);
	add(curve, last, lead_from(in->b, last),
	    (struct bound){ dither_in(in), DOUBT_DISTANCE });
}

/* Fit one knee whose date a later step has overwritten. */
static void fit_overwritten(struct curve *curve, const struct interval *in)
{
	wide_t dither = dither_in(in);
	wide_t excess = miss_at(in, crossing(in)) - dither;
	struct bound bound = { 2 * dither, DOUBT_DISTANCE };

	if (excess > 0)
		bound = (struct bound){ bound.ns + excess, DOUBT_SLOPES };
	fit_undated(curve, in, in->to, bound);
}

/* Fit up to two knees that a poll has found by @last. */
static void fit_polled(struct curve *curve, const struct interval *in,
		       wide_t last)
{
	wide_t miss = wide_max(miss_at(in, in->from), miss_at(in, last));

	fit_undated(curve, in, last,
		    (struct bound){ 2 * dither_in(in) + miss, DOUBT_POLL });
}

/* Fit two or more knees. From the latest event on, the lead is b's tangent. */
static void fit_several(struct curve *curve, const struct interval *in,
			wide_t knees, bool last_is_knee)
{
	struct bound usual = { 2 * dither_in(in), DOUBT_DISTANCE };
	struct bound wider = { usual.ns, DOUBT_SLOPES };
	wide_t last = in->last_event;

	if (knees == 2 && last_is_knee && in->broken && in->birth < last) {
		/* The first knee is the birth, so both have a known time. */
		add_start(curve, in, usual);
		add(curve, in->birth, lead_from(in->a, in->birth), usual);
	} else if (knees == 2 && last_is_knee) {
		/* This is the triangle in the sketch at the top. */
		wider.ns += miss_at(in, last);
		add_start(curve, in, wider);
	} else {
		wider.ns += (last - in->from) >> WORST_BEND_SHIFT;
		add_start(curve, in, wider);
	}
	add(curve, last, lead_from(in->b, last), usual);
}

/*
 * Whether the tangents differ by more than dither, though no knee was counted.
 * An update that both steps the clocks and changes their slope counts only as a
 * step.
 */
static bool has_turned(const struct interval *in, wide_t dither)
{
	wide_t first = miss_at(in, in->from), last = miss_at(in, in->to);

	return wide_abs(first - last) > dither + 2 || first > dither + 2;
}

void curve_fit(struct curve *curve, const struct interval *in)
{
	bool last_is_knee = in->last_event > in->last_step ||
			    (in->broken && in->last_event == in->birth);
	wide_t dither = dither_in(in);
	wide_t knees = in->slopes;

	/*
	 * A birth is a knee too, because it brings a new multiplier. Each hidden
	 * step may have been another birth.
	 */
	if (in->broken)
		knees += 1 + in->hidden_steps;

	curve->count = 0;
	if (!knees && !has_turned(in, dither))
		/* A poll cannot tell the smallest change from the dither. */
		add_start(curve, in,
			  (struct bound){ in->polled ? dither : dither / 4 + 1,
					  DOUBT_DISTANCE });
	else if (in->polled && !in->broken && knees <= 2)
		fit_polled(curve, in, knees ? in->last_event : in->to);
	else if (knees > 1)
		fit_several(curve, in, knees, last_is_knee && !in->polled);
	else if (in->broken)
		fit_dated(curve, in, in->birth);
	else if (knees && last_is_knee)
		fit_dated(curve, in, in->last_event);
	else
		fit_overwritten(curve, in);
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
	       wide_share(curve->points[i + 1].lead - curve->points[i].lead,
			  raw - curve->points[i].raw,
			  curve->points[i + 1].raw - curve->points[i].raw);
}
