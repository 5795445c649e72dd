// SPDX-License-Identifier: GPL-2.0-only
/* Fuzz the format of rawclock convert that the program's name starts with. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "common/macros.h"
#include "formats/table.h"
#include "formats/text-format.h"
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

static void show_row(const struct text_format *text, struct slice row,
		     bool ticks)
{
	static struct reader reader;
	const struct text_input in = { .reader = &reader };
	struct slice narrowed = row;

	reader.options.ticks = ticks;
	reader.options.input.fields = ticks ? "2,a.b" : NULL;
	text->recognise(&in, row);
	if (text->explain)
		text->explain(&in, &narrowed);
	if (text->is_filler)
		text->is_filler(row);
	if (text->suspect) {
		text->suspect(row, ticks);
		text->confirm(row);
	}
	if (text->stated_clock)
		text->stated_clock(row);
}

/* ASan sees an overrun only here, where the row is a block of its own. */
static void match_alone(const char *data, size_t size)
{
	struct slice row = { data, data + size };

	for (int i = 0; format_table[i]; i++)
		if (format_table[i]->text)
			show_row(format_table[i]->text, row, size & 1);
	decimal_parse(row.start, row.end, (int)(size % 10), &(int64_t){ 0 });
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* The size picks the settings, so that any real file is a seed. */
	struct trial trial = trials[size % ARRAY_SIZE(trials)];
	struct bytes input = { (char *)data, size };
	struct outcome whole, pieces;

	match_alone(input.data, size);

	trial.input.format = size % 3 ? named_format() : NULL;
	whole = trial_run(&trial, data, size);
	trial.chunk = 1 + size % 29;
	trial.seed = size + 1;
	pieces = trial_run(&trial, data, size);

	fuzz_require(outcome_equal(&whole, &pieces), "chunking matters");
	fuzz_require(!whole.status || whole.messages.size, "a silent refusal");
	fuzz_require(whole.status || same_but_numbers(input, whole.output),
		     "more than numbers changed");
	outcome_free(&whole);
	outcome_free(&pieces);
	return 0;
}
