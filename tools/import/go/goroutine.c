// SPDX-License-Identifier: MIT
/*
 * Follow the goroutines of a Go trace from one status to the next. Most events
 * do not name their goroutine: it is the one that their thread is running.
 */
#include <inttypes.h>

#include "common/array.h"
#include "common/macros.h"
#include "go.h"

/**
 * struct change - how a goroutine changes
 * @status: its new status
 * @ticks: when
 * @thread: the thread that it is on from now on, if it is on any
 * @reason: the string that says why it has stopped, or 0
 * @stack: its own stack, or 0
 * @cause: the goroutine that has created or woken it, or 0
 */
struct change {
	enum go_status status;
	int64_t ticks;
	uint64_t thread;
	uint64_t reason;
	uint64_t stack;
	uint64_t cause;
};

static const char *const status_names[] = {
	[GO_RUNNABLE] = "runnable",
	[GO_RUNNING] = "running",
	[GO_SYSCALL] = "syscall",
	[GO_WAITING] = "waiting",
};

static bool is_on_thread(enum go_status status)
{
	return status == GO_RUNNING || status == GO_SYSCALL;
}

static struct goroutine *find_in(const struct go_state *go,
				 const struct id_map *map, uint64_t key)
{
	uint32_t place = id_map_get(map, key);

	return place ? &go->goroutines[place - 1] : NULL;
}

/* Let @key stand for @g in @map, or for nothing if @g is NULL. */
static int put_in(struct import *in, struct id_map *map, uint64_t key,
		  const struct goroutine *g)
{
	const struct go_state *go = in->state;

	if (id_map_put(map, key, g ? g - go->goroutines + 1 : 0))
		return import_fail(in, "out of memory");
	return 0;
}

struct goroutine *go_find(const struct go_state *go, uint64_t id)
{
	return find_in(go, &go->by_id, id);
}

struct goroutine *go_running(struct import *in, uint64_t thread)
{
	const struct go_state *go = in->state;
	struct goroutine *g = find_in(go, &go->by_thread, thread);

	if (!g)
		import_fail(in,
			    "an event needs a goroutine, but thread %" PRIu64
			    " runs none",
			    thread);
	return g;
}

static const char *name_of(const struct import *in, const struct goroutine *g)
{
	const struct track *track = &in->tracks.all[g->track];

	return track->name ?: track->key;
}

static struct slice regions_name(struct import *in, const struct goroutine *g)
{
	return go_printf(in, "%s regions", name_of(in, g));
}

uint32_t go_regions_track(struct import *in, struct goroutine *g)
{
	const struct go_state *go = in->state;

	if (!g->regions)
		g->regions = tracks_named(&in->tracks, go->process,
					  regions_name(in, g));
	return g->regions;
}

/* Name @g after the function that it was started with, once a stack shows it. */
static void learn_name(struct import *in, const struct goroutine *g,
		       uint64_t stack)
{
	struct tracks *tracks = &in->tracks;
	struct slice entry;

	if (tracks->all[g->track].name)
		return;
	entry = go_entry(in, stack);
	if (!slice_length(entry))
		return;
	tracks_set_name(tracks, g->track,
			go_printf(in, "%s (%.*s)", name_of(in, g),
				  (int)slice_length(entry), entry.start));
	tracks_set_name(tracks, g->regions, regions_name(in, g));
}

/* Returns a goroutine that is still GO_DEAD, or NULL on failure. */
static struct goroutine *create(struct import *in, uint64_t id)
{
	struct go_state *go = in->state;
	struct goroutine g = {
		.id = id,
		.partition = go->events.partition.number,
		.track = tracks_named(&in->tracks, go->process,
				      go_printf(in, "goroutine %" PRIu64, id)),
	};

