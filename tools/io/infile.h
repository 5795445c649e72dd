/* SPDX-License-Identifier: MIT */
/* A binary file that is read once, in order, by a parser that names offsets. */
#ifndef INFILE_H
#define INFILE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/**
 * struct infile - an open file
 * @file: its bytes, after any gzip
 * @name: for messages
 * @offset: how many bytes were read
 * @quiet: it was read before, so its warnings were given
 */
struct infile {
	FILE *file;
	const char *name;
	uint64_t offset;
	bool quiet;
};

/* The file that a log's name on the command line stands for. */
const char *infile_path(const char *name);

/* 0, or -1 after a message. Close it with fclose(). */
int infile_open(struct infile *in, const char *path);

/* The next byte, without reading it, or EOF. */
int infile_peek(struct infile *in);

/* Fewer than @size bytes mean the end of the file, or an error. */
size_t infile_read(struct infile *in, void *buf, size_t size);

/* -1 after a message if a read has failed, else 0. */
int infile_error(const struct infile *in);

/* Print "NAME: byte OFFSET: " and the cause. Returns -1. */
__attribute__((format(printf, 3, 4))) int infile_refuse(const struct infile *in,
							uint64_t offset,
							const char *format,
							...);

/* Warn that the bytes from @offset on are part of a @what, and ignored. */
void infile_cut(const struct infile *in, uint64_t offset, const char *what);

#endif /* INFILE_H */
