// SPDX-License-Identifier: GPL-2.0-only
/* Disturbances of the kernel's clocks, many of each, and the soak that mixes them. */
#include <stdlib.h>
#include <string.h>
#include <sys/timex.h>
#include <unistd.h>

#include "kselftest/lib/frozen.h"
#include "stress.h"

#define SECONDS_PER_DAY 86400
#define LEAP_NOTICE_SECONDS 3
#define SOAK_REPORT_SECONDS 60

static const struct rawclock *our_clock(void)
{
	static struct rawclock *clock;

	if (!clock)
		clock = rawclock_open(RAWCLOCK_DEV_PATH, 0);
	if (!clock)
		exit(!fail("cannot open the clock: %m"));
	return clock;
}

static struct rawclock_snapshot fresh(void)
{
	struct rawclock_snapshot snapshot;
	int err = rawclock_snapshot_fresh(our_clock(), &snapshot, NULL);

	if (err)
		exit(!fail("no snapshot: %s", rawclock_strerror(err)));
	return snapshot;
}

/* A module that has given up asks the kernel, and would pass every bracket. */
static bool counted(const struct rawclock_snapshot *before, bool broken)
{
	struct rawclock_snapshot after = fresh();

	if (after.flags & RAWCLOCK_SNAPSHOT_INEXACT)
		return fail("the module has given up");
	if (after.steps == before->steps)
		return fail("the step count has not moved");
	if ((after.generation != before->generation) != broken)
		return fail("the generation has %s moved",
			    broken ? "not" : "wrongly");
	return fresh_is_bracketed(our_clock());
}

static bool switch_to(const char *name)
{
	struct rawclock_snapshot before = fresh();

	return !strcmp(name, clocksource_current().name) ||
	       (clocksource_select(name) && counted(&before, true));
}

/* To any other clocksource, so that every ordered pair of them occurs. */
static bool switch_once(void)
{
	struct clocksource list[MAX_CLOCKSOURCES];
	int count = clocksource_list(list);
	const char *name;

	if (count < 2)
		return fail("there is only one clocksource");
	do {
		name = list[random() % count].name;
	} while (!strcmp(name, clocksource_current().name));
	return switch_to(name);
}

/* Forth and back in turn, so that the date stays within reach. */
static bool step_once(void)
{
	struct rawclock_snapshot before = fresh();
	static int ahead;
	int seconds = ahead ? -ahead : 1 + (int)(random() % SECONDS_PER_DAY);

	ahead += seconds;
	return step_wall_clock(seconds) && counted(&before, false);
}

static bool set_status(int status)
{
	struct timex timex = { .modes = ADJ_STATUS, .status = status };

	return adjtimex(&timex) >= 0 || fail("adjtimex: %m");
}

static bool leave_leap_state(void)
{
	struct timex timex = { .modes = ADJ_STATUS | ADJ_MAXERROR };
	uint64_t deadline = 0;

	while (adjtimex(&timex) != TIME_OK)
		if (!keep_waiting(&deadline))
			return fail("NTP stays in its leap state");
	return true;
}

/* The kernel needs a second's notice, so start again if this machine stalls. */
static bool announce_leap(int status, struct rawclock_snapshot *before)
{
	struct timespec start = { 0 };

	do {
		start.tv_sec =
			(time(NULL) / SECONDS_PER_DAY + 2) * SECONDS_PER_DAY;
		start.tv_sec -= LEAP_NOTICE_SECONDS;
		if (clock_settime(CLOCK_REALTIME, &start))
			return fail("clock_settime: %m");
		*before = fresh();
		if (!set_status(status))
			return false;
	} while (time(NULL) != start.tv_sec);
	return true;
}

static int64_t offset_in(const struct rawclock_snapshot *snapshot,
			 enum rawclock_domain domain)
{
	return (int64_t)(snapshot->ns[domain] -
			 snapshot->ns[RAWCLOCK_MONOTONIC]);
}

