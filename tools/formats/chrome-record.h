/* SPDX-License-Identifier: MIT */
/*
 * The reader of Chrome traces finds only the times of an event. The decoder
 * needs all of it, so it parses the event's text into a record.
 */
#ifndef FORMATS_CHROME_RECORD_H
#define FORMATS_CHROME_RECORD_H

#include "common/buffer.h"
#include "event.h"

/* The members of an event that say what it is and where it belongs. */
enum record_field {
	FIELD_PH,
	FIELD_NAME,
	FIELD_CAT,
	FIELD_PID,
	FIELD_TID,
	FIELD_TS,
	FIELD_DUR,
	FIELD_ID, /* also id2.global */
	FIELD_LOCAL_ID, /* id2.local, which holds only within its process */
	FIELD_ID_SCOPE, /* scope */
	FIELD_INSTANT_SCOPE, /* s */
	FIELD_BINDING_POINT, /* bp */
	FIELD_BIND_ID,
	FIELD_FLOW_IN,
	FIELD_FLOW_OUT,
	FIELD_COUNT,
};

/**
 * struct record - an event of a Chrome trace
 * @fields: each one's text, whether it is a string, a number or a boolean. It is
 *	empty if the event has no such member.
 * @args: the members of the event's args, and after them any members of the
 *	event that are no field, such as tdur
 * @arg_count: the number of @args
 * @own_arg_count: how many of them come from the event's args
 */
struct record {
	struct slice fields[FIELD_COUNT];
	const struct arg *args;
	size_t arg_count;
	size_t own_arg_count;
};

struct record_parser;

/* Returns NULL if memory runs out. */
struct record_parser *record_parser_new(void);
void record_parser_free(struct record_parser *parser);

/*
 * Parse @text, an event that the reader has accepted. The result is valid as long
 * as @text is, and until the next call. Returns NULL if memory runs out.
 */
const struct record *record_parse(struct record_parser *parser,
				  struct slice text);

/* The value of the JSON number @text, or else the text itself. */
struct value record_number(struct slice text);

/* The event's ph, or 0 if that is not one character. */
static inline char record_phase(const struct record *record)
{
	struct slice phase = record->fields[FIELD_PH];

	return (char)(slice_length(phase) == 1 ? *phase.start : '\0');
}

static inline bool record_has(const struct record *record,
			      enum record_field field)
{
	return slice_length(record->fields[field]);
}

static inline bool record_is(const struct record *record,
			     enum record_field field, const char *text)
{
	return slice_length(record->fields[field]) == strlen(text) &&
	       starts_with(record->fields[field], text);
}

#endif /* FORMATS_CHROME_RECORD_H */
