// SPDX-License-Identifier: GPL-2.0-only
/* What a caller that pulls from a reader gets, with no timeline or rewriter. */
#include <inttypes.h>

#include <kselftest.h>

#include "formats/open.h"
#include "formats/table.h"
#include "harness.h"

/*
 * @expected is the input, with each event in angle brackets together with its
 * times. Then come the format, its default clock, the suggested one, and any
 * error.
 */
static const struct {
	const char *name;
	const char *input;
	const char *expected;
} cases[] = {
	{ "plain", "# title\n1.5 a\r\nstray\n2.25 b",
	  "# title\n<1.5 a\r\n@1500000000>stray\n<2.25 b@2250000000> plain/-/-" },
	{ "ftrace", "cpus=1\nsh-1     [000] .....  32: x\n => f\n",
	  "cpus=1\n<sh-1     [000] .....  32: x\n@32> => f\n ftrace/ftrace/cycles" },
	{ "perf",
	  "# event : name = c, use_clockid = 1, clockid = 1\n"
	  "sh 5 0.000000: PERF_RECORD_COMM\nsh 5 7.000000: c\n\t1 f\n",
	  "# event : name = c, use_clockid = 1, clockid = 1\n"
	  "<sh 5 0.000000: PERF_RECORD_COMM\n><sh 5 7.000000: c\n@7000000000>"
	  "\t1 f\n perf/perf/monotonic" },
	{ "chrome",
	  "{\"traceEvents\":[{\"ph\":\"M\"}, {\"dur\":2,\"a\":{},\"ts\":1.5}],"
	  "\"baseTimeNanoseconds\":10000}\n",
	  "{\"traceEvents\":[<{\"ph\":\"M\"}>, <{\"dur\":2,\"a\":{},\"ts\":1.5}@11500-13500>],"
	  "\"baseTimeNanoseconds\":10000}\n chrome/monotonic/-" },
	{ "the events before a fault", "[{\"ts\":1},{\"ts\":true}]",
	  "[<{\"ts\":1}@1000>, chrome/monotonic/- input:1: expected a number (at byte 19)" },
};

static void print_item(FILE *out, struct reader *reader,
		       const struct item *item)
{
	int length = (int)(item->text.end - item->text.start);
	int64_t end;

	if (item->kind != ITEM_EVENT) {
		fprintf(out, "%.*s", length, item->text.start);
		return;
	}
	fprintf(out, "<%.*s", length, item->text.start);
	for (int i = 0; i < item->count; i++) {
		const struct stamp *stamp = &item->stamps[i];

		fprintf(out, "@%" PRId64, stamp->value);
		if (stamp->duration.start &&
		    reader_read_end(reader, stamp, &end) > 0)
			fprintf(out, "-%" PRId64, end);
	}
	fputc('>', out);
}

static bool reads_as(const char *text, size_t chunk, const char *expected)
{
	struct memory_input memory = { text, strlen(text), .chunk = chunk };
	const struct byte_stream stream = memory_stream(&memory);
	struct report report = {};
	struct reader *reader =
		reader_open(&stream, &(struct reader_options){}, &report);
	struct bytes got;
	FILE *out = open_memstream(&got.data, &got.size);
	struct item item;
	bool same;

	if (!reader || !out)
		ksft_exit_fail_msg("cannot start: %s\n", report.error);
	while (reader_next(reader, &item) > 0)
		print_item(out, reader, &item);
	fprintf(out, " %s/%s/%s%s%s", reader->format->name,
		reader->format->clock ?: "-", reader->suggested_clock ?: "-",
		*report.error ? " " : "", report.error);
	fclose(out);
	reader_close(reader);
	same = !strcmp(got.data, expected);
	if (!same)
		ksft_print_msg("in reads of %zu: %s\n", chunk, got.data);
	free(got.data);
	return same;
}

static bool names_are_unique(void)
{
	for (int i = 0; format_table[i]; i++) {
		const struct format *format = format_table[i];

		if (format_find(format->name) != format)
			return false;
		for (size_t j = 0; j < ARRAY_SIZE(format->aliases); j++)
			if (format->aliases[j] &&
			    format_find(format->aliases[j]) != format)
				return false;
	}
	return true;
}

int main(void)
{
	ksft_print_header();
	ksft_set_plan(ARRAY_SIZE(cases) + 1);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		bool ok = true;

		for (size_t chunk = 0; ok && chunk < 16; chunk++)
			ok = reads_as(cases[i].input, chunk, cases[i].expected);
		ksft_test_result(ok, "%s\n", cases[i].name);
	}
	ksft_test_result(names_are_unique(),
			 "each name finds its own format\n");
	ksft_finished();
}
