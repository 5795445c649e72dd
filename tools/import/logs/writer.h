/* SPDX-License-Identifier: MIT */
/*
 * A logger puts a head before each message, which may give its level and name the
 * process and the rank that wrote it. merge shows the message there.
 */
#ifndef IMPORT_LOGS_WRITER_H
#define IMPORT_LOGS_WRITER_H

#include "input/import.h"

#define HEADS_KEPT 4

/**
 * struct head - a head that was read, and that later rows are likely to repeat
 * @level: its level
 * @pid: its pid
 * @rank: its rank
 * @may_go_on: a row that starts with it may have more of a head
 * @label: the length of the part of @text that stands before the time
 * @rest: the length of the part after the time, or 0 if this is unused
 * @text: its bytes without the time
 */
struct head {
	enum log_level level;
	int32_t pid;
	int32_t rank;
	bool may_go_on;
	int label;
	int rest;
	char text[104];
};

/* The latest of all the @count heads so far. It starts as zeros. */
struct heads {
	struct head all[HEADS_KEPT];
	unsigned int count;
};

/* Set the level, pid and rank of @message from its first @row, which has this @time. */
void writer_read_row(const struct import *in, struct heads *heads,
		     struct event *message, struct slice row,
		     struct slice time);

/* Set the one that @key stands for, unless it is known already. */
void writer_read_pair(struct event *message, struct slice key,
		      struct slice value);

#endif /* IMPORT_LOGS_WRITER_H */
