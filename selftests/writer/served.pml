/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A served page on its publisher's kernel: rawclock_try_leased() in served.h.
 *
 * The kernel changes its line at any time, and tells nobody. Each poll reads the
 * line, and writes the scheduler part and then the snapshot, each under its own
 * seqcount. The publisher may stop for good at any point. A reader of the perf
 * clock must never apply a fold to a counter value of another line.
 *
 * page.pml shows that a seqcount keeps its part whole, so every access is in order
 * here. Define one of the NO_ macros to take a guarantee out.
 */
#define CHANGES 2
#define POLLS 3

byte kernel; /* the number of the kernel's line */
byte sched_seq, sched_line;
byte snapshot_seq, snapshot_line;

active proctype timekeeper()
{
	do
	:: kernel < CHANGES -> kernel++
	:: break
	od
}

inline publish(seq, field)
{
	seq++;
	field = seen;
	seq++
}

active proctype publisher()
{
	byte poll, seen;

	for (poll : 1 .. POLLS) {
		seen = kernel;
#ifdef NO_SNAPSHOT_LAST
		publish(snapshot_seq, snapshot_line);
		publish(sched_seq, sched_line)
#else
		publish(sched_seq, sched_line);
		publish(snapshot_seq, snapshot_line)
#endif
	}
}

active proctype reader()
{
	byte sched_begin, snapshot_begin, counter_line, fold_line;
	bool good;

	sched_begin = sched_seq;
	snapshot_begin = snapshot_seq;
	/* The kernel's own seqcount pairs the counter with its line. */
	counter_line = kernel;
#ifdef NO_LINE_CHECK
	good = true;
#else
	good = snapshot_line == counter_line;
#endif
	good = good && snapshot_begin % 2 == 0 && snapshot_seq == snapshot_begin;
	fold_line = sched_line;
#ifndef NO_OUTER_SEQCOUNT
	good = good && sched_begin % 2 == 0 && sched_seq == sched_begin;
#endif
	assert(!good || fold_line == counter_line);
#ifdef NO_READ_SUCCEEDS
	assert(!good || counter_line < CHANGES)
#endif
}
