/* SPDX-License-Identifier: MIT */
/*
 * Importers parse their input where it lies, and it may hold any byte, even NUL.
 * So text is passed as a pair of pointers, which these functions take apart.
 */
#ifndef COMMON_SLICE_H
#define COMMON_SLICE_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

/* The bytes from @start up to, but not including, @end. */
struct slice {
	const char *start;
	const char *end;
};

static inline struct slice slice_of(const char *text)
{
	return (struct slice){ text, text + strlen(text) };
}

static inline size_t slice_length(struct slice text)
{
	return text.end - text.start;
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* Unlike those of <ctype.h>, these take any char, and know only ASCII. */
static inline bool is_lower(char c)
{
	return c >= 'a' && c <= 'z';
}

static inline bool is_upper(char c)
{
	return c >= 'A' && c <= 'Z';
}

static inline bool is_alpha(char c)
{
	return is_lower(c) || is_upper(c);
}

static inline bool is_not_alpha(char c)
{
	return !is_alpha(c);
}

static inline bool is_alnum(char c)
{
	return is_alpha(c) || is_digit(c);
}

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static inline bool is_line_end(char c)
{
	return c == '\n' || c == '\r';
}

static inline bool is_white(char c)
{
	return is_blank(c) || is_line_end(c);
}

static inline bool starts_with(struct slice text, const char *prefix)
{
	size_t length = strlen(prefix);

	return (size_t)(text.end - text.start) >= length &&
	       !memcmp(text.start, prefix, length);
}

static inline bool is_text(struct slice text, const char *wanted)
{
	return slice_length(text) == strlen(wanted) &&
	       starts_with(text, wanted);
}

/* These three ignore the case of letters. */
static inline bool slice_equal(struct slice a, struct slice b)
{
	size_t length = slice_length(a);

	return length == slice_length(b) &&
	       (!length || !memcmp(a.start, b.start, length) ||
		!strncasecmp(a.start, b.start, length));
}

static inline bool slice_is(struct slice text, const char *word)
{
	return slice_equal(text, slice_of(word));
}

static inline bool slice_is_any(struct slice text, const char *const *words,
				size_t count)
{
	while (count--)
		if (text.start < text.end &&
		    (*text.start | 0x20) == (*words[count] | 0x20) &&
		    slice_is(text, words[count]))
			return true;
	return false;
}

/* Returns the first byte from @p on that is not a digit, or @end. */
static inline const char *skip_digits(const char *p, const char *end)
{
	while (p < end && is_digit(*p))
		p++;
	return p;
}

/* Returns the first byte from @p on that is not a blank, or @end. */
static inline const char *skip_blanks(const char *p, const char *end)
{
	while (p < end && is_blank(*p))
		p++;
	return p;
}

/* Returns the end of any terminal colour codes, such as ESC [1;32m, at @p. */
static inline const char *skip_colours(const char *p, const char *end)
{
	while (end - p > 2 && *p == '\033' && p[1] == '[') {
		const char *last = p + 2;

		while (last < end && (is_digit(*last) || *last == ';'))
			last++;
		if (last == end || *last != 'm')
			break;
		p = last + 1;
	}
	return p;
}

/* Take @c off the end of @rest. Returns whether it was there. */
static inline bool drop_char(struct slice *rest, char c)
{
	if (rest->end == rest->start || rest->end[-1] != c)
		return false;
	rest->end--;
	return true;
}

/* Take all @wanted bytes off the end of @rest. Returns whether it had any. */
static inline bool drop_all(struct slice *rest, bool (*wanted)(char c))
{
	const char *end = rest->end, *p = end;

	while (p > rest->start && wanted(p[-1]))
		p--;
	rest->end = p;
	return p != end;
}

/* Whether the text line @row is more than blanks and its newline. */
static inline bool has_text(struct slice row)
{
	drop_all(&row, is_line_end);
	return skip_blanks(row.start, row.end) != row.end;
}

#endif /* COMMON_SLICE_H */
