/* SPDX-License-Identifier: MIT */
/*
 * Readers parse their input where it lies, and it may hold any byte, even NUL.
 * So text is passed as a pair of pointers, which these functions take apart.
 */
#ifndef FORMATS_SLICE_H
#define FORMATS_SLICE_H

#include <stdbool.h>
#include <string.h>

#define UTF8_BOM "\xef\xbb\xbf"

/* The bytes from @start up to, but not including, @end. */
struct slice {
	const char *start;
	const char *end;
};

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static inline bool starts_with(struct slice text, const char *prefix)
{
	size_t length = strlen(prefix);

	return (size_t)(text.end - text.start) >= length &&
	       !memcmp(text.start, prefix, length);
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
	const char *end = rest->end;

	while (rest->end > rest->start && wanted(rest->end[-1]))
		rest->end--;
	return rest->end != end;
}

#endif /* FORMATS_SLICE_H */
