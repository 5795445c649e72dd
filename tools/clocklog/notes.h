/* SPDX-License-Identifier: MIT */
/*
 * Decode the notes of a clock log. These are the optional records that tell where
 * it was recorded, and what the host's time service said meanwhile.
 */
#ifndef CLOCKLOG_NOTES_H
#define CLOCKLOG_NOTES_H

#include "log-format.h"
#include "common/host.h"
#include "io/bytes.h"

/**
 * struct log_origin - where a log was recorded; all zero if it does not say
 * @host: the host's name: any bytes, and then a NUL
 * @has_boot_id: the log states @boot_id
 * @boot_id: the kernel's id of that boot
 * @recorder: the offsets of the recorder's time namespace
 * @command: those of the recorded command, or of a process that it started, if
 *	one was seen in a shifted namespace
 */
struct log_origin {
	char host[256];
	bool has_boot_id;
	uint8_t boot_id[LOG_BOOT_ID_SIZE];
	struct timens_offsets recorder;
	struct timens_offsets command;
};

/**
 * struct service_note - what the time service said at one moment
 * @generation: the generation of the snapshot before it
 * @raw: the moment, as raw time
 * @realtime: the same moment as realtime
 * @offset: UTC minus realtime; positive means that the host's clock is behind
 * @error: UTC is within this many nanoseconds of @realtime + @offset
 * @source: LOG_SERVICE_*, or a number from a later release
 * @bounded: the service was synchronised; otherwise @error means nothing
 */
struct service_note {
	uint64_t generation;
	int64_t raw;
	int64_t realtime;
	int64_t offset;
	int64_t error;
	uint8_t source;
	bool bounded;
};

/* All notes of a log. The owner frees @service, which is in the file's order. */
struct log_notes {
	struct log_origin origin;
	struct service_note *service;
	size_t service_count;
};

/*
 * Both return NULL, or why the record is refused. An origin note changes only
 * the members that it has items for.
 */
const char *log_parse_origin(struct log_origin *origin, struct bytes payload);
const char *log_parse_service(struct service_note *note, struct bytes payload);

/* "adjtimex", "chrony", "PTP" or "unknown". */
const char *service_source_name(const struct service_note *note);

#endif /* CLOCKLOG_NOTES_H */
