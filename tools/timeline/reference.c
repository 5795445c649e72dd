// SPDX-License-Identifier: MIT
/* Choose the best exchanges of a log, and interpolate between them. */
#include "common/array.h"
#include "service.h"

/* With this limit on the fields of an exchange, no sum of a few overflows. */
#define TIME_MAX (1LL << 61)

/* Each of two counters may be off by NTP's tolerance. */
#define RATES_APART_PPM (2 * TOLERANCE_PPM)

/* Between the points @a and @b, the lead strays furthest from their chord in the middle. */
static struct estimate between(const struct reference_point *a,
			       const struct reference_point *b, wide_t raw)
{
	wide_t length = b->raw - a->raw, part = raw - a->raw;
	wide_t reach = 2 * wide_share(part, length - part, length);

	return (struct estimate){
		a->lead + wide_share((wide_t)b->lead - a->lead, part, length),
		a->error + wide_share(b->error - a->error, part, length) +
			reach * wander_ppm(length) / PPM + 1,
	};
}

/* The point at the other end of a steady run of some seconds from @edge, or @edge. */
static const struct reference_point *far_end(const struct reference_point *edge,
					     const struct reference_point *last)
{
	const struct reference_point *far = edge;
	int step = last > edge ? 1 : -1;

	while (far != last && !far->jump &&
	       far[step].generation == edge->generation &&
	       (far == edge || llabs(far[step].raw - edge->raw) <= LONG_GAP_NS))
		far += step;
	return far;
}

/* Go on from @edge to @raw, at the rate that the points from there to @last have shown. */
static struct estimate beyond(const struct reference_point *edge,
			      const struct reference_point *last, wide_t raw)
{
	const struct reference_point *far = far_end(edge, last);
	wide_t distance = wide_abs(raw - edge->raw);
	wide_t length = llabs(edge->raw - far->raw);
	wide_t blind = distance * RATES_APART_PPM / PPM;
	wide_t doubt =
		wide_share(edge->error + far->error, distance, length) +
		2 * distance * wander_ppm(wide_max(distance, length)) / PPM;

	if (!length || doubt >= blind)
		return (struct estimate){ edge->lead, edge->error + blind };
	return (struct estimate){
		edge->lead + wide_share((wide_t)edge->lead - far->lead,
					distance, length),
		edge->error + doubt + 1,
	};
}

static bool agrees(const struct reference_point *point, struct estimate guess)
{
	return wide_abs(guess.value - point->lead) <=
	       guess.error + point->error;
}

static bool is_needless(const struct reference_point *point,
			struct estimate guess)
{
	return !point->jump && guess.error <= point->error &&
	       agrees(point, guess);
}

static bool is_inner(const struct reference_point *point)
{
	return point[-1].generation == point[1].generation;
}

/* Drop each point of which its neighbours tell more than it does itself. */
static void drop_slow_points(struct reference *reference)
{
	struct reference_point *first = reference->points, *last = first;

	for (size_t i = 1; i < reference->count; i++) {
		*++last = reference->points[i];
		for (; last - first >= 2 && is_inner(last - 1) &&
		       is_needless(last - 1,
				   between(last - 2, last, last[-1].raw));
		     last--)
			last[-1] = *last;
	}
	while (first < last && first->generation == first[1].generation &&
	       is_needless(first, beyond(first + 1, last, first->raw)))
		first++;
	while (first < last && last->generation == last[-1].generation &&
	       is_needless(last, beyond(last - 1, first, last->raw)))
		last--;
	reference->count = last + 1 - first;
	memmove(reference->points, first, reference->count * sizeof(*first));
}

static void note_jump(struct reference_point *point, wide_t size)
{
	point->jump = (int64_t)wide_clamp(size, point->jump, TIME_MAX);
}

/* A server that is no recorder can be stepped. */
static void find_jumps(struct reference *reference)
{
	for (size_t i = 1; i < reference->count; i++) {
		struct reference_point *point = &reference->points[i];
		wide_t before = point->raw - point[-1].raw, after, miss;
		struct estimate guess =
			beyond(point - 1, point - 1, point->raw);

		if (point->generation == point[-1].generation &&
		    !agrees(point, guess))
			note_jump(point, wide_abs(guess.value - point->lead) +
						 guess.error);
		if (i + 1 == reference->count || !is_inner(point))
			continue;
		guess = between(point - 1, point + 1, point->raw);
		if (agrees(point, guess))
			continue;
		after = point[1].raw - point->raw;
		miss = wide_share(wide_abs(guess.value - point->lead) +
					  guess.error + point->error,
				  before + after, wide_min(before, after));
		note_jump(point, miss);
	}
}

/* Returns false if @note cannot be true. */
static bool point_of(const struct exchange_note *note,
		     struct reference_point *point)
{
	int64_t most, trips, slack;

	if (note->sent > TIME_MAX || note->length > TIME_MAX / 4 ||
	    note->received > 2 * TIME_MAX || note->epoch > 2 * TIME_MAX ||
	    wide_abs(note->held) > TIME_MAX / 4)
		return false;
	most = note->received - note->epoch - note->sent;
	trips = note->length - note->held;
	/* The lead changes a little while the exchange lasts. */
	slack = note->length / (2 * PPM / RATES_APART_PPM) + 1;
	*point = (struct reference_point){
		note->generation,
		note->sent + note->length / 2,
		most - trips / 2,
		.error = trips / 2 + slack,
	};
	return point->error >= 0;
}

