// SPDX-License-Identifier: GPL-2.0-only
/* A small timekeeper that drives the module's own update code. */
#include "timekeeper.h"

struct clocksource cpu_source = { "cpu", FIXTURE_NATIVE, ~0ULL, 6710886, 24 };

static void advance(struct rawclock_base *base, u64 delta)
{
	unsigned __int128 frac =
		(unsigned __int128)delta * base->mult + base->frac;
	u64 second = NSEC_PER_SEC << base->shift;

	base->cycle_last += delta;
	base->ns += (u64)(frac / second) * NSEC_PER_SEC;
	base->frac = (u64)(frac % second);
}

void timekeeper_advance(struct timekeeper *tk, u64 cycles)
{
	u64 delta = (cycles - tk->now.raw.cycle_last) & tk->now.mask;

	advance(&tk->now.raw, delta);
	advance(&tk->now.mono, delta);
}

static void rebase(struct rawclock_base *base, const struct clocksource *source,
		   u64 cycles)
{
	base->frac = base->frac >> base->shift << source->shift;
	base->cycle_last = cycles;
	base->mult = source->mult;
	base->shift = source->shift;
}

void timekeeper_switch(struct timekeeper *tk, struct clocksource *source,
		       u64 cycles)
{
	struct rawclock_reading *now = &tk->now;

	now->source = source;
	now->name = source->name;
	now->mask = source->mask;
	now->counter = source->counter;
	now->reason = source->counter ? 0 : RAWCLOCK_REASON_COUNTER;
	now->ntp_mult = source->mult;
	rebase(&now->raw, source, cycles);
	rebase(&now->mono, source, cycles);
}

void timekeeper_init(struct timekeeper *tk, struct clocksource *source,
		     u64 cycles)
{
	struct rawclock_page *page;

	fixture_create(&tk->fixture, FIXTURE_NATIVE, 0);
	page = tk->fixture.page;
	*page = (struct rawclock_page){ .header = page->header };
	rawclock_writer_init(&tk->writer, page, 0);

	tk->now = (struct rawclock_reading){
		.raw = { .ns = 100 * NSEC_PER_SEC, .frac = 123456789 },
		.mono = { .ns = 101 * NSEC_PER_SEC, .frac = 987654321 },
		.offs_boot = 5 * NSEC_PER_SEC,
		.offs_real = 1700000000 * NSEC_PER_SEC,
		.offs_tai = 1700000037 * NSEC_PER_SEC,
	};
	timekeeper_switch(tk, source, cycles);
}

u64 timekeeper_read(const struct timekeeper *tk,
		    const struct rawclock_base *base, u64 cycles)
{
	unsigned __int128 delta = (cycles - base->cycle_last) & tk->now.mask;

	return base->ns +
	       (u64)((delta * base->mult + base->frac) >> base->shift);
}

static u64 sched_clock(const struct clocksource *source)
{
	unsigned __int128 cycles = rawclock_arch_counter(0);

	return (u64)(cycles * source->mult >> source->shift);
}

void timekeeper_sample_cpu(const struct clocksource *source,
			   struct rawclock_sample *sample)
{
	sample->before = rawclock_arch_counter(1);
	sample->ftrace = sched_clock(source);
	sample->perf = sched_clock(source) + NSEC_PER_SEC;
	sample->after = rawclock_arch_counter(1);
}
