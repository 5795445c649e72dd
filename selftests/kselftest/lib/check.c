// SPDX-License-Identifier: GPL-2.0-only
/* Comparisons of our clocks with the kernel's. */
#include <errno.h>
#include <string.h>
#include <sys/timex.h>

#include "check.h"
#include "frozen.h"
#include "host.h"
#include "sandbox.h"

const char *const domain_names[] = {
	"raw", "monotonic", "boottime", "realtime", "tai", "perf", "ftrace",
};

const clockid_t posix_clocks[] = {
	CLOCK_MONOTONIC_RAW, CLOCK_MONOTONIC, CLOCK_BOOTTIME,
	CLOCK_REALTIME,	     CLOCK_TAI,
};

struct rawclock *open_clock(const char *path)
{
	struct rawclock *clock = rawclock_open(path, 0);
	char why[512];

	if (!clock)
		note("%s", rawclock_explain(path, errno, why, sizeof(why)));
	return clock;
}

const char *lacks_counter(const struct rawclock *clock)
{
	if (rawclock_source(clock) == RAWCLOCK_SOURCE_COUNTER)
		return NULL;
	return "userspace cannot read this clocksource";
}

bool wait_for_ticks(const struct rawclock *clock, int count)
{
	uint64_t deadline = 0;

	while (count--) {
		uint32_t seq = live_page(clock)->snapshot.seq;

		while (live_page(clock)->snapshot.seq - seq < 2)
			if (!keep_waiting(&deadline))
				return fail("the snapshot is not updated");
	}
	return true;
}

bool in_order(const char *what, uint64_t before, uint64_t ours, uint64_t after)
{
	if (before <= ours && ours <= after)
		return true;
	return fail("%s: %" PRIu64 " is %" PRId64 " ns outside %" PRIu64
		    "..%" PRIu64,
		    what, ours, ours < before ? ours - before : ours - after,
		    before, after);
}

bool now_is_bracketed(const struct rawclock *clock, clockid_t id, long tries)
{
	uint64_t after = kernel_ns(id);

	while (tries--) {
		uint64_t before = after, ours = rawclock_now(clock);

		after = kernel_ns(id);
		if (!in_order("rawclock_now", before, ours, after))
			return false;
	}
	return true;
}

static bool domain_is_bracketed(const struct rawclock *clock,
				enum rawclock_domain domain)
{
	uint64_t before = kernel_ns(posix_clocks[domain]), ours;
	int err = rawclock_gettime(clock, domain, &ours);
	uint64_t after = kernel_ns(posix_clocks[domain]);

	if (err)
		return fail("rawclock_gettime: %s", rawclock_strerror(err));
	return in_order(domain_names[domain], before, ours, after);
}

bool domains_are_bracketed(const struct rawclock *clock, long tries)
{
	while (tries--)
		for (int domain = 0; domain <= RAWCLOCK_TAI; domain++)
			if (!domain_is_bracketed(clock, domain))
				return false;
	return true;
}

bool fresh_is_bracketed(const struct rawclock *clock)
{
	struct rawclock_snapshot fresh;

	for (int domain = 0; domain <= RAWCLOCK_TAI; domain++) {
		uint64_t before = kernel_ns(posix_clocks[domain]);
		int err = rawclock_snapshot_fresh(clock, &fresh, NULL);
		uint64_t after = kernel_ns(posix_clocks[domain]);

		if (err)
			return fail("no snapshot: %s", rawclock_strerror(err));
		if (!in_order(domain_names[domain], before, fresh.ns[domain],
			      after))
			return false;
	}
	return true;
}

static bool is_on_line(const char *what, const struct rawclock_snapshot *snap,
		       const struct rawclock_line *line)
{
	uint64_t ns = rawclock_line_to_ns(line, snap->cycles);

	if (snap->generation != line->generation)
		return fail("%s and its line differ in generation", what);
	return in_order(what, ns, snap->ns[RAWCLOCK_RAW], ns);
}

