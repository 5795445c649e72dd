// SPDX-License-Identifier: MIT
/* Tell whether a scan of a Chrome trace has gone wrong, and where. */
#include "chrome-scan.h"

static bool is_space(char c)
{
	return is_blank(c) || c == '\r' || c == '\n';
}

static const char *skip_space(const char *p, const char *end)
{
	while (p < end && is_space(*p))
		p++;
	return p;
}

/* The start of what follows the last good token and its comma or colon. */
static const char *next_token(const struct scanner *s)
{
	const char *end = s->window->end;
	const char *p = skip_space(window_at(s->window, s->settled), end);

	return p < end && *p && *p == s->separator ? skip_space(p + 1, end) : p;
}

/*
 * The place that the scanner's yajl would name depends on where a read ended.
 * So an event with bad syntax is parsed again, in one piece.
 */
static const char *bad_syntax(const struct scanner *s)
{
	const char *p = window_at(s->window, s->settled);
	yajl_handle yajl;

	if (!s->event_depth)
		return next_token(s);
	yajl = scan_parser(NULL, NULL);
	if (!yajl)
		return p;
	yajl_parse(yajl, (const unsigned char *)p, s->window->end - p);
	p += yajl_get_bytes_consumed(yajl) - 1;
	yajl_free(yajl);
	return p;
}

/* Advice for the usual faults, which yajl's own words do not name. */
static const char *advice(const struct scanner *s, const char *at)
{
	struct slice before = { window_at(s->window, s->settled), at };

	if (at >= s->window->end)
		return "";
	if (*at == 'N' || *at == 'I' ||
	    starts_with((struct slice){ at, s->window->end }, "-I"))
		return "; JSON has no NaN or Infinity, so write null in their place";
	if (!s->depth && (*at == '{' || *at == '['))
		return "; keep each trace in a file of its own, and put its events in one list, as 'jq -s' does";
	drop_all(&before, is_space);
	if ((*at == ']' || *at == '}') && drop_char(&before, ','))
		return "; remove the comma before the closing bracket";
	return "";
}

static int refuse_syntax(const struct scanner *s)
{
	unsigned char *error = yajl_get_error(s->yajl, 0, NULL, 0);
	const char *text = error ? (const char *)error : "";
	const char *at = bad_syntax(s);

	window_fail(s->window, at, "bad JSON: %.*s%s",
		    (int)strcspn(text, ".\n"), text, advice(s, at));
	yajl_free_error(s->yajl, error);
	return -1;
}

static bool is_cut_off(const struct scanner *s)
{
	/* A tracer that was killed leaves a bare list open, which is valid. */
	return s->event_depth || (s->depth && s->list_depth != 1);
}

/* yajl says nothing of a last token that could go on, such as a number. */
static bool has_stray_text(const struct scanner *s)
{
	const char *rest = next_token(s);

	return rest < s->window->end && *rest != '/';
}

int scan_check(const struct scanner *s)
{
	const struct window *w = s->window;

	if (s->fault)
		return window_fail(w, window_at(w, s->fault_at), "%s",
				   s->fault);
	if (s->status == yajl_status_error)
		return refuse_syntax(s);
	if (window_is_full(w))
		return window_fail(w, w->next,
				   "the event or value is longer than %d MiB",
				   WINDOW_MAX_MIB);
	if (!w->at_eof)
		return 0;
	if (is_cut_off(s))
		return window_fail(w, w->end, "the JSON is cut off");
	if (!s->seen_list)
		return window_fail(w, NULL, "found no list of traceEvents");
	if (has_stray_text(s))
		return window_fail(w, next_token(s),
				   "bad JSON: stray text at the end");
	return 0;
}

bool scan_is_complete(const struct scanner *s)
{
	return s->status == yajl_status_ok && s->window->at_eof &&
	       !is_cut_off(s) && !has_stray_text(s);
}
