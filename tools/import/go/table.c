// SPDX-License-Identifier: MIT
/* Keep the strings or the stacks of one partition of a Go trace. */
#include "common/array.h"
#include "table.h"

#define CACHE_SIZE (1 << 20)

static int define(struct go_table *table, uint64_t number, struct bytes value,
		  struct report *report)
{
	uint64_t handle;

	if (!table->spool.file) {
		table->file = (struct spool_file)SPOOL_FILE;
		table->spool = (struct spool){ &table->file, report,
					       .cache_size = CACHE_SIZE };
	}
	spool_begin(&table->spool, &handle);
	buffer_add(&table->spool.tail, value.at, value.left);
	if (ARRAY_APPEND(table->handles, table->count, handle) ||
	    id_map_put(&table->index, number, table->count))
		return report_no_memory(report);
	return spool_end(&table->spool, handle);
}

static struct bytes take_frames(struct bytes *data, uint64_t count)
{
	struct bytes frames = *data;

	for (uint64_t i = 0; i < count * GO_FRAME_VARINTS; i++)
		bytes_varint(data);
	frames.left -= data->left;
	return frames;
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
		if (define(table, number, value, in->report))
			return -1;
	}
	return 0;
}

int go_table_get(struct go_table *table, uint64_t number, void *room,
		 struct bytes *found)
{
	uint32_t place = id_map_get(&table->index, number);
	struct slice piece = {};

	if (place)
		piece = spool_get(&table->spool, table->handles[place - 1]);
	*found = (struct bytes){ .at = room, .left = slice_length(piece) };
	if (piece.start)
		memcpy(room, piece.start, found->left);
	return piece.start || (!number && !place) ? 0 : -1;
}

void go_table_free(struct go_table *table)
{
	if (table->spool.file)
		spool_file_close(&table->file);
	spool_free(&table->spool);
	id_map_free(&table->index);
	free(table->handles);
	*table = (struct go_table){};
}
