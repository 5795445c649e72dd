/* SPDX-License-Identifier: MIT */
/*
 * A varint holds seven bits of a number in each byte, the lowest first. The top
 * bit of a byte says that another follows.
 */
#ifndef EXPORT_VARINT_H
#define EXPORT_VARINT_H

#include <stdint.h>

#include "common/buffer.h"

#define VARINT_MAX 10

/* Write @value at @p, which must have room. Returns the end. */
static inline char *varint_write(char *p, uint64_t value)
{
	for (; value > 0x7f; value >>= 7)
		*p++ = (char)(value | 0x80);
	*p++ = (char)value;
	return p;
}

static inline void varint_add(struct buffer *out, uint64_t value)
{
	if (buffer_reserve(out, VARINT_MAX))
		out->length = varint_write(out->data + out->length, value) -
			      out->data;
}

/* Read a varint that this program has written, and advance *@p past it. */
static inline uint64_t varint_read(const char **p)
{
	uint64_t value = 0;

	for (int shift = 0;; shift += 7) {
		uint8_t byte = *(*p)++;

		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
}

#endif /* EXPORT_VARINT_H */
