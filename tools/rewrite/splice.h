/* SPDX-License-Identifier: MIT */
/*
 * convert's output is its input, with new numbers in place of some old ones. A
 * splicer copies the bytes between those numbers in runs that are as long as
 * possible, and collects the result so that it is written in large blocks.
 *
 * A function that returns int gives 0, or -1 if the sink has failed.
 */
#ifndef REWRITE_SPLICE_H
#define REWRITE_SPLICE_H

#include "common/slice.h"
#include "input/window.h"

/**
 * struct byte_sink - where the output goes
 * @context: the first argument of @write
 * @write: takes all of the bytes and returns 0, or stores the cause in the
 *	report and returns -1
 */
struct byte_sink {
	void *context;
	int (*write)(void *context, const void *data, size_t size);
};

/**
 * struct splicer - an output in progress
 * @sink: takes the output
 * @failed: the sink has failed, and is not tried again
 * @next: the first byte of the input that is neither copied nor replaced
 * @used: the number of bytes in @buffer
 * @buffer: output that waits to be written
 */
struct splicer {
	struct byte_sink sink;
	bool failed;
	const char *next;
	size_t used;
	char buffer[2 * WINDOW_BLOCK];
};

/* Copy the input from @s->next up to @end. */
int splice_copy(struct splicer *s, const char *end);

/* Copy the input up to @old, and put @value / 10^@decimals in place of @old. */
int splice_number(struct splicer *s, struct slice old, int64_t value,
		  int decimals);

/* The same, with the @size bytes of @text in place of @old. */
int splice_text(struct splicer *s, struct slice old, const char *text,
		size_t size);

/* Write the output that waits. */
int splice_flush(struct splicer *s);

#endif /* REWRITE_SPLICE_H */
