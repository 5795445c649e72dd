// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * One timekeeping update. If the kernel's raw clock has left the published
 * line, start a new generation. Then count any event, and publish a snapshot.
 */
#include "publish.h"
#include "writer.h"

#define RATE_ONE_NS (1ULL << 32)

WRITER_INLINE void fold_base(struct rawclock_fold *fold,
			     const struct rawclock_base *base,
			     uint64_t cycle_last)
{
	rawclock_fold_line(fold, cycle_last, base->ns, base->frac, base->mult,
			   base->shift);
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
	if (rawclock_base_ns(&now->raw) < rawclock_base_ns(&last->raw))
		return "the raw clock went backwards";
	return NULL;
}

/*
 * Extend @counter, which may wrap at its mask, to 64 bits. As in the kernel, a
 * value before the latest update counts as the value at that update.
 */
static uint64_t widen(const struct rawclock_writer *writer, uint64_t counter)
{
	uint64_t mask = writer->last.mask;
	uint64_t delta = (counter - writer->last.raw.cycle_last) & mask;

	return writer->cycle_last + (delta > mask >> 1 ? 0 : delta);
}

/*
 * Why the page cannot be ready, if there is a reason. Readers use no mask, so
 * they must not see the counter wrap, and the page is not ready in the last
 * 1/64 of its range. That is months for every counter that they can read.
 */
static uint32_t reason_of(const struct rawclock_reading *now)
{
	if (now->reason)
		return now->reason;
	if ((~now->raw.cycle_last & now->mask) < now->mask >> 6)
		return RAWCLOCK_REASON_WRAP;
	return RAWCLOCK_REASON_NONE;
}

/* Whether @now, at @cycle_last, is on the published line to the last bit. */
static bool continues(const struct rawclock_writer *writer,
		      const struct rawclock_reading *now, uint64_t cycle_last)
{
	const struct rawclock_page_line *line = &writer->page->line;
	struct rawclock_fold fold;

	fold_base(&fold, &now->raw, cycle_last);
	return now->clocksource == writer->last.clocksource &&
	       now->counter == RAWCLOCK_MODE_COUNTER(line->mode) &&
	       reason_of(now) == line->reason && fold.rate == line->fold.rate &&
	       fold.ns == line->fold.ns && fold.frac == line->fold.frac;
}

/* Set the anchor of @line, whose fold and shift are set, to @cycles. */
static void anchor(struct rawclock_page_line *line, uint64_t cycles)
{
	uint64_t frac = rawclock_fold_frac_at(&line->fold, cycles);

	line->cycles = cycles;
	line->ns = rawclock_fold_at(&line->fold, cycles);
	line->frac = frac >> (RAWCLOCK_MAX_SHIFT - line->shift);
}

static void set_name(struct rawclock_page_line *line, const char *name)
{
	size_t i;

	for (i = 0; i < sizeof(line->name) - 1; i++)
		line->name[i] = *name ? *name++ : '\0';
	line->name[i] = '\0';
}

/*
 * A served line that comes back after a withdrawal has its old generation again.
 * It then keeps its anchor too, since a clock log has one line for each generation.
 */
static void name_served_line(struct rawclock_page_line *line,
			     const struct rawclock_page_line *old)
{
	if (old->cycles &&
	    rawclock_fold_at(&line->fold, old->cycles) == old->ns)
		anchor(line, old->cycles);
	line->generation = rawclock_generation_of(
		line->cycles, line->ns, line->frac, line->mult, line->shift);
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

	if (line.reason) {
		line.mode =
			RAWCLOCK_MODE(RAWCLOCK_STATE_NOT_READY, now->counter);
	} else if (now->polled) {
		line.mode = RAWCLOCK_MODE_LEASED(now->counter);
		line.lease = now->polled->lease;
	} else {
		line.mode = RAWCLOCK_MODE_READY(now->counter);
	}
	set_name(&line, now->name);

	/*
	 * If readers read the counter themselves, the bits above the mask must
	 * be the hardware's, whatever the kernel's cycle_last has there. If
	 * they do not, any start will do that is far from a wrap.
	 */
	writer->cycle_last = now->raw.cycle_last & now->mask;
	if (line.reason)
		writer->cycle_last &= ~0ULL >> 1;
	else
		writer->cycle_last |= sample->before & ~now->mask;
	fold_base(&line.fold, &now->raw, writer->cycle_last);
	anchor(&line, writer->cycle_last);
	if (now->polled && !line.reason)
		name_served_line(&line, &writer->page->line);
	publish(&writer->page->line, &line);
}

void rawclock_snapshot_at(const struct rawclock_writer *writer,
			  const struct rawclock_sample *sample,
			  struct rawclock_page_snapshot *snap)
{
	const struct rawclock_page_sched *sched = &writer->tracker.sched;
	const struct rawclock_page_line *line = &writer->page->line;
	const struct rawclock_reading *now = &writer->last;
	uint64_t cycles = widen(writer, sample->before);
	uint64_t delta = cycles - writer->cycle_last;
	struct rawclock_fold mono;

