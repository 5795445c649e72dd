/* SPDX-License-Identifier: MIT */
/*
 * convert changes the times of an input and keeps every other byte, so it needs
 * their places and not their meaning. An item is an event as the input has it: its
 * bytes, and where among them its times are.
 */
#ifndef INPUT_ITEM_H
#define INPUT_ITEM_H

#include "common/decimal.h"
#include "common/slice.h"

#define ITEM_MAX_STAMPS 32

struct date_reader;

/**
 * struct stamp - a timestamp in the input
 * @text: its bytes
 * @duration: the bytes of the duration that starts at it, or two NULLs if it has
 *	none or a negative one
 * @value: nanoseconds or ticks of the input's domain, with the base added
 * @end: if it has a @duration, @value plus that
 * @scale: the unit of @text and @duration. If they count ticks, it is the unit
 *	that this format has for a time in their place. For a date it is seconds.
 * @comma: decimals are written after a comma
 * @dates: if @text is a date, what date_print() needs; else NULL
 * @layout: only for a date: a number below 64 that tells its layout from others
 * @seconds: only for a date: text in the form of its seconds and their decimals
 */
struct stamp {
	struct slice text;
	struct slice duration;
	int64_t value;
	int64_t end;
	int scale;
	bool comma;
	struct date_reader *dates;
	int layout;
	struct slice seconds;
};

/* Fill in all of @stamp but its value, for a number with no duration. */
static inline void stamp_set_number(struct stamp *stamp, struct slice text,
				    int scale)
{
	stamp->text = text;
	stamp->duration = (struct slice){};
	stamp->scale = scale;
	stamp->comma = false;
	stamp->dates = NULL;
}

/**
 * enum item_kind - what an item is
 * @ITEM_EVENT: a text line with its newline, or a JSON object. It has no stamps
 *	if the tracer recorded no time for it.
 * @ITEM_REJECTED: an event that is left out, because it is damaged or its time
 *	cannot be read. It has no stamps. convert gets one only with --skip, and
 *	the import's @rejection then says why.
 * @ITEM_SEQUEL: a text line that continues the event before it, such as a frame
 *	of a call chain or a line of a traceback. A blank line or a comment ends
 *	an event.
 * @ITEM_OTHER: any other text line
 * @ITEM_TIME: a time that belongs to no event, such as the start of a selection
 * @ITEM_BASE: the place where the input states its base, as the only stamp
 */
enum item_kind {
	ITEM_EVENT,
	ITEM_REJECTED,
	ITEM_SEQUEL,
	ITEM_OTHER,
	ITEM_TIME,
	ITEM_BASE,
};

/**
 * struct item - a piece of the input
 * @kind: what it is
 * @text: all of its bytes
 * @comma: in a JSON list, the comma before it, or NULL. The window's next byte is
 *	then the one after the event before.
 * @count: the number of @stamps
 * @stamps: the timestamps within @text
 */
struct item {
	enum item_kind kind;
	struct slice text;
	const char *comma;
	int count;
	struct stamp stamps[ITEM_MAX_STAMPS];
};

#endif /* INPUT_ITEM_H */
