// SPDX-License-Identifier: MIT
/*
 * No event of a Chrome trace can be read before its base is known, and the base
 * may come after the events. Parsing them all twice would halve our speed, so
 * we skip them. Their list ends with "}]", which is quick to search for. From
 * each such place we try to parse the rest of the trace. In a string or in an
 * event's args that fails at once, and at the true end of the list it succeeds.
 * Mostly that end is near the end of the file, so we look there first if we can.
 */
#include <stdio.h>

#include "chrome.h"

void chrome_note_fact(struct trace_facts *facts, const struct walk *walk)
{
	const struct chrome_member *member = walk->member;
	struct input_origin *origin = &facts->origin;
	struct slice text = walk->token.text;

	switch (member->role) {
	case MEMBER_BASE:
	case MEMBER_WALL_OFFSET:
		if (facts->base_member)
			break;
		/* A bad number is refused when the main pass gets to it. */
		facts->base_member = member;
		if (decimal_parse(text.start, text.end, member->scale,
				  &facts->base) > DECIMAL_ROUNDED)
			facts->base = 0;
		break;
	case MEMBER_CLOCK:
		facts->names_monotonic = is_text(text, "LINUX_CLOCK_MONOTONIC");
		facts->names_other = !facts->names_monotonic;
		break;
	case MEMBER_HOST:
		snprintf(origin->host, sizeof(origin->host), "%.*s",
			 (int)slice_length(text), text.start);
		break;
	case MEMBER_RANK:
		if (decimal_parse(text.start, text.end, 0, &origin->rank) ||
		    origin->rank < 0)
			origin->rank = RANK_NONE;
		break;
	default:
		break;
	}
}

/*
 * Note the facts up to the end, or if @to_base up to a base or an event. Returns 1
 * if there are no more to find, 0 at an event, or -1.
 */
static int gather(struct walk *walk, struct trace_facts *facts, bool to_base)
{
	for (;;) {
		enum walk_stop stop = walk_next(walk, NULL);

		if (stop == WALK_MEMBER)
			chrome_note_fact(facts, walk);
		if (stop == WALK_FAILED)
			return -1;
		if (stop == WALK_END || (to_base && facts->base_member))
			return 1;
		/* A bare list of events has no place for a base. */
		if (stop == WALK_EVENT && to_base)
			return walk->list_depth == 1;
	}
}

/* The last byte from @start to @end that is no space, or else @otherwise. */
static char last_mark(const char *start, const char *end, char otherwise)
{
	while (end > start && (unsigned char)end[-1] <= ' ')
		end--;
	return (char)(end > start ? end[-1] : otherwise);
}

/*
 * Advance the window to the next "]" that follows a "}". Returns 1, 0 if there
 * is none, or -1.
 */
static int find_list_end(struct window *w)
{
	char before = '\0';

	for (;;) {
		const char *bracket = memchr(w->next, ']', w->end - w->next);

		before = last_mark(w->next, bracket ?: w->end, before);
		w->next = bracket ?: w->end;
		if (bracket && before == '}')
			return 1;
		if (bracket)
			before = *w->next++;
		else if (w->at_eof)
			return 0;
		else if (window_fill(w))
			return -1;
	}
}

/* As gather(), from the start of the input again. */
static int start_again(struct import *in, struct walk *walk,
		       struct trace_facts *facts)
{
	if (in->window.failed || window_rewind(&in->window) ||
	    walk_start(walk, in))
		return -1;
	return gather(walk, facts, true);
}

/* Returns whether the rest of the trace is now in @facts. */
static bool skip_events(struct import *in, struct trace_facts *facts)
{
	while (!in->window.failed && find_list_end(&in->window) > 0) {
		struct trace_facts attempt = *facts;
		struct walk walk;

		walk_start_trial(&walk, in);
		if (gather(&walk, &attempt, false) > 0) {
			*facts = attempt;
			return true;
		}
	}
	return false;
}

int chrome_look_ahead(struct import *in, struct trace_facts *facts)
{
	struct window *w = &in->window;
	struct walk walk;
	int status = walk_start(&walk, in) ?: gather(&walk, facts, true);

	if (!status && w->stream.jump &&
	    w->stream.jump(w->stream.context, WINDOW_BLOCK)) {
		window_switch(w, w->stream);
		if (skip_events(in, facts) && facts->base_member)
			return 0;
		status = start_again(in, &walk, facts);
	}
	if (!status && !skip_events(in, facts)) {
		/* The trace is probably broken, and only parsing it all shows where. */
		status = start_again(in, &walk, facts);
		while (!status)
			status = gather(&walk, facts, true);
	}
	return status < 0 ? -1 : 0;
}
