// SPDX-License-Identifier: MIT
/* Print the state of the page for people, or as JSON. */
#include <inttypes.h>
#include <stdio.h>

#include "json/writer.h"
#include "status.h"

static const struct {
	const char *name, *meaning;
} sources[] = {
	[RAWCLOCK_SOURCE_COUNTER] = { "counter", "ready: no system call" },
	[RAWCLOCK_SOURCE_SYSCALL] = { "syscall", "not ready: a system call" },
	[RAWCLOCK_SOURCE_ALIAS] = { "alias", "disabled: CLOCK_MONOTONIC" },
	[RAWCLOCK_SOURCE_SYSTEM] = { "system", "no page: the local clock" },
	[RAWCLOCK_SOURCE_SAVED] = { "saved", "a copy of a page" },
};

const char *status_counter_name(const struct status *s)
{
	static const char *const names[] = {
		[RAWCLOCK_COUNTER_NONE] = "none",
		[RAWCLOCK_COUNTER_TSC] = "tsc",
		[RAWCLOCK_COUNTER_PVCLOCK] = "pvclock",
		[RAWCLOCK_COUNTER_HVCLOCK] = "hvclock",
		[RAWCLOCK_COUNTER_CNTVCT] = "cntvct",
	};
	uint32_t counter = s->info.counter;

	return counter < ARRAY_SIZE(names) ? names[counter] : "unknown";
}

const char *status_source_name(const struct status *s)
{
	return sources[s->source].name;
}

static const char *sched_source(const struct status *s)
{
	if (sched_is_ready(s))
		return "counter";
	return is_served(s) ? "none" : "syscall";
}

static void print_sched_text(const struct status *s)
{
	printf("perf, ftrace: ");
	if (!sched_is_ready(s) && is_served(s)) {
		printf("cannot be read\n");
		return;
	}
	printf("%s, ", sched_is_ready(s) ? "no system call" : "a system call");
	if (sched_error(s) == RAWCLOCK_UNBOUNDED)
		printf("no error bound\n");
	else if (perf_error(s) < sched_error(s))
		printf("within %" PRIu32 " ns and %" PRIu32 " ns\n",
		       perf_error(s), sched_error(s));
	else
		printf("within %" PRIu32 " ns\n", sched_error(s));
}

static void print_offset_text(const struct status *s,
			      enum rawclock_domain domain)
{
	char text[SECONDS_SIZE];

	printf("  %-10s", axis_name(domain));
	if (is_absent(s, domain) && s->info.reason)
		printf("  absent\n");
	else if (is_absent(s, domain))
		printf("  absent: the publisher needs %s\n",
		       domain_permission(domain));
	else
		printf("%23s s\n", seconds(text, offset_from_raw(s, domain)));
}

static void print_page_text(const struct status *s)
{
	char text[SECONDS_SIZE];

	printf("page:         %s\n", s->info.path);
	printf("publisher:    %s\n",
	       is_served(s) ? "rawclock serve" : "the module");
	printf("%-14s%s\n", is_served(s) ? "boot id:" : "module id:", s->id);
	printf("source:       %s (%s)\n", sources[s->source].name,
	       sources[s->source].meaning);
	if (!s->has_clock)
		return;
	printf("clocksource:  %s\n", s->info.clocksource);
	printf("counter:      %s, %" PRIu64 " Hz\n", status_counter_name(s),
	       s->line.frequency);
	printf("generation:   %016" PRIx64 "\n", s->line.generation);
	print_sched_text(s);
	printf("raw:          %s s\n",
	       seconds(text, (int64_t)s->snapshot.ns[RAWCLOCK_RAW]) + 1);
	printf("offsets from raw:\n");
	for (int d = RAWCLOCK_RAW + 1; d < DOMAIN_COUNT; d++)
		print_offset_text(s, d);
}

static void print_page_json(struct json_writer *json, const struct status *s)
{
	char generation[2 * sizeof(s->line.generation) + 1];

	json_put_string(json, "page", s->info.path);
	json_put_string(json, "publisher", publisher_name(s));
	json_put_string(json, "id", s->id);
	json_put_string(json, "source", sources[s->source].name);
	if (!s->has_clock)
		return;
	json_put_string(json, "clocksource", s->info.clocksource);
	json_put_string(json, "counter", status_counter_name(s));
	json_put_unsigned(json, "frequency_hz", s->line.frequency);
	/* This is a string because many JSON readers round 64-bit numbers. */
	snprintf(generation, sizeof(generation), "%016" PRIx64,
		 s->line.generation);
	json_put_string(json, "generation", generation);
	json_put_string(json, "sched_source", sched_source(s));
	json_put_bound(json, "sched_error_ns", sched_error(s));
	json_put_bound(json, "perf_error_ns", perf_error(s));
	json_put_unsigned(json, "raw_ns", s->snapshot.ns[RAWCLOCK_RAW]);
	json_put_object(json, "offsets_ns", JSON_ROWS);
	for (int d = RAWCLOCK_RAW + 1; d < DOMAIN_COUNT; d++) {
		if (is_absent(s, d))
			json_put_null(json, axis_name(d));
		else
			json_put_signed(json, axis_name(d),
					offset_from_raw(s, d));
	}
	json_close(json);
}

void status_print_json(const struct status *s)
{
	struct json_writer json = { .out = stdout, .indent = 2 };

	json_put_object(&json, NULL, JSON_ROWS);
	if (s->readable)
		print_page_json(&json, s);
	else
		json_put_null(&json, "source");
	json_put_array(&json, "findings", JSON_ROWS);
	for (size_t i = 0; i < s->count; i++) {
		json_put_object(&json, NULL, JSON_PADDED);
		json_put_string(&json, "finding", s->findings[i].what);
		json_put_string(&json, "fix", s->findings[i].fix);
		json_close(&json);
	}
	json_close_all(&json);
}

void status_print_text(const struct status *s)
{
	if (!s->readable)
		return;
	print_page_text(s);
	for (size_t i = 0; i < s->count; i++)
		printf("finding:      %s\nfix:          %s\n",
		       s->findings[i].what, s->findings[i].fix);
}
