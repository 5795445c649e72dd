// SPDX-License-Identifier: GPL-2.0-only
/*
 * The speed and memory of rawclock merge, as it writes a Perfetto trace. For text
 * the yardstick is mawk adding a constant, and for JSON it is Python loading and
 * dumping the file. Each is timed as a whole process, by CPU time, from a file in
 * memory to /dev/null. merge's time includes its temporary file.
 */
#include <err.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench.h"
#include "convert/generate.h"
#include "process.h"
#include "pytorch.h"

#define ROUNDS 5
#define START 100000000000
#define CPUS 8
#define THREADS 200
#define FUNCTIONS 2000
#define MILLION 1000000

#define MAWK(program)                                            \
	{                                                        \
		"mawk", "BEGIN { CONVFMT = \"%.9f:\" } " program \
	}

#define PYTHON                                                                                      \
	{                                                                                           \
		"python3", "-c",                                                                    \
			"import json, sys; json.dump(json.load(sys.stdin), open('/dev/null', 'w'))" \
	}

static void print_time(FILE *out, uint64_t ns)
{
	fprintf(out, "%" PRIu64 ".%09" PRIu64 ": ", ns / 1000000000,
		ns % 1000000000);
}

static void print_ftrace_event(FILE *out, int turn, int tid, int next, int cpu)
{
	if (turn == 0)
		fprintf(out,
			"sched_waking: comm=worker-%d pid=%d prio=120 target_cpu=%03d\n",
			next, next, cpu);
	else if (turn == 1)
		fprintf(out,
			"sys_enter: NR 1 (4, 7ffd3c1e82a0, 18, 0, 0, 7f21aa3b9010)\n");
	else if (turn == 2)
		fprintf(out, "irq_handler_entry: irq=24 name=virtio1-req.0\n");
	else
		fprintf(out,
			"sched_switch: prev_comm=worker-%d prev_pid=%d prev_prio=120 prev_state=S ==> next_comm=worker-%d next_pid=%d next_prio=120\n",
			tid, tid, next, next);
}

/* Half of the events are the scheduler's, and half are other tracepoints. */
static void make_ftrace(FILE *out, size_t events)
{
	uint64_t time = START, random = 1;
	int running[CPUS];

	for (int cpu = 0; cpu < CPUS; cpu++)
		running[cpu] = 1000 + cpu;
	for (size_t i = 0; i < events; i++) {
		int cpu = (int)(random_u64(&random) % CPUS),
		    turn = (int)(i % 4);
		int next = 1000 + cpu +
			   CPUS * (int)(random_u64(&random) % (THREADS / CPUS));

		fprintf(out, "     worker-%d-%-7d [%03d] d..2.   ",
			running[cpu], running[cpu], cpu);
		print_time(out, time += random_u64(&random) % 2000);
		print_ftrace_event(out, turn, running[cpu], next, cpu);
		if (turn == 3)
			running[cpu] = next;
	}
}

/* A stack has 8 to 23 frames. Its outer ones vary little, as in a real program. */
static void make_perf(FILE *out, size_t events)
{
	uint64_t time = START, random = 1;

	for (size_t i = 0; i < events; i++) {
		uint64_t path = random_u64(&random) % 5000;

		fprintf(out, "worker %5d [%03d]   ", 1000 + (int)(i % THREADS),
			(int)(i % CPUS));
		print_time(out, time += random_u64(&random) % 100000);
		fprintf(out, "    250000 cycles: \n");
		for (int depth = 8 + (int)(path % 16); depth--; path /= 2) {
			int function = (int)((path * 31 + depth) % FUNCTIONS);

			fprintf(out,
				"\t    7f21aa%06x handle_request_%d+0x%x (/usr/lib/x86_64-linux-gnu/libserver.so.3)\n",
				function * 256, function, (int)(i % 200));
		}
		fprintf(out, "\n");
	}
}

static void make_perf_tracepoints(FILE *out, size_t events)
{
	generate(out, &(struct recipe){ LAYOUT_PERF, events, .seed = 1,
					.start = START });
}

