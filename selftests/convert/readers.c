// SPDX-License-Identifier: GPL-2.0-only
/* What an importer gives to its sink, with no timeline or rewriter. */
#include <inttypes.h>

#include <kselftest.h>

#include "input/import.h"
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

/* The input has been printed up to @done. */
struct printer {
	FILE *out;
	uint64_t done;
};

static void print_up_to(struct import *in, const char *end)
{
	struct printer *printer = in->sink.context;
	const char *start = window_at(&in->window, printer->done);

	fwrite(start, 1, end - start, printer->out);
	printer->done += end - start;
}

static int print_rest(struct import *in)
{
	print_up_to(in, in->window.next);
	return 0;
}

static int print_item(struct import *in, const struct item *item)
{
	FILE *out = ((struct printer *)in->sink.context)->out;

	if (item->kind != ITEM_EVENT)
		return 0;
	print_up_to(in, item->text.start);
	fputc('<', out);
	print_up_to(in, item->text.end);
	for (int i = 0; i < item->count; i++) {
		const struct stamp *stamp = &item->stamps[i];

		fprintf(out, "@%" PRId64, stamp->value);
		if (stamp->duration.start)
			fprintf(out, "-%" PRId64, stamp->end);
	}
	fputc('>', out);
	return 0;
}

static const char *name_of(const struct domain *domain)
{
	return domain ? domain->name : "-";
}

static bool reads_as(const char *text, size_t chunk, const char *expected)
{
	struct memory_input memory = { text, strlen(text), .chunk = chunk };
	struct report report = {};
	struct block got;
	struct printer printer = { .out = open_memstream(&got.data,
							 &got.size) };
	struct import in = {
		memory_stream(&memory),
		.sink = { &printer, print_item, .pause = print_rest },
		.report = &report,
	};
	bool same;

	if (!printer.out || import_open(&in))
		ksft_exit_fail_msg("cannot start: %s\n", report.error);
	import_read(&in);
	print_rest(&in);
	fprintf(printer.out, " %s/%s/%s%s%s", in.format->name,
		name_of(in.format->clock), name_of(in.suggested_clock),
		*report.error ? " " : "", report.error);
	fclose(printer.out);
	import_close(&in);

	same = !strcmp(got.data, expected);
	if (!same)
		ksft_print_msg("in reads of %zu: %s\n", chunk, got.data);
	free(got.data);
	return same;
}

static bool names_are_unique(void)
{
	const struct file_type *type;

	for_each_format(type) {
		const struct format *format = type->format;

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
