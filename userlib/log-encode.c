// SPDX-License-Identifier: MIT
/* Snapshots as the records of a clock log. */
#include <errno.h>
#include <stdbool.h>
#include <string.h>

#include "log.h"

#define FRAME_SIZE 4
#define CRC32_POLYNOMIAL 0xedb88320

/* Snapshots are differences from their sync record: this keeps them short. */
#define RECORDS_PER_SYNC 64

static uint8_t *put_u32(uint8_t *at, uint32_t value)
{
	for (int bit = 0; bit < 32; bit += 8)
		*at++ = value >> bit & 0xff;
	return at;
}

static uint8_t *put_varint(uint8_t *at, uint64_t value)
{
	for (; value > 0x7f; value >>= 7)
		*at++ = (value & 0x7f) | 0x80;
	*at++ = value & 0x7f;
	return at;
}

static uint8_t *put_bytes(uint8_t *at, const void *bytes, size_t size)
{
	memcpy(at, bytes, size);
	return at + size;
}

/* Bit by bit: a table would not pay for itself on 40 bytes a second. */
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
	size_t length = end - record - FRAME_SIZE;

	record[0] = type;
	record[1] = length & 0xff;
	record[2] = length >> 8 & 0xff;
	record[3] = 0xff ^ record[0] ^ record[1] ^ record[2];
	return checksum(record, end);
}

/* Each clock is stored as its distance from the one that it follows best. */
static void fields_of(uint64_t *fields, const struct rawclock_line *line,
		      const struct rawclock_snapshot *snapshot)
{
	const uint64_t *ns = snapshot->ns;
	const uint64_t all[LOG_FIELDS] = {
		snapshot->cycles,
		ns[RAWCLOCK_RAW] - rawclock_line_to_ns(line, snapshot->cycles),
		ns[RAWCLOCK_MONOTONIC] - ns[RAWCLOCK_RAW],
		ns[RAWCLOCK_BOOTTIME] - ns[RAWCLOCK_MONOTONIC],
		ns[RAWCLOCK_REALTIME] - ns[RAWCLOCK_MONOTONIC],
		ns[RAWCLOCK_TAI] - ns[RAWCLOCK_REALTIME],
		ns[RAWCLOCK_PERF] - ns[RAWCLOCK_RAW],
		ns[RAWCLOCK_FTRACE] - ns[RAWCLOCK_PERF],
		snapshot->raw_rate,
		snapshot->mono_rate,
		snapshot->events,
		snapshot->event_raw,
		snapshot->steps,
		snapshot->step_raw,
		snapshot->sched_generation,
		snapshot->sched_error,
		snapshot->flags,
	};

	memcpy(fields, all, sizeof(all));
}

static uint8_t *put_fields(uint8_t *at, const uint64_t *fields,
			   const uint64_t *base)
{
	for (int i = 0; i < LOG_FIELDS; i++) {
		uint64_t change = fields[i] - base[i];

		at = put_varint(at, change << 1 ^ -(change >> 63));
	}
	return at;
}

/* Label the item whose body starts at @item + 2, and return its @end. */
static uint8_t *end_item(uint8_t *item, uint8_t tag, uint8_t *end)
{
	item[0] = tag;
	item[1] = (end - item - 2) & 0xff;
	return end;
}

static uint8_t *put_source(uint8_t *at, const struct rawclock_info *info)
{
	size_t length =
		strnlen(info->clocksource, sizeof(info->clocksource) - 1);

	at = put_bytes(at, info->id, sizeof(info->id));
	at = put_varint(at, length);
	return put_bytes(at, info->clocksource, length);
}

static uint8_t *put_line(uint8_t *at, const struct rawclock_line *line)
{
	at = put_varint(at, line->generation);
	at = put_varint(at, line->cycles);
	at = put_varint(at, line->ns);
	at = put_varint(at, line->mult);
	at = put_varint(at, line->shift);
	at = put_varint(at, line->frac);
	return put_varint(at, line->counter);
}

static uint8_t *put_sync(struct log_state *state, uint8_t *record,
			 const struct rawclock_info *info,
			 const struct rawclock_line *line,
			 const uint64_t *fields)
{
	static const uint64_t zero[LOG_FIELDS];
	uint8_t *at = record + FRAME_SIZE;

	at = end_item(at, RAWCLOCK_LOG_ITEM_SOURCE, put_source(at + 2, info));
	at = end_item(at, RAWCLOCK_LOG_ITEM_FREQUENCY,
		      put_varint(at + 2, line->frequency));
	at = end_item(at, RAWCLOCK_LOG_ITEM_LINE, put_line(at + 2, line));
	at = end_item(at, RAWCLOCK_LOG_ITEM_SNAPSHOT,
		      put_fields(at + 2, fields, zero));

	memcpy(state->base, fields, sizeof(state->base));
	memcpy(state->id, info->id, sizeof(state->id));
	state->link = frame(record, RAWCLOCK_LOG_SYNC, at);
	state->records = 1;
	return put_u32(at, state->link);
}

static uint8_t *put_snapshot(struct log_state *state, uint8_t *record,
			     const uint64_t *fields)
{
	uint8_t *at = put_u32(record + FRAME_SIZE, state->link);

	at = put_fields(at, fields, state->base);
	state->records++;
	return put_u32(at, frame(record, RAWCLOCK_LOG_SNAPSHOT, at));
}

/* Two CPUs with skewed counters can do this, and readers refuse such a log. */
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

	if (line->generation != snapshot->generation)
		return -EINVAL;
	if (rawclock_line_check(line) || !line->frequency)
		return -EDOM;
	if (!state->records)
		at = put_header(at);
	else if (memcmp(state->id, info->id, sizeof(state->id)) != 0)
		return -EXDEV;
	else if (is_older(snapshot, &state->last))
		return 0;

	fields_of(fields, line, snapshot);
	if (state->records % RECORDS_PER_SYNC &&
	    snapshot->generation == state->last.generation)
		at = put_snapshot(state, at, fields);
	else
		at = put_sync(state, at, info, line, fields);
	state->last = *snapshot;
	return (int)(at - (uint8_t *)buf);
}
