/* SPDX-License-Identifier: MIT */
/*
 * The samples of a clock log, packed in memory and read back in order.
 *
 * A week's log can hold ten million samples, and a struct sample has over 200
 * bytes. Few of a snapshot's fields change from one sample to the next, so the
 * store keeps only the changes, which take about 15 bytes.
 */
#ifndef TIMELINE_SAMPLE_STORE_H
#define TIMELINE_SAMPLE_STORE_H

#include "clocklog/payload.h"

/* The store keeps the fields that the file has, and partial_error after them. */
#define STORED_FIELDS (LOG_FIELDS + 1)

/**
 * struct sample_store - packed samples; all zero is an empty store
 * @packed: for each sample, a varint mask of the fields that have changed, and
 *	then a varint for each change
 * @size: how many bytes of @packed are in use
 * @room: how many are allocated
 * @bases: a copy of each sample that brought a new line or clocksource
 * @base_count: how many there are
 * @fields: the fields of the latest sample
 */
struct sample_store {
	uint8_t *packed;
	size_t size, room;
	struct sample *bases;
	size_t base_count;
	uint64_t fields[STORED_FIELDS];
};

/* Returns 0, or -1 if out of memory. The sample's file offset is not kept. */
int sample_store_add(struct sample_store *store, const struct sample *sample);
void sample_store_free(struct sample_store *store);

/* The snapshot of the latest sample, of which there must be one. */
static inline struct rawclock_snapshot
sample_store_last(const struct sample_store *store)
{
	struct rawclock_snapshot last = {};

	log_from_fields(&last, store->fields,
			&store->bases[store->base_count - 1].line);
	return last;
}

/**
 * struct sample_cursor - a place in a store; a store may have many
 * @store: the store
 * @rest: the packed samples that are still to come
 * @bases_used: how many of the store's bases have been reached
 * @fields: the fields of the latest sample
 */
struct sample_cursor {
	const struct sample_store *store;
	struct bytes rest;
	size_t bases_used;
	uint64_t fields[STORED_FIELDS];
};

void sample_cursor_init(struct sample_cursor *cursor,
			const struct sample_store *store);

/* Unpack the next sample. Returns false if there is none. */
bool sample_cursor_next(struct sample_cursor *cursor, struct sample *sample);

#endif /* TIMELINE_SAMPLE_STORE_H */
