/* SPDX-License-Identifier: MIT */
/* The formats with one timestamp a line at most. */
#ifndef TEXT_H
#define TEXT_H

#include <string.h>

#include "decimal.h"
#include "stamp.h"

/* A task's name has at most 15 bytes, and tracers align it in 16 columns. */
#define TASK_COLUMNS 16
/* A tracer's timestamp ends within this many bytes of the start of its line. */
#define HEADER_MAX 256

/**
 * struct match - where a line has its timestamp
 * @text: the number
 * @point: it has decimals
 * @task_end: the end of the task's name, or NULL if the line has no pid
 */
struct match {
	struct span text;
	bool point;
	const char *task_end;
};

/* Each takes a line with no line end, and is false if it has no timestamp. */
bool plain_match(struct span line, struct match *match);
bool ftrace_match(struct span line, struct match *match);
bool perf_match(struct span line, bool ticks, struct match *match);

/* Whether what follows the number at the start of @line shows that it ended. */
bool plain_is_delimited(struct span line, const struct match *match);

/* Whether the tracer itself prints lines like this one with no timestamp. */
bool ftrace_is_filler(struct span line);
bool perf_is_filler(struct span line);

/* Whether perf, or a conversion of its text, writes a time like this one. */
bool perf_is_usual(const struct match *match);

/* Whether @line is an entry of a call chain. */
bool perf_is_frame(struct span line);

/* The usual name of the clock that this header line names, or NULL. */
const char *perf_header_clock(struct span line);

/*
 * Find the next "NUMBER:" that stands as a word, from @match->text.end on,
 * which starts as @line.start.
 */
bool next_stamp_word(struct span line, struct match *match);

/* False if @text, from the start of a line, already holds another header. */
bool can_be_task(struct span text);

/* The format of @line, or FORMAT_AUTO if it has no timestamp. */
enum format text_detect(struct span line, bool ticks);

int text_rewrite(struct stream *s);

static inline bool starts_with(struct span line, const char *prefix)
{
	size_t length = strlen(prefix);

	return (size_t)(line.end - line.start) >= length &&
	       !memcmp(line.start, prefix, length);
}

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static inline const char *skip_blanks(const char *p, const char *end)
{
	while (p < end && is_blank(*p))
		p++;
	return p;
}

/*
 * A task's name can hold anything, so tracers' lines are read backwards, from
 * the timestamp. Each of these takes something off the end of @rest, and tells
 * whether it was there.
 */
static inline bool drop_char(struct span *rest, char c)
{
	if (rest->end == rest->start || rest->end[-1] != c)
		return false;
	rest->end--;
	return true;
}

static inline bool drop_all(struct span *rest, bool (*wanted)(char c))
{
	const char *end = rest->end;

	while (rest->end > rest->start && wanted(rest->end[-1]))
		rest->end--;
	return rest->end != end;
}

static inline long count_decimals(const struct match *match)
{
	struct span whole = match->text;

	drop_all(&whole, is_digit);
	return match->point ? match->text.end - whole.end : 0;
}

/* "[003] " */
static inline bool drop_cpu(struct span *rest)
{
	struct span trial = *rest;

	if (!drop_char(&trial, ']') || !drop_all(&trial, is_digit) ||
	    !drop_char(&trial, '['))
		return false;
	drop_all(&trial, is_blank);
	*rest = trial;
	return true;
}

#endif /* TEXT_H */
