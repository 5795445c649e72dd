/* SPDX-License-Identifier: GPL-2.0-only */
/* Changing the machine's clocks and CPUs, and putting them back. */
#ifndef RAWCLOCK_TEST_HOST_H
#define RAWCLOCK_TEST_HOST_H

#include <sched.h>
#include <sys/timex.h>

#include "util.h"

#define MAX_CLOCKSOURCES 16

struct clocksource {
	char name[32];
};

struct host {
	struct clocksource clocksource;
	struct timex ntp;
	int64_t wall_offset;
	cpu_set_t online;
};

/* Why this process may not change the machine, or NULL. */
const char *lacks_consent(void);

bool host_save(struct host *host);
bool host_restore(const struct host *host);

struct clocksource clocksource_current(void);
int clocksource_list(struct clocksource list[MAX_CLOCKSOURCES]);
bool clocksource_select(const char *name);

/* The name of one that userspace cannot read, such as hpet, or NULL. */
const char *clocksource_unreadable(void);
const char *lacks_unreadable_clocksource(void);

/* CLOCK_REALTIME minus CLOCK_MONOTONIC, to the nanosecond. */
int64_t wall_offset(void);

bool set_frequency_ppm(int ppm);
bool set_tai_offset(int seconds);

/* Move CLOCK_REALTIME by about @seconds, with clock_settime(). */
bool step_wall_clock(int seconds);

/* Sleep until @alarm, such as "+5" for five seconds from now. */
bool host_suspend(struct host *host, const char *alarm);
const char *lacks_suspend(void);

/* The highest online CPU that can go offline, CPU 0 aside, or -1. */
int cpu_removable(void);
bool cpu_set_online(int cpu, bool online);

#endif /* RAWCLOCK_TEST_HOST_H */
