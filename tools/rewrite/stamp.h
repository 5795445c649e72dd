/* SPDX-License-Identifier: MIT */
/*
 * One timestamp: read it, convert it, write it, or refuse it with its line.
 *
 * A scale says what the text counts: 10^scale nanoseconds, or with 0 ticks too.
 */
#ifndef STAMP_H
#define STAMP_H

#include "stream.h"

#define SCALE_MICROSECONDS 3
#define SCALE_SECONDS 9

/* Bytes in the stream's window. */
struct span {
	const char *start;
	const char *end;
};

int stamp_read(struct stream *s, struct span text, int scale, int64_t *value);

/* @hint follows the message if the value lies outside the log. */
int stamp_convert(struct stream *s, struct span text, const char *hint,
		  int64_t *value);

void stamp_write(struct stream *s, struct span text, int scale, int64_t value);

/* Refuse @text, quoted ahead of @why. Returns -1. */
int stamp_refuse(struct stream *s, struct span text, const char *why);

/* Whether the domain on @side has this usual name. */
bool stamp_domain_is(const struct stream *s, enum timeline_side side,
		     const char *name);

/* Warn that the file, by @evidence, names another clock than --from does. */
void stamp_doubt_clock(struct stream *s, const char *at, const char *evidence,
		       const char *clock);

#endif /* STAMP_H */
