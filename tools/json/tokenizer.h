/* SPDX-License-Identifier: MIT */
/*
 * Read JSON where it lies. The caller pulls one token at a time, and gets the
 * range of its bytes. A member of an object is one token, which has its key:
 *
 *	struct json json = json_start(text, true);
 *
 *	while (json_next(&json, &token) != JSON_END)
 *		use(&token);
 *
 * No library does the three things that traces need:
 *
 *  - convert replaces a number, so it must know where that is.
 *  - An input is larger than memory. A struct json is a small value with no
 *    memory of its own. To go on after JSON_END, point its @at and @end to more
 *    bytes. To read an event again, keep a copy from before that event.
 *  - Tracers write broken JSON. A fault is noted, and the tokens go on as well as
 *    they can. After a bad string or word, or a wrong comma, they are right again
 *    by the next member. A fault that leaves no doubt of what was meant, such as a
 *    tab in a string, is a mere flaw. Any other is a break.
 *
 * Comments as in C count as white space. Strings need not be UTF-8.
 */
#ifndef JSON_TOKENIZER_H
#define JSON_TOKENIZER_H

#include <endian.h>
#include <stdint.h>

#include "common/macros.h"
#include "common/slice.h"

#define JSON_MAX_DEPTH 128

/**
 * enum json_type - what a token is
 * @JSON_END: there is no whole token before the end of the bytes
 * @JSON_CLOSE: the end of an object or an array
 * @JSON_OBJECT: the start of an object
 * @JSON_ARRAY: the start of an array
 * @JSON_STRING: a string
 * @JSON_NUMBER: a number
 * @JSON_BOOL: true or false
 * @JSON_NULL: null
 * @JSON_WORD: any other word, such as NaN. This is a fault.
 */
enum json_type {
	JSON_END,
	JSON_CLOSE,
	JSON_OBJECT,
	JSON_ARRAY,
	JSON_STRING,
	JSON_NUMBER,
	JSON_BOOL,
	JSON_NULL,
	JSON_WORD,
};

/**
 * struct json_token - a value, or the start or the end of one
 * @comma: the comma before it, or NULL
 * @key: in an object its key, without the quotes; otherwise two NULLs
 * @text: its bytes, without any quotes
 * @escaped: @key or @text has a backslash; see json_unescape()
 */
struct json_token {
	const char *comma;
	struct slice key;
	struct slice text;
	bool escaped;
};

/**
 * struct json - a place in a JSON document
 * @at: the end of the latest token
 * @end: the end of the bytes
 * @last: no bytes will follow, so a document that is one number is whole
 * @has_value: the innermost open object or array, or else the document, has one
 * @closer: the bracket that will close that object or array, or 0
 * @depth: the number of objects and arrays that are open
 * @objects: a bit for each of them, from the innermost up, that is set for an object
 * @fault: the first fault, in words, or NULL
 * @fault_at: where that is
 * @break_at: where the first fault is that is no mere flaw, or NULL
 */
struct json {
	const char *at;
	const char *end;
	bool last;
	bool has_value;
	char closer;
	int depth;
	__uint128_t objects;
	const char *fault;
	const char *fault_at;
	const char *break_at;
};

static inline struct json json_start(struct slice text, bool last)
{
	return (struct json){ text.start, text.end, .last = last };
}

/* Note a flaw, unless there is an earlier fault. */
static inline void json_flaw(struct json *json, const char *at, const char *why)
{
	if (json->fault)
		return;
	json->fault = why;
	json->fault_at = at;
}

/* The same for a break. A caller may add its own. */
static inline void json_fail(struct json *json, const char *at, const char *why)
{
	json_flaw(json, at, why);
	if (!json->break_at)
		json->break_at = at;
}

static inline bool json_opens(enum json_type type)
{
	return type == JSON_OBJECT || type == JSON_ARRAY;
}

/*
 * Pass over the rest of the object or array that @token has opened, and extend
 * @token->text to its end. Returns false at JSON_END.
 */
bool json_skip(struct json *json, struct json_token *token);

/*
 * Write the string @text to @out with its escapes decoded, which makes it no
 * longer. Half a surrogate pair becomes U+FFFD, and a bad escape stays as it is.
 */
struct slice json_unescape(char *out, struct slice text);

/* Write the value @text to @out without white space, or if it has a comment, not. */
struct slice json_compact(char *out, struct slice text);

/*
 * The rest of this file is json_next(), which is inline for speed. Each function
 * here starts at @p and returns the end of what it has read, or NULL if the bytes
 * end first. Those that tokenizer.c defines take the rare cases.
 */
const char *json_read_comments(const char *p, const char *end);
const char *json_read_odd_string(struct json *json, const char *p,
				 bool *escaped);
const char *json_read_word(struct json *json, const char *p,
			   enum json_type *type);

#define JSON_BYTES(c) (0x0101010101010101ULL * (c))

static ALWAYS_INLINE uint64_t json_load(const char *p)
{
	uint64_t word;

	memcpy(&word, p, sizeof(word));
	return le64toh(word);
}

/* This never returns @end, since a token must follow. */
static ALWAYS_INLINE const char *json_read_space(const char *p, const char *end)
{
	for (; LIKELY(p < end); p++) {
		if (LIKELY((uint8_t)*p > ' '))
			return UNLIKELY(*p == '/') ?
				       json_read_comments(p, end) :
				       p;
		if (*p != ' ' && !is_white(*p))
			return p;
	}
	return NULL;
}