/* An inserted and a deleted second in turn. */
static bool leap_once(void)
{
	struct rawclock_snapshot before, after;
	static bool insert;
	int64_t moved;

	insert = !insert;
	if (!announce_leap(insert ? STA_INS : STA_DEL, &before))
		return false;
	do {
		after = fresh();
	} while (after.steps == before.steps &&
		 !rawclock_wait(our_clock(), after.events, PATIENCE_MS));

	moved = offset_in(&after, RAWCLOCK_REALTIME) -
		offset_in(&before, RAWCLOCK_REALTIME);
	if (moved != (insert ? -NSEC_PER_SEC : NSEC_PER_SEC))
		return fail("a leap moves realtime by %" PRId64 " ns", moved);
	if (offset_in(&after, RAWCLOCK_TAI) != offset_in(&before, RAWCLOCK_TAI))
		return fail("a leap moves TAI");
	return counted(&before, false) && snapshots_have_no_skew(our_clock()) &&
	       leave_leap_state();
}

static bool hotplug_once(void)
{
	int cpu = cpu_removable();

	if (cpu < 0)
		return fail("no CPU can go offline");
	return cpu_set_online(cpu, false) && readers_pass(0) && step_once() &&
	       cpu_set_online(cpu, true);
}

static bool suspend_once(void)
{
	struct rawclock_snapshot before = fresh();
	struct host host = { 0 };

	return host_suspend(&host, "+5") && counted(&before, true) &&
	       readers_pass(0);
}

static bool slew_once(void)
{
	return set_frequency_ppm((int)(random() % 1001) - 500);
}

/* After every @batch, each reader must get on. */
static bool repeat(bool (*disturb)(void), long count, long batch)
{
	for (long i = 1; i <= count; i++) {
		if (!disturb() || (i % batch == 0 && !readers_pass(0)))
			return fail("in round %ld", i);
		progress(i, count);
	}
	return equals_frozen_vdso(our_clock(), 10);
}

bool stress_switches(long count)
{
	struct clocksource home = clocksource_current();

	/* Only a counter that userspace reads can show an error of 1 ns. */
	return repeat(switch_once, count, 1) && switch_to(home.name) &&
	       equals_frozen_vdso(our_clock(), 10);
}

bool stress_steps(long count)
{
	return repeat(step_once, count, 20);
}

bool stress_leaps(long count)
{
	return repeat(leap_once, count, 1);
}

bool stress_hotplugs(long count)
{
	return repeat(hotplug_once, count, 1);
}

bool stress_suspends(long count)
{
	return repeat(suspend_once, count, 1);
}

static bool excursion_once(void)
{
	struct clocksource home = clocksource_current();

	return switch_once() && step_once() && readers_pass(10) &&
	       switch_to(home.name);
}

static struct {
	const char *name;
	bool (*once)(void);
	long period;
	long done;
} mix[] = {
	{ "frequency changes", slew_once, .period = 2 },
	{ "steps", step_once, .period = 3 },
	{ "clocksource round trips", excursion_once, .period = 11 },
	{ "hotplugs", hotplug_once, .period = 101 },
	{ "leap seconds", leap_once, .period = 503 },
	{ "suspends", suspend_once, .period = 701 },
};

/* The first round has one of each, however short the soak. */
static bool soak_round(long round)
{
	for (size_t i = 0; i < ARRAY_SIZE(mix); i++) {
		if (round % mix[i].period)
			continue;
		if (!mix[i].once())
			return fail("after %ld %s", mix[i].done, mix[i].name);
		mix[i].done++;
	}
	usleep(100000);
	return readers_pass(0) && equals_frozen_vdso(our_clock(), 1);
}

bool stress_soak(long seconds)
{
	uint64_t start = kernel_ns(CLOCK_BOOTTIME);
	long elapsed = 0, reported = 0;

	for (long round = 0; elapsed < seconds; round++) {
		if (!soak_round(round))
			return fail("after %ld s", elapsed);
		elapsed = (long)((kernel_ns(CLOCK_BOOTTIME) - start) /
				 NSEC_PER_SEC);
		if (elapsed >= reported + SOAK_REPORT_SECONDS) {
			note("| %ld of %ld s", elapsed, seconds);
			reported = elapsed;
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(mix); i++)
		note("| %ld %s", mix[i].done, mix[i].name);
	return true;
}
