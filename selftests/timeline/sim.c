// SPDX-License-Identifier: GPL-2.0-only
/* A simulated kernel that knows the true time, and logs it as the module would. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "sim.h"

#define SHIFT 24
#define DITHER_NS (100 * MS)
#define SCHED_ERROR_NS 300
#define SCHED_DRIFT_PER 20000000

const char *const sim_names[SIM_DOMAINS] = {
	"raw", "monotonic", "boottime", "realtime",
	"tai", "perf",	    "ftrace",	"cycles",
};

static const struct counter {
	const char *name;
	uint32_t kind;
	uint64_t frequency;
} counters[] = {
	{ "tsc", RAWCLOCK_COUNTER_TSC, 2994374000 },
	{ "hpet", RAWCLOCK_COUNTER_NONE, 14318180 },
	{ "arm", RAWCLOCK_COUNTER_CNTVCT, 25000000 },
};

static int64_t raw_now(const struct sim *sim)
{
	return (int64_t)(sim->raw >> 32);
}

static uint64_t rate_of(uint32_t mult)
{
	return (uint64_t)mult << (32 - SHIFT);
}

static void count_event(struct sim *sim, int step)
{
	sim->snapshot.events++;
	sim->snapshot.event_raw = raw_now(sim);
	if (step) {
		sim->snapshot.steps++;
		sim->snapshot.step_raw = raw_now(sim);
	}
}

static void set_slope(struct sim *sim)
{
	sim->ntp_mult = sim->line.mult +
			(int32_t)((int64_t)sim->line.mult * sim->ppm / 1000000);
	sim->snapshot.mono_rate = rate_of(sim->ntp_mult);
}

static void new_generation(struct sim *sim, uint64_t cycles)
{
	sim->line.generation++;
	sim->line.cycles = cycles;
	sim->line.ns = raw_now(sim);
	sim->line.frac = (uint32_t)sim->raw >> (32 - SHIFT);
	sim->snapshot.generation = sim->line.generation;
	sim->snapshot.sched_generation++;
	sim->snapshot.cycles = cycles;
	count_event(sim, 1);
}

static void switch_to(struct sim *sim, const struct counter *counter)
{
	snprintf(sim->info.clocksource, sizeof(sim->info.clocksource), "%s",
		 counter->name);
	sim->line.counter = counter->kind;
	sim->line.frequency = counter->frequency;
	sim->line.shift = SHIFT;
	sim->line.mult = (1000000000ULL << SHIFT) / counter->frequency;
	sim->snapshot.raw_rate = rate_of(sim->line.mult);
	sim->snapshot.sched_error = counter->kind ? SCHED_ERROR_NS :
						    RAWCLOCK_UNBOUNDED;
	set_slope(sim);
	/* Every counter has been running since boot. */
	new_generation(sim, (uint64_t)(sim->raw / sim->snapshot.raw_rate) + 1);
}

static void run(struct sim *sim, int64_t ns)
{
	for (; ns > 0; ns -= DITHER_NS) {
		__int128 part = ns < DITHER_NS ? ns : DITHER_NS;
		__int128 cycles = (part << 32) / sim->snapshot.raw_rate;

		sim->snapshot.cycles += (uint64_t)cycles;
		sim->raw += cycles * sim->snapshot.raw_rate;
		sim->mono += cycles * sim->snapshot.mono_rate;
		sim->snapshot.mono_rate =
			rate_of(sim->ntp_mult + rand_r(&sim->seed) % 2);
	}
}

static void account_sleep(struct sim *sim, int64_t ns)
{
	sim->boot_offset += ns;
	sim->real_offset += ns;
}

static void suspend(struct sim *sim, int64_t ns, int restart)
{
	uint64_t slept =
		(uint64_t)(((__int128)ns << 32) / sim->snapshot.raw_rate);

	account_sleep(sim, ns);
	sim->sched_offset += restart ? 0 : ns;
	new_generation(sim, restart ? 1000 : sim->snapshot.cycles + slept);
}

