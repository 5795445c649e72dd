/* SPDX-License-Identifier: MIT */
/*
 * A caller has bytes and wants events, whatever the format. Opening a reader
 * looks at the start of the input and chooses the code that can read it.
 */
#ifndef FORMATS_OPEN_H
#define FORMATS_OPEN_H

#include "reader.h"

/*
 * Returns a reader for reader_next(), or NULL with the cause in @report. All of
 * the reader's later messages go to @report too.
 */
struct reader *reader_open(const struct byte_stream *stream,
			   const struct reader_options *options,
			   struct report *report);

/* @reader may be NULL. */
void reader_close(struct reader *reader);

#endif /* FORMATS_OPEN_H */
