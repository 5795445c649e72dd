// SPDX-License-Identifier: MIT
/* The samples of a clock log, packed in memory and read back in order. */
#include <string.h>

#include "common/array.h"
#include "sample-store.h"

/* In a mask, bit i stands for field i, and this bit for the next base. */
#define NEW_BASE (1U << STORED_FIELDS)

#define PACKED_MAX ((size_t)(1 + STORED_FIELDS) * VARINT_MAX)
#define FIRST_ROOM 4096

static int make_room(struct sample_store *store)
{
	size_t room = store->room ? 2 * store->room : FIRST_ROOM;
	uint8_t *packed;

	if (store->room - store->size >= PACKED_MAX)
		return 0;
	packed = realloc(store->packed, room);
	if (!packed)
		return -1;
	store->packed = packed;
	store->room = room;
	return 0;
}

/* The id needs no comparing, because all samples of a log have the same. */
static bool needs_base(const struct sample_store *store,
		       const struct sample *sample)
{
	const struct sample *base;

	if (!store->base_count)
		return true;
	base = &store->bases[store->base_count - 1];
	return !is_same_page(base, sample) ||
	       memcmp(&base->line, &sample->line, sizeof(base->line)) != 0 ||
	       strcmp(base->clocksource, sample->clocksource) != 0;
}

int sample_store_add(struct sample_store *store, const struct sample *sample)
{
	uint32_t mask = needs_base(store, sample) ? NEW_BASE : 0;
	uint64_t fields[STORED_FIELDS], changes[STORED_FIELDS];
	int count = 0;
	uint8_t *at;

	if (make_room(store) ||
	    (mask && ARRAY_APPEND(store->bases, store->base_count, *sample)))
		return -1;

	log_to_fields(fields, &sample->snapshot, &sample->line);
	fields[LOG_FIELDS] = sample->snapshot.partial_error;
	for (int i = 0; i < STORED_FIELDS; i++) {
		if (fields[i] == store->fields[i])
			continue;
		mask |= 1U << i;
		changes[count++] = fields[i] - store->fields[i];
		store->fields[i] = fields[i];
	}
	at = log_put_varint(store->packed + store->size, mask);
	for (int i = 0; i < count; i++)
		at = log_put_varint(at, log_zigzag(changes[i]));
	store->size = at - store->packed;
	return 0;
}

void sample_store_free(struct sample_store *store)
{
	free(store->packed);
	free(store->bases);
}

void sample_cursor_init(struct sample_cursor *cursor,
			const struct sample_store *store)
{
	*cursor = (struct sample_cursor){
		.store = store,
		.rest = { .at = store->packed, .left = store->size },
	};
}

bool sample_cursor_next(struct sample_cursor *cursor, struct sample *sample)
{
	uint64_t mask;

	if (!cursor->rest.left)
		return false;
	mask = bytes_varint(&cursor->rest);
	if (mask & NEW_BASE)
		cursor->bases_used++;
	/* Visit the bits of the changed fields, from the lowest up. */
	for (mask &= NEW_BASE - 1; mask; mask &= mask - 1)
		cursor->fields[__builtin_ctzll(mask)] +=
			log_unzigzag(bytes_varint(&cursor->rest));

	*sample = cursor->store->bases[cursor->bases_used - 1];
	sample->offset = 0;
	log_from_fields(&sample->snapshot, cursor->fields, &sample->line);
	sample->snapshot.partial_error = (uint32_t)cursor->fields[LOG_FIELDS];
	return true;
}
