// SPDX-License-Identifier: MIT
/* rawclock dump: list the generations and snapshots of a log or a Go trace. */
#include <inttypes.h>
#include <stdlib.h>

#include "common/cli.h"
#include "json/writer.h"
#include "clocklog/reader.h"
#include "timeline/history.h"
#include "dump-notes.h"
#include "verbs.h"

static const char help[] =
	"Usage: rawclock dump [--json] LOG\n"
	"\n"
	"List the generations and snapshots of a clock log or a Go trace, and then\n"
	"a log's notes: where it was recorded, and what the time service said.\n"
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

/* The id of the page, in hexadecimal. */
struct id_text {
	char digits[2 * sizeof(((struct sample *)0)->id) + 1];
};

static struct id_text id_of(const struct sample *sample)
{
	struct id_text text;

	for (size_t i = 0; i < sizeof(sample->id); i++)
		snprintf(text.digits + 2 * i, 3, "%02x", sample->id[i]);
	return text;
}

static int width_of(int clock)
{
	return AXIS_BIT(clock) & AXES_WALL ? 19 : 16;
}

static void text_generation(const struct sample *sample)
{
	const struct rawclock_line *line = &sample->line;

	printf("\ngeneration %" PRIu64 ": ", line->generation);
	dump_print_name(stdout, sample->clocksource);
	printf(", frequency %" PRIu64 " Hz\n", line->frequency);
	printf("line: raw = %" PRIu64 " + (((cycles - %" PRIu64
	       ") * %u + %u) >> %u)\n",
	       line->ns, line->cycles, line->mult, line->frac, line->shift);
	printf("%17s", "cycles");
	for (int clock = 0; clock < DOMAIN_COUNT; clock++)
		printf(" %*s", width_of(clock), axis_name(clock));
	printf(" %9s  %s\n", "slew_ppb", "since the snapshot before");
}

static void text_count(uint64_t count, const char *what)
{
	if (count)
		printf("  %" PRIu64 " %s%s", count, what, count > 1 ? "s" : "");
}

/* A poll counts more events than it has seen, to say that they have no date. */
static void text_events(const struct rawclock_snapshot *last,
			const struct rawclock_snapshot *now)
{
	uint64_t steps = now->steps - last->steps;
	uint64_t events = now->events - last->events;
	uint64_t slopes = events > steps ? events - steps : 0;

	if (now->flags & RAWCLOCK_SNAPSHOT_POLLED) {
		printf("%s%s", steps ? "  stepped" : "",
		       slopes ? "  slope changed" : "");
	} else {
		text_count(steps, "step");
		text_count(slopes, "slope change");
	}
}

static void text_title(const struct sample *first)
{
	if (first->snapshot.flags & RAWCLOCK_SNAPSHOT_POLLED)
		printf("clock log of page %s, made by polling\n",
		       id_of(first).digits);
	else
		printf("clock log of module load %s\n", id_of(first).digits);
}

static void text_absent(unsigned int absent)
{
	for (int clock = 0; clock < DOMAIN_COUNT; clock++)
		if (absent & AXIS_BIT(clock))
			printf("no %s clock: reading it needs %s\n",
			       axis_name(clock), domain_permission(clock));
}

/* @last is the sample before @next, or NULL. */
static void text_sample(const struct sample *last, const struct sample *next)
{
	const struct rawclock_snapshot *now = &next->snapshot;

	if (!last)
		text_title(next);
	text_absent(absent_in(now) & ~(last ? absent_in(&last->snapshot) : 0));
	if (starts_generation(last, next))
		text_generation(next);
	printf("%17" PRIu64, now->cycles);
	for (int clock = 0; clock < DOMAIN_COUNT; clock++) {
		if (absent_in(now) & AXIS_BIT(clock))
			printf(" %*s", width_of(clock), "-");
		else
			printf(" %*" PRIu64, width_of(clock), now->ns[clock]);
	}
	printf(" %9" PRId64, slew_ppb(now));
	if (last)
		text_events(&last->snapshot, now);
	putchar('\n');
}

/* Open the object of a generation, and the array of its snapshots. */
static void json_generation(struct json_writer *json,
			    const struct sample *sample)
{
	const struct rawclock_line *line = &sample->line;

	json_put_object(json, NULL, JSON_INLINE);
	json_put_unsigned(json, "generation", line->generation);
	json_put_string(json, "clocksource", sample->clocksource);
	json_put_unsigned(json, "counter", line->counter);
	json_put_unsigned(json, "frequency", line->frequency);
	json_put_object(json, "line", JSON_INLINE);
	json_put_unsigned(json, "cycles", line->cycles);
	json_put_unsigned(json, "ns", line->ns);
	json_put_unsigned(json, "mult", line->mult);
	json_put_unsigned(json, "shift", line->shift);
	json_put_unsigned(json, "frac", line->frac);
	json_close(json);
	json_put_array(json, "snapshots", JSON_ROWS);
}

