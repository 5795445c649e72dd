// SPDX-License-Identifier: MIT
/*
 * Follow the tokens of a Chrome trace, to find its events and their times.
 *
 * Nearly all tokens are inside an event, and few of those matter. So each
 * callback deals with them first, and leaves the others to a function whose name
 * starts with "outer".
 */
#include <stdlib.h>
#include <string.h>

#include "chrome-scan.h"

#define TOO_DEEP "nested deeper than 128 levels"
#define LIST_OPENING "{\"traceEvents\":["

/* This bounds the list of finds, since an event can be as short as "{},". */
#define PIECE_MAX (2 * WINDOW_BLOCK)

/* Inlined, these would make every call of a callback save registers. */
#define rare __attribute__((noinline))

/* The offset just past the current token. */
static uint64_t position(const struct scanner *s)
{
	return s->fed + yajl_get_bytes_consumed(s->yajl);
}

/* This and all callbacks return 1 to let yajl go on, or 0 to stop it. */
static rare int refuse(struct scanner *s, const char *why)
{
	s->fault = why;
	s->fault_at = position(s) - 1;
	return 0;
}

/* End a token outside the events. An event is settled only as a whole. */
static int settle(struct scanner *s)
{
	s->key = KEY_OTHER;
	s->settled = position(s);
	s->separator = s->depth ? ',' : '\0';
	return 1;
}

/* List @find, which is all from the settled bytes to the current token. */
static int add_find(struct scanner *s, const struct find *find)
{
	uint64_t start = s->settled;

	if (s->count == s->capacity) {
		size_t capacity = 2 * s->capacity + 64;
		void *finds = reallocarray(s->finds, capacity, sizeof(*find));

		if (!finds)
			return refuse(s, "out of memory");
		s->finds = finds;
		s->capacity = capacity;
	}
	settle(s);
	s->finds[s->count] = *find;
	s->finds[s->count++].text = (struct extent){ start, s->settled };
	return 1;
}

static bool wants_number(const struct scanner *s)
{
	return s->key >= KEY_BASE;
}

static int on_null(void *context)
{
	struct scanner *s = context;

	s->key = KEY_OTHER;
	if (s->event_depth)
		return 1;
	if (s->depth == s->list_depth)
		return refuse(s, "expected an object");
	return settle(s);
}

static int on_boolean(void *context, int value)
{
	return wants_number(context) ? refuse(context, "expected a number") :
				       on_null(context);
}

/* Take the value of ts, dur or a member, which ends @back bytes from here. */
static rare int take_value(struct scanner *s, size_t length, int back)
{
	uint64_t end = position(s) - back;
	struct extent value = { end - length, end };
	struct extent *slot = s->key == KEY_TS ? &s->event.value :
						 &s->event.duration;

	if (!s->event_depth)
		return add_find(s, &(struct find){ s->member, .value = value });
	if (slot->end)
		return refuse(s, "the event has a second ts or dur");
	*slot = value;
	s->key = KEY_OTHER;
	return 1;
}

static int on_number(void *context, const char *text, size_t length)
{
	struct scanner *s = context;

	if (s->event_depth > 1) {
		if (length >= LONG_NUMBER_DIGITS &&
		    skip_digits(text, text + length) >=
			    text + LONG_NUMBER_DIGITS)
			s->event.has_long_number = true;
		return 1;
	}
	if (wants_number(s) || s->key == KEY_MEMBER)
		return take_value(s, length, 0);
	return on_null(s);
}

/* Whether the current token, which means @text, is written without escapes. */
static bool is_literal(const struct scanner *s, const unsigned char *text,
		       size_t length)
{
	const char *start = window_at(s->window, position(s) - 1 - length);

	return start[-1] == '"' && !memcmp(start, text, length);
}

/* Where the current string is. If it has escapes, this is only its last part. */
static struct extent string_extent(const struct scanner *s, size_t length)
{
	uint64_t end = position(s) - 1;

	return (struct extent){ end - length, end };
}

static rare int take_string(struct scanner *s, const unsigned char *text,
			    size_t length)
{
	if (s->key == KEY_PHASE) {
		s->event.metadata = TEXT_IS(text, length, "M");
	} else if (s->key == KEY_NAME) {
		s->event.name = string_extent(s, length);
	} else if (s->key == KEY_CATEGORY) {
		s->event.category = string_extent(s, length);
	} else if (wants_number(s)) {
		return is_literal(s, text, length) ?
			       take_value(s, length, 1) :
			       refuse(s, "expected a number");
	} else if (s->key == KEY_MEMBER && s->member->role != MEMBER_TIME) {
		return take_value(s, length, 1);
	}
	return on_null(s);
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
	struct scanner *s = context;

	return s->key ? take_string(s, text, length) : on_null(s);
}

