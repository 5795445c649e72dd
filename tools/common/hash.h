/* SPDX-License-Identifier: MIT */
/* A fast hash for tables in memory. It is no defence against chosen input. */
#ifndef TOOLS_HASH_H
#define TOOLS_HASH_H

#include <stdint.h>
#include <string.h>

#include "slice.h"

/* Add @word to @hash. For a given @hash, no two words give the same result. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
	hash = (hash * 0xff51afd7ed558ccdULL ^ word) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 32;
}

static inline uint64_t hash_load(const char *data)
{
	uint64_t word;

	memcpy(&word, data, sizeof(word));
	return word;
}

/* Add @size bytes to @hash, which may start as any number. */
static inline uint64_t hash_bytes(uint64_t hash, const char *data, size_t size)
{
	uint64_t last = 0;

	hash = hash_word(hash, size);
	if (size < sizeof(last)) {
		while (size--)
			last = last << 8 | (uint8_t)data[size];
		return hash_word(hash, last);
	}
	/* The last word may overlap the one before it. */
	for (size_t at = 0; at < size - sizeof(last); at += sizeof(last))
		hash = hash_word(hash, hash_load(data + at));
	return hash_word(hash, hash_load(data + size - sizeof(last)));
}

static inline uint64_t hash_text(uint64_t hash, struct slice text)
{
	return hash_bytes(hash, text.start, slice_length(text));
}

#endif /* TOOLS_HASH_H */
