// SPDX-License-Identifier: GPL-2.0-only
/*
 * A user's program, written against release 1.0: it must compile with those
 * headers and with today's. It reads the page at argv[1] in each way that the
 * release offered, and prints the source, or what went wrong.
 */
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <time.h>

#include <rawclock.h>

#define ROUNDS 2000

#define must(condition) \
	((condition) ? (void)0 : errx(1, "line %d: %s", __LINE__, #condition))

static struct rawclock *handle;
static struct rawclock_line line;

/* The kernel's clock, or for a saved page the library's, out of line. */
static uint64_t oracle(void)
{
	struct timespec now;

	if (rawclock_source(handle) == RAWCLOCK_SOURCE_SAVED)
		return rawclock_now_slow(handle);
	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static void read_raw(void)
{
	uint64_t times[5], cycles, generation;

	times[0] = oracle();
	times[1] = rawclock_now(handle);
	must(!rawclock_gettime(handle, RAWCLOCK_RAW, &times[2]));
	must(!rawclock_counter(handle, &cycles, &generation));
	must(generation == line.generation);
	times[3] = rawclock_line_to_ns(&line, cycles);
	times[4] = oracle();
	for (int i = 0; i < 4; i++)
		must(times[i] && times[i] <= times[i + 1]);

	/* A relaxed read may be early, but not by the length of three reads. */
	must(rawclock_now_relaxed(handle) >= times[0]);
	must(!rawclock_counter_relaxed(handle, &cycles, &generation));
	must(rawclock_line_to_ns(&line, cycles) >= times[0]);
}

static void read_others(void)
{
	struct rawclock_snapshot snapshot;
	uint64_t ns;

	must(!rawclock_snapshot_latest(handle, &snapshot));
	must(snapshot.generation == line.generation);
	must(snapshot.ns[RAWCLOCK_RAW] ==
	     rawclock_line_to_ns(&line, snapshot.cycles));
	for (int domain = RAWCLOCK_RAW; domain <= RAWCLOCK_FTRACE; domain++) {
		must(!rawclock_gettime(handle, domain, &ns));
		/* Within a minute after it, or the perf clock's error before. */
		must(ns - snapshot.ns[domain] + 1000000 < 60000000000);
	}
	must(rawclock_wait(handle, snapshot.events + 1, 0) == 0);
}

static void write_log(const char *path)
{
	struct rawclock_log log = { { 0 } };
	FILE *file = fopen(path, "w");

	must(file);
	for (int i = 0; i < 3; i++)
		must(!rawclock_log_write(&log, handle, fileno(file)));
	must(!fclose(file));
}

int main(int argc, char **argv)
{
	static const char *const sources[] = { "counter", "syscall", "alias",
					       "system", "saved" };
	struct rawclock_info info;

	if (argc < 2)
		errx(2, "usage: program PAGE [LOG]");
	handle = rawclock_open(argv[1], RAWCLOCK_OPEN_SAVED);
	if (!handle)
		errx(1, "%s", rawclock_strerror(errno));
	must(!rawclock_line_get(handle, &line));
	must(!rawclock_info(handle, &info));
	for (int i = 0; i < ROUNDS; i++)
		read_raw();
	read_others();
	if (argc > 2)
		write_log(argv[2]);
	printf("%s %s\n", sources[rawclock_source(handle)], info.clocksource);
	rawclock_close(handle);
	return 0;
}
