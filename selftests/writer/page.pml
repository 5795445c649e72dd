/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The page protocol: writer/publish.h against rawclock-inline.h.
 *
 * A process is a list of memory accesses, one bit each in program order. They
 * take effect in any order that the barriers allow, so the loads and stores are
 * reordered at least as freely as on arm64. The counter is read with no fence
 * at all, as rawclock_now_relaxed() does.
 *
 * Each field holds the number of the update that wrote it. An update is either
 * live, as a fault or a tick is, or changes the counter too, as a clocksource
 * switch or a resume does, and then stops the readers as the kernel does. It
 * leaves the page ready or not.
 *
 * With SERVED, the writer is `rawclock serve`, and the reader is in a sandbox;
 * served.pml has the reader on the same kernel. The counter then changes with no
 * reader stopped, and once more after the last update. Each update vouches for
 * the counter that it saw, by a lease. The writer may be killed at any point,
 * and the next update is then that of its successor.
 *
 * Define one of the NO_ macros to take a guarantee out.
 */
#define UPDATES 2 /* so the bit of update N in "seen", halved, is N */
#define READERS 2

#define OPEN 1 /* the seqcount: made odd, or loaded first */
#define MODE 2
#define GENERATION 4
#define FOLD 8
#define COUNTER 16 /* readers only */
#define CLOSE 32 /* the seqcount: made even, or loaded again */
#define FIELDS (MODE | GENERATION | FOLD)

/* To keep the search small, a served page has its lease in the generation's place. */
#define LEASE GENERATION

#define has(done, accesses) (((done) & (accesses)) == (accesses))
#define lacks(done, access) (((done) & (access)) == 0)

#ifdef NO_FIRST_WRITE_BARRIER
#define STORE_AFTER 0
#else
#define STORE_AFTER OPEN
#endif

/* Accesses to the seqcount itself keep their order without a barrier. */
#ifdef NO_SECOND_WRITE_BARRIER
#define EVEN_AFTER OPEN
#else
#define EVEN_AFTER (OPEN | FIELDS)
#endif

#ifdef NO_FIRST_READ_BARRIER
#define LOAD_AFTER 0
#else
#define LOAD_AFTER OPEN
#endif

#ifdef NO_SECOND_READ_BARRIER
#define RECHECK_AFTER OPEN
#else
#define RECHECK_AFTER (OPEN | FIELDS)
#endif

/* An interrupt finds a CPU between two instructions, with none in flight. */
#if defined(NO_STOP_MACHINE) || defined(SERVED)
#define stopped(done) true
#define FREEZES false
#else
#define stopped(done) (((done) & ((done) + 1)) == 0)
#define FREEZES true
#endif

#ifdef NO_ODD_TAKEOVER
#define opened(count) (count + 1)
#else
#define opened(count) (count | 1)
#endif

#if defined(SERVED) && !defined(NO_LEASE_CHECK)
#define in_lease(value, lease) (value == counter_of[lease])
#else
#define in_lease(value, lease) true
#endif

byte seq, mode, generation, fold;
byte counter; /* which counter the hardware has */
byte counter_of[UPDATES + 1]; /* which one each update's line is for */
bool not_ready[UPDATES + 1];
byte reached[READERS];
bool frozen;

inline store(access, field)
{
	atomic {
		lacks(done, access) && has(done, STORE_AFTER) ->
		field = update;
		done = done | access
	}
}

active proctype writer()
{
	byte update, done;

	for (update : 1 .. UPDATES) {
		atomic {
			if
			:: not_ready[update] = true
			:: skip
			fi;
			if
			:: skip
			:: stopped(reached[0]) && stopped(reached[1]) ->
				frozen = FREEZES;
				counter++
			fi;
			counter_of[update] = counter
		}

		do
		:: atomic { lacks(done, OPEN) -> seq = opened(seq); done = done | OPEN }
		:: store(MODE, mode)
		:: store(GENERATION, generation)
		:: store(FOLD, fold)
		:: atomic {
			lacks(done, CLOSE) && has(done, EVEN_AFTER) ->
			seq++;
			done = done | CLOSE
		}
		:: atomic {
			has(done, OPEN | FIELDS | CLOSE) ->
			done = 0;
			frozen = false;
			break
		}
#ifdef SERVED
		:: atomic { done = 0; break }
#endif
		od
	}
#ifdef SERVED
	counter++
#endif
}

#define may(access, after) \
	(!frozen && !spoilt && lacks(reached[me], access) && \
	 has(reached[me], after))

/* To keep the search small, a reader notes only which updates it has seen. */
inline load(access, field)
{
	atomic {
		may(access, LOAD_AFTER) ->
		seen = seen | 1 << field;
		spoilt = (access == MODE && not_ready[field]);
		lease = (access == LEASE -> field : lease);
		reached[me] = reached[me] | access
	}
}

/*
 * One try, which ends as soon as it is spoilt. A retry is the same try begun
 * later, and read(2) needs no model.
 */
proctype reader(byte me)
{
	byte begin, seen, my_counter, lease;
	bool spoilt;

	do
	:: atomic {
		may(OPEN, 0) ->
		begin = seq;
		spoilt = begin % 2;
		reached[me] = reached[me] | OPEN
	}
	:: load(MODE, mode)
	:: load(GENERATION, generation)
	:: load(FOLD, fold)
	:: atomic {
		may(COUNTER, 0) ->
		my_counter = counter;
		reached[me] = reached[me] | COUNTER
	}
	:: atomic {
		may(CLOSE, RECHECK_AFTER) ->
		spoilt = (seq != begin);
		reached[me] = reached[me] | CLOSE
	}
	:: atomic { spoilt -> break }
	:: atomic {
		!spoilt && has(reached[me], OPEN | FIELDS | COUNTER | CLOSE) ->
		/* Not torn: every field is from one update. */
		assert((seen & (seen - 1)) == 0);
		/* Not mixed: the counter value is of that generation. */
		assert(!in_lease(my_counter, lease) ||
		       my_counter == counter_of[seen / 2]);
#ifdef NO_READ_SUCCEEDS
		/* Fails if the last update can be read at all. */
		assert(begin < 2 * UPDATES || !in_lease(my_counter, lease));
#endif
		break
	}
	od;
	atomic { reached[me] = 0; begin = 0; seen = 0; my_counter = 0; lease = 0; spoilt = 0 }
}

init
{
#ifdef SERVED
	run reader(0) /* no update waits for a reader, so one stands for all */
#else
	atomic { run reader(0); run reader(1) }
#endif
}
