/* SPDX-License-Identifier: MIT */
/*
 * A track is a row of the picture: a process, a thread, or something with a
 * name, such as a GPU stream. Each input has its own table of tracks, in which
 * an importer looks up the track of each event. The first look-up makes the track.
 *
 * merge later joins the processes and threads that several inputs mention.
 * Named tracks stay private to their input, so "GPU 0" of two ranks is two
 * tracks. A track that has no events in it or below it is not shown.
 *
 *	process 4711			tracks_process(t, 4711)
 *	    thread 4712			tracks_thread(t, 4711, 4712)
 *	    "goroutine 7"		tracks_named(t, process, key)
 *	"GPU 0"				tracks_named(t, TRACK_TOP, key)
 *	    "stream 7"			tracks_named(t, gpu, key)
 *	    "memory"			tracks_counter(t, gpu, key)
 *
 * A look-up that fails returns TRACK_TOP and sets the table's @failure, and the
 * next import_emit() reports that. So an importer need not check each look-up.
 */
#ifndef INPUT_TRACKS_H
#define INPUT_TRACKS_H

#include "common/id-map.h"
#include "common/macros.h"
#include "event.h"

/* The parent of a track that has no other. It holds no events itself. */
#define TRACK_TOP 0
#define TRACKS_MAX 4000000
#define TOO_MANY_TRACKS "it has more than " STRINGIFY(TRACKS_MAX) " tracks"

/* The input does not say which process a thread is in. Another input may. */
#define PID_UNKNOWN (-1)
/* Likewise, but all such threads are in one process, as in a Go trace. */
#define PID_WRITER (-2)

enum track_kind {
	TRACK_NAMED,
	TRACK_COUNTER,
	TRACK_PROCESS,
	TRACK_THREAD,
};

/**
 * struct track - a row of the picture
 * @kind: what it stands for
 * @parent: the track that it is shown under. For a thread, that is its process,
 *	or TRACK_TOP if the process is unknown.
 * @id: the pid of a process, or the tid of a thread
 * @was_renamed: it has had another name before
 * @key: what tells a named track or a counter from its siblings
 * @name: what tracks_set_name() gave it, or NULL
 */
struct track {
	enum track_kind kind;
	uint32_t parent;
	int32_t id;
	bool was_renamed;
	char *key;
	char *name;
};

/**
 * struct tracks - the tracks of an input; it starts as zeros
 * @all: the tracks by number. A parent has a lower number than its children.
 * @count: the number of @all, which includes TRACK_TOP unless it is 0
 * @index: finds a track's number
 * @failure: why a look-up has failed, or NULL
 */
struct tracks {
	struct track *all;
	uint32_t count;
	struct id_map index;
	const char *failure;
};

/* @pid and @tid are those of the operating system; made-up ones are names. */
uint32_t tracks_process(struct tracks *tracks, int32_t pid);
uint32_t tracks_thread(struct tracks *tracks, int32_t pid, int32_t tid);

/* Make a process or a thread that no look-up finds, for an importer with its own index. */
uint32_t tracks_add(struct tracks *tracks, struct track track);

/*
 * A thread of which the input has a @name but no tid. It gets a tid that no
 * kernel gives out, and that follows from the name.
 */
uint32_t tracks_thread_by_name(struct tracks *tracks, int32_t pid,
			       struct slice name);

/*
 * @parent may be any track but a counter. @key is also the track's name, until
 * it is given another. Siblings are shown in the natural order of their names.
 */
uint32_t tracks_named(struct tracks *tracks, uint32_t parent, struct slice key);
uint32_t tracks_counter(struct tracks *tracks, uint32_t parent,
			struct slice key);

/* The last name that is not empty counts. Repeating a name costs little. */
void tracks_set_name(struct tracks *tracks, uint32_t track, struct slice name);

/* The pid of the process that @track is in, or 0. */
int32_t tracks_pid(const struct tracks *tracks, uint32_t track);

/* Move the tracks out of @tracks. The result has no index, so it takes no look-ups. */
struct tracks tracks_take(struct tracks *tracks);

void tracks_free(struct tracks *tracks);

#endif /* INPUT_TRACKS_H */
