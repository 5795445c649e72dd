// SPDX-License-Identifier: GPL-2.0-only
/* A reader of the served page at $RAWCLOCK_PATH, for the suites in this folder. */
#include <err.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "kselftest/lib/check.h"
#include "kselftest/lib/frozen.h"
#include "kselftest/lib/sandbox.h"

#define FAULTS 200

static struct rawclock *page;
static const char *argument;

/* So many raw reads, each between two of the kernel's. */
static bool exact(void)
{
	return now_is_bracketed(page, CLOCK_MONOTONIC_RAW,
				strtol(argument, NULL, 10)) &&
	       snapshots_are_on_line(page) && snapshots_have_no_skew(page);
}

/* The vDSO and the library get one and the same counter value. */
static bool frozen(void)
{
	struct frozen_pair pair;

	if (lacks_counter_trap(page)) {
		puts(lacks_counter_trap(page));
		return true;
	}
	for (int equal = 0; equal < 200;) {
		uint64_t tick = kernel_ns(CLOCK_MONOTONIC_COARSE);

		if (!frozen_read(page, RAWCLOCK_RAW, &pair))
			return false;
		/* The vDSO raises a value from before the latest tick to it. */
		if (tick != kernel_ns(CLOCK_MONOTONIC_COARSE))
			continue;
		if (!in_order("raw", pair.kernel, pair.ours, pair.kernel))
			return false;
		equal++;
	}
	return true;
}

static bool sealed(void)
{
	return needs_no_syscall(read_raw_every_way, page);
}

/*
 * Monotonic may be off by the dither for as long as its snapshot is old. Only a
 * time service's change of frequency could add to that, and it is an event.
 */
static bool slewed(void)
{
	struct rawclock_snapshot first, later;
	struct rawclock_line line;
	uint64_t before, ours, after, slack;

	for (int domain = RAWCLOCK_MONOTONIC; domain <= RAWCLOCK_TAI;) {
		if (rawclock_line_get(page, &line) ||
		    rawclock_snapshot_latest(page, &first))
			return fail("no snapshot");
		before = kernel_ns(posix_clocks[domain]);
		if (rawclock_gettime(page, domain, &ours))
			return fail("cannot read %s", domain_names[domain]);
		after = kernel_ns(posix_clocks[domain]);
		wait_for_ticks(page, 2);
		rawclock_snapshot_latest(page, &later);
		if (later.events != first.events)
			continue;
		slack = ((later.cycles - first.cycles) >> line.shift) + 2;
		if (!in_order(domain_names[domain++], before - slack, ours,
			      after + slack))
			return false;
	}
	return true;
}

/* Print each change between times and an error, until a line of input comes. */
static bool watch(void)
{
	struct pollfd input = { .events = POLLIN };
	uint64_t reads = 0, wrong = 0, generations = 0, generation = 0;
	int state = -1;

	while (!poll(&input, 1, 1)) {
		for (int i = 0; i < 100; i++) {
			uint64_t before = kernel_ns(CLOCK_MONOTONIC_RAW);
			uint64_t ours = rawclock_now(page);
			int error = ours ? 0 : errno;
			uint64_t after = kernel_ns(CLOCK_MONOTONIC_RAW);

			reads += !error;
			wrong += !error && (ours < before || ours > after);
			if (error != state)
				printf("%s %" PRIu64 "\n",
				       error ? strerrorname_np(error) : "times",
				       before);
			state = error;
		}
		generations += generation != live_page(page)->line.generation;
		generation = live_page(page)->line.generation;
	}
	printf("reads %" PRIu64 " wrong %" PRIu64 " generations %" PRIu64 "\n",
	       reads, wrong, generations);
	return true;
}

static uint64_t offset_in(const struct rawclock_snapshot *snapshot, int domain)
{
	return snapshot->ns[domain] - snapshot->ns[RAWCLOCK_MONOTONIC];
}

/* A scheduler clock of ours, between two of the module's, within both bounds. */
static bool sched_agrees(const struct rawclock *module, int domain)
{
	struct rawclock_info ours, theirs;
	uint64_t before, ns, after, slack;

	if (rawclock_info(page, &ours) || rawclock_info(module, &theirs) ||
	    rawclock_gettime(module, domain, &before) ||
	    rawclock_gettime(page, domain, &ns) ||
	    rawclock_gettime(module, domain, &after))
		return fail("cannot read %s", domain_names[domain]);
	slack = ours.sched_error;
	if (theirs.sched_error != RAWCLOCK_UNBOUNDED)
		slack += theirs.sched_error;
	return in_order(domain_names[domain], before - slack, ns,
			after + slack);
}

/* The module's page, whose path is the argument, says the same to the last bit. */
static bool twin(void)
{
	const struct rawclock *module = open_clock(argument);
	struct rawclock_snapshot ours, theirs;
	struct rawclock_page_line a, b;

	if (!module || rawclock_snapshot_fresh(page, &ours, NULL) ||
	    rawclock_snapshot_fresh(module, &theirs, NULL))
		return fail("no snapshot");
	a = live_page(page)->line;
	b = live_page(module)->line;
	if (memcmp(&a.fold, &b.fold, sizeof(a.fold)) != 0 || a.mult != b.mult ||
	    a.shift != b.shift || strcmp(a.name, b.name) != 0 ||
	    RAWCLOCK_MODE_COUNTER(a.mode) != RAWCLOCK_MODE_COUNTER(b.mode))
		return fail("the lines on %s and on %s differ", a.name, b.name);
	for (int domain = RAWCLOCK_BOOTTIME; domain <= RAWCLOCK_TAI; domain++)
		if (offset_in(&ours, domain) != offset_in(&theirs, domain))
			return fail("%s differs", domain_names[domain]);
	return true;
}

static bool sched(void)
{
	const struct rawclock *module = open_clock(argument);

	for (int i = 0; module && i < 20; i++) {
		usleep(17000);
		if (!sched_agrees(module, RAWCLOCK_PERF) ||
		    !sched_agrees(module, RAWCLOCK_FTRACE))
			return false;
	}
	return module;
}

/* For `perf record`: print an address, and the raw times around its page fault. */
static bool faults(void)
{
	size_t size = getpagesize();

	for (int i = 0; i < FAULTS; i++) {
		volatile char *bait = mmap(NULL, size, PROT_READ,
					   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		uint64_t before, after;

		usleep(2000);
		before = kernel_ns(CLOCK_MONOTONIC_RAW);
		(void)bait[1];
		after = kernel_ns(CLOCK_MONOTONIC_RAW);
		printf("%lx %" PRIu64 " %" PRIu64 "\n", (uintptr_t)&bait[1],
		       before, after);
	}
	return true;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		bool (*run)(void);
	} verbs[] = {
		{ "exact", exact },   { "frozen", frozen },
		{ "sealed", sealed }, { "slewed", slewed },
		{ "watch", watch },   { "twin", twin },
		{ "sched", sched },   { "faults", faults },
	};

	setvbuf(stdout, NULL, _IOLBF, 0);
	for (size_t i = 0; argc > 1 && i < sizeof(verbs) / sizeof(*verbs);
	     i++) {
		if (strcmp(argv[1], verbs[i].name) != 0)
			continue;
		argument = argv[2];
		if (verbs[i].run != faults)
			page = open_clock(NULL);
		return !((page || verbs[i].run == faults) && verbs[i].run());
	}
	errx(2, "usage: client VERB [ARGUMENT]");
}
