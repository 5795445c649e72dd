// SPDX-License-Identifier: MIT
/* rawclock dump: list the generations and snapshots of a log or a Go trace. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "common/cli.h"
#include "common/json-string.h"
#include "timeline/source.h"
#include "verbs.h"

static const char help[] =
	"Usage: rawclock dump [--json] LOG\n"
	"\n"
	"List the generations and snapshots of a clock log or a Go trace.\n"
	"Times are nanoseconds. Fails, naming the byte, if the file is damaged.\n"
	"\n"
	"  --json  print one JSON object\n";

/* How much faster than raw NTP makes the clocks run, in parts per billion. */
static int64_t slew_ppb(const struct rawclock_snapshot *snapshot)
{
	return (int64_t)slew_over(snapshot, NSEC_PER_SEC);
}

static bool starts_generation(const struct sample *last,
			      const struct sample *next)
{
	return !last || last->line.generation != next->line.generation;
}

static void print_id(const struct sample *sample)
{
	for (size_t i = 0; i < sizeof(sample->id); i++)
		printf("%02x", sample->id[i]);
}

static void text_generation(const struct sample *sample)
{
	const struct rawclock_line *line = &sample->line;

	printf("\ngeneration %" PRIu64 ": ", line->generation);
	for (const char *c = sample->clocksource; *c; c++)
		putchar(isprint((unsigned char)*c) ? *c : '?');
	printf(", frequency %" PRIu64 " Hz\n", line->frequency);
	printf("line: raw = %" PRIu64 " + (((cycles - %" PRIu64
	       ") * %u + %u) >> %u)\n",
	       line->ns, line->cycles, line->mult, line->frac, line->shift);
	printf("%17s", "cycles");
	for (int clock = 0; clock < DOMAIN_COUNT; clock++)
		printf(" %*s", AXIS_BIT(clock) & AXES_WALL ? 19 : 16,
		       domain_name(clock));
	printf(" %9s  %s\n", "slew_ppb", "since the snapshot before");
}

static void text_count(uint64_t count, const char *what)
{
	if (count)
		printf("  %" PRIu64 " %s%s", count, what, count > 1 ? "s" : "");
}

static void text_sample(void *context, const struct sample *last,
			const struct sample *next)
{
	const struct rawclock_snapshot *now = &next->snapshot;

	if (!last) {
		fputs("clock log of module load ", stdout);
		print_id(next);
		putchar('\n');
	}
	if (starts_generation(last, next))
		text_generation(next);
	printf("%17" PRIu64, now->cycles);
	for (int clock = 0; clock < DOMAIN_COUNT; clock++)
		printf(" %*" PRIu64, AXIS_BIT(clock) & AXES_WALL ? 19 : 16,
		       now->ns[clock]);
	printf(" %9" PRId64, slew_ppb(now));
	if (last) {
		uint64_t steps = now->steps - last->snapshot.steps;
		uint64_t events = now->events - last->snapshot.events;

		text_count(steps, "step");
		text_count(events > steps ? events - steps : 0, "slope change");
	}
	putchar('\n');
}

static void member(const char *name, uint64_t value)
{
	printf(", \"%s\": %" PRIu64, name, value);
}

static void json_generation(const struct sample *sample)
{
	const struct rawclock_line *line = &sample->line;

	printf("\n {\"generation\": %" PRIu64 ", \"clocksource\": ",
	       line->generation);
	json_string(stdout, sample->clocksource);
	member("counter", line->counter);
	member("frequency", line->frequency);
	printf(", \"line\": {\"cycles\": %" PRIu64, line->cycles);
	member("ns", line->ns);
	member("mult", line->mult);
	member("shift", line->shift);
	member("frac", line->frac);
	fputs("}, \"snapshots\": [", stdout);
}

static void json_sample(void *context, const struct sample *last,
			const struct sample *next)
{
	const struct rawclock_snapshot *now = &next->snapshot;
	bool *started = context;

	if (!last) {
		fputs("{\"format\": \"rawclock\", \"id\": \"", stdout);
		print_id(next);
		fputs("\", \"generations\": [", stdout);
		*started = true;
	} else {
		fputs(starts_generation(last, next) ? "\n ]}," : ",", stdout);
	}
	if (starts_generation(last, next))
		json_generation(next);

	printf("\n  {\"offset\": %" PRIu64, next->offset);
	member("cycles", now->cycles);
	for (int clock = 0; clock < DOMAIN_COUNT; clock++)
		member(domain_name(clock), now->ns[clock]);
	printf(", \"slew_ppb\": %" PRId64, slew_ppb(now));
	member("raw_rate", now->raw_rate);
	member("mono_rate", now->mono_rate);
	member("events", now->events);
	member("event_raw", now->event_raw);
	member("steps", now->steps);
	member("step_raw", now->step_raw);
	member("sched_generation", now->sched_generation);
	if (now->sched_error == RAWCLOCK_UNBOUNDED)
		fputs(", \"sched_error\": null", stdout);
	else
		member("sched_error", now->sched_error);
	member("flags", now->flags);
	putchar('}');
}

static int dump_log(struct infile *in, bool json)
{
	bool started = false;
	int err = log_read(in, json ? json_sample : text_sample, &started);

	/* What came before any damage is still well-formed. */
	if (started)
		puts("\n ]}\n]}");
	return err;
}

static void text_go(const struct go_trace *trace)
{
	printf("Go 1.%d trace\n", trace->version);
	for (size_t i = 0; i < trace->count; i++) {
		const struct go_generation *at = &trace->generations[i];

		printf("\ngeneration %" PRIu64 ": frequency %" PRIu64
		       " Hz, ticks %" PRIu64 " to %" PRIu64 "\n",
		       at->number, at->frequency, at->first, at->last);
		if (trace->version >= GO_SNAPSHOTS_SINCE)
			printf("snapshot: ticks %" PRIu64 ", monotonic %" PRIu64
			       ", realtime %" PRIu64 "\n",
			       at->ticks, at->monotonic, at->realtime);
		else
			puts("no snapshot");
	}
}

static void json_go(const struct go_trace *trace)
{
	printf("{\"format\": \"go\", \"version\": \"1.%d\", \"generations\": [",
	       trace->version);
	for (size_t i = 0; i < trace->count; i++) {
		const struct go_generation *at = &trace->generations[i];

		printf("%s\n {\"generation\": %" PRIu64, i ? "," : "",
		       at->number);
		member("offset", at->offset);
		member("frequency", at->frequency);
		member("first", at->first);
		member("last", at->last);
		fputs(", \"snapshots\": [", stdout);
		if (trace->version >= GO_SNAPSHOTS_SINCE) {
			printf("{\"ticks\": %" PRIu64, at->ticks);
			member("monotonic", at->monotonic);
			member("realtime", at->realtime);
			putchar('}');
		}
		fputs("]}", stdout);
	}
	puts("\n]}");
}

int dump_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ 0 },
	};
	struct source source;
	bool json = false;
	int err;

	while (cli_option(argc, argv, "", options, help) != -1)
		json = true;
	if (optind != argc - 1)
		return cli_usage("name one log");

	err = source_open(&source, infile_path(argv[optind]));
	if (!err && source.go.count)
		(json ? json_go : text_go)(&source.go);
	else if (!err)
		err = dump_log(&source.in, json);
	source_close(&source);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
