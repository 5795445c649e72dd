/* SPDX-License-Identifier: MIT */
/*
 * A hash table from 64-bit keys to numbers that are not 0, such as places in an
 * array. It starts as zeros, and takes at most 48 bytes for a key.
 */
#ifndef TOOLS_ID_MAP_H
#define TOOLS_ID_MAP_H

#include <stddef.h>
#include <stdint.h>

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

/* The value of @key, or 0 if it has none. */
uint32_t id_map_get(const struct id_map *map, uint64_t key);

/* A @value of 0 removes @key. Returns 0, or -1 if out of memory. */
int id_map_put(struct id_map *map, uint64_t key, uint32_t value);

/* This leaves an empty table, which may be used again. */
void id_map_free(struct id_map *map);

#endif /* TOOLS_ID_MAP_H */
