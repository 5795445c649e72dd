/* SPDX-License-Identifier: MIT */
/*
 * An asynchronous operation of a Chrome trace belongs to no thread. We show it on
 * a track that has its name, under its process. Its begin and end must get the
 * same track, and they do in whichever order they come, if both have that name and
 * process. But an end may have no name, or be in another process. For those, we
 * remember the operations that are open.
 */
#ifndef IMPORT_CHROME_ASYNC_H
#define IMPORT_CHROME_ASYNC_H

#include "input/tracks.h"

/**
 * struct operation - an operation that has begun
 * @track: where it is shown
 * @next: the number of the one with the same id that began before it, or 0
 */
struct operation {
	uint32_t track;
	uint32_t next;
};

/**
 * struct async_table - the open operations; it starts as zeros
 * @latest: for each id, the number of the operation that began last
 * @all: the operations, numbered from 1
 * @count: the number of @all
 * @unused: the first of a list of those that have ended, or 0
 */
struct async_table {
	struct id_map latest;
	struct operation *all;
	uint32_t count;
	uint32_t unused;
};

/*
 * Set the track of @event, a begin, an end or an instant in @process, by its id
 * and name. Returns 0, or -1 if memory runs out.
 */
int async_set_track(struct async_table *table, struct tracks *tracks,
		    uint32_t process, struct event *event);

void async_free(struct async_table *table);

#endif /* IMPORT_CHROME_ASYNC_H */
