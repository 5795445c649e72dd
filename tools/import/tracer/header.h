/* SPDX-License-Identifier: MIT */
/*
 * ftrace and perf start each event with a header: the task's name, some fields,
 * and the timestamp with a colon. The name and the payload can hold anything,
 * even text that looks like a header. So both formats look for a word that
 * could be the timestamp, and then check the fields before it, backwards.
 */
#ifndef IMPORT_TRACER_HEADER_H
#define IMPORT_TRACER_HEADER_H

#include "input/number.h"

/* A task's name has at most 15 bytes, and tracers align it in 16 columns. */
#define TASK_COLUMNS 16

/**
 * struct tracer_match - where a row has its timestamp
 * @number: the timestamp
 * @task_end: the end of the task's name, or NULL if the row has no pid
 * @tid: the id of the thread. This and the next two are empty if the row lacks
 *	them, and hold no digits, or -1, if the tracer did not know them.
 * @pid: the id of its process
 * @cpu: text that starts with the number of the CPU
 */
struct tracer_match {
	struct number number;
	const char *task_end;
	struct slice tid;
	struct slice pid;
	struct slice cpu;
};

/*
 * Find the next word of the form "NUMBER:" after @match->number. For the first
 * one, set @match->number.text.end to @row.start.
 */
bool tracer_next_word(struct slice row, struct tracer_match *match);

/* Whether @text, from the start of a row, is no more than a task's name. */
bool tracer_can_be_task(struct slice text);

/* How strongly the header that @match has found speaks for its format. */
enum likeness tracer_likeness(struct slice row,
			      const struct tracer_match *match);

/* Take a field such as " [003]" off @rest. Returns whether it was there. */
static inline bool drop_cpu(struct slice *rest, struct slice *cpu)
{
	struct slice trial = *rest;

	if (!drop_char(&trial, ']') || !drop_all(&trial, is_digit) ||
	    !drop_char(&trial, '['))
		return false;
	*cpu = (struct slice){ trial.end + 1, rest->end };
	drop_all(&trial, is_blank);
	*rest = trial;
	return true;
}

#endif /* IMPORT_TRACER_HEADER_H */
