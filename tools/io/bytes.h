/* SPDX-License-Identifier: MIT */
/*
 * A cursor over untrusted bytes. A read past the end gives zeros and sets @bad,
 * which stays set, so a parser can read many values and check once.
 */
#ifndef IO_BYTES_H
#define IO_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VARINT_MAX 10

struct bytes {
	const uint8_t *at;
	size_t left;
	bool bad;
};

/* Split off the next @size bytes. */
static inline struct bytes bytes_take(struct bytes *in, uint64_t size)
{
	struct bytes part = { .at = in->at, .left = size };

	if (size > in->left) {
		in->bad = true;
		part = (struct bytes){ .at = in->at, .bad = true };
		size = in->left;
	}
	in->at += size;
	in->left -= size;
	return part;
}

static inline uint8_t bytes_u8(struct bytes *in)
{
	if (!in->left) {
		in->bad = true;
		return 0;
	}
	in->left--;
	return *in->at++;
}

static inline uint32_t bytes_u32(struct bytes *in)
{
	uint32_t value = 0;

	for (int bit = 0; bit < 32; bit += 8)
		value |= (uint32_t)bytes_u8(in) << bit;
	return value;
}

/* Read unsigned LEB128. Padded forms are accepted, because Go writes them. */
static inline uint64_t bytes_varint(struct bytes *in)
{
	uint64_t value = 0;

	/* Most numbers take one byte. */
	if (in->left && *in->at < 0x80)
		return bytes_u8(in);
	for (int bit = 0;; bit += 7) {
		uint64_t byte = bytes_u8(in);

		if (bit == 63 && byte > 1) {
			in->bad = true;
			return 0;
		}
		value |= (byte & 0x7f) << bit;
		if (!(byte & 0x80))
			return value;
	}
}

#endif /* IO_BYTES_H */
