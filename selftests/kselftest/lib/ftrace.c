// SPDX-License-Identifier: GPL-2.0-only
/*
 * ftrace as a witness: markers in an instance of our own. The text output
 * rounds to microseconds, so this reads the ring buffer's pages.
 */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "stamps.h"

#define INSTANCES "/sys/kernel/tracing/instances"

/* As events/header_page and events/header_event describe them. */
struct ring_page {
	uint64_t time;
	uint64_t commit;
	uint32_t words[16384];
};

#define COMMIT_BYTES(commit) ((commit)&0xfffff)
#define TYPE_BITS 5
#define DELTA_BITS 27
#define TYPE_MAX_DATA 28
#define TYPE_TIME_EXTEND 30
#define TYPE_TIME_STAMP 31

struct ftrace {
	struct tracer tracer;
	char instance[64];
	int marker;
	int ring;
};

const char *lacks_ftrace(void)
{
	if (access(INSTANCES, W_OK))
		return "needs root, and tracefs at /sys/kernel/tracing";
	return NULL;
}

static bool emit(struct tracer *tracer, int index)
{
	return write(((struct ftrace *)tracer)->marker, "x", 1) == 1;
}

/* Append the times of the events in @page. Markers are all that it holds. */
static bool parse(const struct ring_page *page, uint64_t *times, int *count)
{
	const uint32_t *word = page->words;
	const uint32_t *end = word + COMMIT_BYTES(page->commit) / sizeof(*word);
	uint64_t time = page->time;

	while (word < end) {
		uint32_t type = *word & ((1 << TYPE_BITS) - 1);
		uint64_t delta = *word++ >> TYPE_BITS;

		if (type == TYPE_TIME_EXTEND || type == TYPE_TIME_STAMP) {
			delta += (uint64_t)*word++ << DELTA_BITS;
			time = type == TYPE_TIME_STAMP ? delta : time + delta;
			continue;
		}
		if (type > TYPE_MAX_DATA || *count == STAMP_EVENTS)
			return fail("an unexpected event of type %u", type);
		time += delta;
		times[(*count)++] = time;
		word += type ?: *word / sizeof(*word);
	}
	return true;
}

static bool collect(struct tracer *tracer, uint64_t *times)
{
	static struct ring_page page;
	int count = 0;

	while (read(((struct ftrace *)tracer)->ring, &page, getpagesize()) > 0)
		if (!parse(&page, times, &count))
			return false;
	return count == STAMP_EVENTS ||
	       fail("ftrace has only %d events", count);
}

static bool check_cpu(int cpu, void *arg)
{
	struct ftrace *ftrace = arg;
	char path[128];

	snprintf(path, sizeof(path), "%s/trace_marker", ftrace->instance);
	ftrace->marker = open(path, O_WRONLY);
	snprintf(path, sizeof(path), "%s/per_cpu/cpu%d/trace_pipe_raw",
		 ftrace->instance, cpu);
	ftrace->ring = open(path, O_RDONLY | O_NONBLOCK);
	if (ftrace->marker < 0 || ftrace->ring < 0)
		return fail("cannot open the files of %s: %m",
			    ftrace->instance);
	return stamps_enclose(&ftrace->tracer);
}

bool trace_markers_are_enclosed(const char *trace_clock,
				enum rawclock_domain domain)
{
	struct ftrace ftrace = { .tracer = { trace_clock, domain, emit,
					     collect } };
	char path[128];
	bool enclosed;

	snprintf(ftrace.instance, sizeof(ftrace.instance),
		 INSTANCES "/rawclock-%d", getpid());
	if (mkdir(ftrace.instance, 0700))
		return fail("cannot make %s: %m", ftrace.instance);
	snprintf(path, sizeof(path), "%s/trace_clock", ftrace.instance);
	enclosed = write_text(path, trace_clock) &&
		   on_first_and_last_cpu(check_cpu, &ftrace);
	if (rmdir(ftrace.instance))
		return fail("cannot remove %s: %m", ftrace.instance);
	return enclosed;
}
