// SPDX-License-Identifier: MIT
/* Write one JSON value to a stream. */
#include <inttypes.h>

#include <rawclock-abi.h>

#include "writer.h"
#include "common/utf8.h"

/* Write the character that starts @text, and return how many bytes it had. */
static size_t put_character(FILE *out, const char *text)
{
	unsigned char first = *text;
	size_t length;

	if (first < ' ') {
		fprintf(out, "\\u%04x", first);
		return 1;
	}
	if (first < 0x80) {
		if (first == '"' || first == '\\')
			putc_unlocked('\\', out);
		putc_unlocked(first, out);
		return 1;
	}
	length = utf8_length(text);
	if (!length) {
		fputs("\\ufffd", out);
		return 1;
	}
	fwrite(text, 1, length, out);
	return length;
}

static void put_quoted(FILE *out, const char *text)
{
	putc_unlocked('"', out);
	while (*text)
		text += put_character(out, text);
	putc_unlocked('"', out);
}

static void start_row(const struct json_writer *json)
{
	putc_unlocked('\n', json->out);
	for (int i = 0; i < json->margin; i++)
		putc_unlocked(' ', json->out);
}

/* Write what stands between the previous member and the next value. */
static void start_value(struct json_writer *json, const char *key)
{
	struct json_container *parent;

	if (!json->depth)
		return;
	parent = &json->open[json->depth - 1];
	if (parent->has_members)
		putc_unlocked(',', json->out);
	if (parent->layout == JSON_ROWS)
		start_row(json);
	else if (parent->has_members || parent->layout == JSON_PADDED)
		putc_unlocked(' ', json->out);
	parent->has_members = true;
	if (key) {
		putc_unlocked('"', json->out);
		fputs_unlocked(key, json->out);
		fputs_unlocked("\": ", json->out);
	}
}

static void open_container(struct json_writer *json, const char *key,
			   enum json_layout layout, const char *brackets)
{
	start_value(json, key);
	putc_unlocked(brackets[0], json->out);
	json->open[json->depth++] = (struct json_container){
		.layout = layout,
		.closer = brackets[1],
	};
	if (layout == JSON_ROWS)
		json->margin += json->indent;
}

void json_put_object(struct json_writer *json, const char *key,
		     enum json_layout layout)
{
	open_container(json, key, layout, "{}");
}

void json_put_array(struct json_writer *json, const char *key,
		    enum json_layout layout)
{
	open_container(json, key, layout, "[]");
}

void json_close(struct json_writer *json)
{
	const struct json_container *closed = &json->open[--json->depth];

	if (closed->layout == JSON_ROWS)
		json->margin -= json->indent;
	if (closed->has_members && closed->layout == JSON_ROWS)
		start_row(json);
	if (closed->has_members && closed->layout == JSON_PADDED)
		putc_unlocked(' ', json->out);
	putc_unlocked(closed->closer, json->out);
	if (!json->depth)
		putc_unlocked('\n', json->out);
}

void json_close_all(struct json_writer *json)
{
	while (json->depth)
		json_close(json);
}

void json_put_string(struct json_writer *json, const char *key,
		     const char *text)
{
	start_value(json, key);
	put_quoted(json->out, text);
}

void json_put_signed(struct json_writer *json, const char *key, int64_t value)
{
	start_value(json, key);
	fprintf(json->out, "%" PRId64, value);
}

void json_put_unsigned(struct json_writer *json, const char *key,
		       uint64_t value)
{
	start_value(json, key);
	fprintf(json->out, "%" PRIu64, value);
}

void json_put_null(struct json_writer *json, const char *key)
{
	start_value(json, key);
	fputs("null", json->out);
}

void json_put_bound(struct json_writer *json, const char *name, uint32_t ns)
{
	if (ns == RAWCLOCK_UNBOUNDED)
		json_put_null(json, name);
	else
		json_put_unsigned(json, name, ns);
}
