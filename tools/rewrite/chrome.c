// SPDX-License-Identifier: MIT
/*
 * Feed a Chrome trace to yajl, which checks the JSON and tells where each token
 * ends; the bytes themselves are copied from the input.
 *
 * The base may follow the events, so a first pass runs until it is known.
 */
#include <string.h>

#include "chrome-token.h"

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
	struct parser p = { s, base, .fed = preamble, .settled = preamble,
			    .last = preamble };
	int status;

	p.yajl = yajl_alloc(&chrome_callbacks, NULL, &p);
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
