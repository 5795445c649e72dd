// SPDX-License-Identifier: MIT
/* rawclock status: the state of the page, for people or as JSON. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/domain.h"
#include "common/json-writer.h"
#include "command.h"

static const char help[] =
	"Usage: rawclock status [--json]\n"
	"Show where the time comes from, and each clock's offset from raw.\n"
	"On trouble, show the finding and the fix.\n"
	"\n"
	"  --json   print one JSON object\n"
	"\n"
	"Exit status: 0 if the page can be read, even with a finding; else 1.\n";

struct status {
	struct rawclock_info info;
	struct rawclock_line line;
	struct rawclock_snapshot snapshot;
	enum rawclock_source source;
	bool has_clock; /* the line and the snapshot are valid */
	char id[2 * sizeof(((struct rawclock_info *)0)->id) + 1];
	struct finding findings[2];
	size_t count;
};

static const struct {
	const char *name, *meaning;
} sources[] = {
	[RAWCLOCK_SOURCE_COUNTER] = { "counter", "ready: no system call" },
	[RAWCLOCK_SOURCE_SYSCALL] = { "syscall", "not ready: a system call" },
	[RAWCLOCK_SOURCE_ALIAS] = { "alias", "disabled: CLOCK_MONOTONIC" },
	[RAWCLOCK_SOURCE_SYSTEM] = { "system", "no page: the local clock" },
	[RAWCLOCK_SOURCE_SAVED] = { "saved", "a copy of a page" },
};

static const char *counter_name(uint32_t counter)
{
	static const char *const names[] = {
		[RAWCLOCK_COUNTER_NONE] = "none",
		[RAWCLOCK_COUNTER_TSC] = "tsc",
		[RAWCLOCK_COUNTER_PVCLOCK] = "pvclock",
		[RAWCLOCK_COUNTER_HVCLOCK] = "hvclock",
		[RAWCLOCK_COUNTER_CNTVCT] = "cntvct",
	};

	return counter < ARRAY_SIZE(names) ? names[counter] : "unknown";
}

static bool find_slow_raw(const struct status *s, struct finding *why)
{
	const char *reason = rawclock_reason_text(s->info.reason);
	const char *fix = fix_for_reason(s->info.reason);

	if (s->source != RAWCLOCK_SOURCE_SYSCALL)
		return false;
	if (s->info.flags & RAWCLOCK_INFO_WITHDRAWN) {
		reason = "the hypervisor has withdrawn its clock page";
		fix = "wait for a migration to end; if it lasts, move the VM to a host with a stable TSC";
	} else if (s->info.reason == RAWCLOCK_REASON_NONE) {
		reason = "this command does not know the counter";
	}
	return found(why, fix,
		     "%s (%s), so times are right but each costs a system call",
		     reason, s->info.clocksource);
}

static bool sched_is_ready(const struct status *s)
{
	return s->info.flags & RAWCLOCK_INFO_SCHED_READY;
}

static bool is_served(const struct status *s)
{
	return s->info.flags & RAWCLOCK_INFO_SERVED;
}

static bool is_absent(const struct status *s, enum rawclock_domain domain)
{
	if (domain == RAWCLOCK_PERF)
		return s->snapshot.flags & RAWCLOCK_SNAPSHOT_NO_PERF;
	return domain == RAWCLOCK_FTRACE &&
	       s->snapshot.flags & RAWCLOCK_SNAPSHOT_NO_FTRACE;
}

static bool has_sched(const struct status *s)
{
	return !is_absent(s, RAWCLOCK_PERF) || !is_absent(s, RAWCLOCK_FTRACE);
}

/* The bound of the perf and ftrace clocks, or of the one that is not absent. */
static uint32_t sched_error(const struct status *s)
{
	return is_absent(s, RAWCLOCK_PERF) != is_absent(s, RAWCLOCK_FTRACE) ?
		       s->snapshot.partial_error :
		       s->snapshot.sched_error;
}

static const char *sched_source(const struct status *s)
{
	if (sched_is_ready(s))
		return "counter";
	return is_served(s) ? "none" : "syscall";
}

static bool find_slow_sched(const struct status *s, struct finding *why)
{
	if (s->source != RAWCLOCK_SOURCE_COUNTER || sched_is_ready(s) ||
	    !has_sched(s))
		return false;
	return found(
		why,
		"record with 'perf record -k CLOCK_MONOTONIC_RAW' and ftrace's mono_raw clock",
		"the kernel's scheduler clock follows no formula, so the perf and ftrace clocks %s",
		is_served(s) ? "cannot be read" : "cost a system call");
}

