/* SPDX-License-Identifier: MIT */
/*
 * A binary file that a parser reads once, in order and in small pieces. It may
 * be gzipped. Messages about it name the offset of a byte, counted after any
 * decompression.
 */
#ifndef IO_BINFILE_H
#define IO_BINFILE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "input.h"

/**
 * struct binfile - an open file
 * @name: the name to use in messages
 * @report: receives those messages
 * @offset: how many bytes the parser has read
 * @failed: a read has failed, and @report holds the cause
 * @cut: the file has ended, and it was gzip data that lacks its end
 * @input: the rest of the file, or NULL once there is no more
 * @next: the bytes that were read ahead
 * @left: how many of them there are
 * @buffer: where they are kept
 */
struct binfile {
	const char *name;
	struct report *report;
	uint64_t offset;
	bool failed;
	bool cut;
	struct input *input;
	const uint8_t *next;
	size_t left;
	uint8_t buffer[16384];
};

/* The path for a name on the command line, where "-" means standard input. */
const char *binfile_path(const char *name);

/* Returns 0 or -1. @path and @report must outlive @in. */
int binfile_open(struct binfile *in, const char *path, struct report *report);

/* Read the @size bytes at @data as if they were a file called @name. */
void binfile_open_memory(struct binfile *in, const char *name, const void *data,
			 size_t size, struct report *report);

void binfile_close(struct binfile *in);

/* Return the next byte without consuming it, or EOF. */
int binfile_peek(struct binfile *in);

/* Fewer than @size bytes mean the end of the file, or that @in->failed is set. */
size_t binfile_read(struct binfile *in, void *data, size_t size);

/*
 * Report the error "NAME: byte OFFSET: CAUSE", and return -1. After a failed
 * read the report keeps that failure, which is the real cause.
 */
__attribute__((format(printf, 3, 4))) int
binfile_refuse(const struct binfile *in, uint64_t offset, const char *format,
	       ...);

/* Warn that the file ends inside a @what, or just before it, at @offset. */
void binfile_warn_cut(const struct binfile *in, uint64_t offset,
		      const char *what);

#endif /* IO_BINFILE_H */
