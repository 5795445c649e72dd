/* SPDX-License-Identifier: MIT */
/*
 * The events of a Go trace refer to strings and stacks by number, and each
 * partition defines its own, after the events that use them. A table keeps
 * either kind. A program can log any amount of text in a second, so they are
 * kept in a spool.
 */
#ifndef IMPORT_GO_TABLE_H
#define IMPORT_GO_TABLE_H

#include "batch.h"
#include "io/spool.h"

/* Go's own reader has the same limits. */
#define GO_STRING_MAX 1024
#define GO_FRAMES_MAX 128

/* A frame is its address, the strings of its function and file, and its line. */
#define GO_FRAME_VARINTS 4
#define GO_STACK_MAX (GO_FRAMES_MAX * GO_FRAME_VARINTS * VARINT_MAX)

/**
 * struct go_table - the strings or the stacks of a partition; it starts as zeros
 * @index: the place of each number in @handles, counted from 1
 * @handles: those of the spool
 * @count: the number of @handles
 * @spool: the bytes
 * @file: where that keeps them
 */
struct go_table {
	struct id_map index;
	uint64_t *handles;
	size_t count;
	struct spool spool;
	struct spool_file file;
};

/* Add a @batch of strings or of stacks. Returns 0, or -1 with the cause in @in. */
int go_table_add(struct go_table *table, const struct go_batch *batch,
		 const struct binfile *in);

/*
 * Get the text of a string, or the frames of a stack. The number 0 stands for an
 * empty one. The bytes are put in @room, which must have GO_STRING_MAX or
 * GO_STACK_MAX of them. Returns 0, or -1 if the table lacks @number or has failed.
 */
int go_table_get(struct go_table *table, uint64_t number, void *room,
		 struct bytes *found);

/* This leaves an empty table, which may be used again. */
void go_table_free(struct go_table *table);

#endif /* IMPORT_GO_TABLE_H */
