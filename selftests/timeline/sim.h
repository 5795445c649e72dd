/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A simulated kernel that knows the true time, and logs it as the module would.
 * A script is a list of words, some with a number. Times are milliseconds.
 *
 *	snap		append a snapshot to the log
 *	mark		remember the true clocks
 *	run:TIME	let time pass
 *	slew:PPM	set NTP's frequency
 *	step:TIME	move the wall clock
 *	tai:TIME	move TAI alone
 *	sleep:TIME	suspend, with a counter that runs on
 *	restart:TIME	suspend, with a counter that starts over
 *	late:TIME	account for a suspend afterwards, as an RTC driver does
 *	tsc, hpet, arm	switch to that counter
 *	lose:TIME	raw stalls in a switch to the TSC; here TIME is nanoseconds
 *	reload		load the module anew, and start a new log
 *	fault		the module gives up
 */
#ifndef SIM_H
#define SIM_H

#include <stdio.h>

#include <rawclock.h>

#define SIM_MARKS 512
#define SIM_CYCLES (RAWCLOCK_FTRACE + 1)
#define SIM_DOMAINS (SIM_CYCLES + 1)
#define SIM_START_REALTIME 1700000000000000000LL

#define MS 1000000LL

extern const char *const sim_names[SIM_DOMAINS];

struct sim {
	FILE *file;
	char path[32];
	unsigned int seed;
	struct rawclock_log log;
	struct rawclock_info info;
	struct rawclock_line line;
	struct rawclock_snapshot snapshot;
	/* In 32.32 fixed point. */
	__int128 raw, mono;
	int64_t boot_offset, real_offset, tai_offset, sched_offset;
	uint32_t ntp_mult;
	int ppm;
	int64_t marks[SIM_MARKS][SIM_DOMAINS];
	int mark_count;
};

/* Boot, with a log in memory that @sim->path names. */
void sim_start(struct sim *sim, unsigned int seed);
void sim_stop(struct sim *sim);

/* Exits on a word that it does not know. */
void sim_script(struct sim *sim, const char *script);
void sim_word(struct sim *sim, const char *word, int64_t number);

#endif /* SIM_H */
