// SPDX-License-Identifier: GPL-2.0-only
/*
 * How the time and the memory of rawclock merge grow: with cores, files, hosts,
 * threads and the length of the clock log. The files are in a scratch folder.
 */
#include <err.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "bench.h"
#include "harness/fixtures/sim.h"
#include "process.h"
#include "pytorch.h"

#define ROUNDS 5
#define HOSTS 1000
#define MILLION 1000000

/* The simulated kernel's monotonic clock is past this a second after its start. */
#define START 1000100000000

/* A command line. Each word but the first is allocated. */
struct command {
	const char *words[2 * HOSTS + 16];
	int count;
};

static char program[PATH_MAX];

__attribute__((format(printf, 2, 3))) static const char *
add(struct command *command, const char *format, ...)
{
	va_list args;
	char *word;

	va_start(args, format);
	if (vasprintf(&word, format, args) < 0)
		err(1, "vasprintf");
	va_end(args);
	return command->words[command->count++] = word;
}

static void start(struct command *command, const char *output, int threads)
{
	*command = (struct command){ { program, "merge", "-o", output }, 4 };
	add(command, "-j%d", threads);
}

static FILE *create(const char *name)
{
	FILE *file = fopen(name, "w");

	if (!file)
		err(1, "%s", name);
	return file;
}

static void finish(FILE *file)
{
	if (fclose(file))
		err(1, "making an input");
}

static void add_log(struct command *command, int host, int snapshots)
{
	FILE *file =
		create(add(command, "--log=%d.rclog", host) + strlen("--log="));
	static struct sim sim;
	off_t done = 0;

	sim_start(&sim, host + 1);
	sim_script(&sim, "slew:21 snap");
	sim_word(&sim, "host", host);
	sim_script(&sim, "utc:0");
	for (int i = 1; i < snapshots; i++)
		sim_script(&sim, "run:1000 snap");
	sim_script(&sim, "utc:0");
	fflush(sim.file);
	while (sendfile(fileno(file), fileno(sim.file), &done, INT_MAX) > 0)
		;
	sim_stop(&sim);
	finish(file);
}

static void add_profile(struct command *command, int rank, size_t events)
{
	FILE *file = create(add(command, "%d.json", rank));

	make_pytorch(file, events, rank, START);
	finish(file);
}

/* The first @count words of @command. */
static struct process_cost run(const struct command *command, int count)
{
	static struct command part;

	part = *command;
	part.words[count] = NULL;
	return bench_process(part.words, STDIN_FILENO);
}

/* The time for all of @a, over that for the first @count words of @b. */
static double compare(const struct command *a, const struct command *b,
		      int count)
{
	double ratios[ROUNDS];

	for (int i = 0; i < ROUNDS; i++)
		ratios[i] = run(a, a->count).elapsed / run(b, count).elapsed;
	bench_sort(ratios, ROUNDS);
	return ratios[ROUNDS / 2];
}

static void weigh(const char *label, const struct command *command,
		  struct merge_size size)
{
	bench_verdict(label, run(command, command->count).megabytes,
		      BENCH_AT_MOST, merge_megabytes(size));
}

static void measure_cores(void)
{
	static struct command one, two;

	start(&one, "null.pftrace", 1);
	add_log(&one, 0, 10);
	for (int rank = 0; rank < 8; rank++)
		add_profile(&one, rank, 200000);
	two = one;
	two.words[4] = "-j2";
	bench_verdict("eight profiles: speed with -j 2, over -j 1",
		      compare(&one, &two, two.count), BENCH_AT_LEAST, 1.7);
	two.words[4] = "-j8";
	weigh("  MB of memory with -j 8", &two,
	      (struct merge_size){ 8, 8, .events = 8 * 200000 });
}

static void measure_log(void)
{
	static struct command files, long_log;

	start(&files, "null.pftrace", 1);
	add_log(&files, 0, 100000);
	for (int rank = 0; rank < 20; rank++)
		add_profile(&files, rank, 1000);
	bench_verdict("a log of 100,000 snapshots: time for 20 files, over 1",
		      compare(&files, &files, files.count - 19), BENCH_AT_MOST,
		      2);

	start(&long_log, "null.pftrace", 1);
	add_log(&long_log, 0, 2 * MILLION);
	add_profile(&long_log, 0, 1000);
	weigh("a log of 2 million snapshots: MB of memory", &long_log,
	      (struct merge_size){ 1, 1, 1000, .snapshots = 2 * MILLION });
}

static void measure_hosts(void)
{
	static const char *const outputs[] = { "null.pftrace", "/dev/null" };
	static struct command hosts;

	start(&hosts, NULL, 1);
	for (int host = 0; host < HOSTS; host++) {
		add_log(&hosts, host, 10);
		add_profile(&hosts, host, 1000);
	}
	for (int i = 0; i < 2; i++) {
		hosts.words[3] = outputs[i];
		bench_verdict(
			i ? "the same as a listing" :
			    "overlapping inputs: time for 1,000 hosts, over 100",
			compare(&hosts, &hosts,
				hosts.count - 2 * (HOSTS - HOSTS / 10)),
			BENCH_AT_MOST, 12);
		weigh("  MB of memory", &hosts,
		      (struct merge_size){ 1, HOSTS, 1000 * HOSTS,
					   .snapshots = 10 * HOSTS });
	}
}

static void measure_threads(void)
{
	static struct command threads;
	FILE *file;

	start(&threads, "null.pftrace", 1);
	add(&threads, "--to=monotonic");
	file = create(add(&threads, "threads.json"));
	for (int i = 1; i <= MILLION; i++)
		fprintf(file,
			"%c{\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"ts\":%d,\"dur\":1}\n",
			i > 1 ? ',' : '[', i, i, i);
	finish(file);
	weigh("a million processes with a thread each: MB of memory", &threads,
	      (struct merge_size){ 1, 1, MILLION, .tracks = 2 * MILLION });
}

int main(void)
{
	bench_enter_scratch(program);
	printf("rawclock merge, as the job grows: elapsed time, median of %d rounds\n",
	       ROUNDS);
	measure_cores();
	measure_log();
	measure_hosts();
	measure_threads();
	return 0;
}
