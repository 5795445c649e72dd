/* SPDX-License-Identifier: MIT */
/*
 * The publisher keeps a served page up to date without the module. At each poll
 * it reads the timekeeper from the vDSO's data, probes the perf and ftrace
 * clocks, and hands both to the same writer that the module uses.
 */
#ifndef PUBLISHER_PUBLISHER_H
#define PUBLISHER_PUBLISHER_H

#include "common/report.h"
#include "perf-clock.h"
#include "slopes.h"
#include "vdso.h"

/**
 * struct publisher - the state from one poll to the next
 * @vdso: the kernel's clock data
 * @counter: the counter of the latest reading
 * @perf: the probe of the perf clock, which the caller may open
 * @ftrace: the same for the ftrace clock
 * @perf_clock: what is known of the perf clock
 * @slopes: monotonic's slope
 * @now: the latest reading
 * @polled: what that reading adds to one of the module's
 * @generation: that of the line for which @name was read, or 0
 * @name: the clocksource's name
 * @writer: the page's writer
 * @timer: a timerfd that ends the wait for the next poll
 */
struct publisher {
	struct rawclock_vdso vdso;
	struct counter counter;
	struct perf_probe perf;
	struct ftrace_probe ftrace;
	struct perf_clock perf_clock;
	struct slopes slopes;
	struct rawclock_reading now;
	struct rawclock_polled polled;
	uint64_t generation;
	char name[32];
	struct rawclock_writer writer;
	int timer;
};

/*
 * Set up a zeroed @publisher to poll every @period_ms. Fails, with the reason in
 * @report, if it cannot find the kernel's clock data here.
 */
int publisher_open(struct publisher *publisher, uint32_t period_ms,
		   struct report *report);

/*
 * Make @page the one to publish. It is RAWCLOCK_ARCH_FILE_SIZE bytes of zeros or
 * an earlier served page. If that has the same @id, its readers carry on.
 */
void publisher_adopt(struct publisher *publisher, struct rawclock_page *page,
		     const uint8_t id[16]);

/* Bring the page up to date. Returns why it is not ready, or 0. */
uint32_t publisher_poll(struct publisher *publisher);

/* Sleep until the next poll is due, a clock is stepped, or a signal comes. */
void publisher_wait(const struct publisher *publisher);

/* This leaves the page as it is, so its lease runs out. */
void publisher_close(struct publisher *publisher);

#endif /* PUBLISHER_PUBLISHER_H */
