/* SPDX-License-Identifier: MIT */
/*
 * Where results go. A regular file appears whole or not at all.
 * A function that fails leaves the cause in the report that the output was
 * opened with, which must outlive it. A process has one output at a time.
 */
#ifndef OUTPUT_H
#define OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

#include "common/report.h"
#include "replace.h"

struct output;

/* Whether @path, which may be NULL, stands for standard output. */
bool output_is_standard(const char *path);

/* The name to use in messages. */
const char *output_name(const char *path);

/* Whether @path is the regular file @input, which is NULL for standard input. */
bool output_is_file(const char *path, const char *input);

/* Narrow @readers to those of @input, which is NULL for standard input. */
void output_add_source(struct readers *readers, const char *input);

/*
 * Put up to @size bytes from the start of the file that @path would replace into
 * @start, without any gzip. Returns their number, which is 0 if there is no such
 * file, or -1.
 */
ssize_t output_peek(const char *path, char *start, size_t size,
		    struct report *report);

/*
 * The output is gzipped if @path ends in .gz. It never replaces a clock log, and a
 * file that it makes is only for @readers. Returns NULL on failure.
 */
struct output *output_open(const char *path, struct readers readers,
			   struct report *report);

/* Returns 0 or -1. */
int output_write(struct output *output, const void *data, size_t size);

/*
 * With @commit, the new file replaces any old one; without, it is discarded.
 * Returns 0 if the output was committed, and otherwise -1.
 */
int output_close(struct output *output, bool commit);

#endif /* OUTPUT_H */
