/* SPDX-License-Identifier: MIT */
/*
 * Write protocol buffers. A message is a series of fields, and a field is a tag,
 * made of its number and its wire type, and then a value. Perfetto's SDK is C++
 * and in no distribution, and these few functions are all that a writer needs.
 */
#ifndef EXPORT_PROTO_H
#define EXPORT_PROTO_H

#include "input/event.h"
#include "varint.h"

enum wire_type {
	WIRE_VARINT,
	WIRE_FIXED64,
	WIRE_LENGTH
};

/* Write a tag, and the varint that follows it. */
static inline void proto_head(struct buffer *out, unsigned int field,
			      enum wire_type type, uint64_t value)
{
	char *p;

	if (!buffer_reserve(out, 2 * (size_t)VARINT_MAX))
		return;
	p = varint_write(out->data + out->length, field << 3 | type);
	out->length = varint_write(p, value) - out->data;
}

/* This serves for all integer types but sint and fixed, and for bool. */
static inline void proto_int(struct buffer *out, unsigned int field,
			     uint64_t value)
{
	proto_head(out, field, WIRE_VARINT, value);
}

/* A double is written by its bits. */
void proto_fixed64(struct buffer *out, unsigned int field, uint64_t value);

/* Bytes that are not UTF-8 become U+FFFD, since a string may hold no others. */
void proto_string(struct buffer *out, unsigned int field, struct slice text);

/* Start a nested message. Returns what proto_close() needs. */
static inline size_t proto_open(struct buffer *out, unsigned int field)
{
	proto_head(out, field, WIRE_LENGTH, 0);
	return out->length;
}

/* The slow path of proto_close(). */
void proto_close_long(struct buffer *out, size_t start);

/* End a nested message. One byte was left for its length, which mostly fits. */
static inline void proto_close(struct buffer *out, size_t start)
{
	if (out->length - start > 0x7f)
		proto_close_long(out, start);
	else if (!out->failed)
		out->data[start - 1] = (char)(out->length - start);
}

#endif /* EXPORT_PROTO_H */
