// SPDX-License-Identifier: MIT
/* Tell a Chrome trace from a log, by how the input starts. */
#include <ctype.h>

#include "chrome.h"

/* How much text before the JSON is looked through. */
#define WRAPPING_MAX 512

/* A log's row or a task's name may start with a bracket too, so look further. */
static bool starts_as_json(struct window *w, size_t at)
{
	bool list = window_has(w, at, "[");

	if (window_has(w, at, "/*"))
		return true;
	if (!list && !window_has(w, at, "{"))
		return false;
	at = window_skip_space(w, at + 1);
	if (window_has(w, at, list ? "{" : "\"") || window_has(w, at, "/*") ||
	    window_has(w, at, "// "))
		return true;
	/* Otherwise it is JSON only if the list or object is empty and alone. */
	if (window_has(w, at, list ? "]" : "}"))
		at = window_skip_space(w, at + 1);
	return window_peek(w, at) < 0;
}

static size_t next_row(struct window *w, size_t at)
{
	while (window_peek(w, at) >= 0 && window_peek(w, at) != '\n')
		at++;
	return window_skip_space(w, at);
}

/* Whether a Markdown code fence stands at @at, with JSON inside. */
static bool is_fence(struct window *w, size_t at)
{
	return (window_has(w, at, "```") || window_has(w, at, "~~~")) &&
	       starts_as_json(w, next_row(w, at));
}

/*
 * A trace that was pasted from somewhere may come after a code fence or a few
 * words. Taken for a log, it would have numbers in its lists rewritten. Returns
 * where the input shows that it is such a trace, or -1. A live log must not be
 * held up, so the search ends at the first number that could be a time.
 */
static ssize_t find_wrapped(struct window *w, size_t start)
{
	int before = '\n', c;

	for (size_t at = start; at < start + WRAPPING_MAX; at++, before = c) {
		c = window_peek(w, at);
		if (c < 0 || (isdigit(c) && before != ' ' && !isalpha(before)))
			break;
		if (is_fence(w, at) || window_has(w, at, "\"traceEvents\":"))
			return (ssize_t)at;
	}
	return -1;
}

bool chrome_recognise(struct window *w, size_t at)
{
	return starts_as_json(w, at) || find_wrapped(w, at) >= 0;
}

int chrome_refuse_wrapped(struct window *w, size_t start)
{
	ssize_t at = starts_as_json(w, start) ? -1 : find_wrapped(w, start);

	if (at < 0)
		return 0;
	if (is_fence(w, at))
		return window_fail(
			w, window_at(w, at),
			"the JSON is in a Markdown code fence; remove the fence and any text around it");
	return window_fail(w, window_at(w, start),
			   "there is other text before the JSON; remove it");
}
