/* SPDX-License-Identifier: MIT */
/*
 * A hash table from 64-bit keys to numbers that are not 0, such as places in an
 * array. It starts as zeros, and takes at most 48 bytes for a key.
 */
#ifndef TOOLS_ID_MAP_H
#define TOOLS_ID_MAP_H

#include <stddef.h>
#include <stdint.h>

#include "hash.h"

struct id_slot {
	uint64_t key;
	uint32_t value;
} __attribute__((packed));

/**
 * struct id_map - the table
 * @slots: a slot is free if its value is 0
 * @size: the number of @slots, which is 0 or a power of two
 * @count: the number of keys
 */
struct id_map {
	struct id_slot *slots;
	size_t size;
	size_t count;
};

static inline size_t id_map_home(const struct id_map *map, uint64_t key)
{
	return hash_word(0, key ^ key >> 32) & (map->size - 1);
}

/* The slot that holds @key, or else the free one where it belongs. */
static inline struct id_slot *id_map_find(const struct id_map *map,
					  uint64_t key)
{
	size_t at = id_map_home(map, key);

	while (map->slots[at].value && map->slots[at].key != key)
		at = (at + 1) & (map->size - 1);
	return &map->slots[at];
}

/* The value of @key, or 0 if it has none. */
static inline uint32_t id_map_get(const struct id_map *map, uint64_t key)
{
	return map->size ? id_map_find(map, key)->value : 0;
}

/* Start to load what a look-up of @key will need. */
static inline void id_map_prefetch(const struct id_map *map, uint64_t key)
{
	if (map->size)
		__builtin_prefetch(&map->slots[id_map_home(map, key)]);
}

/* A @value of 0 removes @key. Returns 0, or -1 if out of memory. */
int id_map_put(struct id_map *map, uint64_t key, uint32_t value);

/* This leaves an empty table, which may be used again. */
void id_map_free(struct id_map *map);

#endif /* TOOLS_ID_MAP_H */