/* With a new epoch the reference has the same clock, unless it has slept or booted anew. */
static bool continues(const struct reference_point *last, int64_t last_epoch,
		      const struct reference_point *next, int64_t epoch)
{
	return epoch == last_epoch ||
	       (epoch && last_epoch &&
		agrees(next, beyond(last, last, next->raw)));
}

static int take_exchanges(struct reference *reference,
			  const struct exchange_note *notes, size_t count)
{
	struct reference_point point;
	int64_t epoch = 0;

	for (const struct exchange_note *note = notes; count--; note++) {
		struct reference_point *last =
			reference->count ?
				&reference->points[reference->count - 1] :
				NULL;

		if (!point_of(note, &point) || (last && point.raw <= last->raw))
			continue;
		if (last && !continues(last, epoch, &point, note->epoch)) {
			last->jump = TIME_MAX;
			continue;
		}
		if (ARRAY_APPEND(reference->points, reference->count, point) ||
		    (note->epoch != epoch &&
		     ARRAY_APPEND(reference->epochs, reference->epoch_count,
				  note->epoch)))
			return -1;
		epoch = note->epoch;
	}
	reference->exchanges = reference->count;
	if (reference->count) {
		drop_slow_points(reference);
		find_jumps(reference);
	}
	return 0;
}

int reference_adopt(struct history *log, const struct exchange_note *notes,
		    size_t count)
{
	struct reference *reference = &log->reference;
	const struct log_origin *origin = &log->origin;

	for (size_t i = 0; i < origin->serving_count; i++)
		if (ARRAY_APPEND(reference->epochs, reference->epoch_count,
				 origin->serving[i]))
			return -1;
	if (!origin->serving_count && take_exchanges(reference, notes, count))
		return -1;
	if (reference->epoch_count)
		reference->dates.date = *reference->epochs;
	reference->is_used = reference->count || origin->serving_count;
	if (reference->is_used)
		log->axes |= AXIS_BIT(AXIS_UTC);
	return 0;
}

/* The index of the first point after @raw, or the count. */
static size_t search(const struct reference *reference, wide_t raw)
{
	size_t low = 0, high = reference->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (reference->points[middle].raw > raw)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

bool reference_time(const struct history *log, uint64_t generation, wide_t raw,
		    struct estimate *at)
{
	const struct reference_point *points = log->reference.points;
	size_t count = log->reference.count;
	size_t next = search(&log->reference, raw);
	bool before = next && points[next - 1].generation == generation;
	bool after = next < count && points[next].generation == generation;

	*at = (struct estimate){};
	if (before && after)
		*at = between(&points[next - 1], &points[next], raw);
	else if (before)
		*at = beyond(&points[next - 1], points, raw);
	else if (after)
		*at = beyond(&points[next], &points[count - 1], raw);
	at->value += raw;
	return before || after || log->origin.serving_count;
}

bool reference_date(const struct history *log, uint64_t generation, wide_t raw,
		    struct estimate *at)
{
	const struct reference_dates *dates = &log->reference.dates;
	wide_t since;

	if (!reference_time(log, generation, raw, at))
		return false;
	since = at->value - dates->time;
	at->value =
		dates->date + since + (wide_t)(dates->slope * (double)since);
	at->error += at->error * TOLERANCE_PPM / PPM + !!dates->slope;
	return true;
}

/* The largest jump of the points from the last before @from to the first after @to. */
static wide_t jump_near(const struct reference *reference, wide_t from,
			wide_t to)
{
	size_t first = search(reference, from), last = search(reference, to);
	wide_t jump = 0;

	for (size_t i = first - !!first; i <= last && i < reference->count; i++)
		jump = wide_max(jump, reference->points[i].jump);
	return jump;
}

/* The reference's clock has stood still then, and its askers may not have noticed. */
static bool has_slept(const struct history *log, const struct span *span)
{
	return log->origin.serving_count &&
	       span->start[RAWCLOCK_BOOTTIME] -
			       span->start[RAWCLOCK_MONOTONIC] !=
		       offset_of(&log->samples.bases->snapshot,
				 RAWCLOCK_BOOTTIME, RAWCLOCK_MONOTONIC);
}

bool reference_add_utc(const struct history *log, struct span *span)
{
	wide_t from = span->start[RAWCLOCK_RAW], to = span->end[RAWCLOCK_RAW];
	uint64_t generation = span->line->generation;
	struct estimate first, last;
	wide_t error;

	if (has_slept(log, span) ||
	    !reference_date(log, generation, from, &first) ||
	    !reference_date(log, generation, to, &last))
		return false;
	error = wide_max(first.error, last.error) +
		jump_near(&log->reference, from, to);
	if (log->reference.count)
		error += wander_over(to - from);
	span->axes |= AXIS_BIT(AXIS_UTC);
	span->start[AXIS_UTC] = first.value;
	span->end[AXIS_UTC] = last.value;
	span->own[AXIS_UTC] = (struct bound){ error, DOUBT_REFERENCE };
	return true;
}
