/* SPDX-License-Identifier: MIT */
/*
 * An input can be larger than memory, or a pipe that never ends, so an importer
 * sees it through a window of fixed size that moves forward. The window counts
 * the bytes and text lines that it has passed, so a message can name its place.
 *
 * A function that returns int gives 0, or -1 with the cause in the report.
 */
#ifndef INPUT_WINDOW_H
#define INPUT_WINDOW_H

#include "common/slice.h"
#include "io/input.h"

/* The longest text line, JSON event, or JSON value outside the events. */
#define WINDOW_MAX_MIB 4
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define WINDOW_MAX 1024 /* so that short inputs reach every boundary */
#else
#define WINDOW_MAX (WINDOW_MAX_MIB << 20)
#endif
/* The most that one read asks for. */
#define WINDOW_BLOCK (WINDOW_MAX / 32)

#define UTF8_BOM "\xef\xbb\xbf"

/**
 * struct window - the part of an input that is in memory
 * @stream: the input
 * @cite_offsets: a message names the byte as well as the text line
 * @at_eof: the input has no bytes beyond @end
 * @failed: a read has failed
 * @offset: the number of bytes before @data
 * @rows: the number of newlines before @data
 * @held: the start of earlier bytes that are still needed, or NULL. They may be
 *	as long as one text line.
 * @next: the first byte that is not dealt with; the importer advances it
 * @end: the end of the bytes that were read. A NUL follows them, to stop a search.
 * @data: the room for them
 */
struct window {
	struct byte_stream stream;
	bool cite_offsets;
	bool at_eof;
	bool failed;
	uint64_t offset;
	uint64_t rows;
	const char *held;
	const char *next;
	char *end;
	char *data;
};

/* This fails, with no report, only if memory runs out. */
int window_open(struct window *w, const struct byte_stream *stream);
void window_close(struct window *w);

/*
 * Discard the bytes that are not needed, and read once or set @w->at_eof. This
 * moves the others, so any other pointers into the window become invalid.
 */
int window_fill(struct window *w);

/* Start again at the first byte of the input, with an empty window. */
int window_rewind(struct window *w);

/* The same, but with another input. */
void window_switch(struct window *w, struct byte_stream stream);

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
 * The remaining functions look ahead, at an @offset from @w->next. They read as far
 * as they must, and move no bytes. If a read fails, they behave as if the input
 * were over, and the caller learns of it from @w->failed.
 */

/* The byte at @offset, or -1 if the input or the window is not that long. */
int window_peek(struct window *w, size_t offset);
/* Whether @text stands at @offset. */
bool window_has(struct window *w, size_t offset, const char *text);
/* The first offset from @offset on that holds no blank, CR or newline. */
size_t window_skip_space(struct window *w, size_t offset);

/* The first offset from @offset on that holds a newline, or no byte at all. */
size_t window_find_newline(struct window *w, size_t offset);

/* The offset after any byte-order mark. */
size_t window_skip_bom(struct window *w);

#endif /* INPUT_WINDOW_H */
