// SPDX-License-Identifier: MIT
/*
 * No event of a Chrome trace can be read before its base is known, and the base
 * may come after the events. Parsing them all twice would halve our speed, so
 * we skip them. Their list ends with "}]", which is quick to search for. From
 * each such place we try to parse the rest of the trace. In a string or in an
 * event's args that fails at once, and at the true end of the list it succeeds.
 */
#include <stdio.h>

#include "chrome.h"

void outline_add(struct outline *outline, const struct window *w,
		 const struct find *find)
{
	const struct member *member = find->member;
	struct slice text;
	int length;

	if (!find->value.end)
		return;
	text = extent_text(w, find->value);
	length = (int)(text.end - text.start);
	switch (member->role) {
	case MEMBER_BASE:
	case MEMBER_WALL_OFFSET:
		if (outline->base_member)
			break;
		/* A bad number is refused when the reader gets to it. */
		outline->base_member = member;
		if (decimal_parse(text.start, text.end, member->scale,
				  &outline->base) > DECIMAL_ROUNDED)
			outline->base = 0;
		break;
	case MEMBER_CLOCK:
		outline->names_monotonic =
			TEXT_IS(text.start, length, "LINUX_CLOCK_MONOTONIC");
		outline->names_other = !outline->names_monotonic;
		break;
	case MEMBER_HOST:
		snprintf(outline->host, sizeof(outline->host), "%.*s", length,
			 text.start);
		break;
	case MEMBER_RANK:
		outline->has_rank = !decimal_parse(text.start, text.end, 0,
						   &outline->rank) &&
				    outline->rank >= 0;
		break;
	default:
		break;
	}
}

/*
 * Outline all that @s scans, until it stops or the input ends, or in SCAN_HEAD
 * until there is a base. Returns -1 only if a read fails.
 */
static int follow(struct scanner *s, struct outline *outline)
{
	struct window *w = s->window;

	for (;;) {
		for (size_t i = 0; i < s->count; i++) {
			outline_add(outline, w, &s->finds[i]);
			if (s->mode == SCAN_HEAD && outline->base_member)
				return 0;
		}
		w->next = window_at(w, s->settled);
		if (s->status != yajl_status_ok || w->at_eof ||
		    window_is_full(w))
			return 0;
		if (scan_more(s))
			return -1;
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

/* Returns 1 if the rest of the trace is now in @outline, 0 if not, or -1. */
static int skip_events(struct scanner *s, struct outline *outline)
{
	struct window *w = s->window;
	int status;

	while ((status = find_list_end(w)) > 0) {
		struct outline attempt = *outline;

		if (scan_start_after_event(s, w, window_offset(w, w->next),
					   SCAN_MEMBERS) ||
		    follow(s, &attempt))
			return -1;
		if (scan_is_complete(s)) {
			*outline = attempt;
			return 1;
		}
	}
	return status;
}

static int look_ahead(struct reader *reader, struct scanner *s,
		      struct outline *outline)
{
	struct window *w = &reader->window;
	int status;

	if (scan_start(s, w, reader->preamble, SCAN_HEAD) || follow(s, outline))
		return -1;
	/* A bare list of events has no place for a base. */
	if (outline->base_member || s->list_depth == 1)
		return 0;
	if (s->status != yajl_status_client_canceled || s->fault)
		return scan_check(s);
	status = skip_events(s, outline);
	if (status)
		return status < 0 ? -1 : 0;

	/* The trace is probably broken, and only parsing it all shows where. */
	if (window_rewind(w) ||
	    scan_start(s, w, reader->preamble, SCAN_MEMBERS) ||
	    follow(s, outline))
		return -1;
	return outline->base_member ? 0 : scan_check(s);
}

int chrome_look_ahead(struct reader *reader, struct outline *outline)
{
	struct scanner scanner = {};
	int status = look_ahead(reader, &scanner, outline);

	scan_close(&scanner);
	return status;
}
