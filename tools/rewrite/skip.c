// SPDX-License-Identifier: MIT
/* Leave events out of the output, and keep the rest well formed. */
#include <inttypes.h>
#include <stdio.h>

#include "formats/format.h"
#include "skip.h"

static bool is_json(const struct reader *reader)
{
	return reader->format && !reader->format->text;
}

static bool is_space(char c)
{
	return is_blank(c) || c == '\r' || c == '\n';
}

static int write_held(struct skipper *s, struct splicer *out, const char *at)
{
	size_t length = s->length;

	s->length = 0;
	return splice_text(out, (struct slice){ at, at }, s->held, length);
}

int skip_event(struct skipper *s, struct splicer *out,
	       const struct reader *reader, const struct item *item,
	       const char *cause)
{
	struct slice text = item->text;

	if (!s->events++)
		snprintf(s->first, sizeof(s->first), "line %" PRIu64 ": %s",
			 window_row(&reader->window, text.start), cause);
	if (starts_with(text, UTF8_BOM))
		text.start += strlen(UTF8_BOM);
	s->dropping = true;
	s->in_gap = true;
	s->length = 0;
	return splice_text(out, text, "", 0);
}

/* Hold back the start of @text, as far as it belongs to the gap after an event. */
static int hold_gap(struct skipper *s, struct splicer *out, struct slice text)
{
	struct slice gap = { text.start, text.start };

	for (; gap.end < text.end && (is_space(*gap.end) || *gap.end == ',');
	     gap.end++) {
		/* An event that comes first in its list takes the comma after it. */
		if (*gap.end == ',' && !s->has_element)
			continue;
		/* Excess white space is dropped, but there is room for a comma. */
		if (s->length < sizeof(s->held) - (*gap.end != ','))
			s->held[s->length++] = *gap.end;
	}
	if (splice_text(out, gap, "", 0))
		return -1;
	s->in_gap = gap.end == text.end;
	return s->in_gap ? 0 : write_held(s, out, gap.end);
}

int skip_before(struct skipper *s, struct splicer *out,
		const struct reader *reader, const struct item *item)
{
	struct slice text = item->text;

	if (item->kind == ITEM_SEQUEL)
		return s->dropping ? splice_text(out, text, "", 0) : 0;
	s->dropping = false;
	if (!is_json(reader))
		return 0;
	if (item->kind != ITEM_OTHER) {
		s->in_gap = item->kind == ITEM_EVENT;
		s->has_element = true;
		return write_held(s, out, text.start);
	}
	if (s->in_gap && hold_gap(s, out, text))
		return -1;
	drop_all(&text, is_space);
	if (!s->in_gap && text.end > text.start)
		s->has_element = text.end[-1] != '[';
	return 0;
}

int skip_finish(struct skipper *s, struct splicer *out,
		const struct reader *reader)
{
	if (s->events)
		window_warn(&reader->window, NULL,
			    "warning: skipped %" PRIu64
			    " %s that cannot be converted; the first is in %s",
			    s->events, s->events == 1 ? "event" : "events",
			    s->first);
	return s->length ? write_held(s, out, out->next) : 0;
}
