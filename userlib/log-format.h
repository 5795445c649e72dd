/* SPDX-License-Identifier: MIT */
/*
 * The parts of the clock log's format that its encoder here and its parser in
 * tools/clocklog share. docs/clock-log.md defines the format.
 */
#ifndef RAWCLOCK_LOG_FORMAT_H
#define RAWCLOCK_LOG_FORMAT_H

#include "rawclock.h"

#define LOG_HEADER_SIZE 16

/* A record starts with its type, two bytes of length and a check byte. */
#define LOG_FRAME_SIZE 4
#define LOG_CHECKSUM_SIZE 4

/*
 * The fields of a snapshot @s, in the order of the file, as FIELD(member, base).
 * The file holds the member minus the base. Each clock's base is the clock that
 * it follows most closely, which keeps the numbers short. A base uses only the
 * members above it, and @line.
 */
/* clang-format off */
#define LOG_FIELD_LIST(FIELD, s, line)						\
	FIELD((s)->cycles, 0),							\
	FIELD((s)->ns[RAWCLOCK_RAW], rawclock_line_to_ns(line, (s)->cycles)),	\
	FIELD((s)->ns[RAWCLOCK_MONOTONIC], (s)->ns[RAWCLOCK_RAW]),		\
	FIELD((s)->ns[RAWCLOCK_BOOTTIME], (s)->ns[RAWCLOCK_MONOTONIC]),		\
	FIELD((s)->ns[RAWCLOCK_REALTIME], (s)->ns[RAWCLOCK_MONOTONIC]),		\
	FIELD((s)->ns[RAWCLOCK_TAI], (s)->ns[RAWCLOCK_REALTIME]),		\
	FIELD((s)->ns[RAWCLOCK_PERF], (s)->ns[RAWCLOCK_RAW]),			\
	FIELD((s)->ns[RAWCLOCK_FTRACE], (s)->ns[RAWCLOCK_PERF]),			\
	FIELD((s)->raw_rate, 0),							\
	FIELD((s)->mono_rate, 0),						\
	FIELD((s)->events, 0),							\
	FIELD((s)->event_raw, 0),						\
	FIELD((s)->steps, 0),							\
	FIELD((s)->step_raw, 0),							\
	FIELD((s)->sched_generation, 0),						\
	FIELD((s)->sched_error, 0),						\
	FIELD((s)->flags, 0)
/* clang-format on */

#define LOG_FIELDS 17
#define LOG_FIELD_FLAGS 16

#define LOG_ABSENT_CLOCKS \
	(RAWCLOCK_SNAPSHOT_NO_PERF | RAWCLOCK_SNAPSHOT_NO_FTRACE)

/* With one of these flags, the varint partial_error follows the fields. */
#define LOG_HAS_PARTIAL_ERROR (LOG_ABSENT_CLOCKS | RAWCLOCK_SNAPSHOT_PERF_ERROR)

/* The optional records that `rawclock record` writes, which are called notes. */
#define LOG_NOTE_ORIGIN 0x41
#define LOG_NOTE_SERVICE 0x42
#define LOG_NOTE_EXCHANGE 0x43

/* The items of an origin note. */
#define LOG_ORIGIN_HOST 1
#define LOG_ORIGIN_BOOT_ID 2
#define LOG_ORIGIN_RECORDER 3
#define LOG_ORIGIN_COMMAND 4
#define LOG_ORIGIN_CONTAINER 5
#define LOG_ORIGIN_ZONE 6
#define LOG_ORIGIN_NAMESPACE 7
#define LOG_ORIGIN_REFERENCE 8
#define LOG_ORIGIN_SERVING 9

#define LOG_BOOT_ID_SIZE 16

/* The sources of a time service note. */
#define LOG_SERVICE_KERNEL 1
#define LOG_SERVICE_CHRONY 2
#define LOG_SERVICE_PTP 3

/* The flags of a time service note. */
#define LOG_SERVICE_BOUNDED 1
#define LOG_SERVICE_VETTED 2

/* The kernel adds this many microseconds to its maxerror each second. */
#define LOG_MAXERROR_GROWTH 500

#define LOG_ONE_BYTE(member, base) 0
_Static_assert(sizeof((char[]){ LOG_FIELD_LIST(LOG_ONE_BYTE, s, line) }) ==
		       LOG_FIELDS,
	       "LOG_FIELDS counts the list");
#undef LOG_ONE_BYTE

/* Compute the LOG_FIELDS fields of @snapshot, whose generation has @line. */
static inline void log_to_fields(uint64_t *fields,
				 const struct rawclock_snapshot *snapshot,
				 const struct rawclock_line *line)
{
#define LOG_GET(member, base) (*fields++ = (member) - (base))
	LOG_FIELD_LIST(LOG_GET, snapshot, line);
#undef LOG_GET
}

/* The reverse. A member of 32 bits takes the low bits of its field. */
static inline void log_from_fields(struct rawclock_snapshot *snapshot,
				   const uint64_t *fields,
				   const struct rawclock_line *line)
{
	snapshot->generation = line->generation;
#define LOG_SET(member, base) ((member) = *fields++ + (base))
	LOG_FIELD_LIST(LOG_SET, snapshot, line);
#undef LOG_SET
}

/* Map 0, -1, 1, -2, ... to 0, 1, 2, 3, ..., so that small changes stay short. */
static inline uint64_t log_zigzag(uint64_t change)
{
	return change << 1 ^ -(change >> 63);
}

static inline uint64_t log_unzigzag(uint64_t value)
{
	return value >> 1 ^ -(value & 1);
}

/* Store @value as LEB128, in at most 10 bytes. Returns the byte after them. */
static inline uint8_t *log_put_varint(uint8_t *at, uint64_t value)
{
	for (; value > 0x7f; value >>= 7)
		*at++ = (value & 0x7f) | 0x80;
	*at++ = value & 0x7f;
	return at;
}

/* Label the item whose body starts at @item + 2, and return its @end. */
static inline uint8_t *log_label_item(uint8_t *item, uint8_t tag, uint8_t *end)
{
	item[0] = tag;
	item[1] = (end - item - 2) & 0xff;
	return end;
}

#endif /* RAWCLOCK_LOG_FORMAT_H */
