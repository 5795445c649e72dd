// SPDX-License-Identifier: GPL-2.0-only
/* A simulated kernel under the real page writer, journal and log writer. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "publisher/slopes.h"
#include "kernel.h"
#include "snapshot.h"

#define TICK_NS 10000000
#define SAMPLE_CYCLES 300

/* The scheduler clock gains 1 ns on raw in this many. */
#define SCHED_DRIFT_PER 20000000
#define FTRACE_LEAD_NS 123456789

struct mark marks[KERNEL_MARKS];
int mark_count;

static struct clocksource source = { "tsc", FIXTURE_NATIVE, ~0ULL, 6710886,
				     24 };

static struct kernel {
	enum publisher_kind kind;
	unsigned int seed;
	struct timekeeper tk;
	uint64_t counter, next_tick, next_poll;
	int64_t sched_offset;
	struct rawclock_polled polled;
	struct slopes slopes;
	struct rawclock *clock;
	struct rawclock_log log;
	int fd;
	char path[32];
} k;

static uint64_t cycles_in(int64_t ns)
{
	return ((__int128)ns << source.shift) / source.mult;
}

static int64_t perf_at(uint64_t counter)
{
	int64_t raw = (int64_t)timekeeper_read(&k.tk, &k.tk.now.raw, counter);

	return raw + raw / SCHED_DRIFT_PER + k.sched_offset;
}

/* The linker sends the writer here, and not to the real publisher. */
typeof(rawclock_sample) __wrap_rawclock_sample;

void __wrap_rawclock_sample(struct clocksource *unused,
			    struct rawclock_sample *sample)
{
	sample->before = k.counter;
	sample->perf = perf_at(k.counter + rand_r(&k.seed) % SAMPLE_CYCLES);
	sample->ftrace = sample->perf + FTRACE_LEAD_NS;
	sample->after = k.counter + SAMPLE_CYCLES;
}

static void poll_kernel(void)
{
	k.polled.slopes = slopes_count(&k.slopes, &k.tk.now, k.counter);
	timekeeper_update(&k.tk);
	k.next_poll = k.counter + cycles_in(KERNEL_POLL_NS);
}

/* A step also wakes a publisher that polls, but only a little later. */
static void notify(bool stepped)
{
	if (k.kind != POLLING)
		timekeeper_update(&k.tk);
	else if (stepped)
		k.next_poll = k.counter + cycles_in(TICK_NS / 100);
}

static void tick(void)
{
	timekeeper_advance(&k.tk, k.counter);
	k.tk.now.mono.mult = k.tk.now.ntp_mult + rand_r(&k.seed) / 256 % 2;
	notify(false);
	k.next_tick = k.counter + cycles_in(TICK_NS);
}

static void run_until(uint64_t end)
{
	for (;;) {
		bool polls = k.kind == POLLING && k.next_poll < k.next_tick;
		uint64_t next = polls ? k.next_poll : k.next_tick;

		if (next > end)
			break;
		if (next > k.counter)
			k.counter = next;
		(polls ? poll_kernel : tick)();
	}
	k.counter = end;
}

void kernel_run(int64_t ns)
{
	run_until(k.counter + cycles_in(ns));
}

void kernel_mark(bool calm)
{
	const struct rawclock_reading *now = &k.tk.now;
	uint64_t mono = timekeeper_read(&k.tk, &now->mono, k.counter);
	const uint64_t clocks[DOMAIN_COUNT] = {
		timekeeper_read(&k.tk, &now->raw, k.counter),
		mono,
		mono + now->offs_boot,
		mono + now->offs_real,
		mono + now->offs_tai,
		perf_at(k.counter),
		perf_at(k.counter) + FTRACE_LEAD_NS,
	};

	if (mark_count == KERNEL_MARKS)
		errx(1, "too many marks");
	for (int i = 0; i < DOMAIN_COUNT; i++)
		marks[mark_count].ns[i] = (int64_t)clocks[i];
	marks[mark_count++].calm = calm;
}

/*
 * As in timekeeping_advance(), the new slope is anchored at the start of the
 * update, but readers go on with the old one until it is published.
 */
void kernel_slew(int ppm, int64_t latency)
{
	uint64_t length = cycles_in(latency);
	uint64_t hidden = length * (rand_r(&k.seed) % 101) / 100;

	timekeeper_advance(&k.tk, k.counter);
	kernel_mark(false);
	k.counter += hidden;
	kernel_mark(false);
	k.tk.now.ntp_mult = source.mult + (int64_t)source.mult * ppm / 1000000;
	k.tk.now.mono.mult = k.tk.now.ntp_mult;
	kernel_mark(false);
	k.counter += length - hidden + (length ? 10 : 0);
	notify(false);
	kernel_mark(false);
}

/* A reader just before an event, and the time for which the kernel then works. */
static void begin_step(void)
{
	kernel_mark(false);
	k.counter += 10;
	timekeeper_advance(&k.tk, k.counter);
}

static void end_step(void)
{
	notify(true);
	k.counter += 10;
	kernel_mark(false);
}

void kernel_step(int64_t ns)
{
	begin_step();
	k.tk.now.offs_real += ns;
	k.tk.now.offs_tai += ns;
	end_step();
}

void kernel_step_tai(int seconds)
{
	begin_step();
	k.tk.now.offs_tai += seconds * NSEC_PER_SEC;
	end_step();
}

void kernel_suspend(int64_t ns, int64_t counted)
{
	struct rawclock_reading *now = &k.tk.now;

	begin_step();
	k.counter += cycles_in(ns);
	now->raw.cycle_last = k.counter;
	now->mono.cycle_last = k.counter;
	now->offs_boot += ns;
	now->offs_real += ns;
	now->offs_tai += ns;
	k.sched_offset += counted;
	end_step();
}

/* The linker sends the log writer here, in place of a read() of the module. */
typeof(rawclock_moment_observed) __wrap_rawclock_moment_observed;

int __wrap_rawclock_moment_observed(const struct rawclock *clock,
				    struct rawclock_moment *moment)
{
	struct rawclock_sample sample;
	struct rawclock_page copy;

	if (k.kind == POLLING)
		run_until(k.next_poll > k.counter ? k.next_poll + 1 :
						    k.counter);
	copy = *k.tk.fixture.page;
	rawclock_sample(NULL, &sample);
	if (k.kind != POLLING)
		rawclock_snapshot_at(&k.tk.writer, &sample, &copy.snapshot);
	return rawclock_export(moment, &copy);
}

void kernel_record(void)
{
	if (rawclock_log_write(&k.log, k.clock, k.fd))
		errx(1, "cannot write the log");
}

const char *kernel_start(enum publisher_kind kind, unsigned int seed)
{
	k = (struct kernel){ .kind = kind,
			     .seed = seed,
			     .polled.period_ns = KERNEL_POLL_NS,
			     .fd = memfd_create("log", 0) };
	mark_count = 0;
	timekeeper_init(&k.tk, &source, k.counter);
	timekeeper_update(&k.tk);
	k.clock = fixture_open(&k.tk.fixture);
	if (kind == MODULE_WITHOUT_JOURNAL)
		k.tk.fixture.page->header.size = sizeof(struct rawclock_page);
	if (kind == POLLING)
		k.tk.now.polled = &k.polled;
	kernel_run(NSEC_PER_SEC);
	kernel_record();
	snprintf(k.path, sizeof(k.path), "/proc/self/fd/%d", k.fd);
	return k.path;
}

void kernel_stop(void)
{
	close(k.fd);
	rawclock_close(k.clock);
	fixture_destroy(&k.tk.fixture);
}
