// SPDX-License-Identifier: MIT
/* rawclock status: look at the page, and find what is wrong with it. */
#include <stdio.h>
#include <stdlib.h>

#include "status.h"

static const char help[] =
	"Usage: rawclock status [--json | --prometheus]\n"
	"Show where the time comes from, and each clock's offset from raw.\n"
	"On trouble, show the finding and the fix.\n"
	"\n"
	"  --json         print one JSON object\n"
	"  --prometheus   print metrics in Prometheus's text format\n"
	"\n"
	"Exit status: 0 if the page can be read and has a publisher, even with a\n"
	"finding; else 1.\n";

static bool find_slow_raw(const struct status *s, struct finding *why)
{
	const char *reason = rawclock_reason_text(s->info.reason);
	const char *fix = fix_for_reason(s->info.reason);

	if (is_served(s) && s->info.reason)
		return found(
			why, fix,
			"%s (%s), so sandboxes such as gVisor get no time, and here each read costs a system call",
			reason, s->info.clocksource);
	if (s->source != RAWCLOCK_SOURCE_SYSCALL)
		return false;
	if (s->info.flags & RAWCLOCK_INFO_FOREIGN_COUNTER) {
		reason = "this sandbox's counter is not the host's";
		fix = USE_HOST_COUNTER;
	} else if (s->info.flags & RAWCLOCK_INFO_WITHDRAWN) {
		reason = "the hypervisor has withdrawn its clock page";
		fix = "wait for a migration to end; if it lasts, move the VM to a host with a stable TSC";
	} else if (s->info.reason == RAWCLOCK_REASON_NONE) {
		reason = "this command does not know the counter";
	}
	return found(why, fix,
		     "%s (%s), so times are right but each costs a system call",
		     reason, s->info.clocksource);
}

static bool has_sched(const struct status *s)
{
	return !is_absent(s, RAWCLOCK_PERF) || !is_absent(s, RAWCLOCK_FTRACE);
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

	if (publisher_has_stopped(&s->info, s->findings))
		return false;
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
	s->count += served_page_is_abandoned(&s->info, &s->findings[s->count]);
	return true;
}

int verb_status(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "prometheus", no_argument, NULL, 'p' },
		{ 0 },
	};
	struct status s = { .count = 1 };
	struct rawclock *clock;
	int option, form = 0;

	while ((option = cli_option(argc, argv, "", options, help)) != -1) {
		if (form && form != option)
			return cli_usage(
				"choose either --json or --prometheus");
		form = option;
	}
	if (optind < argc)
		return cli_usage("unexpected argument '%s'", argv[optind]);

	clock = open_page(&s.info, s.findings);
	s.readable = clock && gather(clock, &s);
	if (form == 'j')
		status_print_json(&s);
	else if (form == 'p')
		status_print_metrics(&s);
	else
		status_print_text(&s);
	rawclock_close(clock);
	if (!s.readable)
		return cli_fail("%s; %s", s.findings->what, s.findings->fix);
	return EXIT_SUCCESS;
}
