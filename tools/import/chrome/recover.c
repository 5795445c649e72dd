// SPDX-License-Identifier: MIT
/*
 * Find where a Chrome trace goes on after damage. Quotes and brackets cannot be
 * trusted there, so we look for what could start an event or a known member of the
 * trace, and try to parse on from it. What is only nested in the args of a damaged
 * event gives itself away: the trace seems to end, and yet more brackets follow.
 *
 * A try that fails is never repeated for the bytes that it has passed, and one that
 * succeeds stops at the next damage. Input that is made to defeat this runs into a
 * limit, beyond which whole windows are passed over. So the time stays linear.
 */
#include "chrome.h"

/* So many bytes may be parsed in vain, for each of the input and of one window. */
#define WASTE_MAX 32

void walk_lose(struct walk *walk, const char *reason)
{
	walk->loss = reason;
	if (!walk->is_ahead) {
		import_skip(walk->in, reason, 1);
		chrome_note_gap(walk->in->state, walk->lost_phase);
	}
	walk->lost_phase = '\0';
}

/* The next byte of @json that is no space, after any comma if @past_comma; or NUL. */
static char next_mark(const struct json *json, bool past_comma)
{
	const char *p = json_read_space(json->at, json->end);

	if (p && past_comma && *p == ',')
		p = json_read_space(p + 1, json->end);
	return (char)(p ? *p : '\0');
}

/* The number of bytes that the latest token has taken @json beyond its damage. */
static size_t overshoot(const struct json *json)
{
	return json->break_at && json->at > json->break_at ?
		       json->at - json->break_at :
		       json->end - json->at;
}

/* Whether what follows shows that @json is nested more deeply than it was told. */
static bool is_nested(struct json *json, struct chrome_event *raw)
{
	int least = json->depth;

	while (json->depth && !json->break_at) {
		char closer =
			(char)(json->depth == least ? json->closer : '\0');
		char mark = next_mark(json, true);
		struct json_token token;
		enum json_type type;

		if (closer == '}' && (mark == '[' || mark == ']'))
			return true;
		type = json_next(json, &token);
		if (type == JSON_END)
			return false;
		/* Stop where the walk would. */
		if (closer == ']' && type != JSON_CLOSE &&
		    (type != JSON_OBJECT || !chrome_parse(raw, json, &token)))
			return false;
		least = json->depth < least ? json->depth : least;
	}
	return !json->break_at && json_ends_word(next_mark(json, false));
}

/* Returns NULL if the walk can go on where it is, or else the end of what was tried. */
static const char *try_here(struct walk *walk)
{
	const struct window *w = &walk->in->window;
	struct chrome_event *raw = walk->raw;
	struct json json = walk->json;
	struct json_token token;

	if (json.end - json.at > WINDOW_MAX)
		json.end = json.at + WINDOW_MAX;
	if (walk->list_depth) {
		bool is_whole = json_next(&json, &token) == JSON_OBJECT &&
				chrome_parse(raw, &json, &token);
		char mark = next_mark(&json, true);

		if (json.break_at && chrome_has(raw, FIELD_PH))
			walk_lose(walk, MALFORMED_EVENTS);
		if (json.break_at)
			walk->wasted += overshoot(&json);
		if (!is_whole || json.break_at)
			return json.break_at;
		if ((!chrome_has(raw, FIELD_PH) &&
		     !chrome_has(raw, FIELD_TS)) ||
		    mark == '}' || mark == '"')
			return json.at;
	}
	if (is_nested(&json, raw))
		return json.at;
	walk->wasted += json.at - w->next;
	return NULL;
}

/* If an event or a member could start at the next byte, the JSON that leads there. */
static const char *find_lead(const struct walk *walk, char before)
{
	struct window *w = &walk->in->window;

	if (*w->next != '{' && *w->next != '"')
		return NULL;
	window_peek(w, WINDOW_MAX - 1);
	if (*w->next == '"')
		return !walk->is_bare && starts_with_trace_key((struct slice){
						 w->next, w->end }) ?
			       "{" :
			       NULL;
	if (before == ':' || window_peek(w, window_skip_space(w, 1)) != '"')
		return NULL;
	return walk->is_bare ? "[" : "{\"traceEvents\":[";
}

/* A string that lacks its end has run on to the first quote of the next event. */
static const char *back_to_brace(const struct window *w, const char *at)
{
	struct slice passed = { w->next, at };

	if (!drop_char(&passed, '"'))
		return at;
	drop_all(&passed, is_white);
	return drop_char(&passed, '{') && passed.end > w->next ? passed.end :
								 at;
}

int walk_recover(struct walk *walk, const char *reason, const char *at_end)
{
	struct window *w = &walk->in->window;
	const struct byte_stream *stream = &w->stream;
	char before = '\0';

	walk->wasted += overshoot(&walk->json);
	w->next = back_to_brace(w, walk->json.break_at ?: walk->json.at);
	if (window_offset(w, w->next) < walk->resumed)
		w->next = window_at(w, walk->resumed);
	while (w->next < w->end || !w->at_eof) {
		const char *lead, *tried;

		/* Looking ahead needs room in the window. */
		if (!w->at_eof && !window_is_full(w) &&
		    (w->next == w->end || w->next - w->data > WINDOW_MAX)) {
			if (window_fill(w))
				return -1;
			continue;
		}
		if (walk->wasted / WASTE_MAX >
		    window_offset(w, w->next) + 2ULL * WINDOW_MAX) {
			w->next = w->end;
			continue;
		}
		lead = find_lead(walk, before);
		if (w->failed)
			return -1;
		if (!*w->next) {
			reason = "runs of NUL bytes, and what they replace";
			at_end = reason;
			walk->lost_phase = '\0';
		}
		if (!is_white(*w->next))
			before = *w->next;
		if (!lead) {
			w->next++;
			continue;
		}
		walk_resume(walk, lead);
		tried = try_here(walk);
		if (!tried) {
			walk->resumed = window_offset(w, w->next) + 1;
			walk_lose(walk, reason);
			return 0;
		}
		w->next = tried > w->next ? tried : w->next + 1;
	}
	walk_resume(walk, "{}");
	/* merge itself tells of gzip data that is cut off. */
	if (stream->is_cut && stream->is_cut(stream->context))
		walk->loss = at_end;
	else
		walk_lose(walk, at_end);
	return 0;
}
