// SPDX-License-Identifier: GPL-2.0-only
/* Traces of any length, laid out as the real samples are. */
#include <inttypes.h>

#include "common/cli.h"
#include "generate.h"

#define SECONDS "%" PRIu64 ".%09" PRIu64
#define SPLIT_SECONDS(ns) (ns) / 1000000000, (ns) % 1000000000
#define MICROS "%" PRIu64 ".%03" PRIu64
#define SPLIT_MICROS(ns) (ns) / 1000, (ns) % 1000
#define BASE "\"baseTimeNanoseconds\": %" PRIu64

struct event {
	uint64_t time;
	uint64_t length;
	int pid;
	char task[16];
	char payload[96];
};

static void make_awkward(char *text, size_t size, uint64_t *random)
{
	static const char *const pieces[] = {
		"a",	      " ",     "-",	"-1",
		"7",	      "[",     "]",	":",
		": ",	      "/",     "(",	")",
		" 5 ",	      "[001]", " [2] ", "1.000000",
		"1.500000: ", " 3.5:", "d..2",	"x-1 [000] 12.345678: ",
	};
	size_t count = 1 + random_u64(random) % (size / 2), used = 0;

	while (count-- && used < size)
		used += snprintf(
			text + used, size - used, "%s",
			pieces[random_u64(random) % ARRAY_SIZE(pieces)]);
}

static void print_chrome(FILE *out, const struct recipe *recipe,
			 const struct event *e, bool first)
{
	bool one_line = recipe->layout == LAYOUT_CHROME_ONE_LINE;
	const char *outer = one_line ? "" : "\n  ";
	const char *inner = one_line ? "" : "\n    ";

	fprintf(out, "%s%s{%s\"ph\": \"X\", \"cat\": \"cpu_op\", ",
		first ? "" : ",", outer, inner);
	fprintf(out, "\"name\": \"aten::%s\", \"pid\": %d, \"tid\": %d,%s",
		e->task, e->pid, e->pid, inner);
	fprintf(out, "\"ts\": " MICROS ", \"dur\": " MICROS ",%s",
		SPLIT_MICROS(e->time - recipe->base), SPLIT_MICROS(e->length),
		inner);
	fprintf(out, "\"args\": {%s  \"External id\": %d,\"%s\": 0, ", inner,
		e->pid / 7, recipe->awkward ? "ts" : "Record function id");
	fprintf(out, "\"Input Dims\": [[4, 4], []], \"Ev Idx\": %d%s}%s}",
		e->pid / 3, inner, outer);
}

static void print_line(FILE *out, enum layout layout, const struct event *e)
{
	if (layout == LAYOUT_NANOSECONDS)
		fprintf(out, "%" PRIu64 " %s %d\n", e->time, e->task, e->pid);
	else if (layout == LAYOUT_SECONDS)
		fprintf(out, SECONDS " %s %s\n", SPLIT_SECONDS(e->time),
			e->task, e->payload);
	else if (layout == LAYOUT_FTRACE)
		fprintf(out,
			"%16s-%-7d [%03d] d..2.   " SECONDS
			": sched_waking: %s\n",
			e->task, e->pid, e->pid % 8, SPLIT_SECONDS(e->time),
			e->payload);
	else
		fprintf(out,
			"%16s %5d [%03d]   " SECONDS
			": sched:sched_waking: %s\n",
			e->task, e->pid, e->pid % 8, SPLIT_SECONDS(e->time),
			e->payload);
}

void generate(FILE *out, const struct recipe *recipe)
{
	struct event e = {
		.time = recipe->start,
		.task = "python3",
		.payload = "comm=kworker/1:2 pid=2113 prio=120 target_cpu=001",
	};
	bool json = recipe->layout >= LAYOUT_CHROME;
	bool late = recipe->layout == LAYOUT_CHROME_LATE_BASE;
	uint64_t random = recipe->seed;

	if (json && late)
		fputs("{\"traceEvents\": [", out);
	else if (json)
		fprintf(out, "{" BASE ", \"traceEvents\": [", recipe->base);

	for (size_t i = 0; i < recipe->events; i++) {
		e.pid = (int)(random_u64(&random) % 100000);
		e.length = random_u64(&random) % 1000000;
		if (recipe->awkward) {
			make_awkward(e.task, sizeof(e.task), &random);
			make_awkward(e.payload, sizeof(e.payload), &random);
		}
		if (json)
			print_chrome(out, recipe, &e, !i);
		else
			print_line(out, recipe->layout, &e);
		/* Some events are only nanoseconds apart, or not at all. */
		e.time += random_u64(&random) % (i % 4 ? 100000 : 3);
	}

	if (json && late)
		fprintf(out, "], " BASE "}\n", recipe->base);
	else if (json)
		fputs("]}\n", out);
}
