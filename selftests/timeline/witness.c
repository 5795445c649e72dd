// SPDX-License-Identifier: GPL-2.0-only
/*
 * witness LOG: as the command of "rawclock record" in a guest, disturb the
 * clocks in every way, and print what they show meanwhile, for verify.c:
 *
 *	PHASE DOMAIN RAW_BEFORE VALUE RAW_AFTER
 *
 * witness PHASE ROUNDS CHANGES STEPS: print that many rounds of readings, with a
 * change of frequency after each of the first CHANGES, and some steps among them.
 *
 * witness as DAEMON: set the kernel's NTP state as timesyncd, phc2sys or ntpd does.
 */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/timex.h>
#include <unistd.h>

#include "kselftest/lib/check.h"
#include "kselftest/lib/host.h"
#include "harness/fixtures/sim.h"

#define TRIES 20
#define ROUNDS 4

static const char *log_path;
static struct rawclock *page;

/* A helper that fails has said why. */
static void must(bool done)
{
	if (!done)
		exit(EXIT_FAILURE);
}

static int64_t kernel_time(clockid_t id)
{
	return (int64_t)kernel_ns(id);
}

static int64_t read_domain(int domain)
{
	uint64_t value = 0, generation;

	if (domain <= RAWCLOCK_TAI)
		return kernel_time(posix_clocks[domain]);
	if (domain == SIM_CYCLES ? rawclock_counter(page, &value, &generation) :
				   rawclock_gettime(page, domain, &value))
		errx(1, "cannot read %s", sim_names[domain]);
	return (int64_t)value;
}

/* Of several tries, the one between the closest two raw times. */
static void print_reading(const char *phase, int domain)
{
	int64_t best[3] = { 0, 0, INT64_MAX };

	for (int i = 0; i < TRIES; i++) {
		int64_t now[3];

		now[0] = kernel_time(CLOCK_MONOTONIC_RAW);
		now[1] = read_domain(domain);
		now[2] = kernel_time(CLOCK_MONOTONIC_RAW);
		if (now[2] - now[0] < best[2] - best[0])
			memcpy(best, now, sizeof(best));
	}
	printf("%s %s %" PRId64 " %" PRId64 " %" PRId64 "\n", phase,
	       sim_names[domain], best[0], best[1], best[2]);
}

static void watch(const char *phase)
{
	for (int round = 0; round < ROUNDS; round++) {
		usleep(100000);
		for (int domain = RAWCLOCK_MONOTONIC; domain < SIM_DOMAINS;
		     domain++)
			print_reading(phase, domain);
	}
}

/* Wait until the recorder has taken a snapshot that began after now. */
static void await_snapshot(void)
{
	struct stat before, now;

	for (int i = 0; i < 2; i++) {
		if (stat(log_path, &before))
			err(1, "%s", log_path);
		while (!stat(log_path, &now) && now.st_size == before.st_size)
			usleep(5000);
	}
}

/* With the recorder stopped, the knee falls midway between two snapshots. */
static void hide_knee(void)
{
	await_snapshot();
	kill(getppid(), SIGSTOP);
	watch("knee");
	must(set_frequency_ppm(500));
	watch("knee");
	kill(getppid(), SIGCONT);
}

static void set_back(void)
{
	int64_t before;

	await_snapshot();
	before = kernel_time(CLOCK_REALTIME);
	must(step_wall_clock(-1));
	print_reading("twice", RAWCLOCK_REALTIME);
	while (kernel_time(CLOCK_REALTIME) < before + NSEC_PER_SEC / 2)
		usleep(10000);
	watch("set-back");
}

static void suspend(void)
{
	struct host host = { 0 };

	await_snapshot();
	watch("suspend");
	must(host_suspend(&host, "+8"));
	if (host.wall_offset < MS)
		errx(1, "the machine did not sleep");
	watch("suspend");
}

static void switch_to(const char *name)
{
	await_snapshot();
	watch("switch");
	must(clocksource_select(name));
	watch("switch");
}

/* As chronyd does for its fastest slew, and a little more or less. */
static void change_frequency(long round)
{
	struct timex change = {
		.modes = ADJ_TICK | ADJ_FREQUENCY,
		.tick = 10000 + (round % 3 - 1) * 833,
		.freq = (round * 37 % 500) << 16,
	};

	if (adjtimex(&change) < 0)
		err(1, "adjtimex");
}

static void disturb(const char *phase, long rounds, long changes, long steps)
{
	for (long round = 0; round < rounds; round++) {
		usleep(20000);
		for (int domain = RAWCLOCK_MONOTONIC; domain <= RAWCLOCK_TAI;
		     domain++)
			print_reading(phase, domain);
		if (round < changes)
			change_frequency(round);
		if (round % 3 == 1 && round / 3 < steps)
			must(step_wall_clock(7));
	}
}

/* Write the kernel's NTP state as that daemon does after a poll. */
static int act_as(const char *daemon)
{
	struct timex state = { .modes = ADJ_STATUS | ADJ_MAXERROR };

	if (strcmp(daemon, "phc2sys") != 0) {
		state.modes |= ADJ_ESTERROR;
		state.status = STA_PLL;
	}
	if (!strcmp(daemon, "ntpd")) {
		state.maxerror = 15000;
		state.esterror = 42;
	}
	if (adjtimex(&state) < 0)
		err(1, "adjtimex");
	return 0;
}

int main(int argc, char **argv)
{
	page = rawclock_open(NULL, 0);
	if ((argc != 2 && argc != 3 && argc != 5) || !page)
		errx(2,
		     "usage: witness LOG | as DAEMON | PHASE ROUNDS CHANGES STEPS");
	if (lacks_consent())
		errx(2, "%s", lacks_consent());
	if (argc == 3)
		return act_as(argv[2]);
	if (argc == 5) {
		disturb(argv[1], strtol(argv[2], NULL, 10),
			strtol(argv[3], NULL, 10), strtol(argv[4], NULL, 10));
		return 0;
	}
	log_path = argv[1];

	watch("steady");
	hide_knee();
	await_snapshot();
	watch("step");
	must(step_wall_clock(60));
	watch("step");
	set_back();
	suspend();
	switch_to("hpet");
	switch_to("tsc");
	await_snapshot();
	must(set_frequency_ppm(0));
	return 0;
}
