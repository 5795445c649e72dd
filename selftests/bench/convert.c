// SPDX-License-Identifier: GPL-2.0-only
/*
 * The speed of rawclock convert, beside mawk adding a constant. Each is timed
 * as a whole process, by CPU time, from a file in memory to /dev/null. For JSON
 * the yardstick is simdjson, which only parses it, in memory.
 */
#include <err.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench.h"
#include "common/macros.h"
#include "convert/generate.h"
#include "process.h"
#include "pytorch.h"

#define ROUNDS 7
#define TIMES_MAWK 3
#define OF_SIMDJSON 0.45

static const struct {
	const char *name;
	size_t events;
	const char *mawk;
} cases[LAYOUT_COUNT] = {
	{ "integer nanoseconds", 1000000,
	  "BEGIN { CONVFMT = \"%.0f\" } { $1 += 1000; print }" },
	{ "decimal seconds", 500000,
	  "BEGIN { CONVFMT = \"%.9f\" } { $1 += 1000; print }" },
	{ "ftrace", 400000,
	  "BEGIN { CONVFMT = \"%.9f:\" } { $4 += 1000; print }" },
	{ "perf script", 400000,
	  "BEGIN { CONVFMT = \"%.9f:\" } { $4 += 1000; print }" },
	{ "JSON", 150000, NULL },
	{ "JSON, base after the events", 150000, NULL },
	{ "JSON on one line", 150000, NULL },
};

/*
 * Logs with dates, from realtime to raw. mawk only turns the time of day into
 * seconds, and ignores the day and the zone.
 */
#define DATED_EVENTS 400000
#define DATED_START 1798201200
#define SECONDS_OF(field, at)                                                  \
	"BEGIN { CONVFMT = \"%.9f\" } { " field " = substr(" field ", " #at    \
	", 2) * 3600 + substr(" field ", " #at " + 3, 2) * 60 + substr(" field \
	", " #at " + 6, 9); print }"

static const struct {
	const char *name;
	const char *date; /* for strftime() */
	int decimals;
	const char *rest;
	const char *mawk;
} dated[] = {
	{ "RFC 3339", "%FT%T.", 6, "Z stdout F", SECONDS_OF("$1", 12) },
	{ "Python's logging", "%F %T,", 3, " INFO", SECONDS_OF("$2", 1) },
	{ "glog", "I%m%d %T.", 6, " 1234 train.py:10]", SECONDS_OF("$2", 1) },
	{ "syslog", "%b %e %T", 0, " node1 app[7]:", SECONDS_OF("$3", 1) },
};

static char simdjson[PATH_MAX];

static void print_dated(FILE *out, size_t index)
{
	int decimals = dated[index].decimals;

	for (int i = 0; i < DATED_EVENTS; i++) {
		/* The events are a quarter of a millisecond apart. */
		time_t second = DATED_START + i / 4000;
		char date[64], micros[8];

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
		strftime(date, sizeof(date), dated[index].date,
			 gmtime(&second));
#pragma GCC diagnostic pop
		snprintf(micros, sizeof(micros), "%06d", i % 4000 * 250);
		fprintf(out, "%s%.*s%s request %d ends with status 200\n", date,
			decimals, micros, dated[index].rest, i);
	}
}

static double median(double *values)
{
	bench_sort(values, ROUNDS);
	return values[ROUNDS / 2];
}

static FILE *create_input(void)
{
	FILE *input = fdopen(memfd_create("trace", 0), "w");

	if (!input)
		err(1, "memfd_create");
	return input;
}

/* Compare with mawk running @script, or if that is NULL with simdjson. */
static void measure(const char *name, FILE *input, const char *const *convert,
		    const char *script)
{
	const char *const yardstick[] = { script ? "mawk" : simdjson, script,
					  NULL };
	double speeds[ROUNDS], ratios[ROUNDS], megabytes, speed;

	megabytes = (double)ftell(input) / 1e6;
	fflush(NULL);
	for (int i = 0; i < ROUNDS; i++) {
		double ours = bench_process(convert, fileno(input)).seconds;
		struct process_cost theirs =
			bench_process(yardstick, fileno(input));

		speeds[i] = megabytes / ours;
		ratios[i] = (script ? theirs.seconds : theirs.said) / ours;
	}
	fclose(input);

	speed = median(speeds);
	printf("  %s, %.0f MB: %.0f MB/s (%.0f to %.0f)\n", name, megabytes,
	       speed, speeds[0], speeds[ROUNDS - 1]);
	if (script)
		bench_verdict("  times as fast as mawk", median(ratios),
			      BENCH_AT_LEAST, TIMES_MAWK);
	else
		bench_verdict("  of the speed of simdjson", median(ratios),
			      BENCH_AT_LEAST, OF_SIMDJSON);
}

int main(void)
{
	const char *build = getenv("BUILD") ?: "build";
	char program[PATH_MAX], log[PATH_MAX];
	const char *const convert[] = { program,       "convert",
					"--from=perf", "--to=realtime",
					log,	       NULL };
	const char *const from_dates[] = {
		program, "convert", "--from=realtime", "--to=raw", log, NULL
	};
	FILE *profile;

	snprintf(program, sizeof(program), "%s/bin/rawclock", build);
	snprintf(log, sizeof(log), "--log=%s/selftests/convert/slewed.rclog",
		 build);
	snprintf(simdjson, sizeof(simdjson), "%s/selftests/bench/simdjson",
		 build);
	printf("rawclock convert, from perf to realtime: median of %d rounds\n",
	       ROUNDS);
	for (int layout = 0; layout < LAYOUT_COUNT; layout++) {
		const struct recipe recipe = { layout, cases[layout].events,
					       .seed = 1,
					       .start = 100000000000 };
		FILE *input = create_input();

		generate(input, &recipe);
		measure(cases[layout].name, input, convert, cases[layout].mawk);
	}
	profile = create_input();
	make_pytorch(profile, 150000, 0, 100000000000);
	measure("PyTorch JSON", profile, convert, NULL);

	printf("rawclock convert, from dates to raw\n");
	setenv("TZ", "UTC", 1);
	for (size_t i = 0; i < ARRAY_SIZE(dated); i++) {
		FILE *input = create_input();

		print_dated(input, i);
		measure(dated[i].name, input, from_dates, dated[i].mawk);
	}
	return 0;
}
