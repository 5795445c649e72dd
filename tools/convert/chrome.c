// SPDX-License-Identifier: MIT
/*
 * Find the times in a Chrome trace. yajl checks the JSON and tells where each
 * token ends; the bytes themselves are copied from the input.
 *
 * The base may follow the events, so a first pass runs until it is known.
 */
#include <string.h>
#include <yajl/yajl_parse.h>

#include "chrome.h"

#define IS(text, length, literal) \
	((length) == sizeof(literal) - 1 && !memcmp(text, literal, length))

/* What the value that comes next means. */
enum key {
	KEY_OTHER,
	KEY_EVENTS,
	KEY_BASE,
	KEY_TS,
	KEY_DUR,
	KEY_PHASE
};

struct parser {
	struct stream *s;
	struct base *base;
	yajl_handle yajl;
	uint64_t fed; /* the offset of the bytes that yajl has now */
	uint64_t settled; /* no byte before this offset will be replaced */
	uint64_t last; /* the end of the latest token */
	char separator; /* what may follow it, or 0 */
	int depth;
	int list_depth; /* the depth inside a list of events, or 0 */
	bool seen_list;
	bool base_known;
	enum key key;
	struct event event;
};

/* The offset just past the current token. */
static uint64_t position(const struct parser *p)
{
	return p->fed + yajl_get_bytes_consumed(p->yajl);
}

static const char *here(const struct parser *p)
{
	return stream_at(p->s, position(p) - 1);
}

/* To yajl, a callback's 0 means stop. */
static int refuse(struct parser *p, const char *why)
{
	stream_fail(p->s, here(p), "%s", why);
	return 0;
}

static bool in_event(const struct parser *p)
{
	return p->list_depth && p->depth > p->list_depth;
}

/* An event stays in the window until it ends: its members have no order. */
static int end_token(struct parser *p)
{
	p->key = KEY_OTHER;
	p->last = position(p);
	p->separator = p->depth ? ',' : '\0';
	if (!in_event(p))
		p->settled = p->last;
	return 1;
}

static int on_null(void *context)
{
	struct parser *p = context;

	if (p->depth == p->list_depth)
		return refuse(p, "expected an object");
	return end_token(p);
}

static bool wants_time(const struct parser *p)
{
	return p->key == KEY_TS || p->key == KEY_DUR || p->key == KEY_BASE;
}

static int on_boolean(void *context, int value)
{
	return wants_time(context) ? refuse(context, "expected a number") :
				     on_null(context);
}

static int on_time(struct parser *p, uint64_t end, size_t length)
{
	struct field field = { end - length, end };
	struct field *slot = p->key == KEY_TS ? &p->event.ts : &p->event.dur;
	struct stream *s = p->s;

	if (p->key == KEY_BASE && s->looking_ahead) {
		p->base_known =
			!chrome_read_base(s, field_text(s, field), p->base);
		return 0;
	}
	if (p->key == KEY_BASE)
		return !chrome_rewrite_base(s, field_text(s, field), p->base) &&
		       end_token(p);
	if (slot->end)
		return refuse(p, "the event has a second ts or dur");
	*slot = field;
	return end_token(p);
}

static int on_number(void *context, const char *text, size_t length)
{
	struct parser *p = context;

	return wants_time(p) ? on_time(p, position(p), length) : on_null(p);
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
	struct parser *p = context;

	if (p->key == KEY_PHASE)
		p->event.metadata = IS(text, length, "M");
	if (!wants_time(p))
		return on_null(p);
	/* A number in quotes. With escapes, the input has other bytes. */
	if (memcmp(here(p) - length, text, length) != 0 ||
	    *(here(p) - length - 1) != '"')
		return refuse(p, "expected a number");
	return on_time(p, position(p) - 1, length);
}

static enum key top_key(struct parser *p, const unsigned char *text,
			size_t length)
{
	if (IS(text, length, "systemTraceEvents") && !p->s->looking_ahead)
		stream_warn(
			p->s, WARNING_EMBEDDED, here(p),
			"warning: the trace inside systemTraceEvents is copied unchanged");
	if (IS(text, length, "traceEvents") || IS(text, length, "samples"))
		return KEY_EVENTS;
	return IS(text, length, "baseTimeNanoseconds") ? KEY_BASE : KEY_OTHER;
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
	struct parser *p = context;

	end_token(p);
	p->separator = ':';
	if (p->depth == 1)
		p->key = top_key(p, text, length);
	else if (!p->list_depth || p->depth != p->list_depth + 1)
		p->key = KEY_OTHER;
	else if (IS(text, length, "ts"))
		p->key = KEY_TS;
	else if (IS(text, length, "dur"))
		p->key = KEY_DUR;
	else if (IS(text, length, "ph"))
		p->key = KEY_PHASE;
	return 1;
}

static int descend(struct parser *p)
{
	if (wants_time(p))
		return refuse(p, "expected a number");
	if (++p->depth > REWRITE_MAX_DEPTH) {
		stream_fail(p->s, here(p), "nested deeper than %d levels",
			    REWRITE_MAX_DEPTH);
		return 0;
	}
	end_token(p);
	p->separator = '\0';
	return 1;
}

