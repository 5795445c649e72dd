// SPDX-License-Identifier: MIT
/* The polls of a publisher. */
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "common/domain.h"
#include "common/macros.h"
#include "handle.h"
#include "sample.h"

#define CLOCKSOURCE \
	"/sys/devices/system/clocksource/clocksource0/current_clocksource"

#define NSEC_PER_MSEC 1000000

/* A lease begins 1 to 2 s before a poll, and so ends 4 to 5 s after it. */
#define LEASE_SECONDS 6

/* About twice what a probe takes, when it has the CPU's caches to itself. */
#define GOOD_ERROR_NS 3000

/* A reading fails if the clocksource changes in the middle of it. */
#define READ_TRIES 3

static void read_name(struct publisher *publisher)
{
	FILE *file = fopen(CLOCKSOURCE, "re");

	if (!file || fscanf(file, "%31s", publisher->name) != 1)
		strcpy(publisher->name, "unknown");
	if (file)
		fclose(file);
}

/* Only the message depends on this: the proof decides what is published. */
static uint32_t reason_for(const char *clocksource)
{
	static const char *const readable[] = {
		"tsc",	   "tsc-early",	       "kvm-clock",
		"xen",	   "arch_sys_counter", "hyperv_clocksource_tsc_page",
		"unknown",
	};

	for (size_t i = 0; i < ARRAY_SIZE(readable); i++)
		if (!strcmp(clocksource, readable[i]))
			return RAWCLOCK_REASON_UNPROVEN;
	return RAWCLOCK_REASON_COUNTER;
}

/* Fill in the counter and the clocks of the reading, as of this moment. */
static bool read_kernel(struct publisher *publisher, uint64_t *generation)
{
	const struct rawclock_vdso *vdso = &publisher->vdso;
	struct rawclock_reading *now = &publisher->now;
	struct counter *counter = &publisher->counter;
	const struct rawclock_page_snapshot *snap;
	const struct rawclock_page_line *line;
	struct rawclock_page copy;
	uint32_t down;

	if (!rawclock_vdso_read(vdso, &copy))
		return false;
	line = &copy.line;
	snap = &copy.snapshot;
	down = RAWCLOCK_MAX_SHIFT - line->shift;
	*generation = line->generation;
	now->counter = RAWCLOCK_MODE_COUNTER(line->mode);
	now->mask = rawclock_vdso_host(vdso, vdso->raw).tail->mask;
	now->raw = (struct rawclock_base){
		.ns = snap->raw,
		.frac = (uint64_t)rawclock_fold_frac_at(&line->fold,
							snap->cycles) >>
			down,
		.cycle_last = snap->cycles,
		.mult = line->mult,
		.shift = line->shift,
	};
	now->mono = now->raw;
	now->mono.ns = snap->monotonic;
	now->mono.frac = (uint64_t)snap->mono_frac >> down;
	now->mono.mult = (uint32_t)(snap->mono_rate >> down);
	now->offs_boot = snap->boottime - snap->monotonic;
	now->offs_real = snap->realtime - snap->monotonic;
	now->offs_tai = snap->tai - snap->monotonic;

	counter->kind = now->counter;
	counter->record =
		vdso->hypervisor[counter->kind == RAWCLOCK_COUNTER_HVCLOCK];
	return counter_refresh(counter);
}

/* Read the timekeeper before and after the probes, which take too long to retry. */
static bool try_reading(struct publisher *publisher,
			struct rawclock_sample *sample)
{
	struct rawclock_reading *now = &publisher->now;
	struct brackets brackets;
	uint64_t first, second;
	bool anew;

	if (!read_kernel(publisher, &first))
		return false;
	anew = first != publisher->generation;
	if (anew)
		read_name(publisher);
	publisher->generation = first;
	perf_clock_follow(&publisher->perf_clock, &publisher->perf,
			  &publisher->counter, &now->raw, anew,
			  &publisher->polled);
	brackets_take(&brackets, publisher);
	if (!read_kernel(publisher, &second) || first != second)
		return false;
	*sample = brackets_at(&brackets, &now->raw, now->raw.cycle_last);
	publisher->polled.absent = brackets.absent;
	now->sched_unstable = brackets.absent == SAMPLE_ALL_ABSENT;
	return true;
}

static bool take_reading(struct publisher *publisher,
			 struct rawclock_sample *sample)
{
	for (int i = 0; i < READ_TRIES; i++)
		if (try_reading(publisher, sample))
			return true;
	read_name(publisher);
	publisher->generation = 0;
	return false;
}

int publisher_open(struct publisher *publisher, uint32_t period_ms,
		   struct report *report)
{
	/* This timer never expires. A step or a resume cancels it. */
	const struct itimerspec never = { .it_value.tv_sec = INT64_MAX };
	struct rawclock_auxv auxv = rawclock_auxv_get();

