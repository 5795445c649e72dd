// SPDX-License-Identifier: MIT
/* Walk the batches of a Go trace, and read those that tie its clocks. */
#include <inttypes.h>
#include <string.h>

#include "common/array.h"
#include "bytes.h"
#include "go.h"

#define HEADER_SIZE 16
#define BATCH_MAX 65536

#define OLDEST_VERSION 22
#define NEWEST_VERSION 26

enum {
	EV_BATCH = 1,
	EV_FREQUENCY = 8,
	EV_EXPERIMENTAL_BATCH = 49,
	EV_SYNC = 50,
	EV_CLOCK_SNAPSHOT = 51,
	EV_END_OF_GENERATION = 52,
};

struct batch {
	uint64_t offset;
	uint64_t generation;
	uint64_t ticks;
	bool experimental;
	struct bytes data;
};

struct reader {
	struct infile *in;
	struct go_trace *trace;
	struct go_generation open;
	bool has_sync, has_snapshot, cut;
	uint8_t buf[BATCH_MAX];
};

static int read_header(struct infile *in, struct go_trace *trace)
{
	char text[HEADER_SIZE + 1] = { 0 };
	size_t got = infile_read(in, text, HEADER_SIZE);
	char *end = text;
	long version = 0;

	if (!strncmp(text, "go 1.", strlen("go 1.")))
		version = strtol(text + strlen("go 1."), &end, 10);
	if (got < HEADER_SIZE || version <= 0 || strcmp(end, " trace") != 0)
		return infile_refuse(in, 0, "missing header: not a Go trace");
	if (version > NEWEST_VERSION)
		return infile_refuse(
			in, 0,
			"Go trace version 1.%ld is newer than this program, which reads up to 1.%d; upgrade rawclock",
			version, NEWEST_VERSION);
	if (version < OLDEST_VERSION)
		return infile_refuse(
			in, 0,
			"a Go 1.%ld trace lacks generations and any tie to a clock; record it with Go 1.%d or later",
			version, GO_SNAPSHOTS_SINCE);
	trace->version = (int)version;
	return 0;
}

/* Sets @bad if it is too long, and the reader's @cut at the end of the file. */
static uint64_t read_varint(struct reader *reader, bool *bad)
{
	uint8_t buf[VARINT_MAX];
	struct bytes bytes = { .at = buf };
	uint64_t value;

	do {
		if (!infile_read(reader->in, buf + bytes.left, 1)) {
			reader->cut = true;
			return 0;
		}
	} while (buf[bytes.left++] & 0x80 && bytes.left < VARINT_MAX);
	value = bytes_varint(&bytes);
	*bad |= bytes.bad;
	return value;
}

static int read_batch(struct reader *reader, uint8_t type, struct batch *batch)
{
	struct infile *in = reader->in;
	bool bad = false;
	uint64_t size;

	batch->experimental = type == EV_EXPERIMENTAL_BATCH;
	if (batch->experimental)
		infile_read(in, reader->buf, 1);
	else if (type != EV_BATCH)
		return infile_refuse(in, batch->offset,
				     "expected a batch, found event type %u",
				     type);
	batch->generation = read_varint(reader, &bad);
	read_varint(reader, &bad); /* the thread */
	batch->ticks = read_varint(reader, &bad);
	size = read_varint(reader, &bad);
	if (reader->cut)
		return 0;
	if (bad || size > BATCH_MAX || !batch->generation ||
	    batch->ticks > INT64_MAX / GO_TICK_NS)
		return infile_refuse(in, batch->offset,
				     "a malformed batch header");
	batch->data = (struct bytes){ .at = reader->buf, .left = size };
	reader->cut = infile_read(in, reader->buf, size) < size;
	return 0;
}

static const char *parse_snapshot(struct reader *reader, struct batch *batch)
{
	struct go_generation *open = &reader->open;
	uint64_t delta = bytes_varint(&batch->data);
	uint64_t monotonic = bytes_varint(&batch->data);
	uint64_t sec = bytes_varint(&batch->data);
	uint64_t nsec = bytes_varint(&batch->data);

	if (reader->has_snapshot)
		return "repeated clock snapshot in a generation";
	if (delta > INT64_MAX / GO_TICK_NS - batch->ticks ||
	    monotonic > INT64_MAX || sec >= INT64_MAX / NSEC_PER_SEC ||
	    nsec >= NSEC_PER_SEC)
		return "a clock snapshot holds an absurd time";
	reader->has_snapshot = true;
	open->ticks = batch->ticks + delta;
	open->monotonic = monotonic;
	open->realtime = sec * NSEC_PER_SEC + nsec;
	if (open->ticks > open->last)
		open->last = open->ticks;
	return NULL;
}

