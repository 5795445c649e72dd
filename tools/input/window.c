// SPDX-License-Identifier: MIT
/* A window that moves over an input. */
#include <stdlib.h>

#include "window.h"

/* One more byte than WINDOW_MAX shows that this is passed. Held bytes need as many. */
#define WINDOW_ROOM (2 * ((size_t)WINDOW_MAX + 1))

/* A multiple of the vector size, and small enough for a count in one byte. */
#define COUNT_STRIDE 240

void window_switch(struct window *w, struct byte_stream stream)
{
	w->stream = stream;
	w->at_eof = false;
	w->offset = 0;
	w->rows = 0;
	w->next = w->data;
	w->end = w->data;
	*w->end = '\0';
}

int window_open(struct window *w, const struct byte_stream *stream)
{
	/* Most inputs touch only the first block, and the rest costs nothing. */
	*w = (struct window){ .data = malloc(WINDOW_ROOM + 1) };
	if (!w->data)
		return -1;
	window_switch(w, *stream);
	return 0;
}

void window_close(struct window *w)
{
	free(w->data);
}

/* The inner loop has a fixed length, so the compiler makes vector code of it. */
static uint64_t count_newlines(const char *p, const char *end)
{
	uint64_t count = 0;

	for (; end - p >= COUNT_STRIDE; p += COUNT_STRIDE) {
		uint8_t some = 0;

		for (int i = 0; i < COUNT_STRIDE; i++)
			some += p[i] == '\n';
		count += some;
	}
	for (; p < end; p++)
		count += *p == '\n';
	return count;
}

uint64_t window_row(const struct window *w, const char *at)
{
	return w->rows + count_newlines(w->data, at) + 1;
}

static int read_block(struct window *w)
{
	size_t room = WINDOW_MAX + 1 - (w->end - w->next);
	ssize_t got = w->stream.read(w->stream.context, w->end,
				     room < WINDOW_BLOCK ? room : WINDOW_BLOCK);

	if (got < 0) {
		w->failed = true;
		return -1;
	}
	w->end += got;
	*w->end = '\0';
	w->at_eof = !got;
	return 0;
}

int window_fill(struct window *w)
{
	const char *first = w->held ?: w->next;
	size_t gone = first - w->data;

	if (gone) {
		w->rows += count_newlines(w->data, first);
		w->offset += gone;
		memmove(w->data, first, w->end - first);
		w->held = w->held ? w->data : NULL;
		w->next -= gone;
		w->end -= gone;
	}
	return read_block(w);
}

int window_rewind(struct window *w)
{
	window_switch(w, w->stream);
	return w->stream.rewind(w->stream.context);
}

int window_peek(struct window *w, size_t offset)
{
	while (offset >= (size_t)(w->end - w->next))
		if (w->at_eof || w->failed || window_is_full(w) ||
		    w->next - w->data > WINDOW_MAX + 1 || read_block(w))
			return -1;
	return (unsigned char)w->next[offset];
}

bool window_has(struct window *w, size_t offset, const char *text)
{
	for (; *text; text++)
		if (window_peek(w, offset++) != (unsigned char)*text)
			return false;
	return true;
}

size_t window_skip_space(struct window *w, size_t offset)
{
	while (is_white((char)window_peek(w, offset)))
		offset++;
	return offset;
}

size_t window_find_newline(struct window *w, size_t offset)
{
	while (window_peek(w, offset) >= 0 && window_peek(w, offset) != '\n')
		offset++;
	return offset;
}

size_t window_skip_bom(struct window *w)
{
	return window_has(w, 0, UTF8_BOM) ? strlen(UTF8_BOM) : 0;
}
