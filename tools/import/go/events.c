// SPDX-License-Identifier: MIT
/* Load a partition of a Go trace, and merge the events of its threads. */
#include <inttypes.h>

#include "common/array.h"
#include "events.h"

/* The number of varints in an event of each type, with its time; 0 if unknown. */
static const uint8_t varints[UINT8_MAX + 1] = {
	[GO_EV_CPU_SAMPLE] = 5,
	[GO_EV_PROCS_CHANGE] = 3,
	[GO_EV_PROC_START] = 3,
	[GO_EV_PROC_STOP] = 1,
	[GO_EV_PROC_STEAL] = 4,
	[GO_EV_PROC_STATUS] = 3,
	[GO_EV_CREATE] = 4,
	[GO_EV_CREATE_SYSCALL] = 2,
	[GO_EV_START] = 3,
	[GO_EV_DESTROY] = 1,
	[GO_EV_DESTROY_SYSCALL] = 1,
	[GO_EV_STOP] = 3,
	[GO_EV_BLOCK] = 3,
	[GO_EV_UNBLOCK] = 4,
	[GO_EV_SYSCALL_BEGIN] = 3,
	[GO_EV_SYSCALL_END] = 1,
	[GO_EV_SYSCALL_END_BLOCKED] = 1,
	[GO_EV_STATUS] = 4,
	[GO_EV_STW_BEGIN] = 3,
	[GO_EV_STW_END] = 1,
	[GO_EV_GC_ACTIVE] = 2,
	[GO_EV_GC_BEGIN] = 3,
	[GO_EV_GC_END] = 2,
	[GO_EV_SWEEP_ACTIVE] = 2,
	[GO_EV_SWEEP_BEGIN] = 2,
	[GO_EV_SWEEP_END] = 3,
	[GO_EV_ASSIST_ACTIVE] = 2,
	[GO_EV_ASSIST_BEGIN] = 2,
	[GO_EV_ASSIST_END] = 1,
	[GO_EV_HEAP_ALLOC] = 2,
	[GO_EV_HEAP_GOAL] = 2,
	[GO_EV_LABEL] = 2,
	[GO_EV_TASK_BEGIN] = 5,
	[GO_EV_TASK_END] = 3,
	[GO_EV_REGION_BEGIN] = 4,
	[GO_EV_REGION_END] = 4,
	[GO_EV_LOG] = 5,
	[GO_EV_SWITCH] = 3,
	[GO_EV_SWITCH_DESTROY] = 3,
	[GO_EV_CREATE_BLOCKED] = 4,
	[GO_EV_STATUS_STACK] = 5,
	/* It exists, is allocated, is freed: a span, an object and a stack. */
	/* clang-format off */
	[GO_EV_ALLOCATOR] = 4, 4, 2, 3, 3, 2, 3, 3, 2,
	/* clang-format on */
};

/**
 * struct go_run - a batch of events
 * @thread: the thread that wrote it
 * @ticks: the time from which its events count
 * @offset: where its events start in the file
 * @start: where they start in the partition's data
 * @size: their size
 */
struct go_run {
	uint64_t thread;
	int64_t ticks;
	uint64_t offset;
	size_t start;
	size_t size;
};

/**
 * struct go_cursor - how far the events of a thread have been read
 * @event: the next one
 * @run: the batch that it is in
 * @used: the bytes of @run up to the end of @event
 */
struct go_cursor {
	struct go_event event;
	const struct go_run *run;
	size_t used;
};

static const struct binfile *file_of(const struct go_events *events)
{
	return events->reader.batches.in;
}

static int keep_batch(struct go_reader *reader, const struct go_batch *batch)
{
	struct go_events *events = (struct go_events *)reader;
	struct bytes data = batch->data;
	struct go_run run = {
		.thread = batch->thread,
		.ticks = (int64_t)batch->ticks,
		.offset = batch->data_offset,
		.start = events->data.length,
	};

	/* Such a batch only describes the types of the allocator's events. */
	if (batch->experimental || !data.left)
		return 0;
	if (*data.at == GO_EV_STRINGS)
		return go_table_add(&events->strings, batch, file_of(events));
	if (*data.at == GO_EV_STACKS)
		return go_table_add(&events->stacks, batch, file_of(events));
	if (*data.at == GO_EV_CPU_SAMPLES) {
		bytes_u8(&data);
		run.offset++;
	}
	run.size = data.left;
	buffer_add(&events->data, data.at, data.left);
	if (events->data.failed ||
	    (run.size && ARRAY_APPEND(events->runs, events->run_count, run)))
		return report_no_memory(file_of(events)->report);
	return 0;
}