static void make_json(FILE *out, size_t events)
{
	generate(out, &(struct recipe){ LAYOUT_CHROME, events, .seed = 1,
					.start = START });
}

static void make_profile(FILE *out, size_t events)
{
	make_pytorch(out, events, 0, START);
}

static const struct input {
	const char *name;
	void (*make)(FILE *out, size_t events);
	size_t events;
	const char *yardstick[4];
	double goal;
} inputs[] = {
	{ "ftrace", make_ftrace, 500000, MAWK("{ $4 += 1000; print }"), 1 },
	{ "perf script, tracepoints", make_perf_tracepoints, 500000,
	  MAWK("{ $4 += 1000; print }"), 1 },
	{ "perf script, call stacks", make_perf, 50000,
	  MAWK("/^[^\t]/ { $4 += 1000 } { print }"), 1 },
	{ "PyTorch JSON", make_profile, 200000, PYTHON, 15 },
	{ "JSON with 86,000 processes", make_json, 200000, PYTHON, 15 },
};

static FILE *make_file(const struct input *input, size_t events)
{
	FILE *file = fdopen(memfd_create("trace", 0), "w");

	if (!file)
		err(1, "memfd_create");
	input->make(file, events);
	if (fflush(NULL))
		err(1, "making the input");
	return file;
}

static double median(double *values)
{
	bench_sort(values, ROUNDS);
	return values[ROUNDS / 2];
}

static void compare(const struct input *input, const char *const *merge)
{
	FILE *file = make_file(input, input->events);
	double megabytes = (double)ftell(file) / 1e6;
	double seconds[ROUNDS], ratios[ROUNDS];
	char label[64];

	for (int i = 0; i < ROUNDS; i++) {
		seconds[i] = bench_process(merge, fileno(file)).seconds;
		ratios[i] =
			bench_process(input->yardstick, fileno(file)).seconds /
			seconds[i];
	}
	fclose(file);
	printf("  %s, %.0f MB: %.0f MB/s\n", input->name, megabytes,
	       megabytes / median(seconds));
	snprintf(label, sizeof(label), "  times as fast as %s",
		 input->yardstick[0]);
	bench_verdict(label, median(ratios), BENCH_AT_LEAST, input->goal);
}

/* Returns the seconds for each event. */
static double weigh(const struct input *input, size_t events,
		    const char *const *merge)
{
	FILE *file = make_file(input, events);
	struct process_cost cost = bench_process(merge, fileno(file));

	printf("  %s, %zu events in %.0f MB: %.2f s\n", input->name, events,
	       (double)ftell(file) / 1e6, cost.seconds);
	fclose(file);
	bench_verdict("  MB of memory", cost.megabytes, BENCH_AT_MOST,
		      merge_megabytes((struct merge_size){
			      1, 1, .events = (int)events }));
	return cost.seconds / (double)events;
}

int main(void)
{
	const char *build = getenv("BUILD") ?: "build";
	char program[PATH_MAX], log[PATH_MAX], output[PATH_MAX];
	const char *const merge[] = { program, "merge",	      "-o", output,
				      log,     "--from=perf", "-",  NULL };
	double one, ten;

	snprintf(program, sizeof(program), "%s/bin/rawclock", build);
	snprintf(log, sizeof(log), "--log=%s/selftests/convert/slewed.rclog",
		 build);
	snprintf(output, sizeof(output), "%s/selftests/bench/null.pftrace",
		 build);
	printf("rawclock merge, from perf to realtime: median of %d rounds\n",
	       ROUNDS);
	for (size_t i = 0; i < BENCH_COUNT(inputs); i++)
		compare(&inputs[i], merge);
	printf("rawclock merge, of large inputs: one round\n");
	weigh(&inputs[2], MILLION / 2, merge);
	weigh(&inputs[3], MILLION, merge);
	one = weigh(&inputs[0], MILLION, merge);
	ten = weigh(&inputs[0], 10 * (size_t)MILLION, merge);
	bench_verdict("  time for an event, 10 million over 1 million",
		      ten / one, BENCH_AT_MOST, 1.25);
	return 0;
}
