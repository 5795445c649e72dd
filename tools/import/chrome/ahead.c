// SPDX-License-Identifier: MIT
/*
 * No event of a Chrome trace can be read before its base is known, and the base
 * may come after the events. Parsing them all twice would halve our speed, so
 * we skip them. Their list ends with "}]", which is quick to search for. From
 * each such place we try to parse the rest of the trace. In a string or in an
 * event's args that fails at once, and at the true end of the list it succeeds.
 * Mostly that end is near the end of the file, so we look there first if we can.
 */
#include "chrome.h"

/* Log records may have a ts too, but then it need not count microseconds. */
static bool is_log_record(const struct chrome_event *raw)
{
	return !chrome_has(raw, FIELD_PH) && !chrome_has(raw, FIELD_DUR) &&
	       raw->arg_count && !raw->own_arg_count &&
	       (chrome_find_arg(raw, "msg") ||
		chrome_find_arg(raw, "message") ||
		chrome_find_arg(raw, "level"));
}

/* Note the facts up to the first few times. Returns 1 at the end, 0 before, or -1. */
static int sample(struct walk *walk, struct trace_facts *facts)
{
	struct import *in = walk->in;

	/* convert may be following a live trace, so it must not wait for more. */
	while (facts->sample_count < (in->sink.event ? SAMPLES_MAX : 1)) {
		enum walk_stop stop = walk_next(walk);

		if (stop <= WALK_END)
			return stop == WALK_END ? 1 : -1;
		if (stop == WALK_MEMBER)
			chrome_note_fact(facts, walk);
		else if (walk->is_bare && !in->options.input.format &&
			 !facts->sample_count && is_log_record(walk->raw))
			return import_fail_at(
				in, NULL,
				"this JSON is no trace; " LIST_OF_RECORDS);
		else
			chrome_note_event(facts, walk);
	}
	return 0;
}

/*
 * Note the facts up to the end, or if @to_event up to an event. Returns 1 at the
 * end, 0 at an event, or -1.
 */
static int gather(struct walk *walk, struct trace_facts *facts, bool to_event)
{
	for (;;) {
		enum walk_stop stop = walk_next(walk);

		if (stop <= WALK_END)
			return stop == WALK_END ? 1 : -1;
		if (stop == WALK_MEMBER)
			chrome_note_fact(facts, walk);
		else if (to_event)
			return 0;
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
	    walk_start(walk, in, true))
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

/* A ts in Unix time needs no base, but convert must rewrite one all the same. */
static bool may_have_late_base(const struct import *in,
			       const struct trace_facts *facts)
{
	if (facts->producer == PRODUCER_PYTORCH && in->sink.event)
		return chrome_lacks_base(facts);
	return !facts->base_member && facts->producer != PRODUCER_JAX;
}

/* Find the facts after the events, at which @walk is. Returns -1 after a failure. */
static int look_at_end(struct walk *walk, struct trace_facts *facts)
{
	bool is_needed = may_have_late_base(walk->in, facts);
	struct import *in = walk->in;
	struct window *w = &in->window;
	int status = 0;

	/* merge also wants the host early, but only if that is quick to find. */
	if (!is_needed && (!in->sink.event || !in->path))
		return 0;
	if (w->stream.jump && w->stream.jump(w->stream.context, WINDOW_BLOCK)) {
		window_switch(w, w->stream);
		if ((skip_events(in, facts) && facts->base_member) ||
		    !is_needed)
			return -w->failed;
		status = start_again(in, walk, facts);
	} else if (!is_needed && window_peek(w, 2 * WINDOW_BLOCK) >= 0) {
		return 0;
	}
	if (status || (skip_events(in, facts) && !chrome_lacks_base(facts)) ||
	    !is_needed)
		return status ?: -w->failed;
	/* The trace is probably broken, and only parsing it all shows where. */
	return start_again(in, walk, facts) ?: gather(walk, facts, false);
}

int chrome_look_ahead(struct import *in, struct trace_facts *facts)
{
	struct chrome *c = in->state;
	struct walk walk;
	int status;

	c->raw.wants_args = true;
	status = walk_start(&walk, in, true) ?: sample(&walk, facts);
	c->raw.wants_args = false;
	/* A bare list of events has no place for anything else. */
	if (!status && !walk.is_bare)
		status = look_at_end(&walk, facts);
	c->raw.wants_args = in->sink.event;
	facts->is_damaged = walk.loss;
	return status < 0 ? -1 : 0;
}
