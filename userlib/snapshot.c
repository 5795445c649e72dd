// SPDX-License-Identifier: MIT
/* Copies of the line and of the snapshot, in the library's own structs. */
#include <errno.h>

#include "served.h"
#include "snapshot.h"

static int export_line(struct rawclock_line *to,
		       const struct rawclock_page_line *from)
{
	*to = (struct rawclock_line){
		.generation = from->generation,
		.cycles = from->cycles,
		.ns = from->ns,
		.mult = from->mult,
		.shift = from->shift,
		.frac = from->frac,
		.counter = RAWCLOCK_MODE_COUNTER(from->mode),
	};
	/* The copy of a disabled module's page has no line. */
	if (rawclock_line_check(to))
		return -ESTALE;
	to->frequency = ((NSEC_PER_SEC << to->shift) + to->mult / 2) / to->mult;
	return 0;
}

/* Nothing is taken from a served page unless its lease holds. */
static int check_lease(const struct rawclock *clock)
{
	struct rawclock_tick now;

	return rawclock_is_served(clock) ? rawclock_served_await(clock, &now) :
					   0;
}

int rawclock_line_get(const struct rawclock *clock, struct rawclock_line *line)
{
	static const struct rawclock_page_line identity = { .mult = 1 };
	struct rawclock_page copy;
	int err;

	if (!rawclock_has_clock(clock))
		return export_line(line, &identity);
	if (rawclock_same_kernel(clock)) {
		rawclock_copy_kernel(clock, &copy);
		return export_line(line, &copy.line);
	}
	err = check_lease(clock);
	if (!err)
		err = rawclock_page_get(clock, &copy, line);
	return err ? err : export_line(line, &copy.line);
}

int rawclock_line_is_current(const struct rawclock *clock,
			     const struct rawclock_line *line)
{
	uint64_t cycles, generation;

	if (!rawclock_same_kernel(clock))
		return !check_lease(clock) &&
		       line->generation ==
			       RAWCLOCK_LOAD(clock->page->line.generation);
	return !rawclock_line_check(line) &&
	       !rawclock_page_counter(clock, &cycles, &generation) &&
	       generation == rawclock_generation_of(line->cycles, line->ns,
						    line->frac, line->mult,
						    line->shift);
}

static void export_snapshot(struct rawclock_snapshot *to,
			    const struct rawclock_page_snapshot *from)
{
	*to = (struct rawclock_snapshot){
		.generation = from->generation,
		.cycles = from->cycles,
		.ns[RAWCLOCK_RAW] = from->raw,
		.ns[RAWCLOCK_MONOTONIC] = from->monotonic,
		.ns[RAWCLOCK_BOOTTIME] = from->boottime,
		.ns[RAWCLOCK_REALTIME] = from->realtime,
		.ns[RAWCLOCK_TAI] = from->tai,
		.ns[RAWCLOCK_PERF] = from->perf,
		.ns[RAWCLOCK_FTRACE] = from->ftrace,
		.raw_rate = from->raw_rate,
		.mono_rate = from->mono_rate,
		.events = from->events,
		.event_raw = from->event_raw,
		.steps = from->steps,
		.step_raw = from->step_raw,
		.sched_generation = from->sched_generation,
		.sched_error = from->sched_error,
		.flags = from->flags,
		.partial_error = from->partial_error,
	};
}

int rawclock_snapshot_latest(const struct rawclock *clock,
			     struct rawclock_snapshot *snapshot)
{
	struct rawclock_page copy;
	int err;

	if (!rawclock_has_clock(clock))
		return -EOPNOTSUPP;
	if (rawclock_same_kernel(clock)) {
		rawclock_copy_latest(clock, &copy);
		export_snapshot(snapshot, &copy.snapshot);
		return 0;
	}
	err = check_lease(clock);
	if (!err)
		err = rawclock_page_get(clock, &copy, snapshot);
	if (err)
		return err;
	if (copy.snapshot.mode == RAWCLOCK_STATE_DISABLED)
		return -EOPNOTSUPP;
	/* A module that has faulted publishes no more snapshots. */
	if (copy.snapshot.flags & RAWCLOCK_SNAPSHOT_INEXACT)
		return rawclock_snapshot_fresh(clock, snapshot, NULL);
	export_snapshot(snapshot, &copy.snapshot);
	return 0;
}

int rawclock_export(struct rawclock_moment *to,
		    const struct rawclock_page *from)
{
	export_snapshot(&to->snapshot, &from->snapshot);
	return export_line(&to->line, &from->line);
}

int rawclock_snapshot_fresh(const struct rawclock *clock,
			    struct rawclock_snapshot *snapshot,
			    struct rawclock_line *line)
{
	struct rawclock_page copy;
	int err = 0;

	if (!rawclock_has_clock(clock))
		return -EOPNOTSUPP;
	if (rawclock_same_kernel(clock))
		rawclock_copy_kernel(clock, &copy);
	else if (rawclock_is_served(clock))
		err = rawclock_copy_next_poll(clock, &copy);
	else
		err = rawclock_module_copy(clock, &copy);
	if (err)
		return err;
	export_snapshot(snapshot, &copy.snapshot);
	return line ? export_line(line, &copy.line) : 0;
}

int rawclock_moment_observed(const struct rawclock *clock,
			     struct rawclock_moment *moment)
{
	struct rawclock_page copy;
	int err;

	if (!rawclock_is_served(clock))
		return rawclock_snapshot_fresh(clock, &moment->snapshot,
					       &moment->line);
	err = rawclock_copy_next_poll(clock, &copy);
	return err ? err : rawclock_export(moment, &copy);
}
