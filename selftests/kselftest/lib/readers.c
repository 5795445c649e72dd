// SPDX-License-Identifier: GPL-2.0-only
/* Threads on every CPU that keep checking the clock. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>

#include "check.h"
#include "readers.h"

#define READS_PER_ROUND 32
#define MAX_READERS (2 * CPU_SETSIZE)

struct reader {
	pthread_t thread;
	const struct rawclock *clock;
	int cpu;
	atomic_ulong rounds;
	struct readers_tally tally;
};

static struct reader readers[MAX_READERS];
static int count;
static struct readers_tally tally;
static _Atomic uint64_t newest;
static atomic_bool stopping, failed;

static bool raw_keeps_order(struct reader *reader)
{
	uint64_t before = kernel_ns(CLOCK_MONOTONIC_RAW);
	uint64_t seen = newest;
	uint64_t ours = rawclock_now(reader->clock);
	uint64_t after = kernel_ns(CLOCK_MONOTONIC_RAW);

	reader->tally.reads++;
	if (!in_order("a reader", before, ours, after) ||
	    !in_order("after another thread", seen, ours, UINT64_MAX)) {
		reader->tally.worst_ns =
			ours > after ? ours - after : MAX(before, seen) - ours;
		return false;
	}
	while (seen < ours &&
	       !atomic_compare_exchange_weak(&newest, &seen, ours))
		;
	return true;
}

struct stamp {
	uint64_t generation;
	uint64_t ns;
	int cpu;
};

static bool sched_keeps_order(const struct rawclock *clock,
			      enum rawclock_domain domain, struct stamp *last)
{
	struct stamp now = {
		.generation = live_page(clock)->sched.generation,
		.cpu = sched_getcpu(),
	};

	if (rawclock_gettime(clock, domain, &now.ns))
		return fail("cannot read the %s clock", domain_names[domain]);
	if (now.generation != live_page(clock)->sched.generation ||
	    now.cpu != sched_getcpu())
		return true;
	if (now.generation == last->generation && now.cpu == last->cpu &&
	    !in_order(domain_names[domain], last->ns, now.ns, UINT64_MAX))
		return false;
	*last = now;
	return true;
}

static void *keep_reading(void *arg)
{
	struct reader *reader = arg;
	const struct rawclock *clock = reader->clock;
	struct stamp perf = { 0 }, ftrace = { 0 };
	bool good = true;

	while (good && !stopping) {
		int reads = lacks_counter(clock) ? 2 : READS_PER_ROUND;

		/* Each round, to return to a CPU that has been offline. */
		if (sched_getcpu() != reader->cpu)
			pin_to_cpu(reader->cpu);
		for (int i = 0; good && i < reads; i++)
			good = raw_keeps_order(reader);
		good = good && snapshots_are_on_line(clock) &&
		       sched_keeps_order(clock, RAWCLOCK_PERF, &perf) &&
		       sched_keeps_order(clock, RAWCLOCK_FTRACE, &ftrace);
		reader->rounds++;
	}
	if (!good)
		failed = true;
	return NULL;
}

static bool start_on(const struct rawclock *clock, int cpu)
{
	struct reader *reader = &readers[count];
	pthread_attr_t attr;
	cpu_set_t set;
	int err;

	if (count == MAX_READERS)
		return fail("too many readers");
	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	*reader = (struct reader){ .clock = clock, .cpu = cpu };
	pthread_attr_init(&attr);
	pthread_attr_setaffinity_np(&attr, sizeof(set), &set);
	err = pthread_create(&reader->thread, &attr, keep_reading, reader);
	pthread_attr_destroy(&attr);
	if (err)
		return fail("cannot start a reader on CPU %d", cpu);
	count++;
	return true;
}

bool readers_start(const struct rawclock *clock)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return fail("sched_getaffinity: %m");
	stopping = false;
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, &allowed) && !start_on(clock, cpu))
			return false;
	/* Order between threads takes two. */
	if (count == 1 && !start_on(clock, readers[0].cpu))
		return false;
	return readers_pass(1);
}

bool readers_pass(unsigned long rounds)
{
	unsigned long goals[MAX_READERS];
	int total = count;

	for (int i = 0; i < total; i++)
		goals[i] = readers[i].rounds + rounds + 1;
	for (int i = 0; i < total; i++) {
		uint64_t deadline = 0;

		while (!failed && readers[i].rounds < goals[i])
			if (!keep_waiting(&deadline))
				return fail("reader %d is stuck", i);
	}
	return !failed;
}

bool readers_stop(void)
{
	stopping = true;
	while (count) {
		struct reader *reader = &readers[--count];

		pthread_join(reader->thread, NULL);
		tally.reads += reader->tally.reads;
		tally.worst_ns = MAX(tally.worst_ns, reader->tally.worst_ns);
	}
	return !failed;
}

struct readers_tally readers_tally(void)
{
	return tally;
}
