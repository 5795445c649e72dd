/* SPDX-License-Identifier: MIT */
/*
 * Read the events of a Go trace in the order in which they happened. Each
 * thread writes its own batches, so this loads a whole partition, and merges
 * its threads by their ticks.
 *
 * Ticks can tie, or be slightly off, between two threads. So an event that
 * wakes or starts a goroutine also has a sequence number. If the caller finds
 * that such an event has come too early, it parks the event's thread until the
 * goroutine has changed.
 *
 * A function that fails leaves the cause in the report of the file.
 */
#ifndef IMPORT_GO_EVENTS_H
#define IMPORT_GO_EVENTS_H

#include "partition.h"
#include "table.h"

/* The events that have a time. The comments list their arguments. */
enum go_event_type {
	GO_EV_CPU_SAMPLE = 7, /* thread, processor, goroutine, stack */
	GO_EV_PROCS_CHANGE = 9, /* GOMAXPROCS, stack */
	GO_EV_PROC_START, /* processor, sequence */
	GO_EV_PROC_STOP,
	GO_EV_PROC_STEAL, /* processor, sequence, thread */
	GO_EV_PROC_STATUS, /* processor, status */
	GO_EV_CREATE, /* goroutine, its stack, the creator's stack */
	GO_EV_CREATE_SYSCALL, /* goroutine */
	GO_EV_START, /* goroutine, sequence */
	GO_EV_DESTROY,
	GO_EV_DESTROY_SYSCALL,
	GO_EV_STOP, /* reason, stack */
	GO_EV_BLOCK, /* reason, stack */
	GO_EV_UNBLOCK, /* goroutine, sequence, stack */
	GO_EV_SYSCALL_BEGIN, /* the processor's sequence, stack */
	GO_EV_SYSCALL_END,
	GO_EV_SYSCALL_END_BLOCKED,
	GO_EV_STATUS, /* goroutine, thread, status */
	GO_EV_STW_BEGIN, /* reason, stack */
	GO_EV_STW_END,
	GO_EV_GC_ACTIVE, /* sequence */
	GO_EV_GC_BEGIN, /* sequence, stack */
	GO_EV_GC_END, /* sequence */
	GO_EV_SWEEP_ACTIVE, /* processor */
	GO_EV_SWEEP_BEGIN, /* stack */
	GO_EV_SWEEP_END, /* bytes swept, bytes reclaimed */
	GO_EV_ASSIST_ACTIVE, /* goroutine */
	GO_EV_ASSIST_BEGIN, /* stack */
	GO_EV_ASSIST_END,
	GO_EV_HEAP_ALLOC, /* bytes */
	GO_EV_HEAP_GOAL, /* bytes */
	GO_EV_LABEL, /* label */
	GO_EV_TASK_BEGIN, /* task, its parent, name, stack */
	GO_EV_TASK_END, /* task, stack */
	GO_EV_REGION_BEGIN, /* task, name, stack */
	GO_EV_REGION_END, /* task, name, stack */
	GO_EV_LOG, /* task, category, message, stack */
	GO_EV_SWITCH, /* goroutine, sequence */
	GO_EV_SWITCH_DESTROY, /* goroutine, sequence */
	GO_EV_CREATE_BLOCKED, /* as GO_EV_CREATE */
	GO_EV_STATUS_STACK, /* goroutine, thread, status, stack */
	/* GODEBUG=traceallocfree=1 adds nine types, from this one on. */
	GO_EV_ALLOCATOR = 128,
};

#define GO_ARGS_MAX 4

/**
 * struct go_event - an event as the trace has it
 * @type: an enum go_event_type
 * @thread: the thread that wrote it
 * @ticks: its time
 * @args: its arguments, and then zeros. Strings and stacks are numbers.
 * @offset: where it starts in the file
 */
struct go_event {
	uint8_t type;
	uint64_t thread;
	int64_t ticks;
	uint64_t args[GO_ARGS_MAX];
	uint64_t offset;
};

/**
 * struct go_events - a Go trace that is being read; it starts as zeros
 * @reader: groups the batches into partitions
 * @partition: the one that is loaded
 * @strings: its strings
 * @stacks: its stacks
 * @data: the bytes of its events
 * @runs: its batches of events, which lie in @data
 * @run_count: the number of @runs
 * @cursors: the next event of each thread. The first @ready are a heap with the
 *	earliest on top, and the others are parked.
 * @cursor_count: the number of @cursors
 * @ready: see @cursors
 * @lost: how many events there are in a last partition that is not whole
 */
struct go_events {
	struct go_reader reader;
	struct go_partition partition;
	struct go_table strings;
	struct go_table stacks;
	struct buffer data;
	struct go_run *runs;
	size_t run_count;
	struct go_cursor *cursors;
	size_t cursor_count;
	size_t ready;
	uint64_t lost;
};

/* Returns 0 or -1. Call go_events_free() in either case. */
int go_events_start(struct go_events *events, struct binfile *in);

/*
 * Load the next partition, once go_events_peek() has no more. Returns 1, or 0
 * at the end of the trace, or -1.
 */
int go_events_load(struct go_events *events);

/* The earliest event that is not parked, or NULL. Any other call may move it. */
const struct go_event *go_events_peek(const struct go_events *events);

/* Go past that event. Returns 0 or -1. */
int go_events_advance(struct go_events *events);

/* Hold that event back, and the rest of its thread, until its goroutine wakes. */
void go_events_park(struct go_events *events);

/* Offer again each parked event whose first argument is @goroutine. */
void go_events_wake(struct go_events *events, uint64_t goroutine);

void go_events_free(struct go_events *events);

#endif /* IMPORT_GO_EVENTS_H */
