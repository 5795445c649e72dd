// SPDX-License-Identifier: MIT
/* Parse one event of a Chrome trace into its fields and args. */
#include <errno.h>
#include <stdlib.h>

#include "chrome-record.h"
#include "chrome-scan.h"
#include "common/macros.h"
#include "decimal.h"

/* The object whose members are being taken. */
enum section {
	IN_EVENT,
	IN_ARGS,
	IN_ID2,
};

/**
 * struct record_parser - parses one event after another
 * @yajl: the JSON parser
 * @record: the result
 * @text: the event
 * @section: see enum section
 * @key: the latest key in the section
 * @nested: the start of an array or object that is taken as one value
 * @depth: the number of arrays and objects that are open in that value
 * @strings: values that differ from their bytes in @text, such as the strings
 *	that had escapes
 * @args: the members of args, each a struct arg
 * @others: likewise, the members of the event that are no field
 */
struct record_parser {
	yajl_handle yajl;
	struct record record;
	struct slice text;
	enum section section;
	struct slice key;
	const char *nested;
	int depth;
	struct buffer strings;
	struct buffer args;
	struct buffer others;
};

#define KEY_IS(p, literal) \
	TEXT_IS((p)->key.start, slice_length((p)->key), literal)

static struct value text_value(struct slice text)
{
	return (struct value){ VALUE_TEXT, .text = text };
}

/* What does not fit in 64 bits stays text, so that it keeps all its digits. */
struct value record_number(struct slice text)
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

/* The field that the latest key names, or FIELD_COUNT. */
static enum record_field find_field(const struct record_parser *p)
{
#define FIELD(key, field)                   \
	{                                   \
		key, sizeof(key) - 1, field \
	}
	static const struct {
		const char *key;
		size_t length;
		enum record_field field;
	} fields[] = {
		FIELD("ph", FIELD_PH),
		FIELD("name", FIELD_NAME),
		FIELD("cat", FIELD_CAT),
		FIELD("pid", FIELD_PID),
		FIELD("tid", FIELD_TID),
		FIELD("ts", FIELD_TS),
		FIELD("dur", FIELD_DUR),
		FIELD("id", FIELD_ID),
		FIELD("bp", FIELD_BINDING_POINT),
		FIELD("s", FIELD_INSTANT_SCOPE),
		FIELD("scope", FIELD_ID_SCOPE),
		FIELD("bind_id", FIELD_BIND_ID),
		FIELD("flow_in", FIELD_FLOW_IN),
		FIELD("flow_out", FIELD_FLOW_OUT),
	};
#undef FIELD

	if (p->section == IN_ARGS)
		return FIELD_COUNT;
	if (p->section == IN_ID2)
		return KEY_IS(p, "local") ? FIELD_LOCAL_ID : FIELD_ID;
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		if (fields[i].length == slice_length(p->key) &&
		    *fields[i].key == *p->key.start &&
		    !memcmp(fields[i].key, p->key.start, fields[i].length))
			return fields[i].field;
	return FIELD_COUNT;
}

/* These two and all callbacks return 1, which lets yajl go on. */
static int add_arg(struct record_parser *p, struct value value)
{
	struct arg arg = { p->key, value };

	buffer_add(p->section == IN_ARGS ? &p->args : &p->others, &arg,
		   sizeof(arg));
	return 1;
}

/* Returns 1 if the latest key names a field, which is then @text, or else 0. */
static int set_field(struct record_parser *p, struct slice text)
{
	enum record_field field = find_field(p);

	if (field == FIELD_COUNT)
		return 0;
	p->record.fields[field] = text;
	return 1;
}

/* yajl decodes a string with escapes into memory that it soon uses again. */
static struct slice keep(struct record_parser *p, const unsigned char *string,
			 size_t length)
{
	const char *start = (const char *)string;

	if ((uintptr_t)start - (uintptr_t)p->text.start >=
	    slice_length(p->text)) {
		start = p->strings.data + p->strings.length;
		buffer_add(&p->strings, string, length);
	}
	return (struct slice){ start, start + length };
}

static int on_null(void *context)
{
	struct record_parser *p = context;

	if (p->depth || p->section != IN_ARGS)
		return 1;
	return add_arg(p,
		       (struct value){ VALUE_JSON, .text = slice_of("null") });
}

static int on_boolean(void *context, int truth)
{
	struct record_parser *p = context;

	return p->depth || set_field(p, slice_of(truth ? "true" : "false")) ||
	       add_arg(p, (struct value){ VALUE_BOOL, .integer = !!truth });
}

