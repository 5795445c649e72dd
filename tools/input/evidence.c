// SPDX-License-Identifier: MIT
/* Keep what an input says of its clock and its host, and warn where that differs. */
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

/* A time namespace shifts the clocks of its programs, and not the kernel's own. */
void import_check_shift(const struct import *in)
{
	const struct import_options *options = &in->options;
	const struct domain *usual = in->format->clock;
	const struct domain *clock = options->clock ?: usual;
	char text[DECIMAL_MAX];
	struct slice offset = { .start = text };
	int64_t shift = 0;

	if (clock == DOMAIN(RAWCLOCK_MONOTONIC) ||
	    clock == DOMAIN(RAWCLOCK_RAW))
		shift = options->scope.shift.monotonic;
	if (clock == DOMAIN(RAWCLOCK_BOOTTIME))
		shift = options->scope.shift.boottime;
	if (!shift || input_has(&options->input, INPUT_OFFSET) ||
	    usual == DOMAIN(RAWCLOCK_PERF) || usual == DOMAIN(RAWCLOCK_FTRACE))
		return;

	offset.end = text + decimal_print_short(text,
						(int64_t) - (uint64_t)shift,
						SCALE_SECONDS);
	import_warn_at(
		in, NULL,
		"warning: the recorded command ran in a time namespace that shifts %s; if these times were read from its clock, use --offset %.*s, and otherwise --offset 0",
		clock->name, (int)slice_length(offset), text);
}

/* One program gives a host's name with its domain, and another without. */
static struct slice short_name(struct slice name)
{
	name.end = memchr(name.start, '.', slice_length(name)) ?: name.end;
	return name;
}

void import_note_host(struct import *in, struct slice name)
{
	struct slice ours = slice_of(in->options.scope.host);
	char quote[QUOTE_SIZE], other[QUOTE_SIZE];

	if (name.start == name.end || in->warned_of_host)
		return;
	if (!*in->host)
		snprintf(in->host, sizeof(in->host), "%.*s",
			 (int)slice_length(name), name.start);
	if (ours.start == ours.end ||
	    slice_equal(short_name(name), short_name(ours)) ||
	    slice_is(short_name(name), "localhost"))
		return;

	in->warned_of_host = true;
	import_warn_at(
		in, NULL,
		"warning: this names the host %s, but the clock log is from %s; unless that is a container there, use the log of its own host",
		import_quote(quote, name), import_quote(other, ours));
}

void import_note_boot(struct import *in, struct slice id)
{
	if (!*in->boot && slice_length(id) == sizeof(in->boot) - 1)
		memcpy(in->boot, id.start, slice_length(id));
}
