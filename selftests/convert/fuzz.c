// SPDX-License-Identifier: GPL-2.0-only
/* Fuzz the format of rawclock convert that the program's name starts with. */
#include <errno.h>
#include <string.h>

#include "common/cli.h"
#include "rewrite/text.h"
#include "harness.h"
#include "harness/fuzz.h"

static const struct trial trials[] = {
	{ { { "raw", "realtime" }, 1798201146000000123, 11 }, .coarse = 0 },
	{ { { "realtime", "raw" }, -1798201146000000123, 0 }, .coarse = 0 },
	{ { { "realtime", "tai" }, 37000000000, 0 }, .coarse = 3 },
	{ { { "perf", "nsys" }, -9000000001, 0 }, .coarse = 6 },
	{ { { "cycles", "raw" }, 7, 1 }, .coarse = 0 },
	{ { { "boottime", "cycles" }, INT64_MIN / 2, 2 }, .coarse = 0 },
	{ { { "raw", "raw" }, 0, 0 }, .coarse = 0 },
};

static enum format named_format(void)
{
	static const char *const names[] = {
		[FORMAT_PLAIN] = "plain.fuzzer",
		[FORMAT_FTRACE] = "ftrace.fuzzer",
		[FORMAT_PERF] = "perf.fuzzer",
		[FORMAT_CHROME] = "chrome.fuzzer",
	};

	for (size_t i = FORMAT_PLAIN; i < ARRAY_SIZE(names); i++)
		if (!strcmp(program_invocation_short_name, names[i]))
			return i;
	abort();
}

/* ASan sees an overrun only here, where the line is a block of its own. */
static void match_alone(const char *data, size_t size)
{
	struct span line = { data, data + size };
	struct match match;

	text_detect(line, size & 1);
	if (plain_match(line, &match))
		plain_is_delimited(line, &match);
	ftrace_is_filler(line);
	perf_is_filler(line);
	perf_header_clock(line);
	decimal_parse(line.start, line.end, (int)(size % 10), &(int64_t){ 0 });
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* The size picks the settings, so that any real file is a seed. */
	struct trial trial = trials[size % ARRAY_SIZE(trials)];
	struct bytes input = { (char *)data, size };
	struct outcome whole, pieces;

	match_alone(input.data, size);

	trial.format = size % 3 ? named_format() : FORMAT_AUTO;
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
