// SPDX-License-Identifier: MIT
/* Find the tracks of an input, and make each when it is first asked for. */
#include "common/array.h"
#include "common/hash.h"
#include "tracks.h"

static uint32_t fail(struct tracks *tracks, const char *why)
{
	tracks->failure = why;
	return TRACK_TOP;
}

/* Names are kept as C strings, so they end at their first NUL. */
static struct slice before_nul(struct slice text)
{
	if (text.start == text.end)
		return slice_of("");
	text.end = text.start + strnlen(text.start, slice_length(text));
	return text;
}

static bool is_same(const char *kept, struct slice text)
{
	return kept && !strncmp(kept, text.start, slice_length(text)) &&
	       !kept[slice_length(text)];
}

uint32_t tracks_add(struct tracks *tracks, struct track track)
{
	if (tracks->count > TRACKS_MAX)
		return fail(tracks, TOO_MANY_TRACKS);
	if ((!tracks->count &&
	     ARRAY_APPEND(tracks->all, tracks->count, (struct track){})) ||
	    ARRAY_APPEND(tracks->all, tracks->count, track))
		return fail(tracks, "out of memory");
	return tracks->count - 1;
}

static uint32_t add(struct tracks *tracks, uint64_t hash, struct track track,
		    struct slice key)
{
	uint32_t number = tracks_add(tracks, track);

	if (number && key.start)
		tracks->all[number].key = strndup(key.start, slice_length(key));
	if (number && ((key.start && !tracks->all[number].key) ||
		       id_map_put(&tracks->index, hash, number)))
		return fail(tracks, "out of memory");
	return number;
}

static uint32_t find(struct tracks *tracks, struct track want, struct slice key)
{
	uint64_t hash = ((uint64_t)want.parent << 2 | want.kind) << 32 |
			(uint32_t)want.id;

	if (key.start)
		hash = hash_bytes(hash, key.start, slice_length(key));
	/* A track whose hash is taken by another has the next free one. */
	for (;; hash++) {
		uint32_t number = id_map_get(&tracks->index, hash);
		const struct track *track;

		if (!number)
			return add(tracks, hash, want, key);
		track = &tracks->all[number];
		if (track->kind == want.kind && track->parent == want.parent &&
		    track->id == want.id &&
		    (!key.start || is_same(track->key, key)))
			return number;
	}
}

uint32_t tracks_process(struct tracks *tracks, int32_t pid)
{
	struct track want = { .kind = TRACK_PROCESS, .id = pid };

	if (pid == PID_UNKNOWN)
		return TRACK_TOP;
	return find(tracks, want, (struct slice){});
}

uint32_t tracks_thread(struct tracks *tracks, int32_t pid, int32_t tid)
{
	struct track want = { .kind = TRACK_THREAD, .id = tid };

	want.parent = tracks_process(tracks, pid);
	return find(tracks, want, (struct slice){});
}

uint32_t tracks_thread_by_name(struct tracks *tracks, int32_t pid,
			       struct slice name)
{
	const int32_t first = 1 << 30;
	uint64_t hash = hash_bytes(pid, name.start, slice_length(name));
	uint32_t track =
		tracks_thread(tracks, pid, first + (int32_t)(hash % first));

	tracks_set_name(tracks, track, name);
	return track;
}

uint32_t tracks_named(struct tracks *tracks, uint32_t parent, struct slice key)
{
	struct track want = { .kind = TRACK_NAMED, .parent = parent };

	return find(tracks, want, before_nul(key));
}

uint32_t tracks_counter(struct tracks *tracks, uint32_t parent,
			struct slice key)
{
	struct track want = { .kind = TRACK_COUNTER, .parent = parent };

	return find(tracks, want, before_nul(key));
}

void tracks_set_name(struct tracks *tracks, uint32_t track, struct slice name)
{
	char *copy;

	name = before_nul(name);
	if (track == TRACK_TOP || name.start == name.end ||
	    is_same(tracks->all[track].name, name))
		return;
	copy = strndup(name.start, slice_length(name));
	if (!copy) {
		fail(tracks, "out of memory");
		return;
	}
	tracks->all[track].was_renamed |= !!tracks->all[track].name;
	free(tracks->all[track].name);
	tracks->all[track].name = copy;
}

int32_t tracks_pid(const struct tracks *tracks, uint32_t track)
{
	while (track && tracks->all[track].kind != TRACK_PROCESS)
		track = tracks->all[track].parent;
	return track ? tracks->all[track].id : 0;
}

struct tracks tracks_take(struct tracks *tracks)
{
	struct tracks taken = { tracks->all, .count = tracks->count };

	id_map_free(&tracks->index);
	*tracks = (struct tracks){};
	return taken;
}

void tracks_free(struct tracks *tracks)
{
	for (uint32_t i = 0; i < tracks->count; i++) {
		free(tracks->all[i].key);
		free(tracks->all[i].name);
	}
	free(tracks->all);
	id_map_free(&tracks->index);
	*tracks = (struct tracks){};
}