static const char *parse_frequency(struct reader *reader, struct batch *batch)
{
	if (reader->open.frequency)
		return "repeated frequency in a generation";
	reader->open.frequency = bytes_varint(&batch->data);
	return reader->open.frequency ? NULL : "an absurd frequency";
}

static const char *parse_batch(struct reader *reader, struct batch *batch)
{
	bool snapshots = reader->trace->version >= GO_SNAPSHOTS_SINCE;
	struct bytes *data = &batch->data;
	const char *cause = NULL;

	if (batch->experimental || !data->left ||
	    *data->at != (snapshots ? EV_SYNC : EV_FREQUENCY))
		return NULL;
	reader->has_sync = true;
	if (snapshots)
		bytes_u8(data);
	while (data->left && !cause) {
		uint8_t event = bytes_u8(data);

		if (event == EV_FREQUENCY)
			cause = parse_frequency(reader, batch);
		else if (event == EV_CLOCK_SNAPSHOT && snapshots)
			cause = parse_snapshot(reader, batch);
		else
			cause = "an unexpected event in a sync batch";
	}
	return data->bad ? "a malformed sync batch" : cause;
}

static const char *check_generation(const struct reader *reader)
{
	const struct go_generation *open = &reader->open, *last;
	const struct go_trace *trace = reader->trace;
	bool snapshots = trace->version >= GO_SNAPSHOTS_SINCE;

	if (snapshots && !reader->has_sync)
		return "missing sync header";
	if (!open->frequency)
		return "missing frequency";
	if (snapshots && !reader->has_snapshot)
		return "missing clock snapshot";
	if (!trace->count)
		return NULL;
	last = &trace->generations[trace->count - 1];
	if (open->number < last->number || open->last < last->first ||
	    open->ticks < last->ticks || open->monotonic < last->monotonic)
		return "time runs backwards";
	return NULL;
}

static int end_generation(struct reader *reader)
{
	const char *cause = check_generation(reader);
	struct go_trace *trace = reader->trace;

	if (cause)
		return infile_refuse(reader->in, reader->open.offset,
				     "%s in generation %" PRIu64, cause,
				     reader->open.number);
	ARRAY_PUSH(trace->generations, trace->count) = reader->open;
	return 0;
}

static int take_batch(struct reader *reader, struct batch *batch)
{
	struct go_generation *open = &reader->open;
	const char *cause;

	if (batch->generation != open->number) {
		if (open->number && end_generation(reader))
			return -1;
		*open = (struct go_generation){ .number = batch->generation,
						.offset = batch->offset,
						.first = UINT64_MAX };
		reader->has_sync = false;
		reader->has_snapshot = false;
	}
	if (batch->ticks < open->first)
		open->first = batch->ticks;
	if (batch->ticks > open->last)
		open->last = batch->ticks;
	cause = parse_batch(reader, batch);
	return cause ? infile_refuse(reader->in, batch->offset, "%s", cause) :
		       0;
}

/* The file has ended, at or inside the batch at @offset. */
static int finish(struct reader *reader, uint64_t offset)
{
	const struct go_trace *trace = reader->trace;
	struct infile *in = reader->in;

	if (infile_error(in))
		return -1;
	if (!reader->open.number)
		return infile_refuse(
			in, offset,
			"missing sync header: the file ends before its first batch");
	/* Before 1.25 the frequency comes last, so a crash loses it. */
	if (!reader->has_sync && trace->count &&
	    (reader->cut || trace->version < GO_SNAPSHOTS_SINCE)) {
		infile_cut(in, reader->open.offset, "generation");
		return 0;
	}
	if (reader->cut)
		infile_cut(in, offset, "batch");
	return end_generation(reader);
}

static int read_batches(struct reader *reader)
{
	struct batch batch = { 0 };
	uint8_t type;

	while (!reader->cut) {
		batch.offset = reader->in->offset;
		if (!infile_read(reader->in, &type, 1))
			break;
		if (type == EV_END_OF_GENERATION)
			continue;
		if (read_batch(reader, type, &batch) ||
		    (!reader->cut && take_batch(reader, &batch)))
			return -1;
	}
	return finish(reader, batch.offset);
}

int go_read(struct infile *in, struct go_trace *trace)
{
	struct reader reader = { .in = in, .trace = trace };

	*trace = (struct go_trace){ 0 };
	if (!read_header(in, trace) && !read_batches(&reader))
		return 0;
	free(trace->generations);
	*trace = (struct go_trace){ 0 };
	return -1;
}
