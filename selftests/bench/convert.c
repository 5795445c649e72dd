// SPDX-License-Identifier: GPL-2.0-only
/*
 * The speed of rawclock convert, beside mawk adding a constant. Each is timed
 * as a whole process, by CPU time, from a file in memory to /dev/null. For JSON
 * the yardstick is yajl, which convert uses, checking the syntax and no more.
 */
#include <err.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <yajl/yajl_parse.h>

#include "bench.h"
#include "convert/generate.h"
#include "process.h"

#define ROUNDS 7
#define TIMES_MAWK 3
#define OF_YAJL 0.65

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

static double yajl_seconds(int input)
{
	static unsigned char block[128 << 10];
	uint64_t start = bench_vdso(CLOCK_PROCESS_CPUTIME_ID);
	yajl_handle yajl = yajl_alloc(NULL, NULL, NULL);
	ssize_t size;

	lseek(input, 0, SEEK_SET);
	while ((size = read(input, block, sizeof(block))) > 0)
		yajl_parse(yajl, block, size);
	if (yajl_complete_parse(yajl) != yajl_status_ok)
		errx(1, "yajl failed");
	yajl_free(yajl);
	return (double)(bench_vdso(CLOCK_PROCESS_CPUTIME_ID) - start) / 1e9;
}

static double median(double *values)
{
	bench_sort(values, ROUNDS);
	return values[ROUNDS / 2];
}

static void measure(enum layout layout, const char *const *convert)
{
	const struct recipe recipe = { layout, cases[layout].events, .seed = 1,
				       .start = 100000000000 };
	const char *const mawk[] = { "mawk", cases[layout].mawk, NULL };
	FILE *input = fdopen(memfd_create("trace", 0), "w");
	double speeds[ROUNDS], ratios[ROUNDS], megabytes, speed;

	if (!input)
		err(1, "memfd_create");
	generate(input, &recipe);
	megabytes = (double)ftell(input) / 1e6;
	fflush(NULL);
	for (int i = 0; i < ROUNDS; i++) {
		double ours = bench_process(convert, fileno(input)).seconds;

		speeds[i] = megabytes / ours;
		if (mawk[1])
			ratios[i] = bench_process(mawk, fileno(input)).seconds /
				    ours;
		else
			ratios[i] = yajl_seconds(fileno(input)) / ours;
	}
	fclose(input);

	speed = median(speeds);
	printf("  %s, %.0f MB: %.0f MB/s (%.0f to %.0f)\n", cases[layout].name,
	       megabytes, speed, speeds[0], speeds[ROUNDS - 1]);
	if (mawk[1])
		bench_verdict("  times as fast as mawk", median(ratios),
			      BENCH_AT_LEAST, TIMES_MAWK);
	else
		bench_verdict("  of the speed of yajl alone", median(ratios),
			      BENCH_AT_LEAST, OF_YAJL);
}

int main(void)
{
	const char *build = getenv("BUILD") ?: "build";
	char program[PATH_MAX], log[PATH_MAX];
	const char *const convert[] = { program,       "convert",
					"--from=perf", "--to=realtime",
					log,	       NULL };

	snprintf(program, sizeof(program), "%s/bin/rawclock", build);
	snprintf(log, sizeof(log), "--log=%s/selftests/convert/slewed.rclog",
		 build);
	printf("rawclock convert, from perf to realtime: median of %d rounds\n",
	       ROUNDS);
	for (int layout = 0; layout < LAYOUT_COUNT; layout++)
		measure(layout, convert);
	return 0;
}
