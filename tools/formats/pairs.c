// SPDX-License-Identifier: MIT
/* Walk over the keys and values of a row of JSON Lines or logfmt. */
#include "pairs.h"

/* The quote that ends the string whose text starts at @start, or @end. */
static inline const char *find_quote(const char *start, const char *end)
{
	for (const char *p = start; (p = memchr(p, '"', end - p)); p++) {
		const char *escape = p;

		while (escape > start && escape[-1] == '\\')
			escape--;
		if ((p - escape) % 2 == 0)
			return p;
	}
	return end;
}

/* The bracket that closes the list or object at @p, or @end. */
static const char *find_close(const char *p, const char *end)
{
	for (long depth = 0; p < end; p++) {
		if (*p == '"')
			p = find_quote(p + 1, end);
		else if (*p == '{' || *p == '[')
			depth++;
		else if ((*p == '}' || *p == ']') && !--depth)
			return p;
		if (p == end)
			break;
	}
	return end;
}

bool json_is_whole(struct slice row)
{
	while (drop_char(&row, '\r') || drop_all(&row, is_blank))
		;
	return row.end > row.start &&
	       find_close(row.start, row.end) == row.end - 1;
}

/* Returns what follows the byte @c, if that is the next besides blanks, or NULL. */
static inline const char *take(const char *p, const char *end, char c)
{
	p = skip_blanks(p, end);
	return p < end && *p == c ? p + 1 : NULL;
}

/* Read the value at @p. Returns its end, with any quote, or NULL if cut off. */
static inline const char *read_value(const char *p, const char *end,
				     struct slice *value)
{
	p = skip_blanks(p, end);
	if (p == end)
		return NULL;
	value->start = p;
	if (*p == '"') {
		value->start++;
		value->end = find_quote(p + 1, end);
		return value->end < end ? value->end + 1 : NULL;
	}
	if (*p == '{' || *p == '[')
		p = find_close(p, end);
	p += p < end;
	while (p < end && *p != ',' && *p != '}' && !is_blank(*p))
		p++;
	value->end = p;
	return p < end ? p : NULL;
}

bool json_find(struct slice object, struct slice key, struct slice *value)
{
	const char *end = object.end, *p = take(object.start, end, '{');

	while (p && (p = take(p, end, '"'))) {
		struct slice name = { p, find_quote(p, end) };
		size_t length = slice_length(name);

		p = name.end < end ? take(name.end + 1, end, ':') : NULL;
		p = p ? read_value(p, end, value) : NULL;
		if (!p)
			break;
		if (slice_equal(name, key))
			return true;
		if (length < slice_length(key) && key.start[length] == '.' &&
		    value->start[-1] != '"' && starts_with(*value, "{") &&
		    slice_equal(name, (struct slice){ key.start,
						      key.start + length })) {
			key.start += length + 1;
			p = value->start + 1;
		} else {
			p = take(p, end, ',');
		}
	}
	return false;
}

bool logfmt_find(struct slice row, struct slice key, struct slice *value)
{
	const char *p = row.start, *end = row.end;

	while ((p = skip_blanks(p, end)) < end) {
		struct slice name = { p, p };

		while (name.end < end && *name.end != '=' &&
		       !is_blank(*name.end))
			name.end++;
		p = name.end;
		if (p == end || *p++ != '=')
			continue;
		if (p < end && *p == '"') {
			*value =
				(struct slice){ p + 1, find_quote(p + 1, end) };
			p = value->end + (value->end < end);
		} else {
			for (value->start = p; p < end && !is_blank(*p); p++)
				;
			value->end = p;
		}
		if (slice_equal(name, key))
			return true;
	}
	return false;
}
