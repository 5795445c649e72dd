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

/*
 * A trace may come after a few words, such as "var trace =". Taken for a log, it
 * would have numbers in its lists rewritten. A live log must not be held up, so the
 * search ends at the first number that could be a time.
 */
static bool is_wrapped(struct window *w, size_t start)
{
	int before = '\n', c;

	for (size_t at = start; at < start + WRAPPING_MAX; at++, before = c) {
		c = window_peek(w, at);
		if (c < 0 || (isdigit(c) && before != ' ' && !isalpha(before)))
			break;
		if (window_has(w, at, "\"traceEvents\":"))
			return true;
	}
	return false;
}

bool chrome_recognise(struct window *w, size_t at)
{
	return starts_as_json(w, at) || is_wrapped(w, at);
}

int chrome_refuse_wrapped(struct import *in)
{
	struct window *w = &in->window;

	if (starts_as_json(w, in->preamble) || !is_wrapped(w, in->preamble))
		return 0;
	return import_fail_at(in, w->next + in->preamble,
			      "there is other text before the JSON; remove it");
}