	/* A fold of the cycles since the update is made with no multiplication. */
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
	if (RAWCLOCK_MODE_STATE(sched->mode) != RAWCLOCK_STATE_NOT_READY) {
		/* Use the folds, so that this agrees with reads of the page. */
		snap->ftrace = rawclock_fold_at(&sched->ftrace, cycles);
		snap->perf = snap->ftrace + rawclock_perf_lead(sched);
	} else {
		snap->perf = sample->perf;
		snap->ftrace = sample->ftrace;
	}
}

static void count_events(struct rawclock_page_snapshot *snap, uint32_t steps,
			 uint32_t slopes)
{
	snap->events += steps + slopes;
	snap->event_raw = snap->raw;
	if (steps) {
		snap->steps += steps;
		snap->step_raw = snap->raw;
	}
}

/*
 * After a fault, make the page not ready for good, so that readers ask the
 * kernel. From then on, the raw time itself stands in for the counter.
 */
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
	count_events(snap, 1, 0);

	publish(&page->line, &line);
	publish(&page->sched, &sched);
	publish(&page->snapshot, snap);
}

/* How many steps to count for this update. A new generation is one too. */
static uint32_t steps_in(const struct rawclock_reading *last,
			 const struct rawclock_reading *now, bool broken)
{
	if (!broken && now->offs_boot == last->offs_boot &&
	    now->offs_real == last->offs_real &&
	    now->offs_tai == last->offs_tai)
		return 0;
	/*
	 * A poll cannot tell when a step came, or how many there were. A
	 * snapshot dates its last step and its line dates one more, so counting
	 * one beyond those tells readers that the times in between are unknown.
	 */
	return now->polled ? 2 + broken : 1;
}

/* Put the publisher's own fold for the perf clock in the place of the tracker's. */
static void use_closer_perf(const struct rawclock_polled *polled,
			    struct rawclock_page_sched *sched,
			    struct rawclock_page_snapshot *snap)
{
	if (!polled->perf_error ||
	    RAWCLOCK_MODE_STATE(sched->mode) != RAWCLOCK_STATE_LEASED)
		return;
	sched->perf = polled->perf;
	sched->perf_error = polled->perf_error;
	if (polled->absent || sched->error < sched->perf_error)
		sched->error = sched->perf_error;
	snap->perf = rawclock_fold_at(&sched->perf, snap->cycles);
	snap->sched_error = sched->error;
	if (!polled->absent) {
		snap->flags |= RAWCLOCK_SNAPSHOT_PERF_ERROR;
		snap->partial_error = sched->perf_error;
	}
}

/* Give the line and the other parts the lease, and leave out absent clocks. */
static void publish_polled(struct rawclock_writer *writer)
{
	const struct rawclock_lease *lease = &writer->last.polled->lease;
	struct rawclock_page_snapshot *snap = &writer->snapshot;
	struct rawclock_page_sched sched = writer->tracker.sched;
	struct rawclock_page *page = writer->page;

	if (page->line.lease.begin != lease->begin) {
		struct rawclock_page_line line = page->line;

		line.lease = *lease;
		publish(&page->line, &line);
	}
	snap->lease = *lease;
	snap->flags = RAWCLOCK_SNAPSHOT_POLLED | writer->absent;
	snap->partial_error = 0;
	if (!(writer->absent & RAWCLOCK_SNAPSHOT_NO_PERF))
		use_closer_perf(writer->last.polled, &sched, snap);
	if (writer->absent) {
		snap->partial_error = snap->sched_error;
		snap->sched_error = RAWCLOCK_UNBOUNDED;
	}
	if (writer->absent & RAWCLOCK_SNAPSHOT_NO_PERF) {
		sched.perf = (struct rawclock_fold){ 0 };
		snap->perf = 0;
	}
	if (writer->absent & RAWCLOCK_SNAPSHOT_NO_FTRACE) {
		sched.ftrace = (struct rawclock_fold){ 0 };
		snap->ftrace = 0;
	}
	sched.lease = *lease;
	publish(&page->sched, &sched);
}

/* Returns true if the scheduler part must be published. */
static bool follow_sched(struct rawclock_writer *writer,
			 const struct rawclock_sample *sample, bool broken)
{
	const struct rawclock_page_line *line = &writer->page->line;
	const struct rawclock_reading *now = &writer->last;
	struct rawclock_tracker *tracker = &writer->tracker;
	uint32_t absent = now->polled ? now->polled->absent : 0;
	uint64_t raw =
		rawclock_fold_at(&line->fold, widen(writer, sample->before));
	/* A writer that has resumed has no folds yet. */
	bool anew = broken || absent != writer->absent ||
		    !tracker->sched.perf.rate;

	writer->absent = absent;
	if (anew)
		rawclock_track_reset(tracker, line, now, sample);
	else if (now->polled && now->polled->perf_jumps)
		tracker->sched.generation++;
	return rawclock_track(tracker, line, now, sample,
			      raw - writer->snapshot.raw) ||
	       anew;
}

