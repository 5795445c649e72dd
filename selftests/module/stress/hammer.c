// SPDX-License-Identifier: GPL-2.0-only
/*
 * Unprivileged readers and pollers cannot hold up timekeeping or fill the log.
 *
 * Delays mean nothing under emulation, so this asks lockdep instead: their
 * calls never take the timekeeper's lock, and an update takes no lock that they
 * could hold.
 */
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "stress.h"

#define HAMMERS 4
#define TIMEKEEPER_LOCK "timekeeper_lock"

/* What the kernel holds as it calls the module, and the module's own seqcount. */
#define TIMEKEEPER_SEQ "tk_core.seq.seqcount"
#define MODULE_SEQ "writer_seq"

/* A tick takes this lock once, and then the timekeeper's once. */
#define TICK_LOCK "jiffies_lock"
/* Ticks that are under way as the counting starts. */
#define MAX_UNCOUNTED_TICKS 8

/* What the kernel may say once by itself, such as "hrtimer: interrupt took". */
#define MAX_STRAY_LINES 3

static bool hammer(const char *door, long calls, atomic_long *made)
{
	struct pollfd pollfd = { .events = POLLIN };
	const struct timespec instant = { .tv_nsec = 1 };
	struct rawclock_page copy;

	if (!become_nobody())
		return false;
	pollfd.fd = open(door, O_RDONLY);
	for (long i = 0; i < calls; i++, ++*made) {
		if (pread(pollfd.fd, &copy, sizeof(copy), 0) != sizeof(copy) ||
		    ppoll(&pollfd, 1, &instant, NULL) < 0)
			return fail("a call fails: %m");
		if (i % 64)
			continue;
		/* Errors are where a driver is most tempted to log. */
		if (visit_path(door) != VISIT_DONE || open(door, O_RDWR) >= 0 ||
		    pread(pollfd.fd, (void *)live_page, 1, 0) >= 0)
			return fail("a visit fails, or a bad call does not");
	}
	return true;
}

static bool run_hammers(const char *door, long calls)
{
	atomic_long *made = shared_alloc(sizeof(*made));
	pid_t pids[HAMMERS];
	bool passed = true;

	for (int i = 0; i < HAMMERS; i++) {
		pids[i] = fork();
		if (!pids[i])
			_exit(!hammer(door, calls / HAMMERS, made));
	}
	if (!wait_for_count(made, calls / HAMMERS * HAMMERS))
		return false;
	for (int i = 0; i < HAMMERS; i++)
		passed &= !wait_for_child(pids[i]);
	return passed;
}

/* The eighth column of a class's line counts its acquisitions. */
static long acquisitions(const char *class)
{
	FILE *stats = fopen("/proc/lock_stat", "r");
	char line[1024], *field = NULL, *rest;

	while (stats && !field && fgets(line, sizeof(line), stats)) {
		field = strtok_r(line, " :", &rest);
		if (!field || strcmp(field, class))
			field = NULL;
	}
	if (stats)
		fclose(stats);
	for (int column = 0; field && column < 8; column++)
		field = strtok_r(NULL, " ", &rest);
	return field ? strtol(field, NULL, 10) : -1;
}

static bool leaves_lock_alone(const char *door, long calls)
{
	long taken, ticks;

	if (!write_text("/proc/lock_stat", "0") ||
	    !write_text("/proc/sys/kernel/lock_stat", "1") ||
	    !run_hammers(door, calls) ||
	    !write_text("/proc/sys/kernel/lock_stat", "0"))
		return false;
	ticks = acquisitions(TICK_LOCK);
	taken = acquisitions(TIMEKEEPER_LOCK);
	note("| hammer %s: %ld reads and polls, %ld ticks, the timekeeper's lock taken %ld times",
	     door, calls, ticks, taken);
	return (taken > 0 && taken <= ticks + MAX_UNCOUNTED_TICKS) ||
	       fail("ticks do not explain that");
}

/*
 * In /proc/lockdep a class's line ends in ": NAME", and a line " -> [KEY] NAME"
 * follows for each class that has been taken right inside it. A seqcount's
 * writer never waits, so that of the module is the one class allowed.
 */
static bool update_takes_no_lock(void)
{
	FILE *graph = fopen("/proc/lockdep", "r");
	bool inside = false, seen = false, alone = true;
	char line[1024];

	while (graph && fgets(line, sizeof(line), graph)) {
		const char *name = strrchr(line, ' ') ?: line;

		if (strncmp(line, " -> ", 4))
			inside = !strcmp(name, " " TIMEKEEPER_SEQ "\n") ||
				 !strcmp(name, " " MODULE_SEQ "\n");
		else if (inside && !strcmp(name, " " MODULE_SEQ "\n"))
			seen = true;
		else if (inside)
			alone = fail("an update takes%.*s",
				     (int)strcspn(name, "\n"), name);
	}
	if (graph)
		fclose(graph);
	return alone && (seen || fail("lockdep has not seen " MODULE_SEQ));
}

bool stress_hammer(const char *door, long calls)
{
	struct rawclock *clock = rawclock_open(door, 0);
	int log = log_open();
	uint64_t events;
	long lines;

	/* A step goes through the rarer half of an update as well. */
	if (!clock || !step_wall_clock(0) || !wait_for_ticks(clock, 10))
		return fail("cannot set up");
	log_count(log, "");
	events = live_page(clock)->snapshot.events;
	if (!leaves_lock_alone(door, calls) || !update_takes_no_lock())
		return false;
	if (live_page(clock)->snapshot.events != events)
		return fail("the readers cause events");
	lines = log_count(log, "");
	return lines <= MAX_STRAY_LINES ||
	       fail("the kernel logs %ld lines", lines);
}
