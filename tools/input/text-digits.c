// SPDX-License-Identifier: MIT
/* Tell from the digits of an input's times how fine they are. */
#include "text-digits.h"

/* A writer that trims zeros hardly gives this many times one length. */
#define FIXED_RUN 30

/* The decimals of a number, or of the seconds of a date. */
static struct slice decimals_of(const struct stamp *stamp)
{
	struct slice text = stamp->dates ? stamp->seconds : stamp->text;
	const char *p = skip_digits(text.start + 1, text.end);

	if (stamp->dates && p - text.start > 2)
		p = text.start + 2;
	if (p < text.end && (stamp->dates ? !is_digit(*p) : !is_alpha(*p)))
		p++;
	return (struct slice){ p, skip_digits(p, text.end) };
}

void digits_start_run(struct digits *digits, struct slice row,
		      const struct stamp *stamp, int layout)
{
	struct slice decimals = decimals_of(stamp);
	const char *end = stamp->text.end;
	int64_t step = stamp->scale - (int64_t)slice_length(decimals);
	int64_t exponent = 0;

	if (!stamp->dates && decimals.end < end)
		decimal_parse(decimals.end + 1 + (decimals.end[1] == '+'), end,
			      0, &exponent);
	if (__builtin_add_overflow(step, exponent, &step) || step < 0)
		step = 0;
	digits->length = slice_length(stamp->text);
	digits->layout = layout;
	digits->step = step < SCALE_SECONDS ? (int)step : SCALE_SECONDS;
	digits->had_more = end < row.end;
	digits->steps[layout] |= 1U << digits->step;
	if (drop_char(&decimals, '0'))
		digits->padded |= 1U << digits->step;
}

/*
 * Trimming takes N digits off one time in 10^N. If many more than that are so much
 * coarser than the finest, then a second writer has made them.
 */
static bool is_common(const struct digits *digits, int step, int finest)
{
	uint64_t total = 0;

	for (int i = 0; i <= SCALE_SECONDS; i++)
		total += digits->counts[i];
	return digits->counts[step] >
	       3 + 3 * total / decimal_power(step - finest);
}

uint64_t digits_resolution(const struct digits *digits)
{
	int coarsest = 0, finest = SCALE_SECONDS;

	for (int i = 0; i < DIGITS_LAYOUTS; i++) {
		int step;

		if (!digits->steps[i])
			continue;
		step = __builtin_ctz(digits->steps[i]);
		coarsest = step > coarsest ? step : coarsest;
		finest = step < finest ? step : finest;
	}
	/* Python writes 2.0, although it trims other zeros. */
	for (int step = coarsest + 1; step <= SCALE_SECONDS && step > finest;
	     step++)
		if ((digits->padded >> step & 1 && step != SCALE_SECONDS - 1) ||
		    is_common(digits, step, finest))
			coarsest = step;
	return coarsest ? decimal_power(coarsest) : 0;
}

bool digits_are_missing(const struct digits *digits, struct slice text)
{
	return slice_length(text) < digits->length &&
	       (digits->had_more || digits->padded >> digits->step & 1 ||
		(digits->counts[digits->step] >= FIXED_RUN &&
		 __builtin_popcount(digits->steps[digits->layout]) == 1));
}
