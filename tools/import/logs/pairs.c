// SPDX-License-Identifier: MIT
/* Walk over the keys and values of a row of JSON Lines or logfmt. */
#include "json/tokenizer.h"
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

bool json_is_whole(struct slice row)
{
	struct json json = json_start(row, true);
	struct json_token token;

	return json_next(&json, &token) == JSON_OBJECT &&
	       json_skip(&json, &token) &&
	       !has_text((struct slice){ json.at, row.end });
}

bool json_find(struct slice object, struct slice key, struct slice *value)
{
	struct json json = json_start(object, false);
	struct json_token token;
	enum json_type type;

	while ((type = json_next(&json, &token)) > JSON_CLOSE) {
		size_t length = slice_length(token.key);

		if (type == JSON_OBJECT && json.depth == 1)
			continue;
		if (type == JSON_OBJECT && length < slice_length(key) &&
		    key.start[length] == '.' &&
		    slice_equal(token.key,
				(struct slice){ key.start,
						key.start + length })) {
			key.start += length + 1;
			continue;
		}
		if (json_opens(type) && !json_skip(&json, &token))
			break;
		*value = token.text;
		if (slice_equal(token.key, key))
			return true;
	}
	return false;
}

inline const char *logfmt_value(const char *p, const char *end,
				struct slice *value)
{
	if (p < end && *p == '"') {
		*value = (struct slice){ p + 1, find_quote(p + 1, end) };
		return value->end + (value->end < end);
	}
	for (value->start = p; p < end && !is_blank(*p); p++)
		;
	value->end = p;
	return p;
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
		p = logfmt_value(p, end, value);
		if (slice_equal(name, key))
			return true;
	}
	return false;
}
