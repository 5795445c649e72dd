/* SPDX-License-Identifier: MIT */
/*
 * Bytes that are put together piece by piece. A buffer starts as zeros. When it
 * runs out of memory it sets @failed and drops the piece, so its user can add
 * many pieces and check once.
 */
#ifndef TOOLS_BUFFER_H
#define TOOLS_BUFFER_H

#include <stdbool.h>

#include "slice.h"

struct buffer {
	char *data;
	size_t length;
	size_t size;
	bool failed;
};

/* The slow path of buffer_reserve(). */
bool buffer_grow(struct buffer *buffer, size_t more);

/* Make room for @more bytes after the present ones. Returns whether it could. */
static inline bool buffer_reserve(struct buffer *buffer, size_t more)
{
	return buffer->size - buffer->length > more ||
	       buffer_grow(buffer, more);
}

static inline void buffer_add(struct buffer *buffer, const void *data,
			      size_t size)
{
	if (size && buffer_reserve(buffer, size)) {
		memcpy(buffer->data + buffer->length, data, size);
		buffer->length += size;
	}
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
	buffer_add(buffer, text, strlen(text));
}

static inline struct slice buffer_slice(const struct buffer *buffer)
{
	return (struct slice){ buffer->data, buffer->data + buffer->length };
}

/* This leaves a NUL after the bytes, which is not counted among them. */
__attribute__((format(printf, 2, 3))) void
buffer_printf(struct buffer *buffer, const char *format, ...);

/* This leaves an empty buffer, which may be used again. */
void buffer_free(struct buffer *buffer);

#endif /* TOOLS_BUFFER_H */