static int read_clocks(const struct rawclock *clock, struct status *s)
{
	int err;

	if (s->info.state == RAWCLOCK_STATE_DISABLED)
		return 0;
	s->has_clock = true;
	if (s->source != RAWCLOCK_SOURCE_SAVED)
		return rawclock_snapshot_fresh(clock, &s->snapshot, &s->line);
	err = rawclock_line_get(clock, &s->line);
	return err ? err : rawclock_snapshot_latest(clock, &s->snapshot);
}

/* Returns false if the clocks cannot be read. The first finding says why. */
static bool gather(const struct rawclock *clock, struct status *s)
{
	int err;

	s->source = rawclock_source(clock);
	err = read_clocks(clock, s);
	if (err)
		return !found(s->findings, "mount the page again", "%s: %s",
			      s->info.path, rawclock_strerror(err));

	for (size_t i = 0; i < sizeof(s->info.id); i++)
		snprintf(s->id + 2 * i, 3, "%02x", s->info.id[i]);
	s->count = page_is_not_host(clock, s->findings) ||
		   find_slow_raw(s, s->findings);
	s->count += find_slow_sched(s, &s->findings[s->count]);
	return true;
}

static int64_t offset(const struct status *s, enum rawclock_domain domain)
{
	return (int64_t)(s->snapshot.ns[domain] - s->snapshot.ns[RAWCLOCK_RAW]);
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
	else
		printf("within %" PRIu32 " ns\n", sched_error(s));
}

static void print_offset_text(const struct status *s,
			      enum rawclock_domain domain)
{
	char text[SECONDS_SIZE];

	printf("  %-10s", domain_name(domain));
	if (is_absent(s, domain))
		printf("  absent: the publisher needs %s\n",
		       domain_permission(domain));
	else
		printf("%23s s\n", seconds(text, offset(s, domain)));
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
	printf("counter:      %s, %" PRIu64 " Hz\n",
	       counter_name(s->info.counter), s->line.frequency);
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
	json_put_string(json, "publisher", is_served(s) ? "serve" : "module");
	json_put_string(json, "id", s->id);
	json_put_string(json, "source", sources[s->source].name);
	if (!s->has_clock)
		return;
	json_put_string(json, "clocksource", s->info.clocksource);
	json_put_string(json, "counter", counter_name(s->info.counter));
	json_put_unsigned(json, "frequency_hz", s->line.frequency);
	/* This is a string because many JSON readers round 64-bit numbers. */
	snprintf(generation, sizeof(generation), "%016" PRIx64,
		 s->line.generation);
	json_put_string(json, "generation", generation);
	json_put_string(json, "sched_source", sched_source(s));
	if (sched_error(s) == RAWCLOCK_UNBOUNDED)
		json_put_null(json, "sched_error_ns");
	else
		json_put_unsigned(json, "sched_error_ns", sched_error(s));
	json_put_unsigned(json, "raw_ns", s->snapshot.ns[RAWCLOCK_RAW]);
	json_put_object(json, "offsets_ns", JSON_ROWS);
	for (int d = RAWCLOCK_RAW + 1; d < DOMAIN_COUNT; d++) {
		if (is_absent(s, d))
			json_put_null(json, domain_name(d));
		else
			json_put_signed(json, domain_name(d), offset(s, d));
	}
	json_close(json);
}

static void print_json(const struct status *s, bool readable)
{
	struct json_writer json = { .out = stdout, .indent = 2 };

	json_put_object(&json, NULL, JSON_ROWS);
	if (readable)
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

static void print_text(const struct status *s)
{
	print_page_text(s);
	for (size_t i = 0; i < s->count; i++)
		printf("finding:      %s\nfix:          %s\n",
		       s->findings[i].what, s->findings[i].fix);
}

int verb_status(int argc, char **argv)
{
	static const struct option options[] = { { "json", 0, 0, 'j' }, {} };
	struct status s = { .count = 1 };
	bool json = false, readable;
	struct rawclock *clock;

	while (cli_option(argc, argv, "", options, help) != -1)
		json = true;
	if (optind < argc)
		return cli_usage("unexpected argument '%s'", argv[optind]);

	clock = open_page(&s.info, s.findings);
	readable = clock && gather(clock, &s);
	if (json)
		print_json(&s, readable);
	else if (readable)
		print_text(&s);
	rawclock_close(clock);
	if (!readable)
		return cli_fail("%s; %s", s.findings->what, s.findings->fix);
	return EXIT_SUCCESS;
}
