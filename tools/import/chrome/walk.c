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

int walk_start(struct walk *walk, struct import *in, bool is_ahead)
{
	struct chrome *c = in->state;

	*walk = (struct walk){ in, &c->raw, .is_ahead = is_ahead };
	if (in->preamble && window_peek(&in->window, in->preamble - 1) < 0)
		return import_fail(in, "the file shrank as it was read");
	point_to(walk, in->window.next + in->preamble);
	return 0;
}

void walk_resume(struct walk *walk, const char *before)
{
	struct json *json = &walk->json;

	*json = json_start(slice_of(before), false);
	while (json_next(json, &walk->token) != JSON_END)
		;
	walk->list_depth = json->closer == ']' ? json->depth : 0;
	point_to(walk, walk->in->window.next);
}

void walk_start_trial(struct walk *walk, struct import *in)
{
	struct chrome *c = in->state;

	*walk = (struct walk){ in, &c->raw, .seen_list = true, .is_ahead = true,
			       .is_trial = true };
	walk_resume(walk, "{\"traceEvents\":[");
}

static bool may_recover(const struct walk *walk)
{
	return walk->in->sink.event && !walk->is_trial;
}

static enum walk_stop refuse(const struct walk *walk, const char *at,
			     const char *why, const char *advice)
{
	if (!walk->is_trial)
		import_fail_at(walk->in, at, "%s%s", why, advice);
	return WALK_FAILED;
}

/*
 * Deal with a fault. @before is the place before the token or the event that has it.
 * Returns 0 if that is usable all the same, 1 if it has been passed over, or -1.
 */
static int judge_fault(struct walk *walk, const struct json *before)
{
	struct json *json = &walk->json;
	struct slice rest = { json->fault_at, json->end };
	const char *reason = before->closer == ']' && walk->seen_list ?
				     MALFORMED_EVENTS :
				     "malformed parts of the JSON";
	const char *advice = "";

	if (walk->in->sink.event && !json->break_at) {
		json->fault = NULL;
		return 0;
	}
	rest.start += starts_with(rest, "-I");
	if (*rest.start == 'N' || *rest.start == 'I')
		advice =
			"; JSON has no NaN or Infinity, so write null in their place";
	if (!before->depth && (*rest.start == '{' || *rest.start == '['))
		advice =
			"; keep each trace in a file of its own, and put its events in one list, as 'jq -s' does";
	else if (may_recover(walk) && !chrome_lacks_memory(walk->raw))
		return walk_recover(walk, reason, reason) ?: 1;
	return refuse(walk, json->fault_at, json->fault, advice);
}

/*
 * Judge the end of the input. The walk has passed its last whole token. Returns 0 if
 * it is over, 1 if it is to go on, or -1.
 */
static int finish(struct walk *walk)
{
	const struct json *json = &walk->json;
	const char *comma = walk->token.comma;
	const char *rest =
		json_read_comments(comma ? comma + 1 : json->at, json->end);
	/* A tracer that was killed leaves a bare list open, which is valid. */
	bool is_cut = json->depth > (walk->list_depth == 1);

	/* A stray quote can also make the rest look like a comment. */
	if ((is_cut || rest) && may_recover(walk))
		return walk_recover(walk, MALFORMED_EVENTS, json->depth ? "end of the JSON, which is cut off" : "malformed parts of the JSON") ?:
			       1;
	if (is_cut)
		return refuse(walk, json->end, "the JSON is cut off", "");
	if (!walk->seen_list) {
		walk->in->is_timeless = true;
		return refuse(walk, NULL, "found no list of traceEvents",
			      walk->loss ? "; the JSON is damaged or cut off" :
					   ", so this JSON is no trace");
	}
	if (rest)
		return refuse(walk, rest, "bad JSON: stray text at the end",
			      "");
	return 0;
}

