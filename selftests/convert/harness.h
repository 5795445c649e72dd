/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Property tests and fuzzers need to run the formats with no files and no clock
 * log. This harness rewrites from memory to memory, and supplies a timeline of
 * its own whose conversion is a linear formula.
 */
#ifndef HARNESS_H
#define HARNESS_H

#include "rewrite/rewrite.h"

/* to = from + from / 2^@skew + @offset; a @skew of 0 stands for no such term. */
struct timeline {
	const char *domain[2];
	int64_t offset;
	int skew;
	const struct clock_scope *scope;
};

struct block {
	char *data;
	size_t size;
};

struct trial {
	struct timeline timeline;
	struct input_options input;
	int coarse;
	size_t chunk; /* the most that a read returns; 0 for no limit */
	uint64_t seed; /* if not 0, each read returns a random part of that */
};

/* Both are NUL-terminated. */
struct outcome {
	int status;
	struct block output;
	struct block messages;
};

/* Bytes in memory as an input, for a test that runs an importer itself. */
struct memory_input {
	const char *data;
	size_t size;
	size_t chunk; /* as in struct trial */
	uint64_t random; /* as the seed of struct trial */
	size_t done;
};

struct byte_stream memory_stream(struct memory_input *input);

struct outcome trial_run(const struct trial *trial, const void *input,
			 size_t size);
void outcome_free(struct outcome *outcome);

/* The same status and messages, and after a success the same output. */
bool outcome_equal(const struct outcome *a, const struct outcome *b);

/* Whether the two differ only within numbers. */
bool same_but_numbers(struct block a, struct block b);

#endif /* HARNESS_H */
