// SPDX-License-Identifier: GPL-2.0-only
/* What an importer gives to its sink, with no timeline or rewriter. */
#include <inttypes.h>
#include <time.h>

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
	  "cpus=1\n<sh-1     [000] .....  32: x\n@32> => f\n ftrace/ftrace/-" },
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

#define TWO(text) text "" text
#define FOUR(text) TWO(TWO(text))

/* @expected is what describe() makes of the input, as merge would read it. */
static const struct {
	const char *name;
	const char *input;
	const char *expected;
} facts[] = {
	{ "milliseconds", "1.250 a\n2.251 b\n", "1000000" },
	{ "nanoseconds", "1798201110250000000 a\n", "0" },
	{ "Unix milliseconds", "{\"ts\":1798201110250}\n", "1000000" },
	{ "an exponent", "1.79820111025e+09 a\n", "10000000" },
	{ "a tracer", "sh-1     [000] 7.000000: a\n", "1000" },
	{ "trimmed zeros", "1.5 a\n2.0 b\n2.123456 c\n3.25 d\n", "1000" },
	{ "and in dates",
	  "2026-12-25T12:18:30Z\n2026-12-25T12:18:30.123456789Z\n2026-12-25T12:18:31.5Z\n",
	  "0" },
	{ "a second layout",
	  "2026-12-25T12:18:30.123456Z a\n2026/12/25 12:18:31Z b\n",
	  "1000000000" },
	{ "a second writer that pads", "1.123456 a\n2.250 b\n", "1000000" },
	{ "or that writes often",
	  "2026-12-25 12:18:30,251Z a\n" FOUR("2026-12-25 12:18:31Z b\n"),
	  "1000000000" },
	{ "a date with no zone", "2026-12-25 12:18:30,251 a\n",
	  "1000000 no zone" },
	{ "syslog's host", "Dec 25 12:18:30 node1 x[1]: a\n",
	  "1000000000 no zone node1" },
	{ "the journal's host and boot",
	  "{\"ts\":1798201110,\"_HOSTNAME\":\"vm\",\"_BOOT_ID\":\"" FOUR(
		  "0123abcd") "\"}\n",
	  "1000000000 vm " FOUR("0123abcd") },
	{ "the kernel's lines in the journal",
	  "[  104.500000] vm x[1]: a\n[  104.600000] vm kernel: b\n more\n"
	  "[  104.700000] vm x: kernel: c\n[  104.800000] vm kernel: d\n",
	  "kernel:2 kernel:5 1000 vm" },
	{ "no times", "****\n8 workers\nSetting X to 1.\n", "timeless" },
	{ "nor in JSON Lines", "{\"a\":1}\n{\"a\":2}\n", "timeless" },
	{ "times in an unknown layout", "a\nb\n081109 203615 c\n", "failed" },
	{ "times in a column", "n1 1798201110 a\n", "failed" },
};

/*
 * The clock log covers 12:00 to 12:10 UTC, or with @is_long to 14:00, and its host
 * is an hour east until 12:05, and then two. The output is @later by a minute.
 */
static const struct {
	const char *name;
	const char *tz;
	bool is_long;
	const char *input;
	const char *later;
} zones[] = {
	{ "the zone of the log", NULL, false, "2026-12-25 13:01:00\n",
	  "2026-12-25 13:02:00\n" },
	{ "its change", NULL, false, "2026-12-25 13:04:30\n",
	  "2026-12-25 14:05:30\n" },
	{ "TZ misses the log", "EST5", false, "2026-12-25 13:04:30\n",
	  "2026-12-25 14:05:30\n" },
	{ "only TZ meets the log", "EST5", false, "2026-12-25 07:04:30\n",
	  "2026-12-25 07:05:30\n" },
	{ "both meet it", "UTC0", true, "2026-12-25 13:01:00\n", NULL },
	{ "each meets it once", "UTC0", false,
	  "2026-12-25 12:01:00\n2026-12-25 13:01:00\n", NULL },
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

static int note_event(struct import *in, struct event *event)
{
	if (in->text.on_kernel_clock)
		fprintf(in->sink.context, "kernel:%" PRIu64 " ", event->row);
	return 0;
}

static void describe(FILE *out, const char *text)
{
	struct memory_input memory = { text, .size = strlen(text) };
	struct report report = {};
	struct import in = { memory_stream(&memory),
			     .sink = { out, .event = note_event },
			     .report = &report };

	if (import_open(&in) || import_read(&in))
		fputs(in.is_timeless ? "timeless" : "failed", out);
	else
		fprintf(out, "%" PRIu64 "%s%s%s%s%s", in.stamping.resolution,
			in.stamping.assumes_zone ? " no zone" : "",
			*in.host ? " " : "", in.host, *in.boot ? " " : "",
			in.boot);
	import_close(&in);
}

static bool is_described_as(const char *text, const char *expected)
{
	char got[256] = "";
	FILE *out = fmemopen(got, sizeof(got), "w");

	describe(out, text);
	fclose(out);
	if (strcmp(got, expected) != 0)
		ksft_print_msg("got: %s\n", got);
	return !strcmp(got, expected);
}

static bool zone_holds(size_t i)
{
	const int64_t minute = 60000000000, noon = 1798200000000000000;
	const struct clock_scope scope = {
		1,
		.ranges = { { noon,
			      noon + (zones[i].is_long ? 120 : 10) * minute } },
		.zone_count = 2,
		.zones = { { noon, 3600 }, { noon + 5 * minute, 7200 } },
	};
	const struct trial trial = {
		.timeline = { { "realtime", "tai" }, minute, .scope = &scope }
	};
	struct outcome got;
	bool ok;

	if (zones[i].tz)
		setenv("TZ", zones[i].tz, 1);
	else
		unsetenv("TZ");
	tzset();
	got = trial_run(&trial, zones[i].input, strlen(zones[i].input));
	if (zones[i].later)
		ok = !got.status && !strcmp(got.output.data, zones[i].later);
	else
		ok = got.status && strstr(got.messages.data, "--zone");
	if (!ok)
		ksft_print_msg("got: %s%s\n", got.output.data,
			       got.messages.data);
	outcome_free(&got);
	return ok;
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
	ksft_set_plan(ARRAY_SIZE(cases) + ARRAY_SIZE(facts) +
		      ARRAY_SIZE(zones) + 1);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		bool ok = true;

		for (size_t chunk = 0; ok && chunk < 16; chunk++)
			ok = reads_as(cases[i].input, chunk, cases[i].expected);
		ksft_test_result(ok, "%s\n", cases[i].name);
	}
	for (size_t i = 0; i < ARRAY_SIZE(facts); i++)
		ksft_test_result(is_described_as(facts[i].input,
						 facts[i].expected),
				 "%s\n", facts[i].name);
	for (size_t i = 0; i < ARRAY_SIZE(zones); i++)
		ksft_test_result(zone_holds(i), "%s\n", zones[i].name);
	ksft_test_result(names_are_unique(),
			 "each name finds its own format\n");
	ksft_finished();
}
