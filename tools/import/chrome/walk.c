// SPDX-License-Identifier: MIT
/*
 * Go through the JSON of a Chrome trace. An event is parsed in one piece. If the
 * window ends inside it, the walk reads more and starts that event again.
 */
#include "chrome.h"

static void point_to(struct walk *walk, const char *at)
{
	walk->json.at = at;
	walk->json.end = walk->in->window.end;
	walk->json.last = walk->in->window.at_eof;
}

int walk_start(struct walk *walk, struct import *in)
{
	*walk = (struct walk){ .in = in };
	if (in->preamble && window_peek(&in->window, in->preamble - 1) < 0)
		return import_fail(in, "the file shrank as it was read");
	point_to(walk, in->window.next + in->preamble);
	return 0;
}

void walk_start_trial(struct walk *walk, struct import *in)
{
	*walk = (struct walk){
		in, json_start(slice_of("{\"traceEvents\":["), false),
		.list_depth = 2, .seen_list = true, .is_trial = true
	};
	while (json_next(&walk->json, &walk->token) != JSON_END)
		;
	point_to(walk, in->window.next);
}

static enum walk_stop refuse(const struct walk *walk, const char *at,
			     const char *why, const char *advice)
{
	if (!walk->is_trial)
		import_fail_at(walk->in, at, "%s%s", why, advice);
	return WALK_FAILED;
}

/* @before is the place before the token or the event that has the fault. */
static enum walk_stop refuse_fault(const struct walk *walk,
				   const struct json *before)
{
	struct slice rest = { walk->json.fault_at, walk->json.end };
	const char *advice = "";

	rest.start += starts_with(rest, "-I");
	if (*rest.start == 'N' || *rest.start == 'I')
		advice =
			"; JSON has no NaN or Infinity, so write null in their place";
	if (!before->depth && (*rest.start == '{' || *rest.start == '['))
		advice =
			"; keep each trace in a file of its own, and put its events in one list, as 'jq -s' does";
	return refuse(walk, walk->json.fault_at, walk->json.fault, advice);
}

/* Judge the end of the input. The walk has passed its last whole token. */
static enum walk_stop finish(const struct walk *walk)
{
	const struct json *json = &walk->json;
	const char *comma = walk->token.comma;
	const char *rest =
		json_read_comments(comma ? comma + 1 : json->at, json->end);

	/* A tracer that was killed leaves a bare list open, which is valid. */
	if (json->depth > (walk->list_depth == 1))
		return refuse(walk, json->end, "the JSON is cut off", "");
	if (!walk->seen_list)
		return refuse(walk, NULL, "found no list of traceEvents", "");
	if (rest)
		return refuse(walk, rest, "bad JSON: stray text at the end",
			      "");
	return WALK_END;
}

/* Reading until the bytes have doubled keeps the cost of starting again linear. */
static int read_more(struct walk *walk, bool is_ahead)
{
	struct window *w = &walk->in->window;
	ptrdiff_t had = w->end - w->next;

	if (window_is_full(w))
		return refuse(walk, w->next,
			      "the event or value is longer than ",
			      STRINGIFY(WINDOW_MAX_MIB) " MiB");
	do {
		if (is_ahead ? window_fill(w) : import_read_more(walk->in))
			return -1;
	} while (!w->at_eof && !window_is_full(w) &&
		 w->end - w->next < 2 * had);
	point_to(walk, w->next);
	return 0;
}

/* Whether the value of @walk->member, which is of this @type, is worth a stop. */
static bool has_meaning(struct walk *walk, enum json_type type)
{
	switch (walk->member->role) {
	case MEMBER_BASE:
	case MEMBER_WALL_OFFSET:
		return chrome_want_number(&walk->json, type, walk->token.text);
	case MEMBER_TIME:
		return type == JSON_NUMBER;
	case MEMBER_EMBEDDED:
	case MEMBER_STACKS:
		return true;
	default:
		return type == JSON_NUMBER || type == JSON_STRING;
	}
}

/* Follow a token outside the events. Returns whether to stop at it. */
static bool follow(struct walk *walk, enum json_type type)
{
	struct json *json = &walk->json;
	const char *path;

	if (walk->list_depth && type != JSON_CLOSE)
		json_fail(json, json->at - 1, "expected an object");
	walk->list_depth = 0;
	if (type == JSON_CLOSE || json->fault)
		return false;

	path = json_path_follow(&walk->path, json, type, &walk->token);
	if (type == JSON_ARRAY &&
	    (json->depth == 1 || !strcmp(path, "traceEvents") ||
	     !strcmp(path, "samples"))) {
		walk->list_depth = json->depth;
		walk->seen_list = true;
	}
	walk->member = walk->token.key.start ? member_of_trace(path) : NULL;
	return walk->member && has_meaning(walk, type);
}

enum walk_stop walk_next(struct walk *walk, struct chrome_event *raw)
{
	struct window *w = &walk->in->window;
	struct json *json = &walk->json;

	for (;;) {
		const struct json before = *json;
		enum json_type type = json_next(json, &walk->token);
		enum walk_stop stop = WALK_END;

		w->next = before.at;
		if (type == JSON_OBJECT && walk->list_depth) {
			stop = WALK_EVENT;
			if (!(raw ? chrome_parse(raw, json, &walk->token) :
				    json_skip(json, &walk->token)))
				type = JSON_END;
			if (json->fault)
				w->next = walk->token.text.start;
		} else if (type != JSON_END && follow(walk, type)) {
			stop = WALK_MEMBER;
		}
		if (json->fault)
			return refuse_fault(walk, &before);
		if (type != JSON_END && stop)
			return stop;
		if (type != JSON_END)
			continue;
		if (w->at_eof)
			return finish(walk);
		*json = before;
		if (read_more(walk, !raw))
			return WALK_FAILED;
	}
}