static rare int outer_key(struct scanner *s, const unsigned char *text,
			  size_t length)
{
	const char *path = json_path_key(&s->path, s->depth, text, length);
	const struct member *member = member_of_trace(path);

	if (member && (member->role == MEMBER_EMBEDDED ||
		       member->role == MEMBER_STACKS)) {
		const struct find key = { .member = member };

		if (!add_find(s, &key))
			return 0;
		member = NULL;
	}
	settle(s);
	s->separator = ':';
	s->member = member;
	if (!strcmp(path, "traceEvents") || !strcmp(path, "samples"))
		s->key = KEY_EVENTS;
	else if (member && (member->role == MEMBER_BASE ||
			    member->role == MEMBER_WALL_OFFSET))
		s->key = KEY_BASE;
	else if (member)
		s->key = KEY_MEMBER;
	return 1;
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
	struct scanner *s = context;

	if (!s->event_depth)
		return outer_key(s, text, length);
	if (s->event_depth > 1)
		s->event.has_time_key |= key_may_be_member(text, length);
	else if (TEXT_IS(text, length, "ts"))
		s->key = KEY_TS;
	else if (TEXT_IS(text, length, "dur"))
		s->key = KEY_DUR;
	else if (TEXT_IS(text, length, "ph"))
		s->key = KEY_PHASE;
	else if (TEXT_IS(text, length, "name"))
		s->key = KEY_NAME;
	else if (TEXT_IS(text, length, "cat"))
		s->key = KEY_CATEGORY;
	return 1;
}

/* Open an array or object inside an event. */
static int descend(struct scanner *s)
{
	if (wants_number(s))
		return refuse(s, "expected a number");
	if (s->depth + ++s->event_depth > JSON_MAX_DEPTH)
		return refuse(s, TOO_DEEP);
	s->key = KEY_OTHER;
	return 1;
}

static rare int outer_descend(struct scanner *s)
{
	if (wants_number(s))
		return refuse(s, "expected a number");
	if (++s->depth > JSON_MAX_DEPTH)
		return refuse(s, TOO_DEEP);
	json_path_descend(&s->path, s->depth);
	settle(s);
	s->separator = '\0';
	return 1;
}

static rare int start_event(struct scanner *s)
{
	s->settled = position(s) - 1;
	s->event_depth = 1;
	s->event = (struct find){};
	return s->mode != SCAN_HEAD;
}

static int on_start_object(void *context)
{
	struct scanner *s = context;

	if (s->event_depth)
		return descend(s);
	return s->list_depth ? start_event(s) : outer_descend(s);
}

static int on_start_array(void *context)
{
	struct scanner *s = context;

	if (s->event_depth)
		return descend(s);
	if (s->list_depth)
		return refuse(s, "expected an object");
	if (!s->depth || s->key == KEY_EVENTS) {
		s->list_depth = s->depth + 1;
		s->seen_list = true;
	}
	return outer_descend(s);
}

static rare int outer_ascend(struct scanner *s)
{
	s->depth--;
	s->list_depth = 0;
	return settle(s);
}

static rare int end_event(struct scanner *s)
{
	return s->mode == SCAN_ALL ? add_find(s, &s->event) : settle(s);
}

static int on_end(void *context)
{
	struct scanner *s = context;

	if (!s->event_depth)
		return outer_ascend(s);
	return --s->event_depth ? 1 : end_event(s);
}

static const yajl_callbacks scan_callbacks = {
	.yajl_null = on_null,
	.yajl_boolean = on_boolean,
	.yajl_number = on_number,
	.yajl_string = on_string,
	.yajl_start_map = on_start_object,
	.yajl_map_key = on_key,
	.yajl_end_map = on_end,
	.yajl_start_array = on_start_array,
	.yajl_end_array = on_end,
};

yajl_handle scan_parser(const yajl_callbacks *callbacks, void *context)
{
	yajl_handle yajl = yajl_alloc(callbacks, NULL, context);

	if (yajl) {
		yajl_config(yajl, yajl_allow_comments, 1);
		yajl_config(yajl, yajl_dont_validate_strings, 1);
	}
	return yajl;
}

static void feed(struct scanner *s)
{
	const char *data = window_at(s->window, s->fed);
	size_t size = s->window->end - data;

	s->count = 0;
	s->status = yajl_parse(s->yajl, (const unsigned char *)data, size);
	s->fed += size;
}

/* Scan from @offset on, as if the JSON before that were @opening. */
static int start(struct scanner *s, struct window *w, uint64_t offset,
		 enum scan_mode mode, const char *opening)
{
	scan_close(s);
	s->window = w;
	s->mode = mode;
	s->yajl = scan_parser(&scan_callbacks, s);
	if (!s->yajl)
		return window_fail(w, NULL, "out of memory");
	yajl_parse(s->yajl, (const unsigned char *)opening, strlen(opening));
	s->fed = offset;
	s->settled = offset;
	feed(s);
	return 0;
}

int scan_start(struct scanner *s, struct window *w, uint64_t offset,
	       enum scan_mode mode)
{
	if (offset && window_peek(w, offset - 1) < 0)
		return window_fail(w, NULL, "the file shrank as it was read");
	return start(s, w, offset, mode, "");
}

int scan_start_after_event(struct scanner *s, struct window *w, uint64_t offset,
			   enum scan_mode mode)
{
	return start(s, w, offset, mode, LIST_OPENING);
}

void scan_close(struct scanner *s)
{
	if (s->yajl)
		yajl_free(s->yajl);
	free(s->finds);
	*s = (struct scanner){};
}

/*
 * When a token is cut off, yajl scans it from its start each time it gets more.
 * Reading until the unsettled bytes have doubled keeps the total cost linear,
 * however little each read brings.
 */
int scan_more(struct scanner *s)
{
	struct window *w = s->window;
	ptrdiff_t unsettled = w->end - w->next;
	ptrdiff_t piece = unsettled < PIECE_MAX ? unsettled : PIECE_MAX;

	do {
		if (window_fill(w))
			return -1;
	} while (!w->at_eof && !window_is_full(w) &&
		 w->end - w->next < unsettled + piece);
	feed(s);
	return 0;
}