static void read_clocks(const struct sim *sim, int64_t *clocks)
{
	int64_t raw = raw_now(sim), mono = (int64_t)(sim->mono >> 32);

	clocks[RAWCLOCK_RAW] = raw;
	clocks[RAWCLOCK_MONOTONIC] = mono;
	clocks[RAWCLOCK_BOOTTIME] = mono + sim->boot_offset;
	clocks[RAWCLOCK_REALTIME] = mono + sim->real_offset;
	clocks[RAWCLOCK_TAI] = clocks[RAWCLOCK_REALTIME] + sim->tai_offset;
	clocks[RAWCLOCK_PERF] = raw + raw / SCHED_DRIFT_PER + sim->sched_offset;
	clocks[RAWCLOCK_FTRACE] = clocks[RAWCLOCK_PERF] + 123 * MS;
	clocks[SIM_CYCLES] = (int64_t)sim->snapshot.cycles;
}

static void snap(struct sim *sim)
{
	int lag = rand_r(&sim->seed) % SCHED_ERROR_NS;
	uint8_t buf[RAWCLOCK_LOG_SAMPLE_MAX];
	int64_t clocks[SIM_DOMAINS];
	int length;

	read_clocks(sim, clocks);
	for (int i = 0; i <= RAWCLOCK_FTRACE; i++)
		sim->snapshot.ns[i] = clocks[i] - (i < RAWCLOCK_PERF ? 0 : lag);
	length = rawclock_log_encode(&sim->log, &sim->info, &sim->line,
				     &sim->snapshot, buf);
	if (length <= 0 || !fwrite(buf, length, 1, sim->file))
		errx(1, "no snapshot written: %d", length);
}

static int change_clocks(struct sim *sim, const char *word, int64_t number)
{
	if (!strcmp(word, "slew")) {
		sim->ppm = (int)number;
		set_slope(sim);
	} else if (!strcmp(word, "step")) {
		sim->real_offset += number * MS;
	} else if (!strcmp(word, "tai")) {
		sim->tai_offset += number * MS;
	} else if (!strcmp(word, "late")) {
		account_sleep(sim, number * MS);
	} else {
		return 0;
	}
	count_event(sim, strcmp(word, "slew") != 0);
	return 1;
}

void sim_word(struct sim *sim, const char *word, int64_t number)
{
	for (size_t i = 0; i < sizeof(counters) / sizeof(*counters); i++) {
		if (!strcmp(word, counters[i].name)) {
			switch_to(sim, &counters[i]);
			return;
		}
	}
	if (!strcmp(word, "snap")) {
		snap(sim);
	} else if (!strcmp(word, "mark") && sim->mark_count < SIM_MARKS) {
		read_clocks(sim, sim->marks[sim->mark_count++]);
	} else if (!strcmp(word, "run")) {
		run(sim, number * MS);
	} else if (!strcmp(word, "sleep") || !strcmp(word, "restart")) {
		suspend(sim, number * MS, *word == 'r');
	} else if (!strcmp(word, "lose")) {
		sim->sched_offset += number;
		switch_to(sim, counters);
	} else if (!strcmp(word, "reload")) {
		sim->info.id[0]++;
		sim->log = (struct rawclock_log){ { 0 } };
	} else if (!strcmp(word, "fault")) {
		sim->snapshot.flags = RAWCLOCK_SNAPSHOT_INEXACT;
		new_generation(sim, sim->snapshot.cycles);
	} else if (!change_clocks(sim, word, number)) {
		errx(1, "cannot simulate '%s'", word);
	}
}

void sim_script(struct sim *sim, const char *script)
{
	char *copy = strdup(script), *rest = copy, *word;

	while ((word = strsep(&rest, " "))) {
		char *number = word;

		strsep(&number, ":");
		sim_word(sim, word, number ? strtoll(number, NULL, 10) : 0);
	}
	free(copy);
	fflush(sim->file);
}

void sim_start(struct sim *sim, unsigned int seed)
{
	int fd = memfd_create("log", 0);

	*sim = (struct sim){
		.file = fdopen(fd, "w+"),
		.seed = seed,
		.info.id = "simulated",
		.line.generation = 1ULL << 62,
		.snapshot.sched_generation = 1ULL << 62,
		.raw = (__int128)(1000000 * MS) << 32,
		.mono = (__int128)(1000020 * MS) << 32,
		.real_offset = SIM_START_REALTIME - 1000020 * MS,
		.sched_offset = 57 * MS,
	};
	if (!sim->file)
		err(1, "memfd");
	snprintf(sim->path, sizeof(sim->path), "/proc/self/fd/%d", fd);
	switch_to(sim, counters);
}

void sim_stop(struct sim *sim)
{
	fclose(sim->file);
}
