// SPDX-License-Identifier: GPL-2.0-only
/*
 * exact [MONOTONIC BOOTTIME [shim]]: read the served page in every way, and hold
 * each read to two system calls, with no tolerance. The numbers are the seconds
 * that our time namespace adds. With "shim", hold libc's raw clock to them too.
 *
 * Standard input is a file that grows. For each new line, this makes some more
 * reads and prints the line and a verdict. It ends after the line "end".
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kselftest/lib/check.h"

#define ROUNDS 5
#define PAUSE_US 5000

static const struct rawclock *page;
static int64_t offsets[RAWCLOCK_TAI + 1];
static bool has_shim;
static long wrong;

static uint64_t host_ns(int domain)
{
	struct timespec now;

	syscall(SYS_clock_gettime, posix_clocks[domain], &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec - offsets[domain];
}

/* Each of these returns 0 for a failure, which is outside every bracket. */
static uint64_t by_gettime(int domain)
{
	uint64_t ns;

	return rawclock_gettime(page, domain, &ns) ? 0 : ns;
}

static uint64_t by_snapshot(int domain)
{
	struct rawclock_snapshot now;
	struct rawclock_line line;

	if (rawclock_snapshot_fresh(page, &now, &line) ||
	    now.generation != line.generation ||
	    rawclock_line_to_ns(&line, now.cycles) != now.ns[RAWCLOCK_RAW])
		return 0;
	return now.ns[domain];
}

static uint64_t by_now(int domain)
{
	return rawclock_now(page);
}

static uint64_t by_relaxed(int domain)
{
	return rawclock_now_relaxed(page);
}

/* As a tracer does, keep a line for as long as values come with its generation. */
static uint64_t by_counter(int domain)
{
	static struct rawclock_line line;
	uint64_t cycles, generation;

	while (!rawclock_counter(page, &cycles, &generation)) {
		if (generation == line.generation)
			return rawclock_line_to_ns(&line, cycles);
		if (rawclock_line_get(page, &line))
			break;
	}
	return 0;
}

static uint64_t by_libc(int domain)
{
	return kernel_ns(CLOCK_MONOTONIC_RAW);
}

static void hold(uint64_t (*read)(int domain), const char *how, int domain)
{
	uint64_t before = host_ns(domain), ours = read(domain);
	uint64_t after = host_ns(domain);

	/* Across a step back of the wall clock, a read is on one side of it. */
	if (before <= after ? before <= ours && ours <= after :
			      ours >= before || (ours && ours <= after))
		return;
	if (wrong++ < 5)
		warnx("%s by %s: %" PRIu64 " is outside %" PRIu64 "..%" PRIu64,
		      domain_names[domain], how, ours, before, after);
}

static void read_for_a_while(void)
{
	for (int round = 0; round < ROUNDS; round++) {
		for (int domain = 0; domain <= RAWCLOCK_TAI; domain++) {
			hold(by_gettime, "gettime", domain);
			hold(by_snapshot, "a snapshot", domain);
		}
		hold(by_now, "now", RAWCLOCK_RAW);
		hold(by_relaxed, "a relaxed read", RAWCLOCK_RAW);
		hold(by_counter, "the counter", RAWCLOCK_RAW);
		if (has_shim)
			hold(by_libc, "the shim", RAWCLOCK_RAW);
	}
}

int main(int argc, char **argv)
{
	char line[128] = "";

	if (argc > 2) {
		offsets[RAWCLOCK_RAW] =
			strtol(argv[1], NULL, 10) * NSEC_PER_SEC;
		offsets[RAWCLOCK_MONOTONIC] = offsets[RAWCLOCK_RAW];
		offsets[RAWCLOCK_BOOTTIME] =
			strtol(argv[2], NULL, 10) * NSEC_PER_SEC;
	}
	has_shim = argc > 3;
	page = open_clock(NULL);
	if (!page)
		return 1;
	setvbuf(stdout, NULL, _IOLBF, 0);
	while (strcmp(line, "end") != 0) {
		bool asked = fgets(line, sizeof(line), stdin);

		clearerr(stdin);
		read_for_a_while();
		line[strcspn(line, "\n")] = '\0';
		if (asked)
			printf("%s: %s %s\n", line, wrong ? "wrong" : "exact",
			       rawclock_source(page) ==
					       RAWCLOCK_SOURCE_COUNTER ?
				       "counter" :
				       "syscall");
		else
			usleep(PAUSE_US);
	}
	return !!wrong;
}
