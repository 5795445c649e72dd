/* SPDX-License-Identifier: MIT */
/* The reader of clock logs. clock-log.md has the format. */
#ifndef LOG_H
#define LOG_H

#include <rawclock.h>

#include "bytes.h"
#include "io/infile.h"

#define LOG_FIELDS 17

/**
 * struct sample - one record of a log
 * @snapshot: the clocks
 * @line: the line of their generation
 * @id: the load of the module
 * @clocksource: the kernel's name for the counter: any bytes, and a NUL
 * @offset: where the record starts
 */
struct sample {
	struct rawclock_snapshot snapshot;
	struct rawclock_line line;
	uint8_t id[16];
	char clocksource[32];
	uint64_t offset;
};

/* @last is the sample before @next, or NULL. */
typedef void sample_fn(void *context, const struct sample *last,
		       const struct sample *next);

/* Hand over each sample, at least one. 0, or -1 after a message. */
int log_read(struct infile *in, sample_fn *take, void *context);

/**
 * struct log_parser - what log-read.c shares with log-parse.c
 * @sample: the latest record
 * @base: the fields of the latest sync record
 * @link: its checksum
 * @synced: there has been one
 */
struct log_parser {
	struct sample sample;
	uint64_t base[LOG_FIELDS];
	uint32_t link;
	bool synced;
};

/* Each returns NULL, or the cause of a refusal. */
const char *log_parse_sync(struct log_parser *parser, struct bytes payload,
			   uint32_t checksum);
const char *log_parse_snapshot(struct log_parser *parser, struct bytes payload);
const char *log_check_order(const struct sample *last,
			    const struct sample *next);

#endif /* LOG_H */
