/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The shim's clock in a sandbox: userlib/preload/steady.c.
 *
 * Two threads read while time passes, and while the page goes from its first line
 * to a second one that is behind, perhaps with a time in between in which it has
 * none. The local clock is ahead of both. No result may be before that of a read
 * which had ended earlier, and while the page has had only one line, no result is
 * ahead of it. Define one of the NO_ macros to take a guarantee out.
 */
#define END 2 /* the last value of the time */
#define READS _pid /* 1 and 2, since the world is process 0 */
#define STRIDE 2

#define NONE 0
#define FIRST 1
#define SECOND 2
#define TICKET (SECOND + _pid)

#define line_at(which, time) (2 * (time) + (which == FIRST -> 11 : 10))
#define local_at(time) (2 * (time) + 13)

byte time, page = FIRST;
byte line, mark; /* struct state */
byte latest; /* the latest result of a read that has ended */

active proctype world()
{
	do
	:: atomic { time < END -> time++ }
	:: atomic { page == FIRST -> page = NONE }
	:: atomic { page != SECOND -> page = SECOND }
	:: break
	od
}

#define raise(word, value) word = (word < (value) -> (value) : word)
#define replace(old, new) line = (line == old -> new : line)

inline settle(which)
{
	raise(mark, ns + (which -> STRIDE : 0));
#ifdef NO_RECHECK
	done = true
#else
	done = line == which
#endif
}

inline adopt()
{
#ifdef NO_TICKET
	adopted = true;
#else
	atomic { adopted = !line; replace(NONE, TICKET) }
#endif
	least = mark;
	atomic {
		adopted = adopted && page == seen && line_at(page, time) >= least;
		least = line_at(page, time)
	}
	atomic {
#ifdef NO_TICKET
		replace(NONE, (adopted -> seen : NONE));
#else
		adopted = adopted && line == TICKET;
		replace(TICKET, (adopted -> seen : NONE));
#endif
		ns = (adopted -> least : ns)
	}
}

inline try_time()
{
	least = mark;
	current = line;
	atomic { seen = page; ns = (page -> line_at(page, time) : local_at(time)) };
	if
	:: seen && seen == current -> settle(seen)
	:: else ->
		replace(current, NONE);
		if
		:: seen && ns >= least -> adopt()
		:: else -> ns = (ns >= least -> ns : least + 1)
		fi;
		if
		:: adopted -> settle(seen)
		:: else -> settle(NONE)
		fi
	fi
}

active [2] proctype reader()
{
	byte reads, before, ns, least, current, seen;
	bool done, adopted;

	for (reads : 1 .. READS) {
		atomic { before = latest; least = mark };
		current = line;
		atomic {
			ns = line_at(page, time);
			done = page && page == current && ns <= least && ns + STRIDE >= least;
			least = 0; current = 0; ns = (done -> ns : 0)
		}
		do
		:: done -> break
		:: else ->
			try_time();
			atomic { least = 0; current = 0; seen = 0; adopted = false }
		od;
		atomic {
			assert(ns >= before);
			assert(page != FIRST || ns <= line_at(FIRST, time));
#ifdef NO_READ_SUCCEEDS
			assert(line != SECOND);
#endif
			raise(latest, ns);
			before = 0; ns = 0; done = false
		}
	}
}
