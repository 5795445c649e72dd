/* SPDX-License-Identifier: MIT */
/*
 * An input can be larger than memory, or a pipe that never ends, so a reader
 * sees it through a window of fixed size that moves forward. The window counts
 * the bytes and text lines that it has passed, so a message can name its place.
 *
 * A function that returns int gives 0, or -1 with the cause in the report.
 */
#ifndef FORMATS_WINDOW_H
#define FORMATS_WINDOW_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/report.h"

/* The longest text line, JSON event, or JSON value outside the events. */
#define WINDOW_MAX_MIB 4
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define WINDOW_MAX 1024 /* so that short inputs reach every boundary */
#else
#define WINDOW_MAX (WINDOW_MAX_MIB << 20)
#endif
/* The most that one read asks for. */
#define WINDOW_BLOCK (WINDOW_MAX / 32)

/**
 * struct byte_stream - the bytes of an input
 * @name: what messages call it
 * @context: the first argument of each function
 * @read: works as read(2) does
 * @rewind: goes back to the first byte; it is called once, after looking ahead
 *
 * A function that fails stores the cause in the report and returns -1.
 */
struct byte_stream {
	const char *name;
	void *context;
	ssize_t (*read)(void *context, void *data, size_t size);
	int (*rewind)(void *context);
};

/**
 * struct window - the part of an input that is in memory
 * @stream: the input
 * @report: takes the messages
 * @cite_offsets: a message names the byte as well as the text line
 * @at_eof: the input has no bytes beyond @end
 * @failed: a read has failed
 * @offset: the number of bytes before @data
 * @rows: the number of newlines before @data
 * @next: the first byte that is still needed; the reader advances it
 * @end: the end of the bytes that were read
 * @data: room for WINDOW_MAX bytes, and one more that shows when that is passed
 */
struct window {
	struct byte_stream stream;
	struct report *report;
	bool cite_offsets;
	bool at_eof;
	bool failed;
	uint64_t offset;
	uint64_t rows;
	const char *next;
	char *end;
	char *data;
};

int window_open(struct window *w, const struct byte_stream *stream,
		struct report *report);
void window_close(struct window *w);

/*
 * Discard the bytes before @w->next, and read once or set @w->at_eof. This
 * moves the remaining bytes, so pointers into the window become invalid.
 */
int window_fill(struct window *w);

/* Start again at the first byte of the input, with an empty window. */
int window_rewind(struct window *w);

/* Whether nothing more can be read until @w->next advances. */
static inline bool window_is_full(const struct window *w)
{
	return w->end - w->next > WINDOW_MAX;
}

/* Convert between a pointer into the window and an offset in the input. */
static inline const char *window_at(const struct window *w, uint64_t offset)
{
	return w->data + (offset - w->offset);
}

static inline uint64_t window_offset(const struct window *w, const char *at)
{
	return w->offset + (at - w->data);
}

/* The number of the text line that holds @at, counted from 1. */
uint64_t window_row(const struct window *w, const char *at);

/*
 * These three look at the start of the input, before @w->next has advanced, and
 * read as far as they must. If a read fails, they behave as if the input were
 * over, and the caller learns of it from @w->failed.
 */

/* The byte at @offset, or -1 if the input or the window is not that long. */
int window_peek(struct window *w, size_t offset);
/* Whether @text stands at @offset. */
bool window_has(struct window *w, size_t offset, const char *text);
/* The first offset from @offset on that holds no blank, CR or newline. */
size_t window_skip_space(struct window *w, size_t offset);

/*
 * Report an error or a warning about the byte @at, as "NAME:ROW: TEXT". If @at
 * is NULL, it is about the whole input. window_fail() returns -1.
 */
__attribute__((format(printf, 3, 4))) int
window_fail(const struct window *w, const char *at, const char *format, ...);
__attribute__((format(printf, 3, 4))) void
window_warn(const struct window *w, const char *at, const char *format, ...);

#endif /* FORMATS_WINDOW_H */
