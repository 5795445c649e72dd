// SPDX-License-Identifier: MIT
/* What all readers do alike: read a number, refuse one, and suggest a clock. */
#include "common/macros.h"
#include "reader.h"

#define QUOTE_MAX 40

int reader_refuse(const struct reader *reader, struct slice text,
		  const char *why)
{
	char quote[QUOTE_MAX + 1] = "";
	const char *p = text.start;

	/* Control characters from the input must not reach the terminal. */
	for (int i = 0; i < QUOTE_MAX && p < text.end; i++, p++)
		quote[i] = (char)(*p >= ' ' && *p <= '~' ? *p : '?');
	return window_fail(&reader->window, text.start, "'%s%s' %s", quote,
			   p < text.end ? "..." : "", why);
}

int reader_judge_number(struct reader *reader, struct slice text,
			enum decimal_status status)
{
	if (status == DECIMAL_RANGE)
		return reader_refuse(reader, text,
				     "is too large for a timestamp");
	if (status == DECIMAL_MALFORMED)
		return reader_refuse(reader, text, "is not a number");
	if (reader->options.ticks)
		return reader_refuse(reader, text,
				     "is not a whole number of ticks");
	if (!reader->warned_of_rounding)
		window_warn(
			&reader->window, text.start,
			"warning: digits below a nanosecond are rounded off");
	reader->warned_of_rounding = true;
	return 0;
}

int reader_add_offset(struct reader *reader, struct item *item)
{
	for (int i = 0; item->kind != ITEM_BASE && i < item->count; i++) {
		struct stamp *stamp = &item->stamps[i];

		if (__builtin_add_overflow(stamp->value,
					   reader->options.input.offset,
					   &stamp->value))
			return reader_refuse(reader, stamp->text,
					     TIME_OUT_OF_RANGE);
	}
	return 1;
}

int reader_read_end(struct reader *reader, const struct stamp *stamp,
		    int64_t *end)
{
	int64_t length;

	if (reader_read_number(reader, stamp->duration, stamp->scale, &length))
		return -1;
	if (length <= 0)
		return 0;
	if (__builtin_add_overflow(stamp->value, length, end))
		return reader_refuse(reader, stamp->duration,
				     TIME_OUT_OF_RANGE);
	return 1;
}

static bool clue_allows(const struct clock_clue *clue, const char *clock)
{
	for (size_t i = 0; i < ARRAY_SIZE(clue->others); i++)
		if (clue->others[i] && !strcmp(clock, clue->others[i]))
			return true;
	return !strcmp(clock, clue->clock);
}

void reader_suggest_clock(struct reader *reader, const char *at,
			  const struct clock_clue *clue)
{
	const char *named = reader->options.clock;

	if (!reader->suggested_clock)
		reader->suggested_clock = clue->clock;
	if (!named || reader->warned_of_clock || clue_allows(clue, named))
		return;
	reader->warned_of_clock = true;
	window_warn(
		&reader->window, at,
		"warning: %s %s, not %s; unless the file was converted before, use --from %s",
		clue->evidence, clue->clock, named, clue->clock);
}
