/* SPDX-License-Identifier: MIT */
/* An event of a Chrome trace, as it is written there. */
#ifndef IMPORT_CHROME_PARSE_H
#define IMPORT_CHROME_PARSE_H

#include "common/buffer.h"
#include "common/hash.h"
#include "input/event.h"
#include "json/tokenizer.h"

/* A double holds any whole number of this many digits, and 10 to that power. */
#define EXACT_DIGITS 15

/* A smaller number than 10^9 is too often something else than a time. */
#define LONG_NUMBER_DIGITS 10

/* The members of an event that say what it is and where it belongs. */
enum chrome_field {
	FIELD_PH,
	FIELD_NAME,
	FIELD_CAT,
	FIELD_PID,
	FIELD_TID,
	FIELD_TS,
	FIELD_DUR,
	FIELD_ID, /* also id2.global */
	FIELD_ID_SCOPE, /* scope */
	FIELD_INSTANT_SCOPE, /* s */
	FIELD_BINDING_POINT, /* bp */
	FIELD_BIND_ID,
	FIELD_FLOW_IN,
	FIELD_FLOW_OUT,
	FIELD_LOCAL_ID, /* id2.local, which holds only within its process */
	FIELD_COUNT,
};

/**
 * struct chrome_event - an event of a Chrome trace
 * @fields: each one's text, whether it is a string, a number or a boolean. It is
 *	empty if the event has no such member.
 * @args: the members of the event's args, and after them any members of the
 *	event that are no field, such as tdur
 * @arg_count: the number of @args
 * @own_arg_count: how many of them come from the event's args
 * @has_time_key: a key below the event's own passes key_may_be_member()
 * @has_long_number: a value there passes is_long_number()
 * @wants_args: the caller sets this, or else it gets no @args and no id2
 * @strings: text that differs from its bytes in the input, such as the strings
 *	that had escapes
 * @list: the room for @args
 * @others: and for those that come after the event's own
 */
struct chrome_event {
	struct slice fields[FIELD_COUNT];
	const struct arg *args;
	size_t arg_count;
	size_t own_arg_count;
	bool has_time_key;
	bool has_long_number;
	bool wants_args;
	struct buffer strings;
	struct buffer list;
	struct buffer others;
};

/*
 * As json_skip(), and fill in @raw, which starts as zeros and is used again for each
 * event. Its text lasts as long as the bytes of @json do, or until the next call.
 * This stops at a break in the JSON.
 */
bool chrome_parse(struct chrome_event *raw, struct json *json,
		  struct json_token *token);
void chrome_event_free(struct chrome_event *raw);

/* Whether the latest token may be a number, in quotes or not. If not, only null is no fault. */
bool chrome_want_number(struct json *json, enum json_type type,
			struct slice text);

static inline bool is_long_number(struct slice text)
{
	return slice_length(text) >= LONG_NUMBER_DIGITS &&
	       skip_digits(text.start, text.end) - text.start >=
		       LONG_NUMBER_DIGITS;
}

/* The value of the JSON number @text, or else the text itself. */
struct value chrome_number(struct slice text);

/* The event's ph, or 0 if that is not one character. */
static inline char chrome_phase(const struct chrome_event *raw)
{
	struct slice phase = raw->fields[FIELD_PH];

	return (char)(slice_length(phase) == 1 ? *phase.start : '\0');
}

static inline bool chrome_has(const struct chrome_event *raw,
			      enum chrome_field field)
{
	return slice_length(raw->fields[field]);
}

static inline bool chrome_is(const struct chrome_event *raw,
			     enum chrome_field field, const char *text)
{
	return is_text(raw->fields[field], text);
}

/* The arg or the other member of this @name, or NULL. */
const struct value *chrome_find_arg(const struct chrome_event *raw,
				    const char *name);

static inline bool chrome_lacks_memory(const struct chrome_event *raw)
{
	return raw->strings.failed || raw->list.failed || raw->others.failed;
}

static inline uint64_t chrome_hash(uint64_t hash,
				   const struct chrome_event *raw,
				   enum chrome_field field)
{
	return hash_bytes(hash, raw->fields[field].start,
			  slice_length(raw->fields[field]));
}

#endif /* IMPORT_CHROME_PARSE_H */