/* Reading until the bytes have doubled keeps the cost of starting again linear. */
static int read_more(struct walk *walk)
{
	struct window *w = &walk->in->window;
	ptrdiff_t had = w->end - w->next;

	do {
		if (walk->is_ahead ? window_fill(w) :
				     import_read_more(walk->in))
			return -1;
	} while (!w->at_eof && !window_is_full(w) &&
		 w->end - w->next < 2 * had);
	point_to(walk, w->next);
	return 0;
}

/* Pass over the rest of what is too long for the window, until @depth is reached. */
static int pass_long(struct walk *walk, int depth)
{
	const char *reason = "events or values longer than " STRINGIFY(
		WINDOW_MAX_MIB) " MiB";
	struct window *w = &walk->in->window;
	struct json *json = &walk->json;

	if (!may_recover(walk))
		return refuse(walk, w->next,
			      "the event or value is longer than ",
			      STRINGIFY(WINDOW_MAX_MIB) " MiB");
	do {
		if (json_next(json, &walk->token) != JSON_END || json->break_at)
			continue;
		w->next = json->at;
		if (w->at_eof || window_is_full(w))
			return walk_recover(walk, reason, reason);
		if (read_more(walk))
			return -1;
	} while (json->depth > depth && !json->break_at);
	if (json->break_at)
		return walk_recover(walk, reason, reason);
	json->fault = NULL;
	walk_lose(walk, reason);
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
		return type != JSON_NULL && slice_length(walk->token.text);
	case MEMBER_STACKS:
		return walk->json.depth - json_opens(type) == 2;
	case MEMBER_SIGN:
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

	/* Other JSON has samples too, which are numbers. */
	if (walk->list_depth && type != JSON_CLOSE && walk->seen_list)
		json_fail(json, json->at - 1, "expected an object");
	walk->list_depth = 0;
	if (type == JSON_CLOSE || json->break_at)
		return false;

	path = json_path_follow(&walk->path, json, type, &walk->token);
	if (type == JSON_ARRAY &&
	    (json->depth == 1 || !strcmp(path, "traceEvents") ||
	     !strcmp(path, "samples"))) {
		walk->list_depth = json->depth;
		walk->is_bare = json->depth == 1;
		walk->seen_list |= strcmp(path, "samples") != 0;
	}
	walk->member = walk->token.key.start ? member_of_trace(path) : NULL;
	return walk->member && has_meaning(walk, type);
}

/* Parse the event that the latest token has opened. Returns whether it is whole. */
static bool take_event(struct walk *walk)
{
	struct json *json = &walk->json;
	bool is_whole;

	/* So far only a comma can be missing, which loses nothing. */
	if (UNLIKELY(json->fault) && may_recover(walk))
		json->fault = json->break_at = NULL;
	walk->seen_list = true;
	is_whole = chrome_parse(walk->raw, json, &walk->token);
	walk->lost_phase = (char)(is_whole ? '\0' : chrome_phase(walk->raw));
	if (json->fault)
		walk->in->window.next = walk->token.text.start;
	return is_whole;
}

enum walk_stop walk_next(struct walk *walk)
{
	struct window *w = &walk->in->window;
	struct json *json = &walk->json;
	int status;

	do {
		const struct json before = *json;
		enum json_type type = json_next(json, &walk->token);
		enum walk_stop stop = WALK_END;

		w->next = before.at;
		if (type == JSON_OBJECT && walk->list_depth) {
			stop = WALK_EVENT;
			if (!take_event(walk))
				type = JSON_END;
		} else if (type != JSON_END && follow(walk, type)) {
			stop = WALK_MEMBER;
		}
		status = UNLIKELY(json->fault) ? judge_fault(walk, &before) : 0;
		if (status)
			continue;
		if (type != JSON_END && stop)
			return stop;
		if (type != JSON_END)
			continue;

		w->next = before.at;
		if (w->at_eof) {
			status = finish(walk);
			if (!status)
				return WALK_END;
		} else if (window_is_full(w)) {
			status = pass_long(walk, before.depth);
		} else {
			*json = before;
			status = read_more(walk);
		}
	} while (status >= 0);
	return WALK_FAILED;
}
