// SPDX-License-Identifier: MIT
/* Copies of the line and of the snapshot, in the library's own structs. */
#include <errno.h>

#include "handle.h"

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

int rawclock_line_get(const struct rawclock *clock, struct rawclock_line *line)
{
	static const struct rawclock_page_line identity = { .mult = 1 };
	struct rawclock_page copy;
	int err;

	if (!rawclock_has_clock(clock))
		return export_line(line, &identity);
	err = rawclock_page_get(clock, &copy, line);
	return err ? err : export_line(line, &copy.line);
}

int rawclock_line_is_current(const struct rawclock *clock,
			     const struct rawclock_line *line)
{
	return line->generation ==
	       RAWCLOCK_LOAD(clock->prefix.page->line.generation);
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
	};
}

int rawclock_snapshot_latest(const struct rawclock *clock,
			     struct rawclock_snapshot *snapshot)
{
	struct rawclock_page copy;
	int err;

	if (!rawclock_has_clock(clock))
		return -EOPNOTSUPP;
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

int rawclock_snapshot_fresh(const struct rawclock *clock,
			    struct rawclock_snapshot *snapshot,
			    struct rawclock_line *line)
{
	struct rawclock_page copy;
	int err;

	if (!rawclock_has_clock(clock))
		return -EOPNOTSUPP;
	err = rawclock_page_fresh(clock, &copy);
	if (err)
		return err;
	export_snapshot(snapshot, &copy.snapshot);
	return line ? export_line(line, &copy.line) : 0;
}
