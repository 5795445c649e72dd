// SPDX-License-Identifier: MIT
/* Keep the strings or the stacks of one partition of a Go trace. */
#include <errno.h>
#include <unistd.h>

#include "common/array.h"
#include "table.h"
#include "io/temp.h"
#include "input/window.h"

#define HEAD_MAX (2 * (size_t)WINDOW_MAX)

/* Returns 0, or -1 and errno. */
static int store(struct go_table *table, struct bytes value)
{
	table->size += value.left;
	if (table->size <= HEAD_MAX) {
		buffer_add(&table->head, value.at, value.left);
		return table->head.failed ? -1 : 0;
	}
	if (!table->rest) {
		int fd = temp_open();

		table->rest = fd < 0 ? NULL : fdopen(fd, "w");
	}
	if (!table->rest ||
	    fwrite(value.at, 1, value.left, table->rest) < value.left)
		return -1;
	return 0;
}

static int define(struct go_table *table, uint64_t number, struct bytes value)
{
	struct go_entry entry = { table->size, value.left };

	if (ARRAY_APPEND(table->entries, table->count, entry) ||
	    id_map_put(&table->index, number, table->count))
		return -1;
	return store(table, value);
}

static struct bytes take_frames(struct bytes *data, uint64_t count)
{
	struct bytes frames = *data;

	for (uint64_t i = 0; i < count * GO_FRAME_VARINTS; i++)
		bytes_varint(data);
	frames.left -= data->left;
	return frames;
}

static int fail_to_keep(const struct go_batch *batch, const struct binfile *in)
{
	return binfile_refuse(
		in, batch->offset,
		"cannot keep its strings and stacks in memory or in %s: %s; set TMPDIR",
		temp_directory(), strerror(errno));
}

int go_table_add(struct go_table *table, const struct go_batch *batch,
		 const struct binfile *in)
{
	struct bytes data = batch->data;
	bool strings = bytes_u8(&data) == GO_EV_STRINGS;

	while (data.left) {
		uint64_t at = batch->data_offset + (data.at - batch->data.at);
		uint8_t type = bytes_u8(&data);
		uint64_t number = bytes_varint(&data);
		uint64_t length = bytes_varint(&data);
		struct bytes value = { .bad = true };

		if (strings && type == GO_EV_STRING && length <= GO_STRING_MAX)
			value = bytes_take(&data, length);
		if (!strings && type == GO_EV_STACK && length <= GO_FRAMES_MAX)
			value = take_frames(&data, length);
		if (value.bad || data.bad || id_map_get(&table->index, number))
			return binfile_refuse(in, at,
					      "a malformed or repeated %s",
					      strings ? "string" : "stack");
		if (define(table, number, value))
			return fail_to_keep(batch, in);
	}
	return table->rest && fflush(table->rest) ? fail_to_keep(batch, in) : 0;
}

int go_table_get(struct go_table *table, uint64_t number, void *room,
		 struct bytes *found)
{
	uint32_t place = id_map_get(&table->index, number);
	const struct go_entry *entry;
	ssize_t got;

	*found = (struct bytes){ .at = room };
	if (!place) {
		errno = ENOENT;
		return number ? -1 : 0;
	}
	entry = &table->entries[place - 1];
	found->left = entry->size;
	if (!entry->size)
		return 0;
	if (entry->offset < table->head.length) {
		found->at = (uint8_t *)table->head.data + entry->offset;
		return 0;
	}
	errno = EIO;
	got = pread(fileno(table->rest), room, entry->size,
		    (off_t)(entry->offset - table->head.length));
	return got == (ssize_t)entry->size ? 0 : -1;
}

void go_table_free(struct go_table *table)
{
	id_map_free(&table->index);
	free(table->entries);
	buffer_free(&table->head);
	if (table->rest)
		fclose(table->rest);
	*table = (struct go_table){};
}
