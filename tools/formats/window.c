// SPDX-License-Identifier: MIT
/* A window that moves over an input, and messages that name a place in it. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "window.h"

#define MESSAGE_MAX 1024
/* A multiple of the vector size, and small enough for a count in one byte. */
#define COUNT_STRIDE 240

static void empty_window(struct window *w)
{
	w->at_eof = false;
	w->offset = 0;
	w->rows = 0;
	w->next = w->data;
	w->end = w->data;
}

int window_open(struct window *w, const struct byte_stream *stream,
		struct report *report)
{
	*w = (struct window){ .stream = *stream, .report = report };
	/* Most inputs touch only the first block, and the rest costs nothing. */
	w->data = malloc(WINDOW_MAX + 1);
	empty_window(w);
	return w->data ? 0 : window_fail(w, NULL, "out of memory");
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

static void slide(struct window *w)
{
	size_t kept = w->end - w->next;

	w->rows += count_newlines(w->data, w->next);
	w->offset += w->next - w->data;
	memmove(w->data, w->next, kept);
	w->next = w->data;
	w->end = w->data + kept;
}

int window_fill(struct window *w)
{
	size_t room;
	ssize_t got;

	if (w->next != w->data)
		slide(w);
	room = w->data + WINDOW_MAX + 1 - w->end;
	got = w->stream.read(w->stream.context, w->end,
			     room < WINDOW_BLOCK ? room : WINDOW_BLOCK);
	if (got < 0) {
		w->failed = true;
		return -1;
	}
	w->end += got;
	w->at_eof = !got;
	return 0;
}

int window_rewind(struct window *w)
{
	empty_window(w);
	return w->stream.rewind(w->stream.context);
}

int window_peek(struct window *w, size_t offset)
{
	while (offset >= (size_t)(w->end - w->data))
		if (w->at_eof || w->failed || window_is_full(w) ||
		    window_fill(w))
			return -1;
	return (unsigned char)w->data[offset];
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
	while (window_peek(w, offset) > 0 &&
	       strchr(" \t\r\n", window_peek(w, offset)))
		offset++;
	return offset;
}

/* Write the part of a message that follows the name of the input. */
__attribute__((format(printf, 4, 0))) static void
compose(char message[MESSAGE_MAX], const struct window *w, const char *at,
	const char *format, va_list args)
{
	size_t length;

	if (at)
		length = sprintf(message, ":%" PRIu64 ": ", window_row(w, at));
	else
		length = sprintf(message, ": ");
	vsnprintf(message + length, MESSAGE_MAX - length, format, args);
	length = strlen(message);
	if (at && w->cite_offsets)
		snprintf(message + length, MESSAGE_MAX - length,
			 " (at byte %" PRIu64 ")", window_offset(w, at));
}

int window_fail(const struct window *w, const char *at, const char *format, ...)
{
	char message[MESSAGE_MAX];
	va_list args;

	va_start(args, format);
	compose(message, w, at, format, args);
	va_end(args);
	report_error(w->report, "%s%s", w->stream.name, message);
	return -1;
}

void window_warn(const struct window *w, const char *at, const char *format,
		 ...)
{
	char message[MESSAGE_MAX];
	va_list args;

	va_start(args, format);
	compose(message, w, at, format, args);
	va_end(args);
	report_warning(w->report, "%s%s", w->stream.name, message);
}
