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
#include "sample.h"

#define CLOCKSOURCE \
	"/sys/devices/system/clocksource/clocksource0/current_clocksource"

#define NSEC_PER_MSEC 1000000

/* A lease begins 1 to 2 s before a poll, and so ends 4 to 5 s after it. */
#define LEASE_SECONDS 6

/* About twice what a probe takes, when it has the CPU's caches to itself. */
#define GOOD_ERROR_NS 3000

/* A search fails if the clocksource changes in the middle of it. */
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

static bool on_one_line(const struct rawclock_base *a,
			const struct rawclock_base *b)
{
	struct rawclock_fold x, y;

	rawclock_fold_line(&x, a->cycle_last, a->ns, a->frac, a->mult,
			   a->shift);
	rawclock_fold_line(&y, b->cycle_last, b->ns, b->frac, b->mult,
			   b->shift);
	return !memcmp(&x, &y, sizeof(x));
}

/* Read the timekeeper before and after the probes, which take too long to retry. */
static bool try_reading(struct publisher *publisher,
			struct rawclock_sample *sample)
{
	struct rawclock_reading *now = &publisher->now;
	struct rawclock_base raw = now->raw;
	struct brackets brackets;
	uint64_t cycles;

	if (!vdso_read(&publisher->vdso, now, &cycles))
		return false;
	if (!on_one_line(&raw, &now->raw))
		read_name(publisher);
	raw = now->raw;
	brackets_take(&brackets, publisher);
	if (!vdso_read(&publisher->vdso, now, &cycles) ||
	    !on_one_line(&raw, &now->raw))
		return false;
	*sample = brackets_at(&brackets, &raw, cycles);
	publisher->polled.absent = brackets.absent;
	now->sched_unstable = brackets.absent == SAMPLE_ALL_ABSENT;
	return true;
}

/* Returns 0, or the error of the last search. */
static int take_reading(struct publisher *publisher,
			struct rawclock_sample *sample)
{
	int err = 0;

	for (int i = 0; i < READ_TRIES; i++) {
		if (try_reading(publisher, sample))
			return 0;
		/* The counter may be another one now. */
		err = vdso_find(&publisher->vdso);
		read_name(publisher);
	}
	return err ? err : -ENODATA;
}

static int explain(const struct publisher *publisher, int err,
		   struct report *report)
{
	if (err != -ENODATA)
		return report_error(report, "cannot read /proc/self/maps: %s",
				    strerror(-err));
	if (reason_for(publisher->name) == RAWCLOCK_REASON_COUNTER)
		return report_error(
			report,
			"userspace cannot read the clocksource %s; switch to another one, or load the rawclock module",
			publisher->name);
	return report_error(
		report,
		"no clock that agrees with the vDSO is in the kernel's data for it: this is a sandbox such as gVisor, or a kernel with an unknown layout; run this on the host, or load the rawclock module there");
}

int publisher_open(struct publisher *publisher, uint32_t period_ms,
		   struct report *report)
{
	/* This timer never expires. A step or a resume cancels it. */
	const struct itimerspec never = { .it_value.tv_sec = INT64_MAX };
	struct rawclock_sample sample;
	int err;

	publisher->now.clocksource = (struct clocksource *)publisher;
	publisher->now.name = publisher->name;
	publisher->now.polled = &publisher->polled;
	publisher->polled.period_ns = period_ms * NSEC_PER_MSEC;
	publisher->polled.good_error_ns = GOOD_ERROR_NS;
	err = take_reading(publisher, &sample);
	if (err)
		return explain(publisher, err, report);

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
	uint32_t reason = reason_for(publisher->name);

	if (line->reason != reason || strcmp(line->name, publisher->name) != 0)
		rawclock_withdraw(&publisher->writer, reason, publisher->name);
}

uint32_t publisher_poll(struct publisher *publisher)
{
	struct rawclock_page *page = publisher->writer.page;
	const struct rawclock_reading *now = &publisher->now;
	struct rawclock_sample sample;

	if (take_reading(publisher, &sample)) {
		withdraw(publisher);
		return page->line.reason;
	}
	publisher->polled.lease = lease_at(&now->raw, sample.before);
	publisher->polled.slopes =
		slopes_count(&publisher->slopes, now, sample.before);
	counter_publish(&publisher->vdso.counter, page);
	rawclock_update(&publisher->writer, now, &sample);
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