	if (!g.track)
		import_fail(in, "%s", in->tracks.failure);
	else if (go_find(go, id))
		import_fail(in, "goroutine %" PRIu64 " is created twice", id);
	else if (ARRAY_APPEND(go->goroutines, go->count, g))
		import_fail(in, "out of memory");
	else if (!put_in(in, &go->by_id, id, &go->goroutines[go->count - 1]))
		return &go->goroutines[go->count - 1];
	return NULL;
}

/* Show on its thread that @g has come or gone. */
static int move(struct import *in, const struct goroutine *g, bool comes)
{
	struct go_state *go = in->state;
	struct event event = {
		.kind = comes ? EVENT_BEGIN : EVENT_END,
		.track = go_thread_track(in, g->thread),
		.time = g->since,
		.id = g->id,
		.name = slice_of(name_of(in, g)),
		.category = slice_of("go.thread"),
	};

	if (comes && find_in(go, &go->by_thread, g->thread))
		return import_fail(in,
				   "thread %" PRIu64
				   " runs two goroutines at once",
				   g->thread);
	if (put_in(in, &go->by_thread, g->thread, comes ? g : NULL))
		return -1;
	return go_emit(in, &event, NULL, 0);
}

static int begin_state(struct import *in, const struct goroutine *g,
		       const struct change *change)
{
	struct slice reason = go_string(in, change->reason);
	struct arg args[] = {
		arg_text("at", go_place(in, change->stack)),
		arg_int("by goroutine", (int64_t)change->cause),
	};
	struct event event = {
		.kind = EVENT_BEGIN,
		.track = g->track,
		.time = g->since,
		.name = slice_of(status_names[g->status]),
		.category = slice_of("go.state"),
	};

	if (slice_length(reason))
		event.name = go_printf(in, "%s: %.*s", event.name.start,
				       (int)slice_length(reason), reason.start);
	return go_emit(in, &event, args, ARRAY_SIZE(args) - !change->cause);
}

static int apply(struct import *in, struct goroutine *g,
		 const struct change *change)
{
	struct event end = { .kind = EVENT_END, .track = g->track };
	struct go_state *go = in->state;
	enum go_status old = g->status;

	/*
	 * The runtime adds a tick to keep the events of one thread apart, so a
	 * change can seem to come just before the one that has caused it.
	 */
	if (change->ticks > g->since)
		g->since = change->ticks;
	g->status = change->status;
	learn_name(in, g, change->stack);
	end.time = g->since;
	if (old != GO_DEAD && go_emit(in, &end, NULL, 0))
		return -1;
	if (is_on_thread(g->status))
		g->thread = change->thread;
	if (is_on_thread(g->status) != is_on_thread(old) &&
	    move(in, g, is_on_thread(g->status)))
		return -1;
	if (g->status == GO_DEAD)
		return put_in(in, &go->by_id, g->id, NULL);
	return begin_state(in, g, change);
}

/* Each partition tells the status that each goroutine had at its start. */
static int follow_status(struct import *in, const struct go_event *event)
{
	struct go_state *go = in->state;
	struct goroutine *g = go_find(go, event->args[0]);
	uint64_t status = event->args[2];
	struct change change = {
		.status = status,
		.ticks = (int64_t)go->events.partition.first,
		.thread = status == GO_SYSCALL ? event->args[1] : event->thread,
		.stack = event->args[3],
	};

	if (status == GO_DEAD || status > GO_WAITING ||
	    (g && g->status != status))
		return import_fail(in,
				   "goroutine %" PRIu64
				   " cannot have the status %" PRIu64,
				   event->args[0], status);
	if (!g) {
		g = create(in, event->args[0]);
		return g ? apply(in, g, &change) : -1;
	}
	g->partition = go->events.partition.number;
	g->sequence = 0;
	learn_name(in, g, change.stack);
	return 0;
}

static int follow_create(struct import *in, const struct go_event *event,
			 enum go_status status)
{
	const struct go_state *go = in->state;
	struct goroutine *g = find_in(go, &go->by_thread, event->thread);
	struct change change = {
		.status = status,
		.ticks = event->ticks,
		.thread = event->thread,
		.stack = event->args[1],
		.cause = g ? g->id : 0,
	};

