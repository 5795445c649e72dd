// SPDX-License-Identifier: GPL-2.0-only
/* Run one stress test, by name and at a given size. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stress.h"

const char *const doors[DOORS] = { RAWCLOCK_DEV_PATH, RAWCLOCK_FS_PATH };

/* One of the three functions is set. */
static const struct test {
	const char *name;
	bool (*loads_module)(long count);
	bool (*under_readers)(long count);
	bool (*for_door)(const char *door, long count);
} tests[] = {
	{ "reload", .loads_module = stress_reload },
	{ "failed-load", .loads_module = stress_failed_load },
	{ "failed-use", .loads_module = stress_failed_use },
	{ "passed", .loads_module = stress_passed },
	{ "switches", .under_readers = stress_switches },
	{ "steps", .under_readers = stress_steps },
	{ "leaps", .under_readers = stress_leaps },
	{ "hotplugs", .under_readers = stress_hotplugs },
	{ "suspends", .under_readers = stress_suspends },
	{ "soak", .under_readers = stress_soak },
	{ "crowd", .for_door = stress_crowd },
	{ "killed", .for_door = stress_killed },
	{ "odd-reads", .for_door = stress_odd_reads },
	{ "odd-mappings", .for_door = stress_odd_mappings },
	{ "hammer", .for_door = stress_hammer },
};

static bool start_readers(const char *door)
{
	struct rawclock *clock = rawclock_open(door, 0);

	return clock ? readers_start(clock) : fail("cannot open %s: %m", door);
}

static bool run_under_readers(const struct test *test, long count)
{
	struct readers_tally tally;
	struct host host;
	bool passed;

	if (!host_save(&host) || !start_readers(doors[0]) ||
	    !start_readers(doors[1]))
		return false;
	passed = test->under_readers(count);
	passed &= readers_stop();
	tally = readers_tally();
	note("| %s: %" PRIu64 " reads, worst error %" PRIu64 " ns", test->name,
	     tally.reads, tally.worst_ns);
	return host_restore(&host) && passed;
}

static bool run(const struct test *test, long count)
{
	if (test->loads_module)
		return test->loads_module(count);
	if (!module_reload("") || !mount_rawclockfs())
		return false;
	if (test->under_readers)
		return run_under_readers(test, count);
	for (int i = 0; i < DOORS; i++)
		if (!test->for_door(doors[i], count))
			return fail("through %s", doors[i]);
	return true;
}

static int print_help(FILE *to, int status)
{
	fputs("usage: stress TEST COUNT\n\n"
	      "For a guest only: it changes clocks and reloads $RAWCLOCK_KO.\n"
	      "TEST is one of:",
	      to);
	for (size_t i = 0; i < ARRAY_SIZE(tests); i++)
		fprintf(to, " %s", tests[i].name);
	fputc('\n', to);
	return status;
}

int main(int argc, char **argv)
{
	long count;
	char *end;

	if (argc == 2 && !strcmp(argv[1], "--help"))
		return print_help(stdout, 0);
	if (argc != 3)
		return print_help(stderr, 2);
	errno = 0;
	count = strtol(argv[2], &end, 10);
	if (errno || *end || count < 1)
		return print_help(stderr, 2);

	for (size_t i = 0; i < ARRAY_SIZE(tests); i++) {
		if (strcmp(argv[1], tests[i].name))
			continue;
		if (lacks_consent())
			return !fail("%s: %s", argv[1], lacks_consent());
		return !run(&tests[i], count);
	}
	return print_help(stderr, 2);
}
