// SPDX-License-Identifier: GPL-2.0-only
/* Stamp a tracer's events from both sides, and compare. */
#include <sched.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "check.h"
#include "sandbox.h"
#include "stamps.h"

struct stamp {
	uint64_t before;
	uint64_t after;
	uint32_t error;
};

/* The slow path gives the kernel's own value, so it gets no allowance. */
static uint32_t bound_now(const struct rawclock *clock,
			  enum rawclock_domain domain)
{
	uint32_t error = live_page(clock)->sched.error;

	return domain == RAWCLOCK_RAW || error == RAWCLOCK_UNBOUNDED ? 0 :
								       error;
}

static bool stamp_event(const struct rawclock *clock, struct tracer *tracer,
			int index, struct stamp *stamp)
{
	uint32_t first = bound_now(clock, tracer->domain), last;

	if (rawclock_gettime(clock, tracer->domain, &stamp->before) ||
	    !tracer->emit(tracer, index) ||
	    rawclock_gettime(clock, tracer->domain, &stamp->after))
		return fail("cannot stamp an event: %m");
	last = bound_now(clock, tracer->domain);
	stamp->error = first > last ? first : last;
	return stamp->error <= MAX_SCHED_ERROR_NS ||
	       fail("the published bound is %u ns", stamp->error);
}

static bool compare(const struct tracer *tracer, const struct stamp *stamps,
		    const uint64_t *times)
{
	int64_t lead = INT64_MAX, trail = INT64_MAX;
	uint32_t error = 0;

	for (int i = 0; i < STAMP_EVENTS; i++) {
		const struct stamp *stamp = &stamps[i];

		if (!in_order(tracer->name, stamp->before - stamp->error,
			      times[i], stamp->after + stamp->error))
			return false;
		lead = MIN(lead, (int64_t)(times[i] - stamp->before));
		trail = MIN(trail, (int64_t)(stamp->after - times[i]));
		error = MAX(error, stamp->error);
	}
	note("%s, CPU %d: nearest stamps %" PRId64 " ns before and %" PRId64
	     " ns after, bound %u ns",
	     tracer->name, sched_getcpu(), lead, trail, error);
	return true;
}

static bool stamp_and_compare(struct tracer *tracer)
{
	struct rawclock *clock = open_clock(NULL);
	struct stamp stamps[STAMP_EVENTS];
	uint64_t times[STAMP_EVENTS];

	if (!clock)
		return false;
	for (int i = 0; i < STAMP_EVENTS; i++) {
		if (i % 20 == 0 && !wait_for_ticks(clock, 1))
			return false;
		if (!stamp_event(clock, tracer, i, &stamps[i]))
			return false;
	}
	return tracer->collect(tracer, times) && compare(tracer, stamps, times);
}

bool stamps_enclose(struct tracer *tracer)
{
	return become_nobody() && stamp_and_compare(tracer);
}

static bool in_child_on(int cpu, bool (*fn)(int cpu, void *arg), void *arg)
{
	pid_t pid = fork();

	if (!pid)
		_exit(!pin_to_cpu(cpu) || !fn(cpu, arg));
	return !wait_for_child(pid);
}

bool on_first_and_last_cpu(bool (*fn)(int cpu, void *arg), void *arg)
{
	int first = 0, last = CPU_SETSIZE - 1;
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return fail("sched_getaffinity: %m");
	while (!CPU_ISSET(first, &allowed))
		first++;
	while (!CPU_ISSET(last, &allowed))
		last--;
	return in_child_on(first, fn, arg) &&
	       (first == last || in_child_on(last, fn, arg));
}

/* 1 or 0 as the kernel says, or -1 if it does not. */
static int sched_clock_stability(void)
{
	char text[1024], *line;

	read_text("/sys/kernel/debug/sched/debug", text, sizeof(text));
	if (!*text)
		return -1;
	/* Where it cannot be unstable, the line is missing. */
	line = strstr(text, "sched_clock_stable()");
	return !line || strncmp(strchr(line, ':') ?: "", ": 0", 3);
}

bool sched_clock_is_unstable(void)
{
	return !sched_clock_stability();
}

/* The page's own word counts last: a wrong "no" must not skip the tests. */
const char *lacks_sched_formula(const struct rawclock *clock)
{
	int stable = sched_clock_stability();

	if (stable < 0)
		stable = live_page(clock)->sched.error != RAWCLOCK_UNBOUNDED;
	return stable ? lacks_counter(clock) :
			"the scheduler clock has no formula";
}

bool sched_becomes_ready(const struct rawclock *clock)
{
	uint64_t deadline = 0;

	while (live_page(clock)->sched.error == RAWCLOCK_UNBOUNDED)
		if (!keep_waiting(&deadline))
			return fail(
				"the perf and ftrace clocks are not offered");
	return true;
}