	publisher->now.clocksource = (struct clocksource *)publisher;
	publisher->now.name = publisher->name;
	publisher->now.polled = &publisher->polled;
	publisher->polled.period_ns = period_ms * NSEC_PER_MSEC;
	publisher->polled.good_error_ns = GOOD_ERROR_NS;
	if (!rawclock_vdso_find(&publisher->vdso, &auxv))
		return report_error(
			report,
			"the kernel's clock data is not where the vDSO has it: this is a sandbox such as gVisor, or a kernel with an unknown layout; run this on the host, or load the rawclock module there");

	publisher->timer = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC);
	if (publisher->timer >= 0 &&
	    !timerfd_settime(publisher->timer,
			     TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET,
			     &never, NULL))
		return 0;
	return report_error(report, "cannot watch for steps of the clock: %s",
			    strerror(errno));
}

void publisher_close(struct publisher *publisher)
{
	perf_probe_close(&publisher->perf);
	ftrace_probe_close(&publisher->ftrace);
	close(publisher->timer);
}

static void start_page(struct publisher *publisher, struct rawclock_page *page,
		       const uint8_t id[16])
{
	uint64_t seed = 0;

	/* Generations need only differ from those of earlier pages. */
	if (getrandom(&seed, sizeof(seed), GRND_NONBLOCK) != sizeof(seed))
		seed = rawclock_arch_counter(0);
	memset(page, 0, RAWCLOCK_ARCH_FILE_SIZE);
	page->header = (struct rawclock_page_header){
		.magic = RAWCLOCK_MAGIC,
		.version = RAWCLOCK_ABI_VERSION,
		.size = sizeof(struct rawclock_block),
		.flags = RAWCLOCK_HEADER_SERVED,
		.file_size = RAWCLOCK_ARCH_FILE_SIZE,
	};
	memcpy(page->header.id, id, sizeof(page->header.id));
	rawclock_writer_init(&publisher->writer, page, seed);
}

void publisher_adopt(struct publisher *publisher, struct rawclock_page *page,
		     const uint8_t id[16])
{
	if (page->header.magic != RAWCLOCK_MAGIC ||
	    memcmp(page->header.id, id, sizeof(page->header.id)) != 0)
		start_page(publisher, page, id);
	else
		rawclock_writer_resume(&publisher->writer, page,
				       publisher->now.clocksource);
}

/* The lease moves once a second, so that readers' cache lines stay quiet. */
static struct rawclock_lease lease_at(const struct rawclock_base *raw,
				      uint64_t cycles)
{
	uint64_t second = ((uint64_t)NSEC_PER_SEC << raw->shift) / raw->mult;
	uint64_t seconds = cycles / second;

	return (struct rawclock_lease){
		.begin = seconds ? (seconds - 1) * second : 0,
		.length = LEASE_SECONDS * second,
	};
}

static void withdraw(struct publisher *publisher)
{
	const struct rawclock_page_line *line = &publisher->writer.page->line;
	const struct rawclock_vdso *vdso = &publisher->vdso;
	uint32_t reason = reason_for(publisher->name);
	struct rawclock_page copy;

	if (line->reason != reason || strcmp(line->name, publisher->name) != 0)
		rawclock_withdraw(&publisher->writer, reason, publisher->name);
	rawclock_vdso_ask_all(vdso, &copy);
	/* A reader recognises its kernel by the exact difference of these two. */
	copy.snapshot.realtime =
		copy.snapshot.monotonic + rawclock_vdso_wall_offset(vdso);
	rawclock_date_withdrawn(&publisher->writer, &copy.snapshot);
}

uint32_t publisher_poll(struct publisher *publisher)
{
	struct rawclock_page *page = publisher->writer.page;
	const struct rawclock_reading *now = &publisher->now;
	struct rawclock_sample sample;

	if (!take_reading(publisher, &sample)) {
		withdraw(publisher);
		return page->line.reason;
	}
	publisher->polled.lease = lease_at(&now->raw, sample.before);
	publisher->polled.slopes =
		slopes_count(&publisher->slopes, now, sample.before);
	counter_publish(&publisher->counter, page);
	rawclock_update(&publisher->writer, now, &sample);
	publisher->polled.perf_jumps = false;
	return page->line.reason;
}

void publisher_wait(const struct publisher *publisher)
{
	struct pollfd step = { .fd = publisher->timer, .events = POLLIN };
	int period_ms = (int)(publisher->polled.period_ns / NSEC_PER_MSEC);
	uint64_t unused;

	/* The read fails with ECANCELED, and makes the timer watch again. */
	if (poll(&step, 1, period_ms) > 0)
		(void)!read(publisher->timer, &unused, sizeof(unused));
}
