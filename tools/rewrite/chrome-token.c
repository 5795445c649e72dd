// SPDX-License-Identifier: MIT
/* Follow the tokens of a Chrome trace, to find those that are times. */
#include <string.h>

#include "chrome-token.h"

#define IS(text, length, literal) \
	((length) == sizeof(literal) - 1 && !memcmp(text, literal, length))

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

const yajl_callbacks chrome_callbacks = {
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
