/* SPDX-License-Identifier: MIT */
/*
 * A file or a pipe, gzipped or not, that can be read again from its start once.
 * A function that fails leaves the cause in the report that the input was
 * opened with, which must outlive it.
 */
#ifndef INPUT_H
#define INPUT_H

#include <stdint.h>
#include <sys/types.h>

#include "common/report.h"

struct input;

/* NULL or "-" for standard input. */
struct input *input_open(const char *path, struct report *report);
void input_close(struct input *input);

/* For messages. */
const char *input_name(const struct input *input);

/* As read(2): it waits only while it has nothing. */
ssize_t input_read(struct input *input, void *data, size_t size);

int input_rewind(struct input *input);

/* How much of the file has been read, and its size, or 0 for a pipe. */
void input_position(const struct input *input, uint64_t *done, uint64_t *size);

#endif /* INPUT_H */
