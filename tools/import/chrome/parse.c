// SPDX-License-Identifier: MIT
/* Take one event of a Chrome trace apart, into its fields and args. */
#include <errno.h>
#include <stdlib.h>

#include "common/decimal.h"
#include "members.h"
#include "parse.h"

/* The object whose members are being taken. */
enum section {
	IN_EVENT,
	IN_ARGS,
	IN_ID2,
};

static struct value text_value(struct slice text)
{
	return (struct value){ VALUE_TEXT, .text = text };
}

/* What does not fit in 64 bits stays text, so that it keeps all its digits. */
struct value chrome_number(struct slice text)
{
	const char *digits = text.start + starts_with(text, "-");
	bool whole = skip_digits(digits, text.end) == text.end;
	struct value value = { .type = VALUE_INT };
	enum decimal_status status;
	char copy[DECIMAL_MAX];

	status = decimal_parse(text.start, text.end, 0, &value.integer);
	if (whole && status == DECIMAL_EXACT)
		return value;
	if (status == DECIMAL_MALFORMED || slice_length(text) >= sizeof(copy))
		return text_value(text);

	*(char *)mempcpy(copy, text.start, slice_length(text)) = '\0';
	errno = 0;
	if (!whole)
		value = (struct value){ VALUE_REAL,
					.real = strtod(copy, NULL) };
	else if (digits > text.start)
		value.integer = strtoll(copy, NULL, 10);
	else
		value = (struct value){ VALUE_UINT,
					.natural = strtoull(copy, NULL, 10) };
	return errno ? text_value(text) : value;
}

/* The same for a valid JSON number. Most are short, and need no rounding but one. */
static ALWAYS_INLINE void read_number(struct value *value, struct slice text)
{
	const char *p = text.start, *point = NULL;
	uint64_t digits = 0;

	for (; p < text.end && (is_digit(*p) || *p == '.'); p++) {
		if (*p == '.')
			point = p + 1;
		else
			digits = 10 * digits + (*p - '0');
	}
	if (p < text.end || slice_length(text) > EXACT_DIGITS) {
		*value = chrome_number(text);
	} else if (point) {
		value->type = VALUE_REAL;
		value->real = (double)digits /
			      (double)decimal_power((int)(p - point));
	} else {
		value->type = VALUE_INT;
		value->natural = digits;
	}
}

bool chrome_want_number(struct json *json, enum json_type type,
			struct slice text)
{
	if (type == JSON_NUMBER ||
	    (type == JSON_STRING &&
	     !memchr(text.start, '\\', slice_length(text))))
		return true;
	if (type != JSON_NULL)
		json_fail(json, json->at - 1, "expected a number");
	return false;
}

/* The field that @key names in an event, or FIELD_COUNT. */
static ALWAYS_INLINE enum chrome_field find_field(struct slice key)
{
	static const char *const keys[] = {
		[FIELD_PH] = "ph",
		[FIELD_NAME] = "name",
		[FIELD_CAT] = "cat",
		[FIELD_PID] = "pid",
		[FIELD_TID] = "tid",
		[FIELD_TS] = "ts",
		[FIELD_DUR] = "dur",
		[FIELD_ID] = "id",
		[FIELD_ID_SCOPE] = "scope",
		[FIELD_INSTANT_SCOPE] = "s",
		[FIELD_BINDING_POINT] = "bp",
		[FIELD_BIND_ID] = "bind_id",
		[FIELD_FLOW_IN] = "flow_in",
		[FIELD_FLOW_OUT] = "flow_out",
	};

	/* Unrolled, each comparison is one of constants. */
#pragma GCC unroll 16
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (is_text(key, keys[i]))
			return i;
	return FIELD_COUNT;
}

/* Keep what @change makes of @text. There is room, so earlier strings stay put. */
static struct slice keep(struct chrome_event *raw, struct slice text,
			 struct slice (*change)(char *out, struct slice text))
{
	text = change(raw->strings.data + raw->strings.length, text);
	raw->strings.length += slice_length(text);
	return text;
}

/* Note whether the @token, which is below the event's own members, may be a time. */
static ALWAYS_INLINE void note_time(struct chrome_event *raw,
				    enum json_type type,
				    const struct json_token *token)
{
	if (type != JSON_NUMBER && type != JSON_ARRAY)
		return;
	if (UNLIKELY(key_may_be_member(token->key) || token->escaped))
		raw->has_time_key = true;
	if (UNLIKELY(is_long_number(token->text)))
		raw->has_long_number = true;
}

/* Pass over the rest of an object or an array. Returns false if it is not whole. */
static bool skip(struct chrome_event *raw, struct json *json)
{
	for (int depth = json->depth; json->depth >= depth;) {
		struct json_token inner;
		enum json_type type = json_next(json, &inner);

		if (type == JSON_END || UNLIKELY(json->break_at))
			return false;
		note_time(raw, type, &inner);
	}
	return true;
}

