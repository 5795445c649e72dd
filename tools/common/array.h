/* SPDX-License-Identifier: MIT */
/*
 * Arrays that grow. An array is a pointer and a count, which start as NULL and
 * 0. Its capacity is the count rounded up to a power of two, and is not stored.
 */
#ifndef TOOLS_ARRAY_H
#define TOOLS_ARRAY_H

#include <stdlib.h>

/* Make room for one more item. Returns the array, or NULL if out of memory. */
static inline void *array_grow(void *items, size_t count, size_t size)
{
	if (items && count & (count - 1))
		return items;
	return reallocarray(items, count ? 2 * count : 1, size);
}

/* Append @item. Gives 0, or -1 if out of memory, with the array unchanged. */
#define ARRAY_APPEND(items, count, item)                                    \
	({                                                                  \
		void *grown_ =                                              \
			array_grow(items, count, sizeof(typeof(*(items)))); \
		if (grown_) {                                               \
			(items) = grown_;                                   \
			(items)[(count)++] = (item);                        \
		}                                                           \
		grown_ ? 0 : -1;                                            \
	})

#endif /* TOOLS_ARRAY_H */