static void json_snapshot(struct json_writer *json, const struct sample *sample)
{
	const struct rawclock_snapshot *now = &sample->snapshot;

	json_put_object(json, NULL, JSON_INLINE);
	json_put_unsigned(json, "offset", sample->offset);
	json_put_unsigned(json, "cycles", now->cycles);
	for (int clock = 0; clock < DOMAIN_COUNT; clock++) {
		if (absent_in(now) & AXIS_BIT(clock))
			json_put_null(json, axis_name(clock));
		else
			json_put_unsigned(json, axis_name(clock),
					  now->ns[clock]);
	}
	json_put_signed(json, "slew_ppb", slew_ppb(now));
	json_put_unsigned(json, "raw_rate", now->raw_rate);
	json_put_unsigned(json, "mono_rate", now->mono_rate);
	json_put_unsigned(json, "events", now->events);
	json_put_unsigned(json, "event_raw", now->event_raw);
	json_put_unsigned(json, "steps", now->steps);
	json_put_unsigned(json, "step_raw", now->step_raw);
	json_put_unsigned(json, "sched_generation", now->sched_generation);
	json_put_bound(json, "sched_error", domain_error(now, RAWCLOCK_FTRACE));
	if (now->flags & RAWCLOCK_SNAPSHOT_PERF_ERROR)
		json_put_bound(json, "perf_error",
			       domain_error(now, RAWCLOCK_PERF));
	json_put_unsigned(json, "flags", now->flags);
	json_close(json);
}

static void json_sample(struct json_writer *json, const struct sample *last,
			const struct sample *next)
{
	if (!last) {
		json_put_object(json, NULL, JSON_INLINE);
		json_put_string(json, "format", "rawclock");
		json_put_string(json, "id", id_of(next).digits);
		json_put_array(json, "generations", JSON_ROWS);
	} else if (starts_generation(last, next)) {
		json_close(json); /* the snapshots */
		json_close(json); /* the generation */
	}
	if (starts_generation(last, next))
		json_generation(json, next);
	json_snapshot(json, next);
}

/* Print each sample as it is read, so that those before any damage are shown. */
static int dump_log(struct binfile *in, struct json_writer *json)
{
	struct log_notes notes = { 0 };
	struct log_reader reader;
	struct sample last, next;
	size_t count = 0;
	int got;

	log_reader_init(&reader, in);
	log_reader_keep_notes(&reader, &notes);
	for (; (got = log_reader_next(&reader, &next)) > 0; count++) {
		if (json)
			json_sample(json, count ? &last : NULL, &next);
		else
			text_sample(count ? &last : NULL, &next);
		last = next;
	}
	log_vet_service(notes.service, notes.service_count);
	if (count && json) {
		json_close(json); /* the snapshots */
		json_close(json); /* the generation */
		json_close(json); /* the generations */
		dump_notes_json(json, &notes);
	} else if (count) {
		dump_notes_text(&notes);
	}
	log_notes_free(&notes);
	return got;
}

static void text_go(const struct go_trace *trace)
{
	printf("Go 1.%d trace\n", trace->version);
	for (size_t i = 0; i < trace->count; i++) {
		const struct go_partition *at = &trace->partitions[i];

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

static void json_go(struct json_writer *json, const struct go_trace *trace)
{
	char version[16];

	snprintf(version, sizeof(version), "1.%d", trace->version);
	json_put_object(json, NULL, JSON_INLINE);
	json_put_string(json, "format", "go");
	json_put_string(json, "version", version);
	json_put_array(json, "generations", JSON_ROWS);
	for (size_t i = 0; i < trace->count; i++) {
		const struct go_partition *at = &trace->partitions[i];

		json_put_object(json, NULL, JSON_INLINE);
		json_put_unsigned(json, "generation", at->number);
		json_put_unsigned(json, "offset", at->offset);
		json_put_unsigned(json, "frequency", at->frequency);
		json_put_unsigned(json, "first", at->first);
		json_put_unsigned(json, "last", at->last);
		json_put_array(json, "snapshots", JSON_INLINE);
		if (trace->version >= GO_SNAPSHOTS_SINCE) {
			json_put_object(json, NULL, JSON_INLINE);
			json_put_unsigned(json, "ticks", at->ticks);
			json_put_unsigned(json, "monotonic", at->monotonic);
			json_put_unsigned(json, "realtime", at->realtime);
			json_close(json);
		}
		json_close(json); /* the snapshots */
		json_close(json); /* the partition */
	}
}

static int dump_go(struct binfile *in, struct json_writer *json)
{
	struct history *history = history_read(in);

	if (!history)
		return -1;
	if (json)
		json_go(json, &history->go);
	else
		text_go(&history->go);
	history_free(history);
	return 0;
}

int dump_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ 0 },
	};
	struct json_writer writer = { .out = stdout, .indent = 1 };
	struct json_writer *json = NULL; /* stays NULL for text */
	struct report report = CLI_REPORT;
	struct binfile in;
	int err;

	while (cli_option(argc, argv, "", options, help) != -1)
		json = &writer;
	if (optind != argc - 1)
		return cli_usage("name one log");

	if (binfile_open(&in, binfile_path(argv[optind]), &report))
		return cli_fail_report(&report);
	err = go_detect(&in) ? dump_go(&in, json) : dump_log(&in, json);
	binfile_close(&in);
	/* Even after damage, what was printed is well-formed JSON. */
	json_close_all(&writer);
	return err ? cli_fail_report(&report) : EXIT_SUCCESS;
}