static ALWAYS_INLINE void add_arg(struct chrome_event *raw, struct buffer *list,
				  enum json_type type,
				  const struct json_token *token)
{
	struct arg *arg;

	if (!buffer_reserve(list, sizeof(*arg)))
		return;
	arg = (void *)(list->data + list->length);
	list->length += sizeof(*arg);
	arg->name = token->key;
	if (type == JSON_NUMBER)
		read_number(&arg->value, token->text);
	else if (type == JSON_STRING || type == JSON_WORD)
		arg->value = text_value(token->text);
	else if (type == JSON_BOOL)
		arg->value =
			(struct value){ VALUE_BOOL,
					.integer = *token->text.start == 't' };
	else
		arg->value = (struct value){
			VALUE_JSON, .text = keep(raw, token->text, json_compact)
		};
}

/* A program that keeps all numbers as floats writes the pid 12 as 12.0. */
static struct slice drop_point_zero(struct slice text)
{
	struct slice whole = text;

	return drop_char(&whole, '0') && drop_char(&whole, '.') ? whole : text;
}

/* Take a member of the event or of its id2. Returns false if it is no field. */
static ALWAYS_INLINE bool take_field(struct chrome_event *raw,
				     struct json *json, enum chrome_field field,
				     enum json_type type,
				     const struct json_token *token)
{
	if (field == FIELD_TS || field == FIELD_DUR) {
		if (type != JSON_NUMBER &&
		    !chrome_want_number(json, type, token->text))
			return !json_opens(type);
		if (raw->fields[field].start)
			json_fail(json, json->at - 1,
				  "the event has a second ts or dur");
		raw->fields[field] = token->text;
	} else if (field == FIELD_COUNT || json_opens(type)) {
		return type == JSON_NULL;
	} else if (type == JSON_NUMBER) {
		raw->fields[field] = drop_point_zero(token->text);
	} else if (type != JSON_NULL) {
		raw->fields[field] = token->text;
	}
	return true;
}

static bool parse_members(struct chrome_event *raw, struct json *json)
{
	enum section section = IN_EVENT;

	for (;;) {
		enum chrome_field field = FIELD_COUNT;
		struct json_token token;
		enum json_type type = json_next(json, &token);

		if (UNLIKELY(json->break_at))
			return false;
		if (type == JSON_END || (type == JSON_CLOSE && !section))
			return type;
		if (type == JSON_CLOSE) {
			section = IN_EVENT;
			continue;
		}
		if (UNLIKELY(token.escaped))
			token.key = keep(raw, token.key, json_unescape);

		if (section == IN_EVENT)
			field = find_field(token.key);
		else
			note_time(raw, type, &token);
		if (section == IN_ID2)
			field = is_text(token.key, "local") ? FIELD_LOCAL_ID :
							      FIELD_ID;
		/* After a bad escape, a backslash probably stands for itself. */
		if (UNLIKELY(token.escaped) && type == JSON_STRING &&
		    !json->fault && field != FIELD_TS && field != FIELD_DUR)
			token.text = keep(raw, token.text, json_unescape);
		if (section != IN_ARGS &&
		    take_field(raw, json, field, type, &token))
			continue;

		if (type == JSON_OBJECT && !section && raw->wants_args) {
			section = is_text(token.key, "args") ? IN_ARGS :
				  is_text(token.key, "id2")  ? IN_ID2 :
							       IN_EVENT;
			if (section)
				continue;
		}
		if (json_opens(type)) {
			if (!skip(raw, json))
				return false;
			token.text.end = json->at;
			/* What may have a flaw cannot be passed on as JSON. */
			if (json->fault)
				type = JSON_STRING;
		}
		if (raw->wants_args)
			add_arg(raw,
				section == IN_ARGS ? &raw->list : &raw->others,
				type, &token);
	}
}

bool chrome_parse(struct chrome_event *raw, struct json *json,
		  struct json_token *token)
{
	bool is_whole;

	/* For memset() of this size GCC chooses an instruction that is slow to start. */
#pragma GCC unroll 16
	for (int i = 0; i < FIELD_COUNT; i++)
		raw->fields[i] = (struct slice){};
	raw->has_time_key = false;
	raw->has_long_number = false;
	raw->strings.length = 0;
	raw->list.length = 0;
	raw->others.length = 0;

	/* No string gets longer than it was. */
	is_whole = buffer_reserve(&raw->strings, json->end - json->at) &&
		   parse_members(raw, json);
	token->text.end = json->at;
	raw->own_arg_count = raw->list.length / sizeof(struct arg);
	buffer_add(&raw->list, raw->others.data, raw->others.length);
	raw->args = (const struct arg *)raw->list.data;
	raw->arg_count = raw->list.length / sizeof(struct arg);
	if (chrome_lacks_memory(raw))
		json_fail(json, token->text.start, "out of memory");
	return is_whole;
}

const struct value *chrome_find_arg(const struct chrome_event *raw,
				    const char *name)
{
	for (size_t i = 0; i < raw->arg_count; i++)
		if (is_text(raw->args[i].name, name))
			return &raw->args[i].value;
	return NULL;
}

void chrome_event_free(struct chrome_event *raw)
{
	buffer_free(&raw->strings);
	buffer_free(&raw->list);
	buffer_free(&raw->others);
}
