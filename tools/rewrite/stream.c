// SPDX-License-Identifier: MIT
/* A window on the input, the output's buffer, and messages that name a line. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "decimal.h"
#include "stream.h"

#define MESSAGE_MAX 1024
/* A multiple of the vector size whose count fits in a byte. */
#define COUNT_STRIDE 240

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

uint64_t stream_line(const struct stream *s, const char *at)
{
	return s->lines + count_newlines(s->window, at) + 1;
}

static void write_out(struct stream *s, const char *data, size_t size)
{
	if (size && !s->failed)
		s->failed = s->job->write(s->job->context, data, size);
}

int stream_flush(struct stream *s)
{
	write_out(s, s->output, s->pending);
	s->pending = 0;
	return s->failed ? -1 : 0;
}

void stream_copy(struct stream *s, const char *to)
{
	const char *from = s->next;
	size_t size = to - from;

	s->next = to;
	if (s->looking_ahead)
		return;
	/* Always leave room for a number. */
	if (s->pending + size + DECIMAL_MAX > sizeof(s->output)) {
		stream_flush(s);
		write_out(s, from, size);
		return;
	}
	memcpy(s->output + s->pending, from, size);
	s->pending += size;
}

void stream_replace(struct stream *s, const char *from, const char *to,
		    int64_t value, int decimals)
{
	stream_copy(s, from);
	s->pending += decimal_print(s->output + s->pending, value, decimals);
	s->next = to;
}

static void slide(struct stream *s)
{
	size_t kept = s->end - s->next;

	s->lines += count_newlines(s->window, s->next);
	s->offset += s->next - s->window;
	memmove(s->window, s->next, kept);
	s->next = s->window;
	s->end = s->window + kept;
}

int stream_fill(struct stream *s)
{
	size_t room;
	ssize_t got;

	/* The read may block, and whoever follows a live trace wants it now. */
	if (s->failed || (s->stamps && stream_flush(s)))
		return -1;
	if (s->next != s->window)
		slide(s);
	room = s->window + sizeof(s->window) - s->end;
	got = s->job->read(s->job->context, s->end,
			   room < STREAM_BLOCK ? room : STREAM_BLOCK);
	if (got < 0)
		return -1;
	s->end += got;
	s->ended = !got;
	return 0;
}

int stream_rewind(struct stream *s)
{
	s->looking_ahead = false;
	s->ended = false;
	s->offset = 0;
	s->lines = 0;
	s->next = s->window;
	s->end = s->window;
	return s->job->rewind(s->job->context);
}

__attribute__((format(printf, 3, 0))) static void
report(struct stream *s, const char *at, const char *format, va_list args)
{
	char text[MESSAGE_MAX];
	size_t length;

	vsnprintf(text, sizeof(text), format, args);
	length = strlen(text);
	/* JSON often comes as one line. */
	if (at && s->format == FORMAT_CHROME)
		snprintf(text + length, sizeof(text) - length,
			 " (at byte %" PRIu64 ")",
			 s->offset + (at - s->window));
	s->job->report(s->job->context, at ? stream_line(s, at) : 0, text);
}

int stream_fail(struct stream *s, const char *at, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report(s, at, format, args);
	va_end(args);
	return -1;
}

void stream_warn(struct stream *s, enum warning kind, const char *at,
		 const char *format, ...)
{
	va_list args;

	if (s->warned & 1U << kind)
		return;
	s->warned |= 1U << kind;
	va_start(args, format);
	report(s, at, format, args);
	va_end(args);
}
