// SPDX-License-Identifier: MIT
/* The parts of writing protocol buffers that are too long to be inline. */
#include <endian.h>

#include "common/utf8.h"
#include "proto.h"

#define UTF8_MAX 4

void proto_fixed64(struct buffer *out, unsigned int field, uint64_t value)
{
	value = htole64(value);
	varint_add(out, field << 3 | WIRE_FIXED64);
	buffer_add(out, &value, sizeof(value));
}

/* Perfetto keeps strings as C does, so a NUL is not plain either. */
static bool is_plain(struct slice text)
{
	const uint64_t ones = 0x0101010101010101;
	const char *p = text.start;
	uint64_t word;

	/* Taking 1 from a byte that is 0 sets its top bit. */
	for (; text.end - p >= (ptrdiff_t)sizeof(word); p += sizeof(word)) {
		memcpy(&word, p, sizeof(word));
		if ((word | (word - ones)) & ones << 7)
			return false;
	}
	for (; p < text.end; p++)
		if ((int8_t)*p <= 0)
			return false;
	return true;
}

static void add_repaired(struct buffer *out, struct slice text)
{
	while (text.start < text.end) {
		size_t left = slice_length(text), length;
		char next[UTF8_MAX + 1] = "";

		memcpy(next, text.start, left < UTF8_MAX ? left : UTF8_MAX);
		length = next[0] ? utf8_length(next) : 0;
		if (length)
			buffer_add(out, next, length);
		else
			buffer_add_text(out, UTF8_REPLACEMENT);
		text.start += length ?: 1;
	}
}

void proto_string(struct buffer *out, unsigned int field, struct slice text)
{
	size_t start;

	if (is_plain(text)) {
		proto_head(out, field, WIRE_LENGTH, slice_length(text));
		buffer_add(out, text.start, slice_length(text));
		return;
	}
	start = proto_open(out, field);
	add_repaired(out, text);
	proto_close(out, start);
}

void proto_close_long(struct buffer *out, size_t start)
{
	size_t length = out->length - start;
	char head[VARINT_MAX];
	size_t more = varint_write(head, length) - head - 1;

	if (!buffer_reserve(out, more) || out->failed)
		return;
	memmove(out->data + start + more, out->data + start, length);
	memcpy(out->data + start - 1, head, more + 1);
	out->length += more;
}
