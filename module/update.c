// SPDX-License-Identifier: GPL-2.0-only
/* One timekeeping update: find breaks, count events, publish. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "publish.h"
#include "update.h"

#define RATE_ONE_NS (1ULL << 32)

static __always_inline void fold_base(struct rawclock_fold *fold,
				      const struct rawclock_base *base,
				      u64 cycle_last)
{
	rawclock_fold_line(fold, cycle_last, base->ns, base->frac, base->mult,
			   base->shift);
}

static u64 base_ns(const struct rawclock_base *base)
{
	return base->ns + (base->frac >> base->shift);
}

static const char *find_fault(const struct rawclock_reading *last,
			      const struct rawclock_reading *now)
{
	if (!now->raw.mult || !now->mono.mult ||
	    now->raw.shift > RAWCLOCK_MAX_SHIFT)
		return "the timekeeper's mult or shift is absurd";
	if (now->raw.shift != now->mono.shift ||
	    now->raw.cycle_last != now->mono.cycle_last)
		return "the timekeeper's raw and monotonic bases disagree";
	if (base_ns(&now->raw) < base_ns(&last->raw))
		return "the raw clock went backwards";
	return NULL;
}

/* @counter on the 64-bit scale, clamped where the kernel's reads clamp it. */
static u64 widen(const struct rawclock_writer *writer, u64 counter)
{
	u64 mask = writer->last.mask;
	u64 delta = (counter - writer->last.raw.cycle_last) & mask;

	return writer->cycle_last + (delta > mask >> 1 ? 0 : delta);
}

/*
 * Readers use no mask, so they must not meet a wrap. The last 1/64 of the
 * range is months long for every counter that they can read.
 */
static u32 reason_of(const struct rawclock_reading *now)
{
	if (now->reason)
		return now->reason;
	if ((~now->raw.cycle_last & now->mask) < now->mask >> 6)
		return RAWCLOCK_REASON_WRAP;
	return RAWCLOCK_REASON_NONE;
}

/* Whether @now, at @cycle_last, is on the published line to the last bit. */
static bool continues(const struct rawclock_writer *writer,
		      const struct rawclock_reading *now, u64 cycle_last)
{
	const struct rawclock_page_line *line = &writer->page->line;
	struct rawclock_fold fold;

	fold_base(&fold, &now->raw, cycle_last);
	return now->source == writer->last.source &&
	       reason_of(now) == line->reason && fold.rate == line->fold.rate &&
	       fold.ns == line->fold.ns && fold.frac == line->fold.frac;
}

/* Set the anchor of @line, whose fold and shift are set, to @cycles. */
static void anchor(struct rawclock_page_line *line, u64 cycles)
{
	u64 frac = rawclock_fold_frac_at(&line->fold, cycles);

	line->cycles = cycles;
	line->ns = rawclock_fold_at(&line->fold, cycles);
	line->frac = frac >> (RAWCLOCK_MAX_SHIFT - line->shift);
}

static void start_line(struct rawclock_writer *writer,
		       const struct rawclock_sample *sample)
{
	const struct rawclock_reading *now = &writer->last;
	struct rawclock_page_line line = {
		.generation = writer->page->line.generation + 1,
		.mult = now->raw.mult,
		.shift = now->raw.shift,
		.reason = reason_of(now),
	};

	line.mode = RAWCLOCK_MODE(line.reason ? RAWCLOCK_STATE_NOT_READY :
						RAWCLOCK_STATE_READY,
				  now->counter);
	strscpy(line.name, now->name, sizeof(line.name));

	/*
	 * A count that readers see for themselves has the hardware's top bits,
	 * whatever cycle_last has added up to. Any other just must not wrap.
	 */
	writer->cycle_last = now->raw.cycle_last & now->mask;
	if (line.reason)
		writer->cycle_last &= ~0ULL >> 1;
	else
		writer->cycle_last |= sample->before & ~now->mask;
	fold_base(&line.fold, &now->raw, writer->cycle_last);
	anchor(&line, writer->cycle_last);
	publish(&writer->page->line, &line);
}

void rawclock_snapshot_at(const struct rawclock_writer *writer,
			  const struct rawclock_sample *sample,
			  struct rawclock_page_snapshot *snap)
{
	const struct rawclock_page_sched *sched = &writer->page->sched;
	const struct rawclock_page_line *line = &writer->page->line;
	const struct rawclock_reading *now = &writer->last;
	u64 cycles = widen(writer, sample->before);
	u64 delta = cycles - writer->cycle_last;
	struct rawclock_fold mono;

