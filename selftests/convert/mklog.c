// SPDX-License-Identifier: GPL-2.0-only
/*
 * Write a clock log whose conversions can be checked by eye. It covers raw
 * times from 0 to 300 s, and has a step: at 250 s the wall clock goes back 10 s.
 * With an argument, NTP runs that many parts per million fast.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include <rawclock.h>

#define SECOND 1000000000ULL
#define STEP_AT (250 * SECOND)

static const struct rawclock_line line = {
	.generation = 1,
	.frequency = 2 * SECOND,
	.mult = 1 << 23,
	.shift = 24,
	.counter = RAWCLOCK_COUNTER_TSC,
};

static struct rawclock_snapshot snapshot_at(uint64_t raw, uint64_t ppm)
{
	uint64_t rate = 1ULL << 31, faster = rate * ppm / 1000000;
	uint64_t mono = raw + (2 * raw * faster >> 32) + 1000 * SECOND;
	uint64_t steps = raw >= STEP_AT;
	uint64_t real = mono + 1798200100000000123 - steps * 10 * SECOND;

	return (struct rawclock_snapshot){
		.generation = line.generation,
		.cycles = 2 * raw,
		.ns = { raw, mono, mono + 1000 * SECOND, real,
			real + 37 * SECOND, raw, raw },
		.raw_rate = rate,
		.mono_rate = rate + faster,
		.events = steps,
		.event_raw = steps * STEP_AT,
		.steps = steps,
		.step_raw = steps * STEP_AT,
		.sched_error = 100,
	};
}

int main(int argc, char **argv)
{
	const struct rawclock_info info = { .id = { 1 }, .clocksource = "tsc" };
	uint64_t ppm = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
	char record[RAWCLOCK_LOG_SAMPLE_MAX];
	struct rawclock_log log = {};

	for (uint64_t raw = 0; raw <= 300 * SECOND; raw += SECOND) {
		struct rawclock_snapshot snapshot = snapshot_at(raw, ppm);
		int length = rawclock_log_encode(&log, &info, &line, &snapshot,
						 record);

		if (length <= 0 || !fwrite(record, length, 1, stdout))
			errx(1, "cannot write a record");
	}
	return fflush(stdout) ? 1 : 0;
}
