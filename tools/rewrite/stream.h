/* SPDX-License-Identifier: MIT */
/*
 * What the formats share: a window on the input, which is copied to the output
 * except where a format replaces part of it.
 *
 * A function that returns int gives 0, or -1 after a message.
 */
#ifndef STREAM_H
#define STREAM_H

#include "rewrite.h"

#define STREAM_BLOCK (REWRITE_MAX / 32)
#define UTF8_BOM "\xef\xbb\xbf"

/* Each is given once at most. */
enum warning {
	WARNING_ROUNDED,
	WARNING_CLOCK,
	WARNING_UNITS,
	WARNING_EMBEDDED,
	WARNING_RETURN,
};

/**
 * struct stream - a rewrite in progress
 * @job: the caller's
 * @format: as far as it is known
 * @from_ticks: the input counts ticks
 * @to_ticks: the output does
 * @ended: the input has no more bytes
 * @looking_ahead: nothing is written yet
 * @failed: a write failed
 * @warned: a bit for each enum warning
 * @stamps: how many values were converted
 * @offset: the bytes before the window
 * @lines: the newlines before the window
 * @next: the first byte of the window that is neither copied nor replaced
 * @end: the end of the bytes in the window
 * @pending: the bytes in @output
 * @output: waits to be written
 * @window: the input, with a spare byte to tell whether more follows
 */
struct stream {
	const struct rewrite_job *job;
	enum format format;
	bool from_ticks;
	bool to_ticks;
	bool ended;
	bool looking_ahead;
	bool failed;
	unsigned int warned;
	uint64_t stamps;
	uint64_t offset;
	uint64_t lines;
	const char *next;
	char *end;
	size_t pending;
	char output[2 * STREAM_BLOCK];
	char window[REWRITE_MAX + 1];
};

/* Nothing more fits in the window until some of it is copied. */
static inline bool stream_full(const struct stream *s)
{
	return s->end - s->next > REWRITE_MAX;
}

/* Move the window up to @s->next and read more, or set @s->ended. */
int stream_fill(struct stream *s);

/* Stop looking ahead, and start again at the first byte. */
int stream_rewind(struct stream *s);

/* Copy the input up to @to. */
void stream_copy(struct stream *s, const char *to);

/* Copy the input up to @from, and put @value / 10^@decimals for the rest. */
void stream_replace(struct stream *s, const char *from, const char *to,
		    int64_t value, int decimals);

int stream_flush(struct stream *s);

/* The number of the line that holds @at. */
uint64_t stream_line(const struct stream *s, const char *at);

/* Messages about the byte @at, or with NULL about the whole input. */
__attribute__((format(printf, 3, 4))) int
stream_fail(struct stream *s, const char *at, const char *format, ...);
__attribute__((format(printf, 4, 5))) void stream_warn(struct stream *s,
						       enum warning kind,
						       const char *at,
						       const char *format, ...);

#endif /* STREAM_H */
