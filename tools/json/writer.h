/* SPDX-License-Identifier: MIT */
/*
 * Write one JSON value to a stream. The writer places the commas, the quotes
 * and the white space. It uses no library, because the static program needs it.
 *
 * Every function takes the @key of the value that it writes. A key is the
 * program's own text, and is not escaped. It is NULL for an element of an array
 * and for the outermost value. The caller checks the stream for errors.
 */
#ifndef JSON_WRITER_H
#define JSON_WRITER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define JSON_MAX_OPEN 8

/* How the members of an object or an array are laid out. */
enum json_layout {
	JSON_INLINE, /* {"a": 1, "b": 2} */
	JSON_PADDED, /* { "a": 1, "b": 2 } */
	JSON_ROWS, /* each member on a text line of its own, indented */
};

/**
 * struct json_writer - a JSON value that is being written
 * @out: the stream; the caller sets it and @indent, and zeroes the rest
 * @indent: how many blanks each level of JSON_ROWS adds
 * @margin: how many blanks start a text line at present
 * @depth: how many objects and arrays are open
 * @open: those objects and arrays, the outermost first
 */
struct json_writer {
	FILE *out;
	int indent;
	int margin;
	int depth;
	struct json_container {
		enum json_layout layout;
		char closer;
		bool has_members;
	} open[JSON_MAX_OPEN];
};

/* Open an object or an array. At most JSON_MAX_OPEN may be open at once. */
void json_put_object(struct json_writer *json, const char *key,
		     enum json_layout layout);
void json_put_array(struct json_writer *json, const char *key,
		    enum json_layout layout);

/* Close the innermost object or array. A newline follows the outermost one. */
void json_close(struct json_writer *json);
void json_close_all(struct json_writer *json);

/* @text may hold any bytes. One that is not UTF-8 becomes U+FFFD. */
void json_put_string(struct json_writer *json, const char *key,
		     const char *text);
void json_put_signed(struct json_writer *json, const char *key, int64_t value);
void json_put_unsigned(struct json_writer *json, const char *key,
		       uint64_t value);
void json_put_null(struct json_writer *json, const char *key);

/* An error bound of the page's, which is null for RAWCLOCK_UNBOUNDED. */
void json_put_bound(struct json_writer *json, const char *name, uint32_t ns);

#endif /* JSON_WRITER_H */
