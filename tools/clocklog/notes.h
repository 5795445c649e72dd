/* SPDX-License-Identifier: MIT */
/*
 * Decode the notes of a clock log. These are the optional records that tell where
 * it was recorded, and what the host's time service and the reference said meanwhile.
 */
#ifndef CLOCKLOG_NOTES_H
#define CLOCKLOG_NOTES_H

#include "log-format.h"
#include "common/host.h"
#include "common/id-map.h"
#include "io/bytes.h"

#define LOG_NAME_SIZE 256

/* From the realtime @from on, local time was @offset seconds ahead of UTC. */
struct log_zone {
	int64_t from;
	int32_t offset;
};

/**
 * struct log_namespace - a shifted time namespace
 * @shift: its offsets. Namespaces that have the same ones at once count as one.
 * @first: a raw time of the host before it had a process, as far as the log goes
 * @last: one after its last process ended, or INT64_MAX if that was not seen
 * @pids: processes that were seen in it, as the host and as their own pid
 *	namespace number them. It may have had others.
 * @pid_count: how many there are
 */
struct log_namespace {
	struct timens_offsets shift;
	int64_t first, last;
	int32_t *pids;
	size_t pid_count;
};

/**
 * struct log_origin - where a log was recorded; all zero if it does not say
 * @host: the host's latest name: any bytes, and then a NUL
 * @has_boot_id: the log states @boot_id
 * @boot_id: the kernel's id of that boot
 * @recorder: the offsets of the recorder's time namespace
 * @command: those of the recorded command, or of a process that it started, if
 *	one was seen in a shifted namespace
 * @hosts: each name that the host, or a container on it, has had
 * @host_count: how many there are
 * @zones: the host's time zone and its changes, in the order of time
 * @zone_count: how many there are
 * @namespaces: the shifted time namespaces. One that is known only from @recorder
 *	or @command, as in an old log, lasts from 0 to INT64_MAX and has no pids.
 * @namespace_count: how many there are
 * @reference: the argument of --reference, or ""
 * @serving: the epochs with which this host has answered as the reference
 * @serving_count: how many there are
 * @known: private; it finds the names, shifts and pids that are listed already
 */
struct log_origin {
	char host[LOG_NAME_SIZE];
	bool has_boot_id;
	uint8_t boot_id[LOG_BOOT_ID_SIZE];
	struct timens_offsets recorder;
	struct timens_offsets command;
	char **hosts;
	size_t host_count;
	struct log_zone *zones;
	size_t zone_count;
	struct log_namespace *namespaces;
	size_t namespace_count;
	char reference[LOG_NAME_SIZE];
	int64_t *serving;
	size_t serving_count;
	struct {
		struct id_map hosts, shifts, pids;
	} known;
};

/**
 * struct service_note - what the time service said at one moment
 * @generation: the generation of the snapshot before it
 * @raw: the moment, as raw time
 * @realtime: the same moment as realtime
 * @offset: UTC minus realtime; positive means that the host's clock is behind
 * @error: UTC is within this many nanoseconds of @realtime + @offset
 * @source: LOG_SERVICE_*, or a number from a later release
 * @bounded: the service was synchronised and stated its error; otherwise @offset
 *	and @error mean nothing
 * @vetted: the kernel was synchronised, and @bounded tells if its maxerror is real
 */
struct service_note {
	uint64_t generation;
	int64_t raw;
	int64_t realtime;
	int64_t offset;
	int64_t error;
	uint8_t source;
	bool bounded, vetted;
};

/**
 * struct exchange_note - a request to the reference, and its reply
 * @generation: the generation of the snapshot before it
 * @sent: the raw time at which the request left
 * @length: how much later the reply came
 * @received: the reference's time when the request came
 * @held: how much later, by that time, the reply left
 * @epoch: the reference's time minus its raw time, or 0 if it is no recorder
 */
struct exchange_note {
	uint64_t generation;
	int64_t sent;
	int64_t length;
	int64_t received;
	int64_t held;
	int64_t epoch;
};

/* All notes of a log, in the file's order. */
struct log_notes {
	struct log_origin origin;
	struct service_note *service;
	size_t service_count;
	struct exchange_note *exchanges;
	size_t exchange_count;
};

/*
 * These return NULL, or why the record is refused. An origin note changes only
 * the members that it has items for.
 */
const char *log_parse_origin(struct log_origin *origin, struct bytes payload);
const char *log_parse_service(struct service_note *note, struct bytes payload);
const char *log_parse_exchange(struct exchange_note *note,
			       struct bytes payload);

/* Vet the notes of the kernel's maxerror that an older recorder took on trust. */
void log_vet_service(struct service_note *notes, size_t count);

/* Both free what the structure points to, and not the structure itself. */
void log_origin_free(struct log_origin *origin);
void log_notes_free(struct log_notes *notes);

/* "adjtimex", "chrony", "PTP" or "unknown". */
const char *service_source_name(const struct service_note *note);

#endif /* CLOCKLOG_NOTES_H */
