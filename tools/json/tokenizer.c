// SPDX-License-Identifier: MIT
/* The rare cases of reading JSON, and the decoding of its strings. */
#include <ctype.h>
#include <stdlib.h>

#include "common/utf8.h"
#include "tokenizer.h"

/* The letters that may follow a backslash, and what each stands for. */
static const char escapes[] = "\"\\/bfnrt";
static const char meanings[] = "\"\\/\b\f\n\r\t";

const char *json_read_comments(const char *p, const char *end)
{
	for (; p < end; p++) {
		bool is_line = end - p > 1 && p[1] == '/';

		if (is_white(*p))
			continue;
		if (*p != '/' || (end - p > 1 && !is_line && p[1] != '*'))
			return p;
		if (end - p < 3)
			break;
		p = is_line ? memchr(p, '\n', end - p) :
			      memmem(p + 2, end - p - 2, "*/", 2);
		if (!p)
			break;
		p += !is_line;
	}
	return NULL;
}

/* The code of the escape \uXXXX at @p, or -1 if there is none. */
static long read_code(const char *p, const char *end)
{
	char digits[5] = "";

	if (end - p < 6 || *p != '\\' || p[1] != 'u')
		return -1;
	for (int i = 0; i < 4; i++) {
		if (!isxdigit((uint8_t)p[2 + i]))
			return -1;
		digits[i] = p[2 + i];
	}
	return strtol(digits, NULL, 16);
}

const char *json_read_odd_string(struct json *json, const char *p,
				 bool *escaped)
{
	for (const char *end = json->end; p < end; p++) {
		if (*p == '"')
			return p;
		/* NULs stand for lost bytes, so the rest may be of another string. */
		if ((uint8_t)*p < ' ')
			(*p ? json_flaw : json_fail)(
				json, p,
				"bad JSON: a control character in a string");
		if (*p != '\\')
			continue;
		*escaped = true;
		if (end - p < 2 ||
		    (p[1] == 'u' && end - p < 6 && !memchr(p, '"', end - p)))
			break;
		if (!memchr(escapes, p[1], sizeof(escapes) - 1) &&
		    read_code(p, end) < 0)
			json_flaw(json, p, "bad JSON: an unknown escape");
		p++;
	}
	return NULL;
}

static bool is_number(const char *p, const char *end)
{
	const char *last;

	p += *p == '-';
	last = skip_digits(p, end);
	if (last == p || (*p == '0' && last > p + 1))
		return false;
	if (last < end && *last == '.') {
		p = last + 1;
		last = skip_digits(p, end);
	}
	if (last > p && last < end && (*last | 0x20) == 'e') {
		p = last + 1;
		p += p < end && (*p == '+' || *p == '-');
		last = skip_digits(p, end);
	}
	return last > p && last == end;
}

/* Whether @word is how C or Python prints a float that JSON cannot hold. */
static bool is_odd_float(struct slice word)
{
	word.start += starts_with(word, "-");
	return slice_is(word, "nan") || slice_is(word, "inf") ||
	       slice_is(word, "infinity");
}

const char *json_read_word(struct json *json, const char *p,
			   enum json_type *type)
{
	struct slice word = { p, p + 1 };

	/* A missing value must not take the comma or the bracket after it. */
	if (json_ends_word(*p) && json->closer)
		word.end = p;
	while (word.end > p && word.end < json->end &&
	       !json_ends_word(*word.end) && *word.end != '/' &&
	       *word.end != '{')
		word.end++;
	if (word.end == json->end && (!json->last || json->depth))
		return NULL;

	if (is_number(p, word.end))
		*type = JSON_NUMBER;
	else if (is_text(word, "true") || is_text(word, "false"))
		*type = JSON_BOOL;
	else if (is_text(word, "null"))
		*type = JSON_NULL;
	else
		*type = JSON_WORD;
	if (*type == JSON_WORD)
		(is_odd_float(word) ? json_flaw : json_fail)(
			json, p, "bad JSON: expected a value");
	return word.end;
}

bool json_skip(struct json *json, struct json_token *token)
{
	struct json_token inner;

	for (int depth = json->depth; json->depth >= depth;)
		if (json_next(json, &inner) == JSON_END)
			return false;
	token->text.end = json->at;
	return true;
}

/* Decode the escape at *@p, which is a \u one, and any second half of its pair. */
static char *unescape_code(char *out, const char **p, const char *end)
{
	long code = read_code(*p, end), low = read_code(*p + 6, end);
	int more;

	*p += 6;
	if (code >> 10 == 0xd800 >> 10 && low >> 10 == 0xdc00 >> 10) {
		code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
		*p += 6;
	} else if (code >> 11 == 0xd800 >> 11) {
		return mempcpy(out, UTF8_REPLACEMENT, strlen(UTF8_REPLACEMENT));
	}
	more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	*out++ = (char)(more ? 0xff80 >> more | code >> 6 * more : code);
	while (more--)
		*out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
	return out;
}

struct slice json_unescape(char *out, struct slice text)
{
	const char *start = out, *p = text.start;

	while (p < text.end) {
		const char *escape = NULL;

		if (*p == '\\' && p + 1 < text.end)
			escape = memchr(escapes, p[1], sizeof(escapes) - 1);
		if (escape) {
			*out++ = meanings[escape - escapes];
			p += 2;
		} else if (read_code(p, text.end) >= 0) {
			out = unescape_code(out, &p, text.end);
		} else {
			*out++ = *p++;
		}
	}
	return (struct slice){ start, out };
}

struct slice json_compact(char *out, struct slice text)
{
	const char *start = out;
	bool in_string = false;

	for (const char *p = text.start; p < text.end; p++) {
		if (!in_string && *p == '/')
			return text;
		if (*p == '"')
			in_string = !in_string;
		else if (*p == '\\' && p + 1 < text.end)
			*out++ = *p++;
		if (in_string || (uint8_t)*p > ' ')
			*out++ = *p;
	}
	return (struct slice){ start, out };
}
