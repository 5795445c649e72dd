/* SPDX-License-Identifier: MIT */
/* Arrays that grow. Running out of memory ends the program. */
#ifndef ARRAY_H
#define ARRAY_H

#include <stdlib.h>

#include "cli.h"

/* Make room for one more item. The capacity is the next power of two. */
static inline void *array_grow(void *items, size_t count, size_t size)
{
	if (items && count & (count - 1))
		return items;
	items = reallocarray(items, count ? 2 * count : 1, size);
	if (!items)
		exit(cli_fail("out of memory"));
	return items;
}

/* The new last item of @items, which has @count of them so far. */
#define ARRAY_PUSH(items, count)                                 \
	(*((items) = array_grow(items, count, sizeof(*(items))), \
	   &(items)[(count)++]))

#endif /* ARRAY_H */
