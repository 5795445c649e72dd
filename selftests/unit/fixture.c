// SPDX-License-Identifier: GPL-2.0-only
/* Saved pages, made without the module. */
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "calibrate.h"
#include "fixture.h"

#define GENERATION 0x4000000000001234ULL
#define SCHED_ERROR_NS 300

void fixture_set_mode(struct fixture *fixture, uint32_t mode)
{
	fixture->page->line.mode = mode;
	fixture->page->sched.mode = mode;
	fixture->page->snapshot.mode = mode;
}

void fixture_set_line(struct fixture *fixture, uint64_t cycles, uint64_t ns,
		      uint32_t frac, uint32_t mult, uint32_t shift)
{
	struct rawclock_page_snapshot *snap = &fixture->page->snapshot;
	struct rawclock_page_sched *sched = &fixture->page->sched;
	struct rawclock_page_line *line = &fixture->page->line;

	line->cycles = cycles;
	line->ns = ns;
	line->frac = frac;
	line->mult = mult;
	line->shift = shift;
	rawclock_fold_line(&line->fold, cycles, ns, frac, mult, shift);

	sched->perf = line->fold;
	sched->perf.ns += FIXTURE_OFFSET(RAWCLOCK_PERF);
	sched->ftrace = line->fold;
	sched->ftrace.ns += FIXTURE_OFFSET(RAWCLOCK_FTRACE);

	snap->cycles = cycles;
	snap->raw = ns;
	snap->monotonic = ns + FIXTURE_OFFSET(RAWCLOCK_MONOTONIC);
	snap->boottime = ns + FIXTURE_OFFSET(RAWCLOCK_BOOTTIME);
	snap->realtime = ns + FIXTURE_OFFSET(RAWCLOCK_REALTIME);
	snap->tai = ns + FIXTURE_OFFSET(RAWCLOCK_TAI);
	snap->perf = ns + FIXTURE_OFFSET(RAWCLOCK_PERF);
	snap->ftrace = ns + FIXTURE_OFFSET(RAWCLOCK_FTRACE);
	snap->raw_rate = line->fold.rate;
	snap->mono_rate = line->fold.rate;
	snap->mono_frac = rawclock_fold_frac_at(&line->fold, cycles);
	snap->event_raw = ns;
	snap->step_raw = ns;
}

void fixture_follow_kernel(struct fixture *fixture)
{
	struct moment start = moment_now(), end;
	uint32_t shift = RAWCLOCK_MAX_SHIFT;
	uint64_t mult;

	sleep(1);
	end = moment_now();
	mult = (uint64_t)(((__int128)(end.ns - start.ns) << shift) /
			  (end.cycles - start.cycles));
	for (; mult > UINT32_MAX; shift--)
		mult >>= 1;
	fixture_set_line(fixture, end.cycles, end.ns, 0, mult, shift);
}

/* The kernel's parameters for each counter, with a TSC of 2.5 GHz. */
static void start_counter(struct fixture *fixture, uint32_t counter,
			  uint64_t ns)
{
	uint64_t cycles = rawclock_arch_counter(1);
	const char *name = "tsc";

	switch (counter) {
#ifdef __x86_64__
	case RAWCLOCK_COUNTER_PVCLOCK:
		name = "kvm-clock";
		*fixture_pvclock(fixture) = (struct pvclock){
			.version = 2,
			.tsc = cycles,
			.mult = 0xcccccccc,
			.shift = -1,
			.flags = PVCLOCK_TSC_STABLE,
		};
		fixture_set_line(fixture, 0, ns, 0, 1 << 23, 23);
		break;
	case RAWCLOCK_COUNTER_HVCLOCK:
		name = "hyperv_clocksource_tsc_page";
		*fixture_hvclock(fixture) = (struct hvclock){
			.sequence = 1,
			.scale = UINT64_MAX / 250,
			.offset = -mul_high(cycles, UINT64_MAX / 250),
		};
		fixture_set_line(fixture, 0, ns, 0, 100 << 24, 24);
		break;
#endif
	case RAWCLOCK_COUNTER_CNTVCT:
		name = "arch_sys_counter";
		fixture_set_line(fixture, cycles, ns, 0, 16 << 24, 24);
		break;
	default:
		fixture_set_line(fixture, cycles, ns, 12345, 6710886, 24);
	}
	snprintf(fixture->page->line.name, sizeof(fixture->page->line.name),
		 "%s", name);
}

void fixture_create(struct fixture *fixture, uint32_t counter, uint64_t ns)
{
	struct rawclock_page *page;

	fixture->fd = memfd_create("rawclock-fixture", 0);
	if (fixture->fd < 0 || ftruncate(fixture->fd, RAWCLOCK_X86_FILE_SIZE))
		err(1, "cannot create a page file");
	snprintf(fixture->path, sizeof(fixture->path), "/proc/self/fd/%d",
		 fixture->fd);
	page = mmap(NULL, RAWCLOCK_X86_FILE_SIZE, PROT_READ | PROT_WRITE,
		    MAP_SHARED, fixture->fd, 0);
	if (page == MAP_FAILED)
		err(1, "cannot map a page file");
	fixture->page = page;

	page->header = (struct rawclock_page_header){
		.magic = RAWCLOCK_MAGIC,
		.version = RAWCLOCK_ABI_VERSION,
		.size = sizeof(*page),
		.flags = RAWCLOCK_HEADER_COPY,
		.file_size = RAWCLOCK_X86_FILE_SIZE,
		.id = "a fixture page",
	};
	page->line.generation = GENERATION;
	page->sched.generation = GENERATION;
	page->sched.error = SCHED_ERROR_NS;
	page->snapshot.generation = GENERATION;
	page->snapshot.sched_generation = GENERATION;
	page->snapshot.sched_error = SCHED_ERROR_NS;
	page->snapshot.events = 1;
	page->snapshot.steps = 1;
	fixture_set_mode(fixture, RAWCLOCK_MODE_READY(counter));
	start_counter(fixture, counter, ns);
}

void fixture_destroy(struct fixture *fixture)
{
	munmap(fixture->page, RAWCLOCK_X86_FILE_SIZE);
	close(fixture->fd);
}

struct rawclock *fixture_open(const struct fixture *fixture)
{
	struct rawclock *clock;

	clock = rawclock_open(fixture->path, RAWCLOCK_OPEN_SAVED);
	if (!clock)
		errx(1, "cannot open a fixture: %s", rawclock_strerror(errno));
	return clock;
}
