// SPDX-License-Identifier: GPL-2.0-only
/* Changing the machine's clocks and CPUs, and putting them back. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host.h"
#include "sandbox.h"

#define CLOCKSOURCE_DIR "/sys/devices/system/clocksource/clocksource0/"
#define WAKEALARM "/sys/class/rtc/rtc0/wakealarm"
#define POWER_STATE "/sys/power/state"
#define CPU_ONLINE "/sys/devices/system/cpu/cpu%d/online"

const char *lacks_consent(void)
{
	const char *consent = getenv("RAWCLOCK_DESTRUCTIVE");

	if (!consent || strcmp(consent, "1"))
		return "changes the machine; set RAWCLOCK_DESTRUCTIVE=1";
	return lacks_root();
}

struct clocksource clocksource_current(void)
{
	struct clocksource current;

	read_text(CLOCKSOURCE_DIR "current_clocksource", current.name,
		  sizeof(current.name));
	return current;
}

int clocksource_list(struct clocksource list[MAX_CLOCKSOURCES])
{
	char text[MAX_CLOCKSOURCES * sizeof(*list)], *rest = text, *name;
	int count = 0;

	read_text(CLOCKSOURCE_DIR "available_clocksource", text, sizeof(text));
	while (count < MAX_CLOCKSOURCES && (name = strtok_r(rest, " ", &rest)))
		snprintf(list[count++].name, sizeof(list->name), "%s", name);
	return count;
}

bool clocksource_select(const char *name)
{
	if (!write_text(CLOCKSOURCE_DIR "current_clocksource", name))
		return false;
	if (strcmp(clocksource_current().name, name))
		return fail("the kernel did not switch to %s", name);
	return true;
}

const char *clocksource_unreadable(void)
{
	static const char *const names[] = { "hpet", "acpi_pm",
					     "rawclock_test" };
	struct clocksource list[MAX_CLOCKSOURCES];
	int count = clocksource_list(list);

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		for (int j = 0; j < count; j++)
			if (!strcmp(names[i], list[j].name))
				return names[i];
	return NULL;
}

const char *lacks_unreadable_clocksource(void)
{
	if (clocksource_unreadable())
		return NULL;
	return "no hpet, acpi_pm or rawclock_test_counter.ko";
}

/* Within one tick, the two coarse clocks differ by exactly the offset. */
int64_t wall_offset(void)
{
	uint64_t monotonic, realtime;

	do {
		monotonic = kernel_ns(CLOCK_MONOTONIC_COARSE);
		realtime = kernel_ns(CLOCK_REALTIME_COARSE);
	} while (monotonic != kernel_ns(CLOCK_MONOTONIC_COARSE));
	return (int64_t)(realtime - monotonic);
}

static bool adjust(struct timex timex)
{
	return adjtimex(&timex) >= 0 || fail("adjtimex: %m");
}

bool set_frequency_ppm(int ppm)
{
	return adjust(
		(struct timex){ .modes = ADJ_FREQUENCY, .freq = ppm * 65536L });
}

bool set_tai_offset(int seconds)
{
	return adjust((struct timex){ .modes = ADJ_TAI, .constant = seconds });
}

bool step_wall_clock(int seconds)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	now.tv_sec += seconds;
	return !clock_settime(CLOCK_REALTIME, &now) ||
	       fail("clock_settime: %m");
}

const char *lacks_suspend(void)
{
	const char *consent = getenv("RAWCLOCK_SUSPEND");
	char text[64];

	if (!consent || strcmp(consent, "1"))
		return "suspends the machine; set RAWCLOCK_SUSPEND=1";
	if (!strstr(read_text(POWER_STATE, text, sizeof(text)), "mem"))
		return "this machine cannot suspend";
	if (access(WAKEALARM, W_OK))
		return "there is no alarm to wake the machine";
	if (*read_text(WAKEALARM, text, sizeof(text)))
		return "the wake alarm is in use";
	return NULL;
}

/* Time asleep is real, so host_restore() must not take it off the wall clock. */
bool host_suspend(struct host *host, const char *alarm)
{
	int64_t offset = wall_offset();
	bool slept = write_text(WAKEALARM, alarm) &&
		     write_text(POWER_STATE, "mem");

	host->wall_offset += wall_offset() - offset;
	return write_text(WAKEALARM, "0") && slept;
}

static bool can_go_offline(int cpu)
{
	char path[64], text[4];

	snprintf(path, sizeof(path), CPU_ONLINE, cpu);
	return *read_text(path, text, sizeof(text)) == '1';
}

static int cpu_count(void)
{
	long count = sysconf(_SC_NPROCESSORS_CONF);

	return count < CPU_SETSIZE ? (int)count : CPU_SETSIZE;
}

int cpu_removable(void)
{
	for (int cpu = cpu_count() - 1; cpu > 0; cpu--)
		if (can_go_offline(cpu))
			return cpu;
	return -1;
}

bool cpu_set_online(int cpu, bool online)
{
	char path[64];

	snprintf(path, sizeof(path), CPU_ONLINE, cpu);
	return write_text(path, online ? "1" : "0");
}

bool host_save(struct host *host)
{
	*host = (struct host){
		.clocksource = clocksource_current(),
		.wall_offset = wall_offset(),
	};
	for (int cpu = 0; cpu < cpu_count(); cpu++)
		if (can_go_offline(cpu))
			CPU_SET(cpu, &host->online);
	return adjtimex(&host->ntp) >= 0 || fail("adjtimex: %m");
}

static bool restore_wall_clock(const struct host *host)
{
	int64_t error = host->wall_offset - wall_offset();
	int64_t ns = (error % NSEC_PER_SEC + NSEC_PER_SEC) % NSEC_PER_SEC;

	return !error || adjust((struct timex){
				 .modes = ADJ_SETOFFSET | ADJ_NANO,
				 .time = { (error - ns) / NSEC_PER_SEC, ns },
			 });
}

/* After the wall clock, since a step resets part of this. */
static bool restore_ntp(struct timex ntp)
{
	ntp.modes = ADJ_FREQUENCY | ADJ_STATUS | ADJ_MAXERROR | ADJ_ESTERROR |
		    ADJ_TAI | (ntp.status & STA_NANO ? ADJ_NANO : ADJ_MICRO);
	ntp.constant = ntp.tai;
	return adjust(ntp);
}

bool host_restore(const struct host *host)
{
	bool restored = true;

	for (int cpu = 0; cpu < cpu_count(); cpu++)
		if (CPU_ISSET(cpu, &host->online) && !can_go_offline(cpu))
			restored &= cpu_set_online(cpu, true);
	if (strcmp(clocksource_current().name, host->clocksource.name))
		restored &= clocksource_select(host->clocksource.name);
	restored &= restore_wall_clock(host);
	restored &= restore_ntp(host->ntp);
	return restored;
}
