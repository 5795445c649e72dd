/* SPDX-License-Identifier: MIT */
/*
 * A converted trace must still open in the tools that read the original. So
 * convert changes the timestamps and keeps every other byte. This layer takes
 * items from an importer, converts their timestamps with a timeline, and writes.
 */
#ifndef REWRITE_REWRITE_H
#define REWRITE_REWRITE_H

#include "timeline/rules.h"

/* @write takes all of the bytes and returns 0, or -1 with the cause in the report. */
struct byte_sink {
	void *context;
	int (*write)(void *context, const void *data, size_t size);
};

/**
 * struct rewrite_options - how to rewrite
 * @conversion: converts each value
 * @input: what the user has said about the input
 * @coarse: round results to 10^@coarse nanoseconds; 0, 3 or 6, and 0 for ticks
 */
struct rewrite_options {
	struct conversion conversion;
	struct input_options input;
	int coarse;
};

/*
 * Returns 0, or -1 with the cause in @report. If it fails after converting some
 * timestamps, the output has all that came before the event that failed.
 */
int rewrite(const struct byte_stream *input, const struct byte_sink *output,
	    const struct rewrite_options *options, struct report *report);

#endif /* REWRITE_REWRITE_H */
