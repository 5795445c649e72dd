/* SPDX-License-Identifier: MIT */
/*
 * merge shows traces of very different tools in one picture, so it needs one
 * description of what happened. That is the event. Importers make events from
 * an input (see import.h), and tools/export writes them.
 *
 * An event borrows all of its text, which may hold any byte. Text that is
 * absent is an empty slice.
 */
#ifndef INPUT_EVENT_H
#define INPUT_EVENT_H

#include <stdint.h>

#include "common/slice.h"

/**
 * enum event_kind - what an event is, and which of its members count
 * @EVENT_SLICE: something that lasted from @time to @end. Slices of one track
 *	may overlap in any way.
 * @EVENT_BEGIN: the start of a slice whose end comes as an event of its own
 * @EVENT_END: ends the latest open EVENT_BEGIN with the same @track and @id, and
 *	adds its @args to that slice. "Latest" goes by time, and at equal times
 *	by the order of import. An asynchronous operation has an @id of its
 *	own, so many can be open on one track. A begin with no end is shown as
 *	unfinished, and an end with no begin is counted as skipped.
 * @EVENT_INSTANT: something that happened at @time
 * @EVENT_COUNTER: @track, a TRACK_COUNTER, has @value from @time on
 * @EVENT_FLOW: a point of the arrow @id. It belongs to a slice of @track, as
 *	@flow says. Use @flow_in and @flow_out instead where the slice is known.
 * @EVENT_SAMPLE: a profiler found the thread @track in @frames. @name is what
 *	the profiler counted, such as "cycles".
 * @EVENT_SWITCH: @cpu went from @sched.prev to @sched.next
 * @EVENT_WAKING: the thread @track made @sched.next runnable
 * @EVENT_GAP: @cpu, which ran the thread @track, is unknown until its next switch
 * @EVENT_LOG: a message in @name. It may have several text lines, and has no
 *	final newline.
 */
enum event_kind {
	EVENT_SLICE,
	EVENT_BEGIN,
	EVENT_END,
	EVENT_INSTANT,
	EVENT_COUNTER,
	EVENT_FLOW,
	EVENT_SAMPLE,
	EVENT_SWITCH,
	EVENT_WAKING,
	EVENT_GAP,
	EVENT_LOG,
};

/**
 * enum flow_point - the part that an EVENT_FLOW has in its arrow
 * @FLOW_START: the arrow leaves the innermost slice that is open at this time
 * @FLOW_STEP: it reaches that slice, and goes on from there
 * @FLOW_END: it ends at that slice
 * @FLOW_END_AT_NEXT: it ends at the next slice that begins
 */
enum flow_point {
	FLOW_START,
	FLOW_STEP,
	FLOW_END,
	FLOW_END_AT_NEXT,
};

/* How grave a message is. A program's own levels go to the nearest of these. */
enum log_level {
	LEVEL_UNKNOWN,
	LEVEL_TRACE,
	LEVEL_DEBUG,
	LEVEL_INFO,
	LEVEL_WARNING,
	LEVEL_ERROR,
	LEVEL_FATAL,
};

enum value_type {
	VALUE_TEXT,
	VALUE_JSON, /* @text is a JSON object, an array or null */
	VALUE_INT,
	VALUE_UINT,
	VALUE_REAL,
	VALUE_BOOL, /* @integer is 0 or 1 */
};

struct value {
	enum value_type type;
	union {
		struct slice text;
		int64_t integer;
		uint64_t natural;
		double real;
	};
};

/* A detail of an event, which a viewer shows when the event is selected. */
struct arg {
	struct slice name;
	struct value value;
};

/**
 * struct frame - one level of a call stack
 * @function: its name with no offset, or empty if it is unknown
 * @module: the path of the program or library, or a name such as "[kernel]"
 * @address: the instruction's address; it counts only if @function is empty
 */
struct frame {
	struct slice function;
	struct slice module;
	uint64_t address;
};

#define CPU_UNKNOWN (-1)

/* The idle task has this priority where it stands for threads that are not traced. */
#define PRIORITY_OF_GAP (-1)

/* Some bits of struct sched_change's @prev_state. */
#define STATE_SLEEPING 0x01
#define STATE_DEAD 0x10
#define STATE_ZOMBIE 0x20
#define STATE_PARKED 0x40
#define STATE_IDLE 0x80
#define STATE_PREEMPTED 0x100

/* A thread as the scheduler's tracepoints describe it. The idle task is tid 0. */
struct task {
	struct slice name;
	int32_t tid;
	int32_t priority;
};

/**
 * struct sched_change - what the scheduler did
 * @prev: the thread that left the CPU; only for EVENT_SWITCH
 * @next: the thread that got the CPU, or that was woken
 * @prev_state: the state of @prev as Linux 4.14 and later report it: 0 for R,
 *	then one bit each for S, D, T, t, X, Z, P and I, and 0x100 for R+
 * @target_cpu: where the woken thread will run; only for EVENT_WAKING
 */
struct sched_change {
	struct task prev;
	struct task next;
	uint32_t prev_state;
	uint32_t target_cpu;
};

/**
 * struct event - something that happened; members that do not apply are zero
 * @kind: what it is
 * @track: where it is shown; see tracks.h
 * @time: when, in nanoseconds or ticks of the input's clock
 * @end: the end of an EVENT_SLICE, on the same clock and not before @time
 * @id: joins an EVENT_END to its begin, or the points of a flow
 * @name: what a viewer writes on it
 * @category: a word by which to select events, such as "kernel"
 * @args: its details, for slices, begins, ends and instants
 * @arg_count: the number of @args
 * @flow_in: an arrow with this id, if it is not 0, ends at this slice, begin or
 *	instant
 * @flow_out: an arrow with this id starts here. If both ids are the same, the
 *	arrow passes through. These ids are unrelated to those of EVENT_FLOW.
 * @more_flows: so many further arrows start here, with the ids after @flow_out
 * @cpu: the CPU of a sample, a switch, a waking or a gap. That of a sample may be
 *	CPU_UNKNOWN.
 * @flow: see enum flow_point
 * @value: of a counter: a VALUE_INT or a VALUE_REAL
 * @frames: the call stack of a sample, innermost first
 * @frame_count: the number of @frames
 * @sched: of a switch or a waking
 * @row: the number of a message's first text line in its input, or 0
 * @level: of a message
 * @pid: the process that a message names as its writer, or 0. Some loggers give
 *	the id of the thread.
 * @rank: the rank that a message names as its writer, or a negative number
 *
 * Every id is private to its input, so the ids of two inputs never collide.
 */
struct event {
	enum event_kind kind;
	uint32_t track;
	int64_t time;
	int64_t end;
	uint64_t id;
	struct slice name;
	struct slice category;
	const struct arg *args;
	size_t arg_count;
	uint64_t flow_in;
	uint64_t flow_out;
	uint32_t more_flows;
	int32_t cpu;
	union {
		enum flow_point flow;
		struct value value;
		struct {
			const struct frame *frames;
			size_t frame_count;
		};
		struct sched_change sched;
		struct {
			uint64_t row;
			enum log_level level;
			int32_t pid;
			int32_t rank;
		};
	};
};

static inline struct arg arg_text(const char *name, struct slice text)
{
	return (struct arg){ slice_of(name), { VALUE_TEXT, .text = text } };
}

static inline struct arg arg_int(const char *name, int64_t number)
{
	return (struct arg){ slice_of(name), { VALUE_INT, .integer = number } };
}

#endif /* INPUT_EVENT_H */
