/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A small timekeeper that drives the module's own update code in userspace.
 * Link $(NATIVE_MODULE). The program supplies rawclock_sample().
 */
#ifndef TIMEKEEPER_H
#define TIMEKEEPER_H

#include "fixture.h"
#include "kernel.h"
#include "../../module/update.h"

struct clocksource {
	const char *name;
	u32 counter;
	u64 mask;
	u32 mult;
	u32 shift;
};

struct timekeeper {
	struct fixture fixture;
	struct rawclock_writer writer;
	struct rawclock_reading now;
};

/* Start on @source at the counter value @cycles. No update is made yet. */
void timekeeper_init(struct timekeeper *tk, struct clocksource *source,
		     u64 cycles);

/* Accumulate up to @cycles, as a tick does. */
void timekeeper_advance(struct timekeeper *tk, u64 cycles);

/* Go on from the same time with @source, whose counter reads @cycles. */
void timekeeper_switch(struct timekeeper *tk, struct clocksource *source,
		       u64 cycles);

/* The time on @base at @cycles, by the kernel's formula. */
u64 timekeeper_read(const struct timekeeper *tk,
		    const struct rawclock_base *base, u64 cycles);

static inline bool timekeeper_update(struct timekeeper *tk)
{
	return rawclock_update(&tk->writer, &tk->now);
}

/* A sample of the CPU's own counter, with the kernel's four reads of it. */
void timekeeper_sample_cpu(const struct clocksource *source,
			   struct rawclock_sample *sample);

extern struct clocksource cpu_source;

#endif /* TIMEKEEPER_H */
