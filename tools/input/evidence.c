// SPDX-License-Identifier: MIT
/* Keep what an input says of its clock, its host and its boot. */
#include <stdio.h>

#include "import.h"

struct input_clock import_clock(const struct import *in)
{
	if (in->clock.domain)
		return in->clock;
	if (in->suggested_clock)
		return (struct input_clock){ in->suggested_clock,
					     CLOCK_BY_FILE };
	return (struct input_clock){ in->format->clock, CLOCK_BY_DEFAULT };
}

void import_suggest_clock(struct import *in, const char *at,
			  const struct clock_clue *clue)
{
	const struct domain *named = in->options.clock;

	if (!in->suggested_clock)
		in->suggested_clock = clue->clock;
	if (!named || in->warned_of_clock || named == clue->clock ||
	    named == clue->others[0] || named == clue->others[1])
		return;

	in->warned_of_clock = true;
	import_warn_at(
		in, at,
		"warning: %s %s, not %s; unless the file was converted before, use --from %s",
		clue->evidence, clue->clock->name, named->name,
		clue->clock->name);
}

bool is_same_host(const char *a, const char *b)
{
	size_t length = strlen(a) < strlen(b) ? strlen(a) : strlen(b);

	return !strncasecmp(a, b, length) && strchr(".", a[length]) &&
	       strchr(".", b[length]);
}

void import_note_host(struct import *in, struct slice name)
{
	if (name.start == name.end || is_text(name, in->latest_host))
		return;
	snprintf(in->latest_host, HOST_NAME_SIZE, "%.*s",
		 (int)slice_length(name), name.start);
	if (!*in->host || is_same_host(in->host, "localhost"))
		memcpy(in->host, in->latest_host, HOST_NAME_SIZE);
	in->has_new_host = true;
}

void import_note_boot(struct import *in, struct slice id)
{
	if (!*in->boot && slice_length(id) == sizeof(in->boot) - 1)
		memcpy(in->boot, id.start, slice_length(id));
}
