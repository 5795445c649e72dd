/* SPDX-License-Identifier: GPL-2.0-only */
/* Traces of any length, laid out as the real samples are. */
#ifndef GENERATE_H
#define GENERATE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "harness/fixtures/random.h"

enum layout {
	LAYOUT_NANOSECONDS,
	LAYOUT_SECONDS,
	LAYOUT_FTRACE,
	LAYOUT_PERF,
	LAYOUT_CHROME,
	LAYOUT_CHROME_LATE_BASE,
	LAYOUT_CHROME_ONE_LINE,
	LAYOUT_COUNT,
};

/**
 * struct recipe - a trace
 * @layout: its look
 * @events: how many
 * @seed: all else but @start and @base follows from it
 * @start: the time of the first event; each next one is up to 0.1 ms later
 * @base: baseTimeNanoseconds, at most @start
 * @awkward: task names and payloads are made of pieces of headers
 *
 * The width of a timestamp changes no other byte.
 */
struct recipe {
	enum layout layout;
	size_t events;
	uint64_t seed;
	uint64_t start;
	uint64_t base;
	bool awkward;
};

void generate(FILE *out, const struct recipe *recipe);

#endif /* GENERATE_H */