bool snapshots_are_on_line(const struct rawclock *clock)
{
	struct rawclock_snapshot latest, fresh;
	struct rawclock_line line, fresh_line;

	do {
		if (rawclock_line_get(clock, &line) ||
		    rawclock_snapshot_latest(clock, &latest) ||
		    rawclock_snapshot_fresh(clock, &fresh, &fresh_line))
			return fail("cannot get the line and the snapshots");
	} while (fresh_line.generation != line.generation);

	return is_on_line("the latest snapshot", &latest, &line) &&
	       is_on_line("a fresh snapshot", &fresh, &fresh_line);
}

static bool has_no_skew(const struct rawclock_snapshot *snap)
{
	uint64_t real = snap->ns[RAWCLOCK_MONOTONIC] + wall_offset();
	struct timex timex = { 0 };
	uint64_t tai;

	if (adjtimex(&timex) < 0)
		return fail("adjtimex: %m");
	tai = real + timex.tai * NSEC_PER_SEC;
	return in_order("realtime", real, snap->ns[RAWCLOCK_REALTIME], real) &&
	       in_order("tai", tai, snap->ns[RAWCLOCK_TAI], tai);
}

bool snapshots_have_no_skew(const struct rawclock *clock)
{
	struct rawclock_snapshot latest, fresh;
	uint64_t slept;

	if (rawclock_snapshot_latest(clock, &latest) ||
	    rawclock_snapshot_fresh(clock, &fresh, NULL))
		return fail("cannot get the snapshots");

	/* The kernel does not show this offset, but skew would make it vary. */
	slept = latest.ns[RAWCLOCK_BOOTTIME] - latest.ns[RAWCLOCK_MONOTONIC];
	slept += fresh.ns[RAWCLOCK_MONOTONIC];
	return in_order("boottime", slept, fresh.ns[RAWCLOCK_BOOTTIME],
			slept) &&
	       has_no_skew(&latest) && has_no_skew(&fresh);
}

static uint32_t counter_of(const char *clocksource)
{
	if (!strcmp(clocksource, "tsc"))
		return RAWCLOCK_COUNTER_TSC;
	if (!strcmp(clocksource, "kvm-clock") || !strcmp(clocksource, "xen"))
		return RAWCLOCK_COUNTER_PVCLOCK;
	if (!strcmp(clocksource, "hyperv_clocksource_tsc_page"))
		return RAWCLOCK_COUNTER_HVCLOCK;
	if (!strcmp(clocksource, "arch_sys_counter"))
		return RAWCLOCK_COUNTER_CNTVCT;
	return RAWCLOCK_COUNTER_NONE;
}

/* Errata and hypervisors can close even a known counter to userspace. */
static int read_vdso(const struct rawclock *unused)
{
	return !kernel_ns(CLOCK_MONOTONIC_RAW);
}

bool counter_matches_clocksource(const struct rawclock *clock)
{
	bool ready = rawclock_source(clock) == RAWCLOCK_SOURCE_COUNTER;
	struct clocksource current = clocksource_current();
	bool readable = run_sealed(read_vdso, clock, -1) == SEALED_OK;
	struct rawclock_info info;

	if (rawclock_info(clock, &info))
		return fail("rawclock_info fails");
	if (strcmp(info.clocksource, current.name))
		return fail("the page names %s, the kernel %s",
			    info.clocksource, current.name);
	if (info.reason == RAWCLOCK_REASON_ENCRYPTED)
		readable = false;
	if (ready != readable)
		return fail("%s is %sready: %s", current.name,
			    ready ? "wrongly " : "not ",
			    rawclock_reason_text(info.reason));
	if (ready && info.counter != counter_of(current.name))
		return fail("%s has counter kind %u", current.name,
			    info.counter);
	if ((info.state == RAWCLOCK_STATE_READY) != !info.reason)
		return fail("state %u has reason %u", info.state, info.reason);
	return true;
}

bool clocks_are_exact(const struct rawclock *clock)
{
	/* In a guest, one read of an HPET can take a millisecond. */
	long tries = lacks_counter(clock) ? 50 : 5000;

	return counter_matches_clocksource(clock) &&
	       now_is_bracketed(clock, CLOCK_MONOTONIC_RAW, tries) &&
	       domains_are_bracketed(clock, tries / 5) &&
	       fresh_is_bracketed(clock) && snapshots_are_on_line(clock) &&
	       snapshots_have_no_skew(clock) && equals_frozen_vdso(clock, 10);
}