/* @p follows the opening quote, and the result is the closing one. */
static ALWAYS_INLINE const char *json_read_string(struct json *json,
						  const char *p, bool *escaped)
{
	/* If a call got the token's own flag, the token could not be in registers. */
	bool has_escape = false;

	for (; LIKELY(json->end - p >= 8); p += 8) {
		/*
		 * A subtraction sets the top bit of the first byte that is too
		 * small. With its bit 1 flipped, a quote comes next after the
		 * control characters, so one subtraction finds both.
		 */
		uint64_t word = json_load(p);
		uint64_t stops = ((word ^ JSON_BYTES(2)) - JSON_BYTES(0x21)) |
				 ((word ^ JSON_BYTES('\\')) - JSON_BYTES(1));

		stops &= ~word & JSON_BYTES(0x80);
		if (!stops)
			continue;
		p += (unsigned int)__builtin_ctzll(stops) / 8;
		if (LIKELY(*p == '"'))
			return p;
		break;
	}
	p = json_read_odd_string(json, p, &has_escape);
	*escaped |= has_escape;
	return p;
}

/* Read "KEY": and the space after it. What is no key is left for the value. */
static ALWAYS_INLINE const char *json_read_key(struct json *json, const char *p,
					       struct json_token *token)
{
	const char *quote, *colon;

	if (UNLIKELY(*p != '"')) {
		json_fail(json, p, "bad JSON: expected a key in double quotes");
		return p;
	}
	quote = json_read_string(json, p + 1, &token->escaped);
	colon = quote ? json_read_space(quote + 1, json->end) : NULL;
	if (UNLIKELY(!colon))
		return NULL;
	if (UNLIKELY(*colon != ':')) {
		json_fail(json, colon, "bad JSON: expected a colon");
		return p;
	}
	token->key = (struct slice){ p + 1, quote };
	return json_read_space(colon + 1, json->end);
}

static ALWAYS_INLINE bool json_ends_word(char c)
{
	return c == ',' || (c | 0x20) == '}' || is_white(c);
}

/* Read the usual number, which has no sign and no exponent, or any other word. */
static ALWAYS_INLINE const char *
json_read_number(struct json *json, const char *p, enum json_type *type)
{
	const char *end = json->end, *last = skip_digits(p, end);
	bool is_usual = last > p && (*p != '0' || last == p + 1);
	enum json_type other = JSON_END;

	if (end - last > 1 && *last == '.' && is_digit(last[1]))
		last = skip_digits(last + 2, end);
	*type = JSON_NUMBER;
	if (LIKELY(is_usual && last < end && json_ends_word(*last)))
		return last;
	last = json_read_word(json, p, &other);
	*type = other;
	return last;
}

static ALWAYS_INLINE enum json_type json_open(struct json *json, const char *p)
{
	if (UNLIKELY(++json->depth > JSON_MAX_DEPTH))
		json_fail(json, p, "nested deeper than 128 levels");
	json->objects = json->objects << 1 | (*p == '{');
	json->closer = (char)(*p + ('}' - '{'));
	json->has_value = false;
	json->at = p + 1;
	return *p == '{' ? JSON_OBJECT : JSON_ARRAY;
}

static ALWAYS_INLINE enum json_type
json_read_close(struct json *json, const char *p, struct json_token *token)
{
	if (token->comma)
		json_flaw(
			json, p,
			"bad JSON: remove the comma before the closing bracket");
	if (*p != json->closer)
		json_fail(json, p, "bad JSON: the wrong closing bracket");
	json->objects >>= 1;
	json->closer = json->objects & 1 ? '}' : ']';
	if (!--json->depth)
		json->closer = '\0';
	json->has_value = true;
	json->at = p + 1;
	token->text = (struct slice){ p, p + 1 };
	return JSON_CLOSE;
}

/* Fill in the next @token. JSON_END leaves @json where it was. */
static ALWAYS_INLINE enum json_type json_next(struct json *json,
					      struct json_token *token)
{
	const char *p = json_read_space(json->at, json->end), *last;
	enum json_type type = JSON_STRING;

	*token = (struct json_token){};
	if (p && *p == ',' && json->has_value && json->closer) {
		token->comma = p;
		p = json_read_space(p + 1, json->end);
	}
	if (UNLIKELY(!p))
		return JSON_END;
	/* The two kinds of bracket differ in one bit. */
	if ((*p | 0x20) == '}' && json->closer)
		return json_read_close(json, p, token);
	if (UNLIKELY(json->has_value && !token->comma))
		json_fail(json, p,
			  json->closer ? "bad JSON: expected a comma" :
					 "bad JSON: stray text at the end");
	if (json->closer == '}')
		p = json_read_key(json, p, token);
	if (UNLIKELY(!p))
		return JSON_END;

	if ((*p | 0x20) == '{') {
		token->text = (struct slice){ p, p + 1 };
		return json_open(json, p);
	}
	if (*p == '"')
		last = json_read_string(json, ++p, &token->escaped);
	else
		last = json_read_number(json, p, &type);
	if (UNLIKELY(!last))
		return JSON_END;
	token->text = (struct slice){ p, last };
	json->at = last + (type == JSON_STRING);
	json->has_value = true;
	return type;
}

#endif /* JSON_TOKENIZER_H */
