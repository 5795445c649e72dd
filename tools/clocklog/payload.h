/* SPDX-License-Identifier: MIT */
/*
 * Decode the payloads of a clock log's records into samples. A sync record
 * holds a whole sample. A snapshot record holds only its differences from the
 * latest sync record.
 */
#ifndef CLOCKLOG_PAYLOAD_H
#define CLOCKLOG_PAYLOAD_H

#include <string.h>

#include "log-format.h"
#include "io/bytes.h"

/**
 * struct sample - a snapshot, with all that a clock log tells about it
 * @snapshot: the clocks
 * @line: the line of the snapshot's generation
 * @id: the id of the module's load
 * @clocksource: the kernel's name for the counter: any bytes, and then a NUL
 * @offset: where the record starts in the file
 */
struct sample {
	struct rawclock_snapshot snapshot;
	struct rawclock_line line;
	uint8_t id[16];
	char clocksource[32];
	uint64_t offset;
};

static inline bool is_same_page(const struct sample *a, const struct sample *b)
{
	return !memcmp(a->id, b->id, sizeof(a->id));
}

/**
 * struct log_parser - what carries over from one record to the next
 * @sample: the sample of the latest record
 * @base: the fields of the latest sync record
 * @link: the checksum of that record, by which a snapshot record names it
 * @synced: there has been a sync record since the latest header
 */
struct log_parser {
	struct sample sample;
	uint64_t base[LOG_FIELDS];
	uint32_t link;
	bool synced;
};

/* Both set @parser->sample. They return NULL, or why the record is refused. */
const char *log_parse_sync(struct log_parser *parser, struct bytes payload,
			   uint32_t checksum);
const char *log_parse_snapshot(struct log_parser *parser, struct bytes payload);

/* Returns NULL if @next may follow @last in one log, and otherwise why not. */
const char *log_check_order(const struct sample *last,
			    const struct sample *next);

#endif /* CLOCKLOG_PAYLOAD_H */
