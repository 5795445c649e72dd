/* SPDX-License-Identifier: MIT */
/*
 * An event of a Chrome trace says where it happened by a pid and a tid, but they
 * need not be the operating system's. PyTorch also puts words there, and the
 * numbers of a GPU and its stream. In a container, "pid 1" may then be both a
 * process and a GPU. So we keep a table of the pids and tids as they are written,
 * the places, and give each event the track that it means.
 *
 * Metadata events name places, often after the other events. The names are kept
 * here, and given to the tracks at the end.
 */
#ifndef IMPORT_CHROME_PLACES_H
#define IMPORT_CHROME_PLACES_H

#include "parse.h"
#include "input/tracks.h"

/**
 * struct place - a pid, or a tid within one
 * @process: for a tid, the number of the place of its pid; for a pid, 0
 * @host: its track as a process or thread, or TRACK_TOP if it has none yet
 * @device: likewise, as a GPU or stream
 * @latest: the one of these that has had the latest slice
 * @name: what metadata events call it, or NULL
 * @label: of a pid, what its process_labels say, or NULL
 */
struct place {
	uint32_t process;
	uint32_t host;
	uint32_t device;
	uint32_t latest;
	char *name;
	char *label;
};

/**
 * struct places - the places of a trace; all but @tracks start as zeros
 * @tracks: the import's, which also take any failure
 * @are_made_up: no pid or tid is that of a process or thread of Linux
 * @index: the number of each place, from 1, by a hash of its pid and any tid
 * @all: the places
 * @count: the number of @all
 */
struct places {
	struct tracks *tracks;
	bool are_made_up;
	struct id_map index;
	struct place *all;
	uint32_t count;
};

/* The track of the process or GPU of @raw, and of its thread or stream. */
uint32_t places_process(struct places *places, const struct chrome_event *raw);
uint32_t places_thread(struct places *places, const struct chrome_event *raw);

/* Note the metadata event @raw. Returns false if it is not about a place. */
bool places_describe(struct places *places, const struct chrome_event *raw);

/* Give the tracks the names that were noted. */
void places_name_tracks(struct places *places);

void places_free(struct places *places);

#endif /* IMPORT_CHROME_PLACES_H */
