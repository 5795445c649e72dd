// SPDX-License-Identifier: MIT
/*
 * A protobuf file has no magic number, and mostly starts with the byte of a newline.
 * But the numbers and types of its first fields tell whose it is.
 */
#include "foreign.h"

/* A protobuf file has a byte that text has not within this many. */
#define CONTROL_PROBE 64

enum wire_type {
	WIRE_VARINT,
	WIRE_64,
	WIRE_BYTES,
	WIRE_32 = 5
};

/* A field of protobuf. Its value lies from the offset @start to @end. */
struct wire_field {
	uint64_t number;
	enum wire_type type;
	size_t start;
	size_t end;
};

/* The field numbers in a message, a bit each. The last bit stands for all higher. */
struct shape {
	uint64_t bytes;
	uint64_t numbers;
};

#define FIELD(number) (1ULL << (number))

static bool has_control(struct window *w)
{
	int c, printable = 0;

	for (size_t at = 0; at < CONTROL_PROBE; at++) {
		c = window_peek(w, at);
		if (c < 0 || (c == '\n' && printable > 1))
			break;
		if (c < ' ' && !is_white((char)c) && c != '\033')
			return true;
		printable = c >= ' ' && c <= '~' ? printable + 1 : 0;
	}
	return false;
}

static bool read_varint(struct window *w, size_t *at, uint64_t *value)
{
	*value = 0;
	for (int shift = 0; shift < 64; shift += 7) {
		int c = window_peek(w, (*at)++);

		*value |= (uint64_t)(c & 0x7f) << shift;
		if (c < 0x80)
			return c >= 0;
	}
	return false;
}

static bool read_field(struct window *w, size_t at, struct wire_field *field)
{
	uint64_t tag, size;

	if (!read_varint(w, &at, &tag) || tag < 8)
		return false;
	*field = (struct wire_field){ tag >> 3, tag & 7, at, at };
	if (field->type == WIRE_VARINT)
		return read_varint(w, &field->end, &size);
	size = field->type == WIRE_64 ? 8 : 4;
	if (field->type == WIRE_BYTES ?
		    !read_varint(w, &field->start, &size) :
		    field->type != WIRE_64 && field->type != WIRE_32)
		return false;
	field->end = field->start + size;
	return size <= INT32_MAX;
}

/* The shape of the message in @outer, as far as it can be seen; zeros if it is none. */
static struct shape shape_of(struct window *w, const struct wire_field *outer)
{
	struct wire_field field = { .end = outer->start };
	struct shape shape = {};

	while (outer->type == WIRE_BYTES && field.end < outer->end &&
	       window_peek(w, field.end) >= 0) {
		if (!read_field(w, field.end, &field) || field.end > outer->end)
			return (struct shape){};
		*(field.type == WIRE_BYTES ? &shape.bytes : &shape.numbers) |=
			FIELD(field.number < 63 ? field.number : 63);
	}
	return shape;
}

/* The same for the first field of the input, if that has the number 1. */
static struct shape first_shape(struct window *w)
{
	struct wire_field first;

	if (window_peek(w, 0) != '\n' || !has_control(w) ||
	    !read_field(w, 0, &first))
		return (struct shape){};
	return shape_of(w, &first);
}

/* Whether the input starts with @text, but for white space and digits. */
static bool starts_like(struct window *w, const char *text)
{
	for (size_t at = window_skip_bom(w); *text; at++) {
		int c = window_peek(w, at);

		if (c == *text)
			text++;
		else if (!is_white((char)c) &&
			 (*text != ',' || !is_digit((char)c)))
			return false;
	}
	return true;
}

/* A packet has a time (8), a sequence (10) or a payload with a high number. */
bool is_perfetto(struct window *w)
{
	struct shape packet = first_shape(w);

	return packet.numbers & (FIELD(8) | FIELD(10)) ||
	       packet.bytes >= FIELD(33);
}

/* The type of the samples (1) or of the period (11) comes first, or after the time. */
bool is_pprof(struct window *w)
{
	int c = window_peek(w, 0);
	struct wire_field field = {};
	struct shape type;

	if ((c != '\n' && c != 'H' && c != 'Z') || !has_control(w))
		return false;
	do {
		if (!read_field(w, field.end, &field))
			return false;
	} while (field.type == WIRE_VARINT && field.end < CONTROL_PROBE);
	type = shape_of(w, &field);
	return (field.number == 1 || field.number == 11) && !type.bytes &&
	       type.numbers == (FIELD(1) | FIELD(2));
}

bool is_v8_profile(struct window *w)
{
	return starts_like(w, "{\"nodes\":[{\"id\":,\"callFrame\"") ||
	       starts_like(w, "{\"startTime\":,\"endTime\":,\"nodes\"") ||
	       starts_like(w, "{\"endTime\":,\"nodes\"");
}

bool is_jfr(struct window *w)
{
	return window_has(w, 0, "FLR") && !window_peek(w, 3);
}

/* As protobuf, it has a resource (1), the scopes with the data (2) and a URL (3). */
bool is_otlp(struct window *w)
{
	struct shape data = first_shape(w);

	return (!data.numbers &&
		(data.bytes & ~FIELD(3)) == (FIELD(1) | FIELD(2))) ||
	       starts_like(w, "{\"resourceSpans\"") ||
	       starts_like(w, "{\"resourceLogs\"") ||
	       starts_like(w, "{\"resourceMetrics\"") ||
	       starts_like(w, "{\"resourceProfiles\"");
}
