// SPDX-License-Identifier: MIT
/* What all readers do alike: read a number, refuse one, and suggest a clock. */
#include <stdio.h>

#include "common/macros.h"
#include "format.h"

#define QUOTE_MAX 40

const char *reader_quote(char quote[QUOTE_SIZE], struct slice text)
{
	char safe[QUOTE_MAX + 1] = "";
	const char *p = text.start;

	/* Control characters from the input must not reach the terminal. */
	for (int i = 0; i < QUOTE_MAX && p < text.end; i++, p++)
		safe[i] = (char)(*p >= ' ' && *p <= '~' ? *p : '?');
	snprintf(quote, QUOTE_SIZE, "'%s%s'", safe, p < text.end ? "..." : "");
	return quote;
}

int reader_refuse(const struct reader *reader, struct slice text,
		  const char *why)
{
	char quote[QUOTE_SIZE];

	return window_fail(&reader->window, text.start, "%s %s",
			   reader_quote(quote, text), why);
}

int reader_reject(struct reader *reader, struct slice text, const char *why)
{
	char quote[QUOTE_SIZE];

	if (!input_has(&reader->options.input, INPUT_SKIP))
		return reader_refuse(reader, text, why);
	snprintf(reader->rejection, sizeof(reader->rejection), "%s %s",
		 reader_quote(quote, text), why);
	reader->rejecting = true;
	return -1;
}

/* A time namespace shifts the clocks of its programs, and not the kernel's own. */
static void warn_of_shift(const struct reader *reader)
{
	const struct reader_options *options = &reader->options;
	const char *usual = reader->format->clock ?: "";
	const char *clock = options->clock ?: usual;
	char text[DECIMAL_MAX];
	struct slice offset = { .start = text };
	int64_t shift = 0;

	if (!strcmp(clock, "monotonic") || !strcmp(clock, "raw"))
		shift = options->scope.shift.monotonic;
	if (!strcmp(clock, "boottime"))
		shift = options->scope.shift.boottime;
	if (!shift || input_has(&options->input, INPUT_OFFSET) ||
	    !strcmp(usual, "perf") || !strcmp(usual, "ftrace"))
		return;
	offset.end = text + decimal_print(text, (int64_t) - (uint64_t)shift,
					  SCALE_SECONDS);
	while (drop_char(&offset, '0'))
		;
	drop_char(&offset, '.');
	window_warn(
		&reader->window, NULL,
		"warning: the recorded command ran in a time namespace that shifts %s; if these times were read from its clock, use --offset %.*s, and otherwise --offset 0",
		clock, (int)slice_length(offset), text);
}

int reader_set_format(struct reader *reader, const struct format *format)
{
	unsigned int extra = reader->options.input.given & INPUT_FIELD_OPTIONS &
			     ~format->takes;
	bool first = !reader->format;

	reader->format = format;
	if (extra)
		return window_fail(
			&reader->window, NULL,
			"--%s does not apply to the format %s",
			input_option_name(INPUT_FROM + __builtin_ctz(extra)),
			format->name);
	if (first)
		warn_of_shift(reader);
	return 0;
}

bool is_wall_clock(const char *domain)
{
	return !strcmp(domain, "realtime") || !strcmp(domain, "tai") ||
	       !strcmp(domain, "utc");
}

/* One program gives a host's name with its domain, and another without. */
static struct slice short_name(struct slice name)
{
	name.end = memchr(name.start, '.', slice_length(name)) ?: name.end;
	return name;
}

void reader_note_host(struct reader *reader, struct slice name)
{
	struct slice ours = slice_of(reader->options.scope.host);
	char quote[QUOTE_SIZE], other[QUOTE_SIZE];

	if (name.start == name.end || reader->warned_of_host)
		return;
	if (!*reader->host)
		snprintf(reader->host, sizeof(reader->host), "%.*s",
			 (int)slice_length(name), name.start);
	if (ours.start == ours.end ||
	    slice_equal(short_name(name), short_name(ours)) ||
	    slice_is(short_name(name), "localhost"))
		return;
	reader->warned_of_host = true;
	window_warn(
		&reader->window, NULL,
		"warning: this names the host %s, but the clock log is from %s; unless that is a container there, use the log of its own host",
		reader_quote(quote, name), reader_quote(other, ours));
}

int reader_judge_number(struct reader *reader, struct slice text,
			enum decimal_status status)
{
	if (status == DECIMAL_RANGE)
		return reader_refuse(reader, text,
				     "is too large for a timestamp");
	if (status == DECIMAL_MALFORMED)
		return reader_refuse(reader, text, "is not a number");
	if (reader->options.ticks)
		return reader_refuse(reader, text,
				     "is not a whole number of ticks");
	if (!reader->warned_of_rounding)
		window_warn(
			&reader->window, text.start,
			"warning: digits below a nanosecond are rounded off");
	reader->warned_of_rounding = true;
	return 0;
}

int reader_add_offset(struct reader *reader, struct item *item)
{
	for (int i = 0; item->kind != ITEM_BASE && i < item->count; i++) {
		struct stamp *stamp = &item->stamps[i];

		if (__builtin_add_overflow(stamp->value,
					   reader->options.input.offset,
					   &stamp->value))
			return reader_refuse(reader, stamp->text,
					     TIME_OUT_OF_RANGE);
	}
	return 1;
}

int reader_read_end(struct reader *reader, const struct stamp *stamp,
		    int64_t *end)
{
	int64_t length;

	if (reader_read_number(reader, stamp->duration, stamp->scale, &length))
		return -1;
	if (length <= 0)
		return 0;
	if (__builtin_add_overflow(stamp->value, length, end))
		return reader_refuse(reader, stamp->duration,
				     TIME_OUT_OF_RANGE);
	return 1;
}

static bool clue_allows(const struct clock_clue *clue, const char *clock)
{
	for (size_t i = 0; i < ARRAY_SIZE(clue->others); i++)
		if (clue->others[i] && !strcmp(clock, clue->others[i]))
			return true;
	return !strcmp(clock, clue->clock);
}

void reader_suggest_clock(struct reader *reader, const char *at,
			  const struct clock_clue *clue)
{
	const char *named = reader->options.clock;

	if (!reader->suggested_clock)
		reader->suggested_clock = clue->clock;
	if (!named || reader->warned_of_clock || clue_allows(clue, named))
		return;
	reader->warned_of_clock = true;
	window_warn(
		&reader->window, at,
		"warning: %s %s, not %s; unless the file was converted before, use --from %s",
		clue->evidence, clue->clock, named, clue->clock);
}
