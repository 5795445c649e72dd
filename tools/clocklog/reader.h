/* SPDX-License-Identifier: MIT */
/*
 * Read the samples of a clock log, one at a time. docs/clock-log.md defines the
 * format. Errors and warnings go to the report of the file.
 */
#ifndef CLOCKLOG_READER_H
#define CLOCKLOG_READER_H

#include "io/binfile.h"
#include "notes.h"
#include "payload.h"

/**
 * struct log_reader - a clock log that is being read; the members are private
 * @in: the file
 * @notes: receives the notes, or is NULL
 * @parser: decodes the records
 * @last: the latest sample that was handed out
 * @has_last: there has been one
 * @start: the offset of the current record
 * @buf: the bytes of that record
 */
struct log_reader {
	struct binfile *in;
	struct log_notes *notes;
	struct log_parser parser;
	struct sample last;
	bool has_last;
	uint64_t start;
	uint8_t buf[LOG_FRAME_SIZE + UINT16_MAX + LOG_CHECKSUM_SIZE];
};

/* Nothing of @in may have been read yet. The reader needs no closing. */
void log_reader_init(struct log_reader *reader, struct binfile *in);

/* Add each note to @notes when it is passed. Otherwise notes are only checked. */
void log_reader_keep_notes(struct log_reader *reader, struct log_notes *notes);

/**
 * log_reader_next() - read the next sample
 * @reader: the reader
 * @sample: receives the sample
 *
 * A log with no sample is an error. One that is cut off inside a record ends
 * before that record, with a warning.
 *
 * Return: 1 for a sample, 0 at the end of the log, or -1 for an error. Do not
 * call it again after 0 or -1.
 */
int log_reader_next(struct log_reader *reader, struct sample *sample);

#endif /* CLOCKLOG_READER_H */
