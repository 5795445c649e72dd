/* SPDX-License-Identifier: MIT */
/*
 * A file or a pipe, gzipped or not, that can be read again from its start once.
 * A function that fails leaves the cause in the report that the input was
 * opened with, which must outlive it.
 */
#ifndef INPUT_H
#define INPUT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/report.h"

struct input;

/**
 * struct byte_stream - the bytes of an input
 * @name: what messages call it
 * @context: the first argument of each function
 * @read: works as read(2) does
 * @rewind: goes back to the first byte; it is called after looking ahead
 * @jump: goes on to the last @size bytes if that is quick, and returns whether it
 *	has. Only a rewind may follow those bytes. This member may be NULL.
 * @is_cut: after the last byte, tells whether the input is known to have had more,
 *	as gzip data that lacks its end has. This member may be NULL too.
 *
 * A function that fails stores the cause in the report and returns -1.
 */
struct byte_stream {
	const char *name;
	void *context;
	ssize_t (*read)(void *context, void *data, size_t size);
	int (*rewind)(void *context);
	bool (*jump)(void *context, size_t size);
	bool (*is_cut)(void *context);
};

/* @path is NULL or "-" for standard input. Returns NULL on failure. */
struct input *input_open(const char *path, struct report *report);

/*
 * Open the file @path for a single pass, which keeps no copy of a pipe and
 * allows no rewind. This is for formats that notice a missing tail themselves:
 * gzip data that is cut off, or is followed by other bytes, simply ends there.
 */
struct input *input_open_once(const char *path, struct report *report);

/* As input_open(), for the descriptor @fd. The input takes a duplicate of it. */
struct input *input_open_fd(int fd, const char *name, struct report *report);

/* @input may be NULL. */
void input_close(struct input *input);

/* From now on, leave the cause of a failure in @report. */
void input_report_to(struct input *input, struct report *report);

/* The name to use in messages. */
const char *input_name(const struct input *input);

/* Returns 1 if the input is gzipped, 0 if it is not, or -1. */
int input_is_gzipped(struct input *input);

/* Like read(2), this waits only until it has some bytes, and gives 0 at EOF. */
ssize_t input_read(struct input *input, void *data, size_t size);

/*
 * To look at @input before it is used, call input_hold(), read and rewind it at will,
 * and call input_restart(), which returns 0 or -1. It is then as if it were unread.
 */
void input_hold(struct input *input);
int input_restart(struct input *input);

/* Let gzip data that is cut off simply end, as it does in a single pass. */
void input_allow_cut(struct input *input);

/* Whether a read of such an input has found that its gzip data lacks its end. */
bool input_is_cut(const struct input *input);

/*
 * @input as a stream. Unless @watch is NULL, it is told after each read, and during
 * one that waits, how many @bytes have come since the start or the rewind, and whether
 * the input @is_over. It returns 0, or -1 to fail that read.
 */
typedef int input_watch_fn(void *context, uint64_t bytes, bool is_over);
struct byte_stream input_stream(struct input *input, input_watch_fn *watch,
				void *context);

/* How much of the file has been read, or -1 for a pipe. */
int input_percent(const struct input *input);

#endif /* INPUT_H */
