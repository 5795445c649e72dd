// SPDX-License-Identifier: MIT
/* Print the state of the page in Prometheus's text format. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "common/host.h"
#include "common/utf8.h"
#include "log-folder.h"
#include "status.h"

/* Describe a metric. Only a counter's name ends in "_total". */
static void describe(const char *name, const char *help)
{
	printf("# HELP rawclock_%s %s\n# TYPE rawclock_%s %s\n", name, help,
	       name, strstr(name, "_total") ? "counter" : "gauge");
}

static void print_number(const char *name, const char *help, uint64_t value)
{
	describe(name, help);
	printf("rawclock_%s %" PRIu64 "\n", name, value);
}

/* @lead is what comes before the label: the metric and a brace, or a comma. */
static void print_label(const char *lead, const char *name, const char *text)
{
	printf("%s%s=\"", lead, name);
	while (*text) {
		size_t length = utf8_length(text);

		if (*text == '\n')
			fputs("\\n", stdout);
		else if (*text == '"' || *text == '\\')
			printf("\\%c", *text);
		else if (length)
			fwrite(text, 1, length, stdout);
		else
			fputs(UTF8_REPLACEMENT, stdout);
		text += length ?: 1;
	}
	putchar('"');
}

static void print_findings(const struct status *s)
{
	print_number("findings", "How many problems there are.", s->count);
	if (s->count)
		describe("finding_info", "Each problem, with its fix.");
	for (size_t i = 0; i < s->count; i++) {
		print_label("rawclock_finding_info{", "finding",
			    s->findings[i].what);
		print_label(",", "fix", s->findings[i].fix);
		puts("} 1");
	}
}

static void print_page(const struct status *s)
{
	describe("page_info", "Where the time comes from.");
	print_label("rawclock_page_info{", "page", s->info.path);
	print_label(",", "publisher", publisher_name(s));
	print_label(",", "id", s->id);
	print_label(",", "source", status_source_name(s));
	print_label(",", "clocksource", s->info.clocksource);
	print_label(",", "counter", status_counter_name(s));
	print_label(",", "version", rawclock_version());
	puts("} 1");
	print_number("ready", "1 if a read needs no system call.",
		     s->source == RAWCLOCK_SOURCE_COUNTER);
}

/* Nanoseconds as seconds, with no plus sign. */
static void print_seconds(int64_t ns)
{
	char text[SECONDS_SIZE];

	puts(seconds(text, ns) + (ns >= 0));
}

static void print_bound(const char *name, const char *help, uint32_t ns)
{
	describe(name, help);
	printf("rawclock_%s ", name);
	if (ns == RAWCLOCK_UNBOUNDED)
		puts("+Inf");
	else
		print_seconds(ns);
}

static void print_clocks(const struct status *s)
{
	const struct rawclock_snapshot *snapshot = &s->snapshot;

	print_number("frequency_hertz", "The counter's frequency.",
		     s->line.frequency);
	print_number("events_total",
		     "New generations, steps and changes of frequency.",
		     snapshot->events);
	print_number("steps_total", "New generations and steps.",
		     snapshot->steps);
	describe("slew_ratio", "How much faster monotonic runs than raw.");
	printf("rawclock_slew_ratio %.9g\n",
	       (double)(int64_t)(snapshot->mono_rate - snapshot->raw_rate) /
		       (double)(snapshot->raw_rate ?: 1));

	print_bound("sched_error_seconds",
		    "The error bound of the perf and ftrace clocks.",
		    sched_error(s));
	print_bound("perf_error_seconds",
		    "The error bound of the perf clock alone.", perf_error(s));

	describe("offset_seconds", "How far each clock is ahead of raw.");
	for (int d = RAWCLOCK_RAW + 1; d < DOMAIN_COUNT; d++) {
		if (is_absent(s, d))
			continue;
		printf("rawclock_offset_seconds{clock=\"%s\"} ", axis_name(d));
		print_seconds(offset_from_raw(s, d));
	}
}

static void print_recorder(void)
{
	const char *folder = host_log_folder();
	struct log_folder_health health;

	if (!*folder || !log_folder_examine(folder, &health))
		return;
	print_number("recorder_up", "1 if a recorder is writing clock logs.",
		     health.is_recording);
	if (health.has_logs)
		print_number("recorder_oldest_log_age_seconds",
			     "How far back the clock logs reach.",
			     health.oldest_age > 0 ? health.oldest_age : 0);
}

void status_print_metrics(const struct status *s)
{
	print_number("up", "1 if the page gives the host's clock.",
		     s->readable && (s->source == RAWCLOCK_SOURCE_COUNTER ||
				     s->source == RAWCLOCK_SOURCE_SYSCALL));
	print_findings(s);
	if (s->readable)
		print_page(s);
	if (s->readable && s->has_clock)
		print_clocks(s);
	print_recorder();
	print_number("status_timestamp_seconds",
		     "When these metrics were taken.", time(NULL));
}