static bool follow(struct rawclock_writer *writer,
		   const struct rawclock_reading *now,
		   const struct rawclock_sample *sample)
{
	const struct rawclock_reading *last = &writer->last;
	struct rawclock_page_snapshot *snap = &writer->snapshot;
	bool broken, sched_changed;
	uint32_t steps, slopes;

	writer->cycle_last += (now->raw.cycle_last - last->raw.cycle_last) &
			      now->mask;
	broken = !continues(writer, now, writer->cycle_last);
	steps = steps_in(last, now, broken);
	slopes = now->polled ? now->polled->slopes :
			       !steps && now->ntp_mult != last->ntp_mult;
	/* The poll before an event limits how early the event can have been. */
	if (now->polled && steps + slopes && !writer->journalled)
		rawclock_journal_add(writer);
	writer->last = *now;

	if (broken)
		start_line(writer, sample);
	sched_changed = follow_sched(writer, sample, broken);
	/*
	 * The snapshot is of this moment. At cycle_last, up to a tick ago, a
	 * new slope would give times that the clocks never showed.
	 */
	rawclock_snapshot_at(writer, sample, snap);
	if (now->polled)
		publish_polled(writer);
	else if (sched_changed)
		publish(&writer->page->sched, &writer->tracker.sched);

	writer->journalled = false;
	if (steps + slopes) {
		count_events(snap, steps, slopes);
		/* Whoever sees the new count must find the entry. */
		rawclock_journal_add(writer);
	}
	publish(&writer->page->snapshot, snap);
	return steps + slopes;
}

bool rawclock_update(struct rawclock_writer *writer,
		     const struct rawclock_reading *now,
		     const struct rawclock_sample *sample)
{
	if (writer->page->line.reason == RAWCLOCK_REASON_FAULT)
		return false;
	if (!WRITER_LOAD(writer->fault)) {
		const char *fault = find_fault(&writer->last, now);

		if (!fault)
			return follow(writer, now, sample);
		WRITER_STORE(writer->fault, fault);
	}
	give_up(writer);
	return true;
}

void rawclock_withdraw(struct rawclock_writer *writer, uint32_t reason,
		       const char *name)
{
	struct rawclock_page_snapshot *snap = &writer->snapshot;
	struct rawclock_page_sched *sched = &writer->tracker.sched;
	struct rawclock_page_line line = writer->page->line;

	if (!writer->journalled)
		rawclock_journal_add(writer);
	line.mode = RAWCLOCK_STATE_NOT_READY;
	line.generation++;
	line.reason = reason;
	set_name(&line, name);
	/* Readers refuse a page with no line, and a new page has none yet. */
	if (!line.mult) {
		line.fold.rate = RATE_ONE_NS;
		line.mult = 1;
	}
	*sched = (struct rawclock_page_sched){
		.generation = sched->generation + 1,
		.error = RAWCLOCK_UNBOUNDED,
	};
	snap->mode = line.mode;
	count_events(snap, 1, 0);

	publish(&writer->page->line, &line);
	publish(&writer->page->sched, sched);
	publish(&writer->page->snapshot, snap);
}

void rawclock_date_withdrawn(struct rawclock_writer *writer,
			     const struct rawclock_page_snapshot *clocks)
{
	struct rawclock_page_snapshot *snap = &writer->snapshot;

	snap->raw = clocks->raw;
	snap->monotonic = clocks->monotonic;
	snap->boottime = clocks->boottime;
	snap->realtime = clocks->realtime;
	snap->tai = clocks->tai;
	snap->flags |= RAWCLOCK_SNAPSHOT_POLLED | RAWCLOCK_SNAPSHOT_INEXACT;
	publish(&writer->page->snapshot, snap);
}

void rawclock_writer_resume(struct rawclock_writer *writer,
			    struct rawclock_page *page,
			    struct clocksource *clocksource)
{
	const struct rawclock_page_snapshot *snap = &page->snapshot;
	const struct rawclock_page_line *line = &page->line;

	*writer = (struct rawclock_writer){
		.page = page,
		.last.clocksource = clocksource,
		.last.raw.cycle_last = line->cycles,
		.last.offs_boot = snap->boottime - snap->monotonic,
		.last.offs_real = snap->realtime - snap->monotonic,
		.last.offs_tai = snap->tai - snap->monotonic,
		.cycle_last = line->cycles,
		.tracker.sched.generation = page->sched.generation,
		.journalled = snap->generation != line->generation,
		.snapshot = *snap,
	};
	/* If that writer was killed in an update, or gave up, start anew. */
	if ((line->seq | page->sched.seq | snap->seq) & 1 ||
	    line->reason == RAWCLOCK_REASON_FAULT) {
		writer->journalled = true;
		rawclock_withdraw(writer, RAWCLOCK_REASON_UNPROVEN, "");
	}
}

void rawclock_writer_init(struct rawclock_writer *writer,
			  struct rawclock_page *page, uint64_t seed)
{
	/* The top bits keep a count from ever reaching 0, which means "none". */
	seed = seed >> 2 | 1ULL << 62;
	*writer = (struct rawclock_writer){
		.page = page,
		.tracker.sched.generation = seed,
		.journalled = true,
	};
	page->line.generation = seed;
	page->sched.generation = seed;
}
