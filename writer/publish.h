/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The writer's half of the seqcount protocol: make the count odd, store the
 * fields, and make it even again. rawclock-inline.h has the reader's half.
 */
#ifndef RAWCLOCK_PUBLISH_H
#define RAWCLOCK_PUBLISH_H

#include "portable.h"

/* The three parts and the entries of the journal all have this shape. */
struct __attribute__((__may_alias__)) rawclock_part {
	uint32_t seq;
	uint32_t mode;
	uint64_t words[];
};

/*
 * This stores whole words, because readers may also load a single field
 * without looking at the seqcount.
 */
WRITER_INLINE void publish_part(struct rawclock_part *shared,
				const struct rawclock_part *next, size_t size)
{
	/* The count is odd already if an earlier publisher was killed here. */
	uint32_t odd = shared->seq | 1;
	size_t i;

	WRITER_STORE(shared->seq, odd);
	/* The count is odd before any field changes; see rawclock_seq_valid(). */
	writer_barrier();
	WRITER_STORE(shared->mode, next->mode);
	for (i = 0; sizeof(*next) + i * sizeof(uint64_t) < size; i++)
		WRITER_STORE(shared->words[i], next->words[i]);
	/* All fields are stored before it is even; see rawclock_seq_begin(). */
	writer_barrier();
	WRITER_STORE(shared->seq, odd + 1);
}

/* Replace the part @shared by @next, up to its reserved tail. */
#define publish(shared, next)                              \
	publish_part((struct rawclock_part *)(shared),     \
		     (const struct rawclock_part *)(next), \
		     offsetof(typeof(*(next)), reserved))

#endif /* RAWCLOCK_PUBLISH_H */
