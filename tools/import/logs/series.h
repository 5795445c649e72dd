/* SPDX-License-Identifier: MIT */
/*
 * A series is the numbers that stand in one place of each row: at its start, in a
 * column or under a key. Such numbers rarely name their unit, and at the start of
 * a row they may be no timestamps at all, as in "2 probes sent". Both questions
 * are settled by the clock log and by the numbers that came before.
 */
#ifndef IMPORT_LOGS_SERIES_H
#define IMPORT_LOGS_SERIES_H

#include "logs.h"

#define SCALE_UNKNOWN (-1)

#define DAY_NS 86400000000000ULL

/**
 * struct series - what the timestamps so far were like; it starts as zeros
 * @started: there has been a timestamp, so the rest is valid
 * @unix_time: they are Unix times
 * @point: the latest one that was judged has decimals
 * @decimals: how many
 * @scale: its unit
 * @value: its value
 * @low: a number of that look is taken without judgement if it is at least this
 * @width: and exceeds that by less than this
 */
struct series {
	bool started;
	bool unix_time;
	bool point;
	long decimals;
	int scale;
	int64_t value;
	int64_t low;
	uint64_t width;
};

/**
 * struct candidate - a number that may be the next of a series
 * @number: the number
 * @named_scale: the unit that its title or key names, or SCALE_UNKNOWN
 * @certain: it stands where nothing but a timestamp can
 * @alone: no text follows it
 * @moved: it stands otherwise than the last timestamp did, for example indented
 */
struct candidate {
	struct number number;
	int named_scale;
	bool certain;
	bool alone;
	bool moved;
};

static inline uint64_t time_distance(int64_t a, int64_t b)
{
	return a > b ? (uint64_t)a - (uint64_t)b : (uint64_t)b - (uint64_t)a;
}

/* Whether @number, in some unit, is a time from 2001 to 2039 and not a round size. */
bool number_is_unix_time(const struct number *number);

/* If @number is near the one before, read it into @stamp. */
static inline bool series_continues(const struct series *s,
				    const struct number *number,
				    struct stamp *stamp)
{
	if (number->point != s->point ||
	    number_parse(number, s->scale, &stamp->value) ||
	    (uint64_t)stamp->value - (uint64_t)s->low >= s->width)
		return false;
	stamp_set_number(stamp, number->text, s->scale);
	return true;
}

/*
 * The same for the digits that @text starts with, in one pass. Returns their end,
 * or NULL. The caller must check what follows them.
 */
static inline const char *series_scan(const struct series *s, struct slice text,
				      struct stamp *stamp)
{
	const char *end = decimal_scan(text.start, text.end, s->point, s->scale,
				       &stamp->value);

	if (!end || (uint64_t)stamp->value - (uint64_t)s->low >= s->width)
		return NULL;
	stamp_set_number(stamp, (struct slice){ text.start, end }, s->scale);
	return end;
}

/* Returns 1 if @c is a timestamp, which is then in @stamp, 0 if not, or -1. */
int series_read(struct import *in, struct series *s, const struct candidate *c,
		struct stamp *stamp);

/* Whether @number, in some unit that it may have, could be a time of the input. */
bool series_could_start(const struct import *in, const struct number *number,
			int named_scale);

/* The words that follow a number for which that is not so. */
const char *series_doubt(const struct import *in);

#endif /* IMPORT_LOGS_SERIES_H */
