// SPDX-License-Identifier: MIT
/* Let a buffer grow, and print into it. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "buffer.h"

#define USUAL_PIECE 128

bool buffer_grow(struct buffer *buffer, size_t more)
{
	size_t size = 2 * buffer->length + more + USUAL_PIECE;
	char *data = realloc(buffer->data, size);

	if (!data) {
		buffer->failed = true;
		return false;
	}
	buffer->data = data;
	buffer->size = size;
	return true;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	size_t length = USUAL_PIECE;
	va_list args;

	while (buffer_reserve(buffer, length)) {
		size_t room = buffer->size - buffer->length;

		va_start(args, format);
		length = vsnprintf(buffer->data + buffer->length, room, format,
				   args);
		va_end(args);
		if (length < room) {
			buffer->length += length;
			return;
		}
	}
}

void buffer_free(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){};
}
