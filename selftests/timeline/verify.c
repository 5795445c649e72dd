// SPDX-License-Identifier: GPL-2.0-only
/*
 * verify LOG [tight|loose] <READINGS: compare conversions with what witness.c read.
 * Each result must be within its bound, and within the promise of 1 us. With
 * "tight", the bound must be within the promise too. With "loose", the result
 * need not be, and a time may be refused as unresolved.
 */
#include <err.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include <kselftest.h>

#include "open.h"

#define PROMISE_NS 1000

struct reading {
	char phase[16], domain[16];
	int64_t before, value, after;
};

struct tally {
	char phase[16];
	int converted, unresolved, wrong;
	int64_t worst;
	uint64_t widest;
};

static const char *log_path;
static bool tight, loose;

static bool parse(char *row, struct reading *reading)
{
	int64_t *numbers[] = { &reading->before, &reading->value,
			       &reading->after };
	int used = 0;

	if (sscanf(row, "%15s %15s%n", reading->phase, reading->domain,
		   &used) != 2)
		return false;
	row += used;
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		*numbers[i] = strtoll(row, &row, 10);
	return *row == '\n';
}

/* Each value gets a timeline, for a bound of its own. That raises @bound. */
static int convert(const char *from, const char *to, int64_t *value,
		   uint64_t *bound)
{
	struct timeline *timeline = open_timeline(log_path, from, to);
	int refusal;

	if (!timeline)
		ksft_exit_fail_msg("cannot read %s\n", log_path);
	refusal = timeline_convert(timeline, *value, value);
	if (timeline_bound(timeline) > *bound)
		*bound = timeline_bound(timeline);
	timeline_close(timeline);
	return refusal;
}

static int64_t distance(int64_t value, int64_t low, int64_t high)
{
	if (value < low)
		return low - value;
	return value > high ? value - high : 0;
}

static bool is_sched(const struct reading *reading)
{
	return !strcmp(reading->domain, "perf") ||
	       !strcmp(reading->domain, "ftrace");
}

/* Both ways. The POSIX clocks are held to the promise, cycles to exactness. */
static const char *check(const struct reading *reading, struct tally *tally)
{
	bool cycles = !strcmp(reading->domain, "cycles");
	int64_t raw = reading->value, low = reading->before;
	int64_t high = reading->after + cycles, error, back;
	uint64_t bound = 0, back_bound = 0;
	int there = convert("raw", reading->domain, &low, &bound) ?:
			    convert("raw", reading->domain, &high, &bound);
	int refusal = convert(reading->domain, "raw", &raw, &back_bound);

	if (loose && there == TIMELINE_UNRESOLVED) {
		tally->unresolved++;
		return NULL;
	}
	if (there)
		return "raw is refused";
	if (!strcmp(reading->phase, "twice") && refusal != TIMELINE_AMBIGUOUS)
		return "not refused as ambiguous";
	/* A counter restarts in a suspend, and two counters may overlap. */
	if (refusal == TIMELINE_AMBIGUOUS &&
	    (cycles || !strcmp(reading->phase, "twice")))
		raw = reading->before;
	else if (refusal)
		return "refused";

	back = distance(raw, reading->before, reading->after);
	error = distance(reading->value, low, high);
	if (is_sched(reading))
		return MAX(error, back) / 2 > bound ? "outside its bound" :
						      NULL;
	tally->worst = MAX(tally->worst, MAX(error, back));
	tally->widest = MAX(tally->widest, MAX(bound, back_bound));
	if (error > bound || back > back_bound)
		return "outside its bound";
	if (tight && MAX(bound, back_bound) > PROMISE_NS)
		return "a wide bound";
	return !loose && MAX(error, back) > PROMISE_NS ? "off" : NULL;
}

static void report(const struct tally *tally)
{
	if (tally->converted)
		ksft_test_result(
			!tally->wrong &&
				tally->unresolved < tally->converted / 2 + 1,
			"%s: %d readings, at worst %" PRId64
			" ns off, with a bound of %" PRIu64 "; %d unresolved\n",
			tally->phase, tally->converted, tally->worst,
			tally->widest, tally->unresolved);
}

int main(int argc, char **argv)
{
	struct tally tally = { 0 };
	struct reading reading;
	char row[256];

	tight = argc == 3 && !strcmp(argv[2], "tight");
	loose = argc == 3 && !strcmp(argv[2], "loose");
	if (argc != 2 && !tight && !loose)
		errx(2, "usage: verify LOG [tight|loose] <READINGS");
	log_path = argv[1];
	while (fgets(row, sizeof(row), stdin)) {
		const char *fault;

		if (!parse(row, &reading))
			ksft_exit_fail_msg("not a reading: %s", row);
		if (strcmp(reading.phase, tally.phase) != 0) {
			report(&tally);
			tally = (struct tally){ 0 };
			memcpy(tally.phase, reading.phase, sizeof(tally.phase));
		}
		fault = check(&reading, &tally);
		if (fault)
			ksft_print_msg("%s: %s", fault, row);
		tally.converted++;
		tally.wrong += !!fault;
	}
	report(&tally);
	printf("1..%u\n", ksft_test_num());
	return ksft_get_fail_cnt() || !ksft_test_num();
}
