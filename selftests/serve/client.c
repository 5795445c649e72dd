// SPDX-License-Identifier: GPL-2.0-only
/* A reader of the served page at $RAWCLOCK_PATH, for the suites in this folder. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kselftest/lib/check.h"
#include "kselftest/lib/frozen.h"
#include "kselftest/lib/sandbox.h"

#define FAULTS 200

static struct rawclock *page;
static const char *argument;

/* What the publisher has written, which the handle's own reads may not use. */
static const volatile struct rawclock_page *
file_of(const struct rawclock *clock)
{
	struct rawclock_info info;
	void *mapping;

	if (rawclock_info(clock, &info))
		errx(1, "the page has no state");
	mapping = mmap(NULL, sizeof(struct rawclock_page), PROT_READ,
		       MAP_SHARED, open(info.path, O_RDONLY), 0);
	if (mapping == MAP_FAILED)
		err(1, "%s", info.path);
	return mapping;
}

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

static bool posix(void)
{
	return domains_are_bracketed(
		page, argument ? strtol(argument, NULL, 10) : 20000);
}

/* The kernel's line has the generation and the anchor that the page gives it. */
static bool named(void)
{
	struct rawclock_page_line theirs = file_of(page)->line;
	struct rawclock_line ours;

	return !rawclock_line_get(page, &ours) &&
	       rawclock_line_is_current(page, &ours) &&
	       ours.generation == theirs.generation &&
	       ours.cycles == theirs.cycles &&
	       theirs.mode == file_of(page)->snapshot.mode && !(theirs.seq & 1);
}

static bool uncounted(void)
{
	uint8_t record[RAWCLOCK_LOG_SAMPLE_MAX];
	struct rawclock_log log = { 0 };
	struct rawclock_snapshot now;
	struct rawclock_line line;
	struct rawclock_info info;

	return !rawclock_snapshot_fresh(page, &now, &line) &&
	       !rawclock_info(page, &info) &&
	       now.flags & RAWCLOCK_SNAPSHOT_INEXACT &&
	       now.flags & RAWCLOCK_SNAPSHOT_NO_PERF &&
	       !rawclock_log_encode(&log, &info, &line, &now, record);
}

/* Whether raw is the host's, by the counter, given what our namespace adds. */
static bool undoes(uint64_t offset)
{
	uint64_t before = kernel_ns(CLOCK_MONOTONIC_RAW),
		 ours = rawclock_now(page);

	return in_order("raw", before - offset, ours,
			kernel_ns(CLOCK_MONOTONIC_RAW) - offset) &&
	       rawclock_source(page) == RAWCLOCK_SOURCE_COUNTER;
}

/* The kernel rearranges the vDSO's data under a handle that is open. */
static bool timens(void)
{
	int outside = open("/proc/self/ns/time", O_RDONLY), inside;

	if (unshare(CLONE_NEWTIME) ||
	    !write_text("/proc/self/timens_offsets", "monotonic 1000 0"))
		return fail("cannot make a time namespace");
	inside = open("/proc/self/ns/time_for_children", O_RDONLY);
	if (setns(inside, CLONE_NEWTIME) || !undoes(1000 * NSEC_PER_SEC))
		return fail("wrong after entering it");
	page = open_clock(NULL);
	if (!page || setns(outside, CLONE_NEWTIME) || !undoes(0))
		return fail("wrong after leaving it");
	return true;
}

/* Print each change between times and an error, until a line of input comes. */
static bool watch(void)
{
	struct pollfd input = { .events = POLLIN };
	uint64_t reads = 0, wrong = 0, generations = 0, generation = 0;
	const volatile struct rawclock_page *file = file_of(page);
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
		generations += generation != file->line.generation;
		generation = file->line.generation;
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
	slack = domain == RAWCLOCK_PERF ? ours.perf_error : ours.sched_error;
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

	if (!module || rawclock_snapshot_latest(page, &ours) ||
	    rawclock_snapshot_fresh(module, &theirs, NULL))
		return fail("no snapshot");
	a = file_of(page)->line;
	b = file_of(module)->line;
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

/* With no tolerance but the 1 ns that the page states. */
static bool sampled(void)
{
	struct perf_event_attr attr = { .size = sizeof(attr),
					.type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_PAGE_FAULTS,
					.sample_period = 1,
					.sample_type = PERF_SAMPLE_TIME };
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	size_t size = getpagesize();
	const volatile struct perf_event_mmap_page *ring =
		mmap(NULL, 2 * size, PROT_READ, MAP_SHARED, fd, 0);

	for (int i = 0; i < FAULTS && ring != MAP_FAILED; i++) {
		volatile char *bait = mmap(NULL, size, PROT_READ,
					   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		const volatile uint64_t *words =
			(const volatile void *)ring + size;
		uint64_t before, after, head, hardware[2], formula[2];

		hardware[0] = rawclock_arch_counter(1);
		if (rawclock_gettime(page, RAWCLOCK_PERF, &before))
			return fail("no perf clock");
		hardware[1] = rawclock_arch_counter(1);
		(void)*bait;
		head = ring->data_head;
		rawclock_gettime(page, RAWCLOCK_PERF, &after);
		for (int n = 0; n < 2; n++)
			formula[n] = ring->time_zero +
				     (uint64_t)((unsigned __int128)hardware[n] *
							ring->time_mult >>
						ring->time_shift);
		if (!in_order("perf's sample", before - 1,
			      words[(head - 1) % size / sizeof(*words)],
			      after + 1) ||
		    !in_order("perf's formula", formula[0], before, formula[1]))
			return false;
	}
	return ring != MAP_FAILED &&
	       file_of(page)->sched.perf.ns == ring->time_zero &&
	       file_of(page)->sched.perf.rate ==
		       (uint64_t)ring->time_mult << (32 - ring->time_shift);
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
		{ "sealed", sealed }, { "posix", posix },
		{ "named", named },   { "uncounted", uncounted },
		{ "timens", timens }, { "watch", watch },
		{ "twin", twin },     { "sched", sched },
		{ "faults", faults }, { "sampled", sampled },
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
