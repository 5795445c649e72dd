/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The formats with no files and no log, for property tests and fuzzers: rewrite
 * from memory to memory, over a timeline that is one straight line.
 */
#ifndef HARNESS_H
#define HARNESS_H

#include "rewrite/rewrite.h"

/* to = from + from / 2^@skew + @offset; a @skew of 0 stands for no such term. */
struct timeline {
	const char *domain[2];
	int64_t offset;
	int skew;
};

struct bytes {
	char *data;
	size_t size;
};

struct trial {
	struct timeline timeline;
	enum format format;
	int coarse;
	size_t chunk; /* the most that a read returns; 0 for no limit */
	uint64_t seed; /* if not 0, each read returns a random part of that */
};

/* Both are NUL-terminated. */
struct outcome {
	int status;
	struct bytes output;
	struct bytes messages;
};

struct outcome trial_run(const struct trial *trial, const void *input,
			 size_t size);
void outcome_free(struct outcome *outcome);

/* The same status and messages, and after a success the same output. */
bool outcome_equal(const struct outcome *a, const struct outcome *b);

/* Whether the two differ only within numbers. */
bool same_but_numbers(struct bytes a, struct bytes b);

#endif /* HARNESS_H */
