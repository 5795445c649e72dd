/* SPDX-License-Identifier: MIT */
/*
 * The importer of Go's execution traces. From the bytes up:
 *
 *  1. batch.c reads the batches, which each thread of the program has written.
 *  2. partition.c reads the clocks of each partition, which is about a second of
 *     batches. The time model needs no more than this.
 *  3. events.c loads a partition, with its strings and stacks in the tables of
 *     table.c, and puts the events of its threads in order.
 *  4. go.c pulls those events. goroutine.c follows the state of each goroutine, and
 *     lookup.c finds the strings, stacks and tracks that events refer to.
 *
 * The picture has these tracks, all in the process that wrote the trace:
 *
 *	thread 4712				the goroutines that ran on it
 *	goroutine 7 (main.work)			its states
 *	goroutine 7 (main.work) regions		its regions and logs
 *	GC, stop the world, tasks, and the counters of the heap
 */
#ifndef IMPORT_GO_GO_H
#define IMPORT_GO_GO_H

#include "input/import.h"
#include "events.h"

/* The values are those of GO_EV_STATUS. */
enum go_status {
	GO_DEAD,
	GO_RUNNABLE,
	GO_RUNNING,
	GO_SYSCALL,
	GO_WAITING,
};

/**
 * struct goroutine - what is known about a goroutine
 * @id: its number
 * @partition: the latest partition that has created it or given its status
 * @sequence: the number of its latest start or waking in that partition
 * @since: when its present status began
 * @thread: the thread that it is on, while it runs or is in a system call
 * @status: what it is doing
 * @track: the track of its states
 * @regions: the track of its regions, or TRACK_TOP while it has none
 */
struct goroutine {
	uint64_t id;
	uint64_t partition;
	uint64_t sequence;
	int64_t since;
	uint64_t thread;
	enum go_status status;
	uint32_t track;
	uint32_t regions;
};

/**
 * struct go_state - the state of the importer
 * @in: the file
 * @events: its events
 * @first: its first partition
 * @last_ticks: the time of its latest event so far
 * @process: the track of the process
 * @goroutines: all that the trace has mentioned
 * @count: the number of @goroutines
 * @by_id: the place in @goroutines, counted from 1, of each that is alive
 * @by_thread: likewise for the goroutine that each thread is running
 * @failed: a look-up has failed, and the report holds the cause
 * @text: the text that look-ups have put together for the present event
 * @used: the length of @text
 */
struct go_state {
	struct binfile in;
	struct go_events events;
	struct go_partition first;
	int64_t last_ticks;
	uint32_t process;
	struct goroutine *goroutines;
	size_t count;
	struct id_map by_id;
	struct id_map by_thread;
	bool failed;
	char text[(2 * GO_FRAMES_MAX + 1) * GO_STRING_MAX];
	size_t used;
};

/*
 * The look-ups return text that lasts until the next event of the trace. One
 * that fails returns none and sets @failed, which go_emit() checks.
 */

struct slice go_string(struct import *in, uint64_t number);

/* The text is cut off at GO_STRING_MAX bytes. */
__attribute__((format(printf, 2, 3))) struct slice
go_printf(struct import *in, const char *format, ...);

/* Returns the number of @frames, which must have room for GO_FRAMES_MAX. */
size_t go_frames(struct import *in, uint64_t stack, struct frame *frames);

/* "FUNCTION FILE:LINE" of the innermost frame that is the program's own. */
struct slice go_place(struct import *in, uint64_t stack);

/* The function that the goroutine with this @stack was started with. */
struct slice go_entry(struct import *in, uint64_t stack);

uint32_t go_thread_track(struct import *in, uint64_t thread);

/* As import_emit(). This leaves out the arguments that are empty text. */
int go_emit(struct import *in, struct event *event, struct arg *args,
	    size_t arg_count);

/* The live goroutine @id, or NULL. The pointer lasts until another is made. */
struct goroutine *go_find(const struct go_state *go, uint64_t id);

/* The goroutine that @thread is running. If there is none, this fails. */
struct goroutine *go_running(struct import *in, uint64_t thread);

uint32_t go_regions_track(struct import *in, struct goroutine *g);

/* Whether an event of another thread must be followed before @event. */
bool go_is_early(const struct go_state *go, const struct go_event *event);

/* Follow an @event that changes the status of a goroutine. */
int go_follow(struct import *in, const struct go_event *event);

/* End the present state of each goroutine, at the end of the trace. */
int go_end_goroutines(struct import *in);

#endif /* IMPORT_GO_GO_H */