	g = create(in, event->args[0]);
	return g ? apply(in, g, &change) : -1;
}

/* @event names its goroutine, and go_is_early() has found that it exists. */
static int follow_named(struct import *in, const struct go_event *event,
			enum go_status status)
{
	const struct go_state *go = in->state;
	struct goroutine *waker = find_in(go, &go->by_thread, event->thread);
	struct goroutine *g = go_find(go, event->args[0]);
	struct change change = {
		.status = status,
		.ticks = event->ticks,
		.thread = event->thread,
		.cause = waker ? waker->id : 0,
	};

	g->sequence++;
	return apply(in, g, &change);
}

/* @event is about the goroutine of its thread. */
static int follow_own(struct import *in, const struct go_event *event,
		      struct change change)
{
	struct goroutine *g = go_running(in, event->thread);
	struct go_state *go = in->state;

	if (!g)
		return -1;
	change.ticks = event->ticks;
	change.thread = event->thread;
	go_events_wake(&go->events, g->id);
	return apply(in, g, &change);
}

bool go_is_early(const struct go_state *go, const struct go_event *event)
{
	enum go_status needed = GO_WAITING;
	const struct goroutine *g;

	if (event->type == GO_EV_START)
		needed = GO_RUNNABLE;
	else if (event->type != GO_EV_UNBLOCK && event->type != GO_EV_SWITCH &&
		 event->type != GO_EV_SWITCH_DESTROY)
		return false;
	g = go_find(go, event->args[0]);
	return !g || g->partition != go->events.partition.number ||
	       g->status != needed || g->sequence + 1 != event->args[1];
}

int go_follow(struct import *in, const struct go_event *event)
{
	struct go_state *go = in->state;
	const uint64_t *args = event->args;
	struct change own = { GO_DEAD };

	/* A parked event that is still early will only be parked again. */
	go_events_wake(&go->events, args[0]);
	switch (event->type) {
	case GO_EV_STATUS:
	case GO_EV_STATUS_STACK:
		return follow_status(in, event);
	case GO_EV_CREATE:
		return follow_create(in, event, GO_RUNNABLE);
	case GO_EV_CREATE_BLOCKED:
		return follow_create(in, event, GO_WAITING);
	case GO_EV_CREATE_SYSCALL:
		return follow_create(in, event, GO_SYSCALL);
	case GO_EV_UNBLOCK:
		return follow_named(in, event, GO_RUNNABLE);
	case GO_EV_START:
		return follow_named(in, event, GO_RUNNING);
	case GO_EV_SWITCH:
	case GO_EV_SWITCH_DESTROY:
		own.status = event->type == GO_EV_SWITCH ? GO_WAITING : GO_DEAD;
		if (follow_own(in, event, own))
			return -1;
		return follow_named(in, event, GO_RUNNING);
	case GO_EV_STOP:
	case GO_EV_BLOCK:
		own.status = event->type == GO_EV_STOP ? GO_RUNNABLE :
							 GO_WAITING;
		own.reason = args[0];
		own.stack = args[1];
		break;
	case GO_EV_SYSCALL_BEGIN:
		own.status = GO_SYSCALL;
		own.stack = args[1];
		break;
	case GO_EV_SYSCALL_END:
		own.status = GO_RUNNING;
		break;
	case GO_EV_SYSCALL_END_BLOCKED:
		own.status = GO_RUNNABLE;
		break;
	default: /* the goroutine is destroyed */
		break;
	}
	return follow_own(in, event, own);
}

int go_end_goroutines(struct import *in)
{
	struct go_state *go = in->state;
	struct change end = { .status = GO_DEAD, .ticks = go->last_ticks };

	for (size_t i = 0; i < go->count; i++) {
		go->used = 0;
		if (go->goroutines[i].status != GO_DEAD &&
		    apply(in, &go->goroutines[i], &end))
			return -1;
	}
	return 0;
}
