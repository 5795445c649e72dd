/* SPDX-License-Identifier: MIT */
/* What the reader and the decoder of Chrome traces share, besides the scanner. */
#ifndef FORMATS_CHROME_H
#define FORMATS_CHROME_H

#include <limits.h>

#include "chrome-scan.h"
#include "reader.h"

/**
 * struct outline - what a trace says about itself, outside its events
 * @base_member: the first member that states a base, or NULL
 * @base: its value in nanoseconds
 * @names_monotonic: Chrome's name for the clock is that of CLOCK_MONOTONIC
 * @names_other: it is another name
 * @has_rank: it states a rank
 * @rank: that rank
 * @host: the name of the host, or ""
 */
struct outline {
	const struct member *base_member;
	int64_t base;
	bool names_monotonic;
	bool names_other;
	bool has_rank;
	int64_t rank;
	char host[HOST_NAME_MAX + 1];
};

extern const struct decoder_ops chrome_decoder;

/* Whether a trace starts at the offset @at, perhaps after some other text. */
bool chrome_recognise(struct window *w, size_t at);

/* Refuse the trace at @start if there is such text. Returns 0, or -1. */
int chrome_refuse_wrapped(struct window *w, size_t start);

/* What the trace has said so far. */
const struct outline *chrome_outline(const struct reader *reader);

/* Add to @outline what the member @find says. */
void outline_add(struct outline *outline, const struct window *w,
		 const struct find *find);

/*
 * Fill in @outline, which starts as zeros. This reads until it has found a base
 * before the events, or else to the end. Returns 0, or -1.
 */
int chrome_look_ahead(struct reader *reader, struct outline *outline);

/*
 * Add to @item, which has its ts, a stamp for each known time in the args of the
 * event @find. Unless *@warned, warn of another number there that looks like a
 * time, and set it. Returns 0, or -1.
 */
int chrome_read_args(struct reader *reader, const struct find *find,
		     struct item *item, bool *warned);

/*
 * Add the stamp @text to @item, with the base added, unless it is 0 and
 * @zero_is_none. Returns 0, or -1.
 */
static inline int chrome_add_stamp(struct reader *reader, struct item *item,
				   struct slice text, int scale,
				   bool zero_is_none)
{
	int64_t value;

	if (reader_read_number(reader, text, scale, &value))
		return -1;
	if (zero_is_none && !value)
		return 0;
	if (__builtin_add_overflow(value, reader->base, &value))
		return reader_refuse(reader, text, TIME_OUT_OF_RANGE);
	item->stamps[item->count++] =
		(struct stamp){ text, .value = value, .scale = scale };
	return 0;
}

#endif /* FORMATS_CHROME_H */
