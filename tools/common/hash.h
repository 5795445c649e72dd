/* SPDX-License-Identifier: MIT */
/* A fast hash for tables in memory. It is no defence against chosen input. */
#ifndef TOOLS_HASH_H
#define TOOLS_HASH_H

#include <stdint.h>
#include <string.h>

/* Add @word to @hash. For a given @hash, no two words give the same result. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
	hash = (hash * 0xff51afd7ed558ccdULL ^ word) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 32;
}

/* Add @size bytes to @hash, which may start as any number. */
static inline uint64_t hash_bytes(uint64_t hash, const char *data, size_t size)
{
	uint64_t word;

	for (; size >= sizeof(word); size -= sizeof(word)) {
		memcpy(&word, data, sizeof(word));
		hash = hash_word(hash, word);
		data += sizeof(word);
	}
	for (word = 1; size; size--)
		word = word << 8 | (uint8_t)*data++;
	return hash_word(hash, word);
}

#endif /* TOOLS_HASH_H */