	/* Anchored at 0, this takes a distance and needs no multiplication. */
	fold_base(&mono, &now->mono, 0);
	snap->mode = line->mode;
	snap->generation = line->generation;
	snap->cycles = cycles;
	snap->raw = rawclock_fold_at(&line->fold, cycles);
	snap->raw_rate = line->fold.rate;
	snap->monotonic = rawclock_fold_at(&mono, delta);
	snap->mono_frac = rawclock_fold_frac_at(&mono, delta);
	snap->mono_rate = mono.rate;
	snap->boottime = snap->monotonic + now->offs_boot;
	snap->realtime = snap->monotonic + now->offs_real;
	snap->tai = snap->monotonic + now->offs_tai;

	snap->sched_generation = sched->generation;
	snap->sched_error = sched->error;
	if (RAWCLOCK_MODE_STATE(sched->mode) == RAWCLOCK_STATE_READY) {
		/* The folds, so that slow and fast reads keep one order. */
		snap->ftrace = rawclock_fold_at(&sched->ftrace, cycles);
		snap->perf = snap->ftrace + rawclock_perf_lead(sched);
	} else {
		snap->perf = sample->perf;
		snap->ftrace = sample->ftrace;
	}
}

static void count_event(struct rawclock_page_snapshot *snap, bool step)
{
	snap->events++;
	snap->event_raw = snap->raw;
	if (step) {
		snap->steps++;
		snap->step_raw = snap->raw;
	}
}

/* Send all readers to read(2) for good. The "counter" is then the raw time. */
static void give_up(struct rawclock_writer *writer)
{
	struct rawclock_page *page = writer->page;
	struct rawclock_page_snapshot *snap = &writer->snapshot;
	struct rawclock_page_line line = {
		.mode = RAWCLOCK_STATE_NOT_READY,
		.generation = page->line.generation + 1,
		.fold.rate = RATE_ONE_NS,
		.mult = 1,
		.reason = RAWCLOCK_REASON_FAULT,
	};
	struct rawclock_page_sched sched = {
		.mode = RAWCLOCK_STATE_NOT_READY,
		.generation = page->sched.generation + 1,
		.error = RAWCLOCK_UNBOUNDED,
	};

	anchor(&line, snap->raw);
	snap->mode = line.mode;
	snap->generation = line.generation;
	snap->cycles = snap->raw;
	snap->raw_rate = RATE_ONE_NS;
	snap->mono_rate = RATE_ONE_NS;
	snap->sched_generation = sched.generation;
	snap->sched_error = sched.error;
	snap->flags = RAWCLOCK_SNAPSHOT_INEXACT;
	count_event(snap, true);

	publish(&page->line, &line);
	publish(&page->sched, &sched);
	publish(&page->snapshot, snap);
}

static bool follow(struct rawclock_writer *writer,
		   const struct rawclock_reading *now)
{
	const struct rawclock_reading *last = &writer->last;
	struct rawclock_page_snapshot *snap = &writer->snapshot;
	struct rawclock_tracker *tracker = &writer->tracker;
	struct rawclock_page *page = writer->page;
	struct rawclock_sample sample;
	bool broken, step, event;
	u64 elapsed;

	/* Not at cycle_last: that is up to a tick ago, before a new slope. */
	rawclock_sample(now->source, &sample);

	writer->cycle_last += (now->raw.cycle_last - last->raw.cycle_last) &
			      now->mask;
	broken = !continues(writer, now, writer->cycle_last);
	step = broken || now->offs_boot != last->offs_boot ||
	       now->offs_real != last->offs_real ||
	       now->offs_tai != last->offs_tai;
	event = step || now->ntp_mult != last->ntp_mult;
	writer->last = *now;

	if (broken) {
		start_line(writer, &sample);
		rawclock_track_reset(tracker, &page->line, now, &sample);
	}
	elapsed = rawclock_fold_at(&page->line.fold,
				   widen(writer, sample.before)) -
		  snap->raw;
	if (rawclock_track(tracker, &page->line, now, &sample, elapsed) ||
	    broken)
		publish(&page->sched, &tracker->sched);

	rawclock_snapshot_at(writer, &sample, snap);
	if (event)
		count_event(snap, step);
	publish(&page->snapshot, snap);
	return event;
}

bool rawclock_update(struct rawclock_writer *writer,
		     const struct rawclock_reading *now)
{
	if (writer->page->line.reason == RAWCLOCK_REASON_FAULT)
		return false;
	if (!READ_ONCE(writer->fault)) {
		const char *fault = find_fault(&writer->last, now);

		if (!fault)
			return follow(writer, now);
		WRITE_ONCE(writer->fault, fault);
	}
	give_up(writer);
	return true;
}

void rawclock_writer_init(struct rawclock_writer *writer,
			  struct rawclock_page *page, u64 seed)
{
	/* The top bits keep a count from ever reaching 0, which means "none". */
	seed = seed >> 2 | 1ULL << 62;
	*writer = (struct rawclock_writer){
		.page = page,
		.tracker.sched.generation = seed,
	};
	page->line.generation = seed;
	page->sched.generation = seed;
}
