/* SPDX-License-Identifier: MIT */
/*
 * A time with three decimals may be off by a millisecond, unless its writer has
 * only trimmed the zeros of a finer one. The other times of the input tell which.
 * They also tell whether the last one is cut off.
 *
 * Times that follow each other mostly have one length and one layout. Such a run is
 * only counted, and just its first time is looked at.
 */
#ifndef INPUT_TEXT_DIGITS_H
#define INPUT_TEXT_DIGITS_H

#include "item.h"

/* One for each layout of a date, and then one for each unit of a number. */
#define DIGITS_DATE_LAYOUTS 64
#define DIGITS_LAYOUTS (DIGITS_DATE_LAYOUTS + SCALE_SECONDS + 1)

/**
 * struct digits - how the times so far were written; it starts as zeros
 * @length: the length of those of the latest run
 * @layout: their layout
 * @step: their last digit counts 10^@step nanoseconds
 * @had_more: the row of the first of them went on after its time
 * @counts: for each step, how many times had it
 * @padded: a bit for each step with which the decimals of a time ended in 0
 * @steps: for each layout, a bit for each step that it had
 */
struct digits {
	size_t length;
	int layout;
	int step;
	bool had_more;
	uint64_t counts[SCALE_SECONDS + 1];
	unsigned int padded;
	uint16_t steps[DIGITS_LAYOUTS];
};

/* For digits_note(). */
void digits_start_run(struct digits *digits, struct slice row,
		      const struct stamp *stamp, int layout);

/* Take note of the @stamp of @row. */
static inline void digits_note(struct digits *digits, struct slice row,
			       const struct stamp *stamp)
{
	int layout = stamp->dates ? stamp->layout :
				    DIGITS_DATE_LAYOUTS + stamp->scale;

	if (slice_length(stamp->text) != digits->length ||
	    layout != digits->layout)
		digits_start_run(digits, row, stamp, layout);
	digits->counts[digits->step]++;
}

/* The nanoseconds to which the coarsest times are rounded; 0 if that is 1. */
uint64_t digits_resolution(const struct digits *digits);

/* Whether the time @text, at which the input breaks off, is evidently cut short. */
bool digits_are_missing(const struct digits *digits, struct slice text);

#endif /* INPUT_TEXT_DIGITS_H */