/* A program that keeps all numbers as floats writes the pid 12 as 12.0. */
static struct slice drop_point_zero(struct slice text)
{
	struct slice whole = text;

	return drop_char(&whole, '0') && drop_char(&whole, '.') ? whole : text;
}

static int on_number(void *context, const char *digits, size_t length)
{
	struct record_parser *p = context;
	struct slice text = { digits, digits + length };

	return p->depth || set_field(p, drop_point_zero(text)) ||
	       add_arg(p, record_number(text));
}

static int on_string(void *context, const unsigned char *string, size_t length)
{
	struct record_parser *p = context;
	struct slice text;

	if (p->depth)
		return 1;
	text = keep(p, string, length);
	return set_field(p, text) || add_arg(p, text_value(text));
}

static int on_key(void *context, const unsigned char *string, size_t length)
{
	struct record_parser *p = context;

	if (!p->depth)
		p->key = keep(p, string, length);
	return 1;
}

static const char *token_end(const struct record_parser *p)
{
	return p->text.start + yajl_get_bytes_consumed(p->yajl);
}

static int on_start_array(void *context)
{
	struct record_parser *p = context;

	if (!p->depth++)
		p->nested = token_end(p) - 1;
	return 1;
}

static int on_start_object(void *context)
{
	struct record_parser *p = context;

	if (p->depth || p->section != IN_EVENT)
		return on_start_array(p);
	if (KEY_IS(p, "args"))
		p->section = IN_ARGS;
	else if (KEY_IS(p, "id2"))
		p->section = IN_ID2;
	else if (p->key.start) /* The event itself comes before any key. */
		return on_start_array(p);
	return 1;
}

/* The JSON @text without its layout. If it has a comment, it stays as it is. */
static struct slice compact(struct record_parser *p, struct slice text)
{
	char *start = p->strings.data + p->strings.length, *end = start;
	bool in_string = false;

	for (const char *at = text.start; at < text.end; at++) {
		if (!in_string && *at == '/')
			return text;
		if (*at == '"')
			in_string = !in_string;
		else if (*at == '\\')
			*end++ = *at++;
		if (in_string || (unsigned char)*at > ' ')
			*end++ = *at;
	}
	p->strings.length += end - start;
	return (struct slice){ start, end };
}

static int on_end(void *context)
{
	struct record_parser *p = context;
	struct value value = { .type = VALUE_JSON };

	if (!p->depth) {
		p->section = IN_EVENT;
		return 1;
	}
	if (--p->depth)
		return 1;
	value.text = compact(p, (struct slice){ p->nested, token_end(p) });
	return add_arg(p, value);
}

static const yajl_callbacks callbacks = {
	.yajl_null = on_null,
	.yajl_boolean = on_boolean,
	.yajl_number = on_number,
	.yajl_string = on_string,
	.yajl_start_map = on_start_object,
	.yajl_map_key = on_key,
	.yajl_end_map = on_end,
	.yajl_start_array = on_start_array,
	.yajl_end_array = on_end,
};

struct record_parser *record_parser_new(void)
{
	struct record_parser *p = calloc(1, sizeof(*p));

	if (p)
		p->yajl = scan_parser(&callbacks, p);
	if (!p || !p->yajl) {
		free(p);
		return NULL;
	}
	yajl_config(p->yajl, yajl_allow_multiple_values, 1);
	return p;
}

void record_parser_free(struct record_parser *p)
{
	if (!p)
		return;
	yajl_free(p->yajl);
	buffer_free(&p->strings);
	buffer_free(&p->args);
	buffer_free(&p->others);
	free(p);
}

const struct record *record_parse(struct record_parser *p, struct slice text)
{
	struct record *record = &p->record;

	*record = (struct record){};
	p->text = text;
	p->key = (struct slice){};
	p->strings.length = 0;
	p->args.length = 0;
	p->others.length = 0;
	/* No value gets longer than it was, so @p->strings will not move. */
	if (!buffer_reserve(&p->strings, slice_length(text)))
		return NULL;
	yajl_parse(p->yajl, (const unsigned char *)text.start,
		   slice_length(text));
	record->own_arg_count = p->args.length / sizeof(struct arg);
	buffer_add(&p->args, p->others.data, p->others.length);
	record->args = (const struct arg *)p->args.data;
	record->arg_count = p->args.length / sizeof(struct arg);
	return p->args.failed || p->others.failed ? NULL : record;
}
