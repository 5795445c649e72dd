// SPDX-License-Identifier: MIT
/*
 * Follow UTC through a clock log, by the notes of the host's time service.
 *
 * Realtime is a poor base for that, because the service slews and steps it in
 * between two notes. Raw is left alone, so UTC minus raw changes only with the
 * counter's own frequency error, which is nearly constant. We therefore
 * interpolate that difference, and its error bound, from one note to the next.
 *
 * Raw stands still during a suspend, and has another frequency error on another
 * counter. So a note tells only about its own generation.
 */
#include <stdio.h>

#include "service.h"

void service_adopt(struct history *log, struct service_note *notes,
		   size_t count)
{
	size_t kept = 0;

	log_vet_service(notes, count);
	for (size_t i = 0; i < count; i++)
		if (notes[i].bounded &&
		    (!kept || notes[i].raw > notes[kept - 1].raw))
			notes[kept++] = notes[i];
	log->service = notes;
	log->service_count = kept ? kept : count;
	if (kept)
		log->axes |= AXIS_BIT(AXIS_UTC);
}

static wide_t lead_of(const struct service_note *note)
{
	return (wide_t)note->realtime + note->offset - note->raw;
}

/* These two estimate UTC minus raw. */
static struct estimate extrapolate(const struct service_note *note, wide_t raw)
{
	wide_t drift = wide_abs(raw - note->raw) * TOLERANCE_PPM / PPM;

	return (struct estimate){ lead_of(note), note->error + drift };
}

static struct estimate interpolate(const struct service_note *a,
				   const struct service_note *b, wide_t raw)
{
	wide_t length = b->raw - a->raw, part = raw - a->raw;
	wide_t change = lead_of(b) - lead_of(a);
	struct estimate at = {
		lead_of(a) + wide_share(change, part, length),
		a->error + wide_share(b->error - a->error, part, length) +
			wander_over(length),
	};

	/* If both notes cannot be right, as at a leap second, either may hold. */
	if (wide_abs(change) > extrapolate(a, b->raw).error + b->error)
		at.error += wide_abs(change);
	return at;
}

/* The index of the first note after @raw, or the count. */
static size_t search(const struct history *log, wide_t raw)
{
	size_t low = 0, high = log->service_count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (log->service[middle].raw > raw)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

/* Returns false if @generation has no note. */
static bool estimate_at(const struct history *log, uint64_t generation,
			wide_t raw, struct estimate *at)
{
	const struct service_note *notes = log->service;
	size_t next = search(log, raw);
	bool before = next && notes[next - 1].generation == generation;
	bool after = next < log->service_count &&
		     notes[next].generation == generation;

	if (before && after)
		*at = interpolate(&notes[next - 1], &notes[next], raw);
	else if (before || after)
		*at = extrapolate(&notes[next - before], raw);
	return before || after;
}

/* With no note to go by, realtime stands in for UTC, and has no bound. */
static void add_uncorrected(struct span *span, enum doubt doubt)
{
	if (span->axes & AXIS_BIT(RAWCLOCK_REALTIME))
		span->axes |= AXIS_BIT(AXIS_UTC);
	span->start[AXIS_UTC] = span->start[RAWCLOCK_REALTIME];
	span->end[AXIS_UTC] = span->end[RAWCLOCK_REALTIME];
	span->own[AXIS_UTC] = BOUND_NONE(doubt);
}

void service_add_utc(const struct history *log, struct span *span)
{
	wide_t from = span->start[RAWCLOCK_RAW], to = span->end[RAWCLOCK_RAW];
	/* A span that lacks the cycles may belong to an unknown generation. */
	bool is_known = span->axes & AXIS_BIT(AXIS_CYCLES);
	uint64_t generation = span->line->generation;
	struct estimate first, last;

	if (log->reference.is_used) {
		if (!is_known || !reference_add_utc(log, span))
			add_uncorrected(span, DOUBT_REFERENCE);
		return;
	}
	if (!is_known || !estimate_at(log, generation, from, &first) ||
	    !estimate_at(log, generation, to, &last)) {
		add_uncorrected(span, DOUBT_SERVICE);
		return;
	}
	span->axes |= AXIS_BIT(AXIS_UTC);
	span->start[AXIS_UTC] = from + first.value;
	span->end[AXIS_UTC] = to + last.value;
	span->own[AXIS_UTC] = (struct bound){
		wide_max(first.error, last.error) + wander_over(to - from),
		DOUBT_SERVICE,
	};
}

char *service_describe(const struct history *log, char text[SERVICE_TEXT_SIZE])
{
	const struct service_note *notes = log->service;
	wide_t least = INT64_MAX, most = INT64_MIN;
	bool vetted = false;

	for (size_t i = 0; i < log->service_count; i++) {
		vetted |= notes[i].vetted;
		least = wide_min(least, notes[i].offset);
		most = wide_max(most, notes[i].offset);
	}
	if (!log->service_count)
		snprintf(text, SERVICE_TEXT_SIZE, "no time service was noted");
	else if (!notes->bounded && vetted)
		snprintf(
			text, SERVICE_TEXT_SIZE,
			"the time service states no error: it writes 0 into the kernel's maxerror, as systemd-timesyncd and phc2sys do");
	else if (!notes->bounded)
		snprintf(text, SERVICE_TEXT_SIZE,
			 "%s never stated a synchronised time",
			 service_source_name(notes));
	else
		snprintf(text, SERVICE_TEXT_SIZE,
			 "%s corrects realtime by %+.6f to %+.6f s",
			 service_source_name(notes),
			 (double)least / NSEC_PER_SEC,
			 (double)most / NSEC_PER_SEC);
	return text;
}
