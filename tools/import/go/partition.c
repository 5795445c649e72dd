// SPDX-License-Identifier: MIT
/* Group the batches of a Go trace into partitions, and read their clocks. */
#include <inttypes.h>

#include "partition.h"

static bool has_snapshots(const struct go_reader *reader)
{
	return reader->batches.version >= GO_SNAPSHOTS_SINCE;
}

static const char *parse_snapshot(struct go_reader *reader,
				  struct go_batch *batch)
{
	struct go_partition *open = &reader->open;
	uint64_t delta = bytes_varint(&batch->data);
	uint64_t monotonic = bytes_varint(&batch->data);
	uint64_t sec = bytes_varint(&batch->data);
	uint64_t nsec = bytes_varint(&batch->data);

	if (reader->has_snapshot)
		return "repeated clock snapshot in a generation";
	if (delta > GO_TICKS_MAX - batch->ticks || monotonic > INT64_MAX ||
	    sec >= INT64_MAX / NSEC_PER_SEC || nsec >= NSEC_PER_SEC)
		return "a clock snapshot holds an absurd time";
	reader->has_snapshot = true;
	open->ticks = batch->ticks + delta;
	open->monotonic = monotonic;
	open->realtime = sec * NSEC_PER_SEC + nsec;
	if (open->ticks > open->last)
		open->last = open->ticks;
	return NULL;
}

static const char *parse_frequency(struct go_reader *reader,
				   struct go_batch *batch)
{
	if (reader->open.frequency)
		return "repeated frequency in a generation";
	reader->open.frequency = bytes_varint(&batch->data);
	return reader->open.frequency ? NULL : "an absurd frequency";
}

/* Only a sync batch tells about the clocks. */
static bool is_sync(const struct go_reader *reader,
		    const struct go_batch *batch)
{
	return !batch->experimental && batch->data.left &&
	       *batch->data.at ==
		       (has_snapshots(reader) ? GO_EV_SYNC : GO_EV_FREQUENCY);
}

static const char *parse_sync(struct go_reader *reader, struct go_batch *batch)
{
	bool snapshots = has_snapshots(reader);
	struct bytes *data = &batch->data;
	const char *cause = NULL;

	reader->has_sync = true;
	if (snapshots)
		bytes_u8(data);
	while (data->left && !cause) {
		uint8_t event = bytes_u8(data);

		if (event == GO_EV_FREQUENCY)
			cause = parse_frequency(reader, batch);
		else if (event == GO_EV_CLOCK_SNAPSHOT && snapshots)
			cause = parse_snapshot(reader, batch);
		else
			cause = "an unexpected event in a sync batch";
	}
	return data->bad ? "a malformed sync batch" : cause;
}

static const char *check_partition(const struct go_reader *reader)
{
	const struct go_partition *open = &reader->open, *last = &reader->last;

	if (has_snapshots(reader) && !reader->has_sync)
		return "missing sync header";
	if (!open->frequency)
		return "missing frequency";
	if (has_snapshots(reader) && !reader->has_snapshot)
		return "missing clock snapshot";
	if (open->number < last->number || open->last < last->first ||
	    open->ticks < last->ticks || open->monotonic < last->monotonic)
		return "time runs backwards";
	return NULL;
}

static int read_batch(struct go_reader *reader)
{
	int got = go_batch_next(&reader->batches, &reader->batch);

	reader->has_batch = got > 0;
	return got < 0 ? -1 : 0;
}

/* Read batches into @reader->open, up to the first of another partition. */
static int read_partition(struct go_reader *reader)
{
	struct go_partition *open = &reader->open;
	struct go_batch *batch = &reader->batch;

	*open = (struct go_partition){ .number = batch->partition,
				       .offset = batch->offset,
				       .first = UINT64_MAX };
	reader->has_sync = false;
	reader->has_snapshot = false;
	while (reader->has_batch && batch->partition == open->number) {
		const char *cause = NULL;

		if (batch->ticks < open->first)
			open->first = batch->ticks;
		if (batch->ticks > open->last)
			open->last = batch->ticks;
		if (is_sync(reader, batch))
			cause = parse_sync(reader, batch);
		else if (reader->keep && reader->keep(reader, batch))
			return -1;
		if (cause)
			return binfile_refuse(reader->batches.in, batch->offset,
					      "%s", cause);
		if (read_batch(reader))
			return -1;
	}
	return 0;
}

/*
 * Whether the file has ended before the last partition's sync batch. Before Go
 * 1.25 that batch comes last, so even a file that ends between batches can lack
 * it. The earlier partitions are still good.
 */
static bool sync_is_cut_off(const struct go_reader *reader)
{
	return !reader->has_batch && !reader->has_sync && reader->last.number &&
	       (reader->batches.cut || !has_snapshots(reader));
}

int go_reader_start(struct go_reader *reader, struct binfile *in)
{
	reader->keep = NULL;
	reader->last = (struct go_partition){ 0 };
	if (go_batch_start(&reader->batches, in) || read_batch(reader))
		return -1;
	if (!reader->has_batch)
		return binfile_refuse(
			in, reader->batch.offset,
			"missing sync header: the file ends before its first batch");
	return 0;
}

int go_reader_next(struct go_reader *reader, struct go_partition *partition)
{
	const struct go_partition *open = &reader->open;
	struct binfile *in = reader->batches.in;
	const char *cause;

	if (!reader->has_batch)
		return 0;
	if (read_partition(reader))
		return -1;
	if (sync_is_cut_off(reader)) {
		binfile_warn_cut(in, open->offset, "generation");
		return 0;
	}
	if (reader->batches.cut)
		binfile_warn_cut(in, reader->batch.offset, "batch");
	cause = check_partition(reader);
	if (cause)
		return binfile_refuse(in, open->offset,
				      "%s in generation %" PRIu64, cause,
				      open->number);
	reader->last = *open;
	*partition = *open;
	return 1;
}
