// SPDX-License-Identifier: MIT
/* Follow the tokens of a Chrome trace, to find its events and their times. */
#include <stdlib.h>
#include <string.h>

#include "chrome-scan.h"

#define MAX_DEPTH 128
#define TOO_DEEP "nested deeper than 128 levels"

#define IS(text, length, literal) \
	((length) == sizeof(literal) - 1 && !memcmp(text, literal, length))

/* The offset just past the current token. */
static uint64_t position(const struct scanner *s)
{
	return s->fed + yajl_get_bytes_consumed(s->yajl);
}

static const char *here(const struct scanner *s)
{
	return window_at(s->window, position(s) - 1);
}

/* This and all callbacks return 1 to let yajl go on, or 0 to stop it. */
static int refuse(struct scanner *s, const char *why)
{
	s->fault = why;
	s->fault_at = position(s) - 1;
	return 0;
}

/* Add @find to the list. It ends with the current token. */
static int add_find(struct scanner *s, const struct find *find)
{
	if (s->count == s->capacity) {
		size_t capacity = 2 * s->capacity + 64;
		void *finds = reallocarray(s->finds, capacity, sizeof(*find));

		if (!finds)
			return refuse(s, "out of memory");
		s->finds = finds;
		s->capacity = capacity;
	}
	s->finds[s->count] = *find;
	s->finds[s->count++].text.end = position(s);
	return 1;
}

static bool in_event(const struct scanner *s)
{
	return s->list_depth && s->depth > s->list_depth;
}

/* An event is handed out whole, so nothing in it is settled before it ends. */
static int end_token(struct scanner *s)
{
	s->key = KEY_OTHER;
	s->token_end = position(s);
	s->separator = s->depth ? ',' : '\0';
	if (!in_event(s))
		s->settled = s->token_end;
	return 1;
}

static int on_null(void *context)
{
	struct scanner *s = context;

	if (s->depth == s->list_depth)
		return refuse(s, "expected an object");
	return end_token(s);
}

static bool wants_time(const struct scanner *s)
{
	return s->key == KEY_TS || s->key == KEY_DUR || s->key == KEY_BASE;
}

static int on_boolean(void *context, int value)
{
	return wants_time(context) ? refuse(context, "expected a number") :
				     on_null(context);
}

static int on_base(struct scanner *s, struct extent number)
{
	const struct find base = { FIND_BASE, .text.start = s->settled,
				   .time = number };

	return add_find(s, &base) && !s->base_only && end_token(s);
}

static int on_time(struct scanner *s, uint64_t end, size_t length)
{
	struct extent number = { end - length, end };
	struct extent *slot = s->key == KEY_TS ? &s->event.time :
						 &s->event.duration;

	if (s->key == KEY_BASE)
		return on_base(s, number);
	if (slot->end)
		return refuse(s, "the event has a second ts or dur");
	*slot = number;
	return end_token(s);
}

static int on_number(void *context, const char *text, size_t length)
{
	struct scanner *s = context;

	return wants_time(s) ? on_time(s, position(s), length) : on_null(s);
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
	struct scanner *s = context;

	if (s->key == KEY_PHASE)
		s->event.metadata = IS(text, length, "M");
	if (!wants_time(s))
		return on_null(s);
	/* A number may be in quotes, but only if it is written without escapes. */
	if (memcmp(here(s) - length, text, length) != 0 ||
	    *(here(s) - length - 1) != '"')
		return refuse(s, "expected a number");
	return on_time(s, position(s) - 1, length);
}

static int on_embedded(struct scanner *s)
{
	const struct find key = { FIND_EMBEDDED, .text.start = s->settled };

	return s->base_only || add_find(s, &key);
}

static enum scan_key top_key(const unsigned char *text, size_t length)
{
	if (IS(text, length, "traceEvents") || IS(text, length, "samples"))
		return KEY_EVENTS;
	return IS(text, length, "baseTimeNanoseconds") ? KEY_BASE : KEY_OTHER;
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
	struct scanner *s = context;

	if (s->depth == 1 && IS(text, length, "systemTraceEvents") &&
	    !on_embedded(s))
		return 0;
	end_token(s);
	s->separator = ':';
	if (s->depth == 1)
		s->key = top_key(text, length);
	else if (!s->list_depth || s->depth != s->list_depth + 1)
		s->key = KEY_OTHER;
	else if (IS(text, length, "ts"))
		s->key = KEY_TS;
	else if (IS(text, length, "dur"))
		s->key = KEY_DUR;
	else if (IS(text, length, "ph"))
		s->key = KEY_PHASE;
	return 1;
}

static int descend(struct scanner *s)
{
	if (wants_time(s))
		return refuse(s, "expected a number");
	if (++s->depth > MAX_DEPTH)
		return refuse(s, TOO_DEEP);
	end_token(s);
	s->separator = '\0';
	return 1;
}

static int on_start_object(void *context)
{
	struct scanner *s = context;

	if (s->list_depth && s->depth == s->list_depth) {
		s->settled = position(s) - 1;
		s->event =
			(struct find){ FIND_EVENT, .text.start = s->settled };
	}
	return descend(s);
}

static int on_end_object(void *context)
{
	struct scanner *s = context;

	s->depth--;
	if (s->list_depth && s->depth == s->list_depth && !s->base_only &&
	    !add_find(s, &s->event))
		return 0;
	return end_token(s);
}

static int on_start_array(void *context)
{
	struct scanner *s = context;

	/* A trace that is a bare list of events has no place for a base. */
	if (!s->depth && s->base_only)
		return 0;
	if (!s->depth || s->key == KEY_EVENTS) {
		s->list_depth = s->depth + 1;
		s->seen_list = true;
	} else if (s->depth == s->list_depth) {
		return refuse(s, "expected an object");
	}
	return descend(s);
}

static int on_end_array(void *context)
{
	struct scanner *s = context;

	if (s->depth-- == s->list_depth)
		s->list_depth = 0;
	return end_token(s);
}

static const yajl_callbacks callbacks = {
	.yajl_null = on_null,
	.yajl_boolean = on_boolean,
	.yajl_number = on_number,
	.yajl_string = on_string,
	.yajl_start_map = on_start_object,
	.yajl_map_key = on_key,
	.yajl_end_map = on_end_object,
	.yajl_start_array = on_start_array,
	.yajl_end_array = on_end_array,
};

bool scan_open(struct scanner *s, const struct window *w, uint64_t offset,
	       bool base_only)
{
	*s = (struct scanner){
		.window = w,
		.base_only = base_only,
		.fed = offset,
		.settled = offset,
		.token_end = offset,
	};
	s->yajl = yajl_alloc(&callbacks, NULL, s);
	if (!s->yajl)
		return false;
	yajl_config(s->yajl, yajl_allow_comments, 1);
	yajl_config(s->yajl, yajl_dont_validate_strings, 1);
	return true;
}

void scan_close(struct scanner *s)
{
	if (s->yajl)
		yajl_free(s->yajl);
	free(s->finds);
	*s = (struct scanner){};
}

void scan_more(struct scanner *s)
{
	const char *data = window_at(s->window, s->fed);
	size_t size = s->window->end - data;

	s->count = 0;
	s->status = yajl_parse(s->yajl, (const unsigned char *)data, size);
	s->fed += size;
}
