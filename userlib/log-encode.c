// SPDX-License-Identifier: MIT
/* Snapshots as the records of a clock log. */
#include <errno.h>
#include <stdbool.h>
#include <string.h>

#include "log-state.h"

#define CRC32_POLYNOMIAL 0xedb88320

/*
 * A snapshot record holds differences from the latest sync record. They grow
 * with time, so a new sync record after this many keeps them short.
 */
#define RECORDS_PER_SYNC 64

static uint8_t *put_u32(uint8_t *at, uint32_t value)
{
	for (int bit = 0; bit < 32; bit += 8)
		*at++ = value >> bit & 0xff;
	return at;
}

static uint8_t *put_bytes(uint8_t *at, const void *bytes, size_t size)
{
	memcpy(at, bytes, size);
	return at + size;
}

/* CRC-32, computed bit by bit: 40 bytes a second are too few for a table. */
static uint32_t checksum(const uint8_t *at, const uint8_t *end)
{
	uint32_t crc = ~0U;

	while (at < end) {
		crc ^= *at++;
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? CRC32_POLYNOMIAL : 0);
	}
	return ~crc;
}

static uint8_t *put_header(uint8_t *start)
{
	uint8_t *at = put_bytes(start, RAWCLOCK_LOG_MAGIC,
				sizeof(RAWCLOCK_LOG_MAGIC) - 1);

	at = put_u32(at, RAWCLOCK_LOG_VERSION);
	return put_u32(at, checksum(start, at));
}

/* Frame the payload that ends at @end, and return the record's checksum. */
static uint32_t frame(uint8_t *record, uint8_t type, const uint8_t *end)
{
	size_t length = end - record - LOG_FRAME_SIZE;

	record[0] = type;
	record[1] = length & 0xff;
	record[2] = length >> 8 & 0xff;
	record[3] = 0xff ^ record[0] ^ record[1] ^ record[2];
	return checksum(record, end);
}

static uint8_t *put_fields(uint8_t *at, const struct log_state *state,
			   const uint64_t *fields, const uint64_t *base)
{
	for (int i = 0; i < LOG_FIELDS; i++)
		at = log_put_varint(at, log_zigzag(fields[i] - base[i]));
	if (state->last.flags & LOG_HAS_PARTIAL_ERROR)
		at = log_put_varint(at, state->last.partial_error);
	return at;
}

static uint8_t *put_identity(uint8_t *at, const struct rawclock_info *info)
{
	size_t length =
		strnlen(info->clocksource, sizeof(info->clocksource) - 1);

	at = put_bytes(at, info->id, sizeof(info->id));
	at = log_put_varint(at, length);
	return put_bytes(at, info->clocksource, length);
}

static uint8_t *put_line(uint8_t *at, const struct rawclock_line *line)
{
	at = log_put_varint(at, line->generation);
	at = log_put_varint(at, line->cycles);
	at = log_put_varint(at, line->ns);
	at = log_put_varint(at, line->mult);
	at = log_put_varint(at, line->shift);
	at = log_put_varint(at, line->frac);
	return log_put_varint(at, line->counter);
}

static uint8_t *put_sync(struct log_state *state, uint8_t *record,
			 const struct rawclock_info *info,
			 const struct rawclock_line *line,
			 const uint64_t *fields)
{
	static const uint64_t zero[LOG_FIELDS];
	uint8_t *at = record + LOG_FRAME_SIZE;

	at = log_label_item(at, RAWCLOCK_LOG_ITEM_SOURCE,
			    put_identity(at + 2, info));
	at = log_label_item(at, RAWCLOCK_LOG_ITEM_FREQUENCY,
			    log_put_varint(at + 2, line->frequency));
	at = log_label_item(at, RAWCLOCK_LOG_ITEM_LINE, put_line(at + 2, line));
	at = log_label_item(at, RAWCLOCK_LOG_ITEM_SNAPSHOT,
			    put_fields(at + 2, state, fields, zero));

	memcpy(state->base, fields, sizeof(state->base));
	memcpy(state->id, info->id, sizeof(state->id));
	state->link = frame(record, RAWCLOCK_LOG_SYNC, at);
	state->records = 1;
	return put_u32(at, state->link);
}

static uint8_t *put_snapshot(struct log_state *state, uint8_t *record,
			     const uint64_t *fields)
{
	uint8_t *at = put_u32(record + LOG_FRAME_SIZE, state->link);

	at = put_fields(at, state, fields, state->base);
	state->records++;
	return put_u32(at, frame(record, RAWCLOCK_LOG_SNAPSHOT, at));
}

int rawclock_log_encode_note(uint8_t type, const void *payload, size_t size,
			     uint8_t *record)
{
	uint8_t *at = put_bytes(record + LOG_FRAME_SIZE, payload, size);

	return (int)(put_u32(at, frame(record, type, at)) - record);
}

/*
 * A snapshot can be older than the one before if two CPUs' counters are skewed.
 * It must be left out, because readers refuse a log whose time runs backwards.
 */
static bool is_older(const struct rawclock_snapshot *snapshot,
		     const struct rawclock_snapshot *last)
{
	for (int clock = RAWCLOCK_RAW; clock <= RAWCLOCK_BOOTTIME; clock++)
		if (snapshot->ns[clock] < last->ns[clock])
			return true;
	return false;
}

int rawclock_log_encode(struct rawclock_log *log,
			const struct rawclock_info *info,
			const struct rawclock_line *line,
			const struct rawclock_snapshot *snapshot, void *buf)
{
	struct log_state *state = (struct log_state *)log;
	uint64_t fields[LOG_FIELDS];
	uint8_t *at = buf;
	bool continues;

	if (line->generation != snapshot->generation)
		return -EINVAL;
	if (rawclock_line_check(line) || !line->frequency)
		return -EDOM;
	/* Its counts would hide an event, and its line has no lasting anchor. */
	if (snapshot->flags & RAWCLOCK_SNAPSHOT_POLLED &&
	    snapshot->flags & RAWCLOCK_SNAPSHOT_INEXACT)
		return 0;
	if (!state->records)
		at = put_header(at);
	else if (memcmp(state->id, info->id, sizeof(state->id)) != 0)
		return -EXDEV;
	else if (is_older(snapshot, &state->last))
		return 0;

	log_to_fields(fields, snapshot, line);
	continues = snapshot->generation == state->last.generation;
	state->last = *snapshot;
	if (state->records % RECORDS_PER_SYNC && continues)
		at = put_snapshot(state, at, fields);
	else
		at = put_sync(state, at, info, line, fields);
	return (int)(at - (uint8_t *)buf);
}