static int on_start_object(void *context)
{
	struct parser *p = context;

	if (p->list_depth && p->depth == p->list_depth) {
		p->event = (struct event){};
		p->settled = position(p) - 1;
	}
	return descend(p);
}

static int on_end_object(void *context)
{
	struct parser *p = context;

	p->depth--;
	if (p->list_depth && p->depth == p->list_depth && p->event.ts.end &&
	    !p->s->looking_ahead &&
	    chrome_rewrite_event(p->s, &p->event, p->base))
		return 0;
	return end_token(p);
}

static int on_start_array(void *context)
{
	struct parser *p = context;

	/* A bare list has no base. */
	if (!p->depth && p->s->looking_ahead) {
		p->base_known = true;
		return 0;
	}
	if (!p->depth || p->key == KEY_EVENTS) {
		p->list_depth = p->depth + 1;
		p->seen_list = true;
	} else if (p->depth == p->list_depth) {
		return refuse(p, "expected an object");
	}
	return descend(p);
}

static int on_end_array(void *context)
{
	struct parser *p = context;

	if (p->depth-- == p->list_depth)
		p->list_depth = 0;
	return end_token(p);
}

static const char *skip_space(const char *c, const char *end)
{
	while (c < end && *c && strchr(" \t\r\n", *c))
		c++;
	return c;
}

/* yajl's own idea of where it failed depends on where a read ended. */
static const char *next_token(const struct parser *p)
{
	const char *end = p->s->end;
	const char *c = skip_space(stream_at(p->s, p->last), end);

	return c < end && *c && *c == p->separator ? skip_space(c + 1, end) : c;
}

static int refuse_syntax(struct parser *p)
{
	unsigned char *error = yajl_get_error(p->yajl, 0, NULL, 0);
	const char *text = error ? (const char *)error : "";

	stream_fail(p->s, next_token(p), "bad JSON: %.*s",
		    (int)strcspn(text, "\n"), text);
	yajl_free_error(p->yajl, error);
	return -1;
}

/*
 * yajl scans a token that was cut off from its start each time it gets more.
 * Doubling what waits keeps that linear, however little each read brings.
 */
static int read_more(struct parser *p)
{
	struct stream *s = p->s;
	ptrdiff_t waiting = s->end - s->next;

	do {
		if (stream_fill(s))
			return -1;
	} while (!s->ended && !stream_full(s) &&
		 s->end - s->next < 2 * waiting);
	return 0;
}

static int feed(struct parser *p)
{
	struct stream *s = p->s;
	const char *data = stream_at(s, p->fed);
	size_t size = s->end - data;
	yajl_status status =
		yajl_parse(p->yajl, (const unsigned char *)data, size);

	if (status == yajl_status_error)
		refuse_syntax(p);
	stream_copy(s, stream_at(s, p->settled));
	p->fed += size;
	if (status != yajl_status_ok)
		return -1;
	if (stream_full(s))
		return stream_fail(s, s->next,
				   "the event or value is longer than %d MiB",
				   REWRITE_MAX_MIB);
	return 0;
}

static int finish(struct parser *p)
{
	struct stream *s = p->s;
	const char *rest = next_token(p);

	/* A tracer that was killed leaves a bare list open, which is valid. */
	if (p->depth && !(p->depth == 1 && p->list_depth == 1))
		return stream_fail(s, s->end, "the JSON is cut off");
	if (!p->seen_list)
		return stream_fail(s, NULL, "found no list of traceEvents");
	if (rest < s->end && *rest != '/')
		return stream_fail(s, rest, "bad JSON: stray text at the end");
	stream_copy(s, s->end);
	return 0;
}

static int parse(struct parser *p)
{
	struct stream *s = p->s;

	while (s->offset + (s->end - s->window) < p->fed && !s->ended)
		if (stream_fill(s))
			return -1;
	if (s->offset + (s->end - s->window) < p->fed)
		return stream_fail(s, NULL, "the file shrank as it was read");
	stream_copy(s, stream_at(s, p->fed));
	while (!feed(p)) {
		if (s->ended)
			return finish(p);
		if (read_more(p))
			break;
	}
	return -1;
}

static int run_pass(struct stream *s, size_t preamble, struct base *base)
{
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
	struct parser p = { s, base, .fed = preamble, .settled = preamble,
			    .last = preamble };
	int status;

	p.yajl = yajl_alloc(&callbacks, NULL, &p);
	if (!p.yajl)
		return stream_fail(s, NULL, "out of memory");
	yajl_config(p.yajl, yajl_allow_comments, 1);
	yajl_config(p.yajl, yajl_dont_validate_strings, 1);
	status = parse(&p);
	yajl_free(p.yajl);
	return p.base_known ? 0 : status;
}

int chrome_rewrite(struct stream *s, size_t preamble)
{
	struct base base = {};

	if (run_pass(s, preamble, &base) || stream_rewind(s))
		return -1;
	return run_pass(s, preamble, &base);
}