/* Read the event that follows @cursor's. Returns 1, 0 if there is none, or -1. */
static int step(const struct go_events *events, struct go_cursor *cursor)
{
	struct go_event *event = &cursor->event;
	const struct go_run *run = cursor->run;
	struct bytes data;
	uint64_t time;

	if (cursor->used == run->size) {
		if (++run == events->runs + events->run_count ||
		    run->thread != event->thread)
			return 0;
		cursor->run = run;
		cursor->used = 0;
	}
	if (!cursor->used)
		event->ticks = run->ticks;
	data = (struct bytes){
		.at = (uint8_t *)events->data.data + run->start + cursor->used,
		.left = run->size - cursor->used,
	};
	event->offset = run->offset + cursor->used;
	event->type = bytes_u8(&data);
	if (!varints[event->type])
		return binfile_refuse(file_of(events), event->offset,
				      "unknown event type %u", event->type);
	/* A sample has its whole time, and any other event the time passed. */
	if (event->type == GO_EV_CPU_SAMPLE)
		event->ticks = 0;
	time = bytes_varint(&data);
	for (int i = 0; i < GO_ARGS_MAX; i++)
		event->args[i] =
			i + 1 < varints[event->type] ? bytes_varint(&data) : 0;
	if (data.bad || time > (uint64_t)(GO_TICKS_MAX - event->ticks))
		return binfile_refuse(file_of(events), event->offset,
				      "a malformed event");
	event->ticks += (int64_t)time;
	cursor->used = run->size - data.left;
	return 1;
}

static void swap(struct go_cursor *a, struct go_cursor *b)
{
	struct go_cursor held = *a;

	*a = *b;
	*b = held;
}

static void sift_down(struct go_events *events)
{
	struct go_cursor *heap = events->cursors;
	size_t child;

	for (size_t at = 0; (child = 2 * at + 1) < events->ready; at = child) {
		if (child + 1 < events->ready &&
		    heap[child + 1].event.ticks < heap[child].event.ticks)
			child++;
		if (heap[at].event.ticks <= heap[child].event.ticks)
			break;
		swap(&heap[at], &heap[child]);
	}
}

/* Move the parked cursor number @parked into the heap. */
static void make_ready(struct go_events *events, size_t parked)
{
	struct go_cursor *heap = events->cursors;
	size_t at = events->ready++;

	swap(&heap[at], &heap[parked]);
	for (; at && heap[at].event.ticks < heap[(at - 1) / 2].event.ticks;
	     at = (at - 1) / 2)
		swap(&heap[at], &heap[(at - 1) / 2]);
}

static int by_thread(const void *left, const void *right)
{
	const struct go_run *a = left, *b = right;

	if (a->thread != b->thread)
		return a->thread < b->thread ? -1 : 1;
	return (a->offset > b->offset) - (a->offset < b->offset);
}

static int start_cursors(struct go_events *events)
{
	const struct go_run *runs = events->runs;

	if (!events->run_count)
		return 0;
	qsort(events->runs, events->run_count, sizeof(*runs), by_thread);
	for (size_t i = 0; i < events->run_count; i++) {
		struct go_cursor cursor = { .event.thread = runs[i].thread,
					    .run = &runs[i] };

		if (i && runs[i].thread == runs[i - 1].thread)
			continue;
		if (step(events, &cursor) < 0)
			return -1;
		if (ARRAY_APPEND(events->cursors, events->cursor_count, cursor))
			return report_no_memory(file_of(events)->report);
		make_ready(events, events->cursor_count - 1);
	}
	return 0;
}

/*
 * The runtime writes a partition's strings last. Without them, and without the
 * batches that some threads still held, its events cannot be understood.
 */
static bool is_whole(const struct go_events *events)
{
	const struct go_batch_reader *batches = &events->reader.batches;

	if (events->reader.has_batch)
		return true;
	if (batches->cut &&
	    events->reader.batch.partition == events->partition.number)
		return false;
	if (batches->version >= GO_END_MARKS_SINCE && !batches->cut)
		return batches->ended;
	return events->strings.count;
}

static int count_lost(struct go_events *events)
{
	for (; events->ready; events->lost++)
		if (go_events_advance(events))
			return -1;
	return 0;
}

int go_events_start(struct go_events *events, struct binfile *in)
{
	if (go_reader_start(&events->reader, in))
		return -1;
	events->reader.keep = keep_batch;
	return 0;
}

int go_events_load(struct go_events *events)
{
	int status;

	if (events->cursor_count)
		return binfile_refuse(file_of(events),
				      events->cursors->event.offset,
				      "an event of goroutine %" PRIu64
				      " follows one that the trace lacks",
				      events->cursors->event.args[0]);
	go_events_free(events);
	status = go_reader_next(&events->reader, &events->partition);
	if (status < 0 || start_cursors(events))
		return -1;
	return status && is_whole(events) ? 1 : count_lost(events);
}

const struct go_event *go_events_peek(const struct go_events *events)
{
	return events->ready ? &events->cursors->event : NULL;
}

int go_events_advance(struct go_events *events)
{
	struct go_cursor *cursors = events->cursors;
	int status = step(events, cursors);

	if (!status) {
		cursors[0] = cursors[--events->ready];
		cursors[events->ready] = cursors[--events->cursor_count];
	}
	sift_down(events);
	return status < 0 ? -1 : 0;
}

void go_events_park(struct go_events *events)
{
	swap(events->cursors, &events->cursors[--events->ready]);
	sift_down(events);
}

void go_events_wake(struct go_events *events, uint64_t goroutine)
{
	for (size_t i = events->ready; i < events->cursor_count; i++)
		if (events->cursors[i].event.args[0] == goroutine)
			make_ready(events, i);
}

void go_events_free(struct go_events *events)
{
	go_table_free(&events->strings);
	go_table_free(&events->stacks);
	buffer_free(&events->data);
	free(events->runs);
	free(events->cursors);
	events->runs = NULL;
	events->cursors = NULL;
	events->run_count = 0;
	events->cursor_count = 0;
	events->ready = 0;
}
