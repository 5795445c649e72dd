// SPDX-License-Identifier: GPL-2.0-only
/*
 * The tail of a read's latency, with and without the module's update code
 * writing the same page at 1,000 Hz, from one reading thread and from two.
 *
 * A sample is the time from one read's result to the next, by the clock that
 * is being read, so no timer's own cost is in it.
 */
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/param.h>
#include <time.h>

#include "bench.h"
#include "harness/fixtures/timekeeper.h"

#define ROUNDS 20
#define READS_PER_ROUND 1000000
#define BUCKETS 4096 /* of 1 ns; the last holds all longer samples */
#define MAX_THREADS 2

struct histogram {
	uint64_t counts[BUCKETS];
	uint64_t total_ns;
};

struct reader {
	pthread_t thread;
	bool vdso;
	struct histogram histogram;
};

static struct timekeeper tk;
static struct rawclock *handle;
static bool writing;

void rawclock_sample(struct clocksource *source, struct rawclock_sample *sample)
{
	timekeeper_sample_cpu(source, sample);
}

static void *write_at_1000_hz(void *unused)
{
	struct timespec next;

	clock_gettime(CLOCK_MONOTONIC, &next);
	while (WRITER_LOAD(writing)) {
		timekeeper_advance(&tk, rawclock_arch_counter(1));
		timekeeper_update(&tk);
		next.tv_nsec += 1000000;
		next.tv_sec += next.tv_nsec / 1000000000;
		next.tv_nsec %= 1000000000;
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &next, NULL);
	}
	return NULL;
}

RAWCLOCK_HOT uint64_t read_clock(bool vdso)
{
	return vdso ? bench_vdso(CLOCK_MONOTONIC_RAW) : rawclock_now(handle);
}

/* The samples are binned afterwards, to keep that work out of them. */
RAWCLOCK_HOT void sample_reads(struct histogram *histogram, bool vdso)
{
	uint64_t stamps[1001];

	for (int batch = 0; batch < READS_PER_ROUND / 1000; batch++) {
		for (size_t i = 0; i < BENCH_COUNT(stamps); i++)
			stamps[i] = read_clock(vdso);
		for (size_t i = 1; i < BENCH_COUNT(stamps); i++)
			histogram->counts[MIN(stamps[i] - stamps[i - 1],
					      BUCKETS - 1)]++;
		histogram->total_ns += stamps[1000] - stamps[0];
	}
}

static void *read_one_round(void *argument)
{
	struct reader *reader = argument;

	if (reader->vdso)
		sample_reads(&reader->histogram, true);
	else
		sample_reads(&reader->histogram, false);
	return NULL;
}

struct setting {
	const char *name;
	bool vdso;
	bool writer;
	int threads;
	struct reader readers[MAX_THREADS];
};

static void run_round(struct setting *setting)
{
	pthread_t writer;

	WRITER_STORE(writing, setting->writer);
	if (pthread_create(&writer, NULL, write_at_1000_hz, NULL))
		errx(1, "cannot start a thread");
	for (int i = 0; i < setting->threads; i++) {
		struct reader *reader = &setting->readers[i];

		reader->vdso = setting->vdso;
		if (pthread_create(&reader->thread, NULL, read_one_round,
				   reader))
			errx(1, "cannot start a thread");
	}
	for (int i = 0; i < setting->threads; i++)
		pthread_join(setting->readers[i].thread, NULL);
	WRITER_STORE(writing, false);
	pthread_join(writer, NULL);
}

static double reads_of(const struct setting *setting)
{
	return (double)ROUNDS * READS_PER_ROUND * setting->threads;
}

static int percentile(const struct setting *setting, double percent)
{
	double left = reads_of(setting) * percent / 100;
	int ns;

	for (ns = 0; ns < BUCKETS - 1; ns++) {
		for (int i = 0; i < setting->threads; i++)
			left -= (double)setting->readers[i].histogram.counts[ns];
		if (left <= 0)
			break;
	}
	return ns;
}

static void report(const struct setting *setting)
{
	uint64_t total = 0;

	for (int i = 0; i < setting->threads; i++)
		total += setting->readers[i].histogram.total_ns;
	printf("  %-44s %7.2f %7d %7d %7d\n", setting->name,
	       (double)total / reads_of(setting), percentile(setting, 50),
	       percentile(setting, 99), percentile(setting, 99.99));
}

/* Give the page the counter's real rate, so that its nanoseconds are real. */
static void calibrate(struct clocksource *source)
{
	struct fixture fixture;

	fixture_create(&fixture, FIXTURE_NATIVE, 0);
	fixture_follow_kernel(&fixture);
	source->mult = fixture.page->line.fold.rate >> (32 - source->shift);
	fixture_destroy(&fixture);
}

int main(void)
{
	static struct setting settings[] = {
		{ .name = "rawclock_now, no writer", .threads = 1 },
		{ .name = "rawclock_now", .writer = true, .threads = 1 },
		{ .name = "vDSO RAW",
		  .vdso = true,
		  .writer = true,
		  .threads = 1 },
		{ .name = "rawclock_now, two threads",
		  .writer = true,
		  .threads = 2 },
		{ .name = "vDSO RAW, two threads",
		  .vdso = true,
		  .writer = true,
		  .threads = 2 },
	};

	calibrate(&cpu_source);
	timekeeper_init(&tk, &cpu_source, rawclock_arch_counter(1));
	timekeeper_update(&tk);
	handle = fixture_open(&tk.fixture);
	printf("Page: a file, written by the module's update code.\n\n");

	for (int round = 0; round < ROUNDS; round++)
		for (size_t i = 0; i < BENCH_COUNT(settings); i++)
			run_round(&settings[i]);
	printf("%-46s %7s %7s %7s %7s\n", "Latency of a read, ns", "mean",
	       "p50", "p99", "p99.99");
	for (size_t i = 0; i < BENCH_COUNT(settings); i++)
		report(&settings[i]);
	return 0;
}
