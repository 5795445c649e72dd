// SPDX-License-Identifier: GPL-2.0-only
/* Fuzz the format of rawclock convert that the program's name starts with. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/macros.h"
#include "harness.h"
#include "harness/fuzz.h"

static const struct trial trials[] = {
	{ { { "raw", "realtime" }, 1798201146000000123, .skew = 11 },
	  .coarse = 0 },
	{ { { "realtime", "raw" }, -1798201146000000123, .skew = 0 },
	  .coarse = 0 },
	{ { { "realtime", "tai" }, 37000000000, .skew = 0 }, .coarse = 3 },
	{ { { "perf", "nsys" }, -9000000001, .skew = 0 }, .coarse = 6 },
	{ { { "cycles", "raw" }, 7, .skew = 1 }, .coarse = 0 },
	{ { { "boottime", "cycles" }, INT64_MIN / 2, .skew = 2 }, .coarse = 0 },
	{ { { "raw", "raw" }, 0, .skew = 0 }, .coarse = 0 },
};

/* The samples' day, a host that was set from 1970, and a log of two years. */
static const struct clock_scope scopes[] = {
	{ 1, .ranges = { { 1798201100000000123, 1798201400000000123 } },
	  .zone_count = 1, .zones = { { 1798201100000000123, 3600 } } },
	{ 2, .ranges = { { 0, 300000000000 },
			 { 1798201100000000123, 1798301100000000123 } } },
	{ 1, .ranges = { { 1750000000000000000, 1820000000000000000 } } },
	{ 1, .ranges = { { 0, INT64_MAX } }, .other_counter = true },
	{},
};

static const char *const field_lists[] = { "Start (ns),End (ns)", "2,3", "1",
					   "ts,req.ts,time,ts" };

static const char *const layouts[] = { "%F %T,%f", "%d/%b/%Y:%T %z",
				       "%y%j%H%M%S%f", "%A %e %B %r" };

static void give(struct trial *trial, int option, const char *value)
{
	static struct report report;

	fuzz_require(!input_options_set(&trial->input, option, value, &report),
		     "a bad option");
}

/* The size picks the settings, so that any real file is a seed. */
static struct trial pick_trial(const struct format *format, size_t size)
{
	struct trial trial = trials[size % ARRAY_SIZE(trials)];
	size_t pick = size * 0x9e3779b97f4a7c15 >> 32;

	/* Dates are read only in a wall clock. */
	if (format->takes & INPUT_BIT(INPUT_TIME_FORMAT) && pick % 3)
		trial = trials[pick % 3];
	trial.timeline.scope = &scopes[(pick >> 4) % ARRAY_SIZE(scopes)];
	trial.input.format = size % 3 ? format : NULL;
	if (format == &columns_format ||
	    (format->takes & INPUT_BIT(INPUT_FIELD) && (pick >> 8) % 4 == 0))
		give(&trial, INPUT_FIELD, field_lists[(pick >> 10) % 4]);
	if (format->takes & INPUT_BIT(INPUT_TIME_FORMAT) &&
	    (pick >> 12) % 4 == 0)
		give(&trial, INPUT_TIME_FORMAT, layouts[(pick >> 14) % 4]);
	if (format->takes & INPUT_BIT(INPUT_UNIT) && (pick >> 16) % 8 == 0)
		give(&trial, INPUT_UNIT, "ms");
	if ((pick >> 20) % 8 == 0)
		give(&trial, INPUT_OFFSET, "-3000000.5");
	if ((pick >> 24) % 4 == 0)
		give(&trial, INPUT_SKIP, NULL);
	return trial;
}

static bool may_have_date(struct block text)
{
	for (size_t i = 1; i + 3 < text.size; i++)
		if (is_digit(text.data[i - 1]) && is_digit(text.data[i + 1]) &&
		    ((text.data[i] | 0x20) == 't' ||
		     (text.data[i] == ':' && text.data[i + 3] == ':')))
			return true;
	return false;
}

static size_t count_rows(struct block text)
{
	size_t count = 0;

	for (size_t i = 0; i < text.size; i++)
		count += text.data[i] == '\n';
	return count;
}

static bool is_faithful(const struct trial *trial, struct block input,
			const struct outcome *got)
{
	if (strstr(got->messages.data, "warning: skipped "))
		return count_rows(got->output) <= count_rows(input);
	if (trial->input.fields || trial->input.time_format ||
	    may_have_date(input))
		return count_rows(got->output) == count_rows(input);
	return same_but_numbers(input, got->output);
}

static const struct format *named_format(void)
{
	const char *program = program_invocation_short_name;
	char name[32];
	const struct format *format;

	snprintf(name, sizeof(name), "%.*s", (int)strcspn(program, "."),
		 program);
	format = format_find(name);
	fuzz_require(!!format, "the program is not named for a format");
	return format;
}

/* ASan sees an overrun only here, where the row is a block of its own. */
static void match_alone(const char *data, size_t size)
{
	struct slice row = { data, data + size };
	static struct report report;
	static struct import in;
	bool is_filler;

	in.report = &report;
	in.window = (struct window){ .at_eof = true,
				     .next = data,
				     .end = (char *)row.end,
				     .data = (char *)data };
	in.options.ticks = size & 1;
	in.options.input.fields = size & 1 ? "2,a.b" : NULL;
	text_guess(&in, row, &is_filler);
	decimal_parse(row.start, row.end, (int)(size % 10), &(int64_t){ 0 });
}

/* A zone with daylight saving, which needs no file. */
__attribute__((constructor)) static void set_zone(void)
{
	setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct trial trial = pick_trial(named_format(), size);
	struct block input = { (char *)data, size };
	struct outcome whole, pieces;

	match_alone(input.data, size);

	whole = trial_run(&trial, data, size);
	trial.chunk = 1 + size % 29;
	trial.seed = size + 1;
	pieces = trial_run(&trial, data, size);

	fuzz_require(outcome_equal(&whole, &pieces), "chunking matters");
	fuzz_require(!whole.status || whole.messages.size, "a silent refusal");
	fuzz_require(whole.status || is_faithful(&trial, input, &whole),
		     "more than times changed");
	outcome_free(&whole);
	outcome_free(&pieces);
	return 0;
}
