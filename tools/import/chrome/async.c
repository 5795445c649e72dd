// SPDX-License-Identifier: MIT
/* Give the events of one asynchronous operation the same track. */
#include "async.h"
#include "common/array.h"

/* How many operations with one id are looked at, which keeps the cost linear. */
#define SEARCH_MAX 64

static struct operation *operation(const struct async_table *table,
				   uint32_t number)
{
	return &table->all[number - 1];
}

static int begin(struct async_table *table, const struct event *event)
{
	struct operation begun = { event->track,
				   id_map_get(&table->latest, event->id) };
	uint32_t number = table->unused;

	if (number) {
		table->unused = operation(table, number)->next;
		*operation(table, number) = begun;
	} else if (ARRAY_APPEND(table->all, table->count, begun)) {
		return -1;
	}
	return id_map_put(&table->latest, event->id, number ?: table->count);
}

/*
 * Find the operation that @event belongs to, in the list that starts at *@link.
 * One in the same @process is preferred. Returns the link to it, or NULL.
 */
static uint32_t *find(const struct async_table *table,
		      const struct tracks *tracks, uint32_t process,
		      const struct event *event, uint32_t *link)
{
	uint32_t *elsewhere = NULL;

	for (int i = 0; *link && i < SEARCH_MAX; i++) {
		struct operation *open = operation(table, *link);
		const struct track *track = &tracks->all[open->track];

		if (!slice_length(event->name) ||
		    !strcmp(track->key, tracks->all[event->track].key)) {
			if (track->parent == process)
				return link;
			elsewhere = elsewhere ?: link;
		}
		link = &open->next;
	}
	return elsewhere;
}

int async_set_track(struct async_table *table, struct tracks *tracks,
		    uint32_t process, struct event *event)
{
	uint32_t first, number, *link;

	event->track = tracks_named(
		tracks, process,
		slice_length(event->name) ? event->name : slice_of("unnamed"));
	if (tracks->failure)
		return 0;
	if (event->kind == EVENT_BEGIN)
		return begin(table, event);
	first = id_map_get(&table->latest, event->id);
	link = find(table, tracks, process, event, &first);
	if (!link)
		return 0;
	number = *link;
	event->track = operation(table, number)->track;
	if (event->kind != EVENT_END)
		return 0;
	*link = operation(table, number)->next;
	operation(table, number)->next = table->unused;
	table->unused = number;
	return id_map_put(&table->latest, event->id, first);
}

void async_free(struct async_table *table)
{
	id_map_free(&table->latest);
	free(table->all);
}
