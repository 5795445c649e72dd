// SPDX-License-Identifier: MIT
/* A hash table with linear probing, which is kept at most three quarters full. */
#include <stdlib.h>

#include "id-map.h"

#define FIRST_SIZE 16

static int grow(struct id_map *map)
{
	struct id_map old = *map;

	map->size = old.size ? 2 * old.size : FIRST_SIZE;
	map->slots = calloc(map->size, sizeof(*map->slots));
	if (!map->slots) {
		*map = old;
		return -1;
	}
	for (size_t i = 0; i < old.size; i++)
		if (old.slots[i].value)
			*id_map_find(map, old.slots[i].key) = old.slots[i];
	free(old.slots);
	return 0;
}

/* Free the slot @hole, and move up the keys that had to probe past it. */
static void remove_at(struct id_map *map, size_t hole)
{
	size_t mask = map->size - 1;

	for (size_t at = (hole + 1) & mask; map->slots[at].value;
	     at = (at + 1) & mask) {
		size_t home = id_map_home(map, map->slots[at].key);

		if (((at - home) & mask) >= ((at - hole) & mask)) {
			map->slots[hole] = map->slots[at];
			hole = at;
		}
	}
	map->slots[hole].value = 0;
	map->count--;
}

int id_map_put(struct id_map *map, uint64_t key, uint32_t value)
{
	struct id_slot *slot;

	if (!value) {
		if (id_map_get(map, key))
			remove_at(map, id_map_find(map, key) - map->slots);
		return 0;
	}
	if (map->count >= map->size / 4 * 3 && grow(map))
		return -1;
	slot = id_map_find(map, key);
	map->count += !slot->value;
	*slot = (struct id_slot){ key, value };
	return 0;
}

void id_map_free(struct id_map *map)
{
	free(map->slots);
	*map = (struct id_map){};
}
