/* SPDX-License-Identifier: GPL-2.0-only */
/* The writer's half of the page protocol. */
#ifndef RAWCLOCK_PUBLISH_H
#define RAWCLOCK_PUBLISH_H

#include <linux/compiler.h>
#include <linux/kernel.h>
#include <linux/types.h>
#include <asm/barrier.h>

/* Each part of the page starts like this. */
struct rawclock_part {
	u32 seq;
	u32 mode;
	u64 words[];
};

/* Whole words: readers also look at single fields, outside the seqcount. */
static __always_inline void publish_part(struct rawclock_part *shared,
					 const struct rawclock_part *next,
					 size_t size)
{
	u32 seq = shared->seq;
	size_t i;

	WRITE_ONCE(shared->seq, seq + 1);
	/* Odd before any field; pairs with rawclock_seq_valid()'s fence. */
	smp_wmb();
	WRITE_ONCE(shared->mode, next->mode);
	for (i = 0; sizeof(*next) + i * sizeof(u64) < size; i++)
		WRITE_ONCE(shared->words[i], next->words[i]);
	/* Every field before even; pairs with rawclock_seq_begin()'s fence. */
	smp_wmb();
	WRITE_ONCE(shared->seq, seq + 2);
}

/* Replace the part @shared by @next, up to its reserved tail. */
#define publish(shared, next)                              \
	publish_part((struct rawclock_part *)(shared),     \
		     (const struct rawclock_part *)(next), \
		     offsetof(typeof(*(next)), reserved))

#endif /* RAWCLOCK_PUBLISH_H */
