// SPDX-License-Identifier: MIT
/* Read the header and the batches of a Go execution trace. */
#include <stdlib.h>
#include <string.h>

#include "batch.h"

#define HEADER_SIZE 16

#define OLDEST_VERSION 22
#define NEWEST_VERSION 26

int go_batch_start(struct go_batch_reader *reader, struct binfile *in)
{
	char text[HEADER_SIZE + 1] = { 0 };
	size_t got = binfile_read(in, text, HEADER_SIZE);
	char *rest = text;
	long version = 0;

	if (!strncmp(text, "go 1.", strlen("go 1.")))
		version = strtol(text + strlen("go 1."), &rest, 10);
	if (got < HEADER_SIZE || version <= 0 || strcmp(rest, " trace") != 0)
		return binfile_refuse(in, 0, "missing header: not a Go trace");
	if (version > NEWEST_VERSION)
		return binfile_refuse(
			in, 0,
			"Go trace version 1.%ld is newer than this program, which reads up to 1.%d; upgrade rawclock",
			version, NEWEST_VERSION);
	if (version < OLDEST_VERSION)
		return binfile_refuse(
			in, 0,
			"a Go 1.%ld trace lacks generations and any tie to a clock; record it with Go 1.%d or later",
			version, GO_SNAPSHOTS_SINCE);
	reader->in = in;
	reader->version = (int)version;
	reader->cut = false;
	reader->ended = false;
	return 0;
}

/* Sets @bad if the number is too long, and @reader->cut if the file ends. */
static uint64_t read_varint(struct go_batch_reader *reader, bool *bad)
{
	uint8_t buf[VARINT_MAX];
	struct bytes bytes = { .at = buf };
	uint64_t value;

	do {
		if (!binfile_read(reader->in, buf + bytes.left, 1)) {
			reader->cut = true;
			return 0;
		}
	} while (buf[bytes.left++] & 0x80 && bytes.left < VARINT_MAX);
	value = bytes_varint(&bytes);
	*bad |= bytes.bad;
	return value;
}

static int read_batch(struct go_batch_reader *reader, uint8_t type,
		      struct go_batch *batch)
{
	struct binfile *in = reader->in;
	bool bad = false;
	uint64_t size;

	batch->experimental = type == GO_EV_EXPERIMENTAL_BATCH;
	if (batch->experimental)
		binfile_read(in, reader->buf, 1);
	else if (type != GO_EV_BATCH)
		return binfile_refuse(in, batch->offset,
				      "expected a batch, found event type %u",
				      type);
	batch->partition = read_varint(reader, &bad);
	batch->thread = read_varint(reader, &bad);
	batch->ticks = read_varint(reader, &bad);
	size = read_varint(reader, &bad);
	if (reader->cut)
		return 0;
	if (bad || size > GO_BATCH_MAX || !batch->partition ||
	    batch->ticks > GO_TICKS_MAX)
		return binfile_refuse(in, batch->offset,
				      "a malformed batch header");
	batch->data_offset = in->offset;
	batch->data = (struct bytes){ .at = reader->buf, .left = size };
	reader->cut = binfile_read(in, reader->buf, size) < size;
	return 0;
}

int go_batch_next(struct go_batch_reader *reader, struct go_batch *batch)
{
	struct binfile *in = reader->in;
	uint8_t type;

	do {
		batch->offset = in->offset;
		if (!binfile_read(in, &type, 1))
			return in->failed ? -1 : 0;
		reader->ended = type == GO_EV_END_OF_PARTITION;
	} while (reader->ended);

	if (read_batch(reader, type, batch) || in->failed)
		return -1;
	return reader->cut ? 0 : 1;
}
