/* SPDX-License-Identifier: MIT */
/*
 * --skip leaves out the events that cannot be converted. In text, the lines that
 * continue such an event go with it. In a JSON list one comma must go too, and
 * which one shows only at the next event, so each comma is held back until then.
 */
#ifndef REWRITE_SKIP_H
#define REWRITE_SKIP_H

#include "formats/reader.h"
#include "splice.h"

/**
 * struct skipper - what is being left out; it starts as zeros
 * @events: the number of events that were left out
 * @first: the place of the first of them, and the cause
 * @dropping: the latest event was left out
 * @in_gap: nothing but white space and a comma has come since the latest event
 * @has_element: the output of the current list has an event
 * @length: the number of bytes in @held
 * @held: that white space and comma
 */
struct skipper {
	uint64_t events;
	char first[1024];
	bool dropping;
	bool in_gap;
	bool has_element;
	size_t length;
	char held[256];
};

/* Leave out the event @item, for this @cause. Returns 0 or -1. */
int skip_event(struct skipper *s, struct splicer *out,
	       const struct reader *reader, const struct item *item,
	       const char *cause);

/* Call this before any other @item is written. Returns 0 or -1. */
int skip_before(struct skipper *s, struct splicer *out,
		const struct reader *reader, const struct item *item);

/* Write what is still held, and report the count. Returns 0 or -1. */
int skip_finish(struct skipper *s, struct splicer *out,
		const struct reader *reader);

#endif /* REWRITE_SKIP_H */
