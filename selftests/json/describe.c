// SPDX-License-Identifier: GPL-2.0-only
/* Pull the tokens of a document that comes in chunks. */
#include <err.h>
#include <stddef.h>
#include <stdlib.h>

#include "describe.h"
#include "json/tokenizer.h"

static char *allocate(size_t size)
{
	char *block = malloc(size ?: 1);

	if (!block)
		err(1, "malloc");
	return block;
}

static void add_text(struct buffer *out, struct slice text, bool escaped)
{
	char *room = allocate(slice_length(text));

	if (escaped)
		text = json_unescape(room, text);
	for (const char *p = text.start; p < text.end; p++) {
		buffer_add(out, &"0123456789abcdef"[(uint8_t)*p >> 4], 1);
		buffer_add(out, &"0123456789abcdef"[*p & 15], 1);
	}
	free(room);
}

static void add_token(struct buffer *out, enum json_type type,
		      const struct json_token *token)
{
	buffer_add(out, &"-)oasnblw"[type], 1);
	if (token->key.start) {
		add_text(out, token->key, token->escaped);
		buffer_add_text(out, ":");
	}
	add_text(out, token->text, token->escaped && type == JSON_STRING);
	buffer_add_text(out, " ");
}

void describe(struct buffer *out, struct slice document, size_t chunk)
{
	size_t size = slice_length(document), done = 0, given = 0;
	struct json json = {};
	ptrdiff_t fault = -1;

	do {
		struct json_token token;
		enum json_type type;
		char *block;

		given = size - given < chunk ? size : given + chunk;
		block = allocate(given - done);
		json.at = block;
		json.end = mempcpy(block, document.start + done, given - done);
		json.last = given == size;
		while ((type = json_next(&json, &token)) != JSON_END)
			add_token(out, type, &token);
		if (json.fault && fault < 0)
			fault = (ptrdiff_t)done + (json.fault_at - block);
		done += json.at - block;
		free(block);
	} while (given < size);

	if (fault >= 0)
		buffer_printf(out, "fault@%td", fault);
	else
		buffer_printf(out,
			      json.has_value && !json.depth ? "whole" : "cut");
}
