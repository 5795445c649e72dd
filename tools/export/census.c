// SPDX-License-Identifier: MIT
/* Choose a pid space for each input, and join its processes and threads to it. */
#include <strings.h>

#include "census.h"
#include "common/array.h"

#define CONFLICT (-1)

/* With many threads, each look-up misses the cache, so start it this early. */
#define AHEAD 8

/* The inputs that know most about pids are placed first. */
enum turn {
	TURN_KERNEL,
	TURN_PROGRAM,
	TURN_NO_PID,
	TURN_COUNT
};

static bool is_writer(const struct track *track)
{
	return track->kind == TRACK_PROCESS && track->id == PID_WRITER;
}

/* The idle task, whose ids are 0, is no member: each CPU has its own. */
static bool is_member(const struct track *track)
{
	return track->id > 0 || is_writer(track);
}

static enum turn turn_of(const struct part *part)
{
	for (uint32_t i = 0; i < part->tracks.count; i++)
		if (is_writer(&part->tracks.all[i]))
			return TURN_NO_PID;
	return part->origin.kernel_pids ? TURN_KERNEL : TURN_PROGRAM;
}

/* A kernel's tracer runs on the host itself, but a program may be contained. */
static const char *host_of(const struct part *part)
{
	if (part->origin.host[0])
		return part->origin.host;
	return part->origin.kernel_pids ? part->host_name : NULL;
}

static const struct member *find(const struct census *census,
				 const struct id_map *map, int32_t id)
{
	uint32_t number = id_map_get(map, id);

	return number ? &census->members[number] : NULL;
}

static bool process_conflicts(const struct census *census,
			      const struct pid_space *space,
			      const struct part *part,
			      const struct track *track)
{
	const struct member *known = find(census, &space->processes, track->id);
	const struct member *init = find(census, &space->threads, 1);

	if (known && known->rank != RANK_NONE &&
	    part->origin.rank != RANK_NONE && known->rank != part->origin.rank)
		return true;
	return track->id == 1 && init && init->named_by_kernel &&
	       (!track->name ||
		strncmp(track->name, init->name, strlen(init->name)) != 0);
}

/* How many threads @part has in common with @space, or CONFLICT. */
static long affinity(const struct census *census, const struct pid_space *space,
		     const struct part *part)
{
	const char *host = host_of(part);
	int32_t writer = 0;
	long shared = 0;

	if (space->first->log != part->log ||
	    (host && space->name && !is_same_host(host, space->name)))
		return CONFLICT;
	/* A kernel uses a tid again, so for its tracers a mismatch proves nothing. */
	for (uint32_t i = 1;
	     i < part->tracks.count && !part->origin.kernel_pids; i++) {
		const struct track *track = &part->tracks.all[i];
		int32_t pid = part->tracks.all[track->parent].id, known_pid;
		const struct member *known;

		if (track->kind == TRACK_PROCESS &&
		    process_conflicts(census, space, part, track))
			return CONFLICT;
		known = find(census, &space->threads, track->id);
		if (track->kind != TRACK_THREAD || !known)
			continue;
		shared++;
		known_pid = census->members[known->process].id;
		if (pid == PID_WRITER)
			pid = writer = writer ?: known_pid;
		if (pid > 0 && known_pid && pid != known_pid)
			return CONFLICT;
	}
	return shared;
}

static int choose_space(struct census *census, const struct part *part,
			uint32_t *chosen)
{
	struct pid_space *space, fresh = { .first = part };
	long best = CONFLICT;

	for (size_t i = 0; i < census->space_count; i++) {
		long shared = affinity(census, &census->spaces[i], part);

		if (shared > best) {
			best = shared;
			*chosen = i;
		}
	}
	if (best == CONFLICT) {
		*chosen = census->space_count;
		if (ARRAY_APPEND(census->spaces, census->space_count, fresh))
			return -1;
	}
	space = &census->spaces[*chosen];
	space->name = space->name ?: host_of(part);
	return 0;
}

/* Returns the new member's number, or 0 if out of memory. */
static uint32_t add_member(struct census *census, struct id_map *map,
			   int32_t id)
{
	struct member member = { .id = id, .rank = RANK_NONE };

	if (ARRAY_APPEND(census->members, census->member_count, member) ||
	    id_map_put(map, id, census->member_count - 1) ||
	    (id > PID_LIMIT && id_map_put(&census->large_ids, id, 1)))
		return 0;
	return census->member_count - 1;
}

/* The process that other inputs have for the threads of @writer, or 0. */
static uint32_t find_writer(const struct census *census,
			    const struct pid_space *space,
			    const struct tracks *tracks, uint32_t writer)
{
	for (uint32_t i = writer; i < tracks->count; i++) {
		const struct track *track = &tracks->all[i];
		const struct member *known;

		if (track->kind != TRACK_THREAD || track->parent != writer)
			continue;
		known = find(census, &space->threads, track->id);
		if (known && known->process)
			return known->process;
	}
	return 0;
}

static uint32_t join_process(struct census *census, struct pid_space *space,
			     const struct tracks *tracks, uint32_t number)
{
	int32_t pid = tracks->all[number].id;

	if (pid == PID_WRITER)
		return find_writer(census, space, tracks, number) ?:
			       add_member(census, &space->processes,
					  census_make_up_id(census));
	return id_map_get(&space->processes, pid) ?:
		       add_member(census, &space->processes, pid);
}

static uint32_t join_thread(struct census *census, struct pid_space *space,
			    int32_t tid, uint32_t process)
{
	uint32_t number = id_map_get(&space->threads, tid);
	uint32_t known = census->members[number].process;

	if (!number || (known && process && known != process)) {
		census->members[number].is_replaced = true;
		number = add_member(census, &space->threads, tid);
	}
	if (number && process)
		census->members[number].process = process;
	return number;
}

/* A program's own name for itself is better than the kernel's. */
static void offer_name(struct member *member, const struct part *part,
		       const struct track *track)
{
	bool by_kernel = part->origin.kernel_pids;

	/* An input that does not know its pid knows little of its name. */
	if (!track->name || (member->name && (!member->named_by_kernel ||
					      by_kernel || is_writer(track))))
		return;
	member->name = track->name;
	member->named_by_kernel = by_kernel;
}

static int join_part(struct census *census, const struct part *part,
		     struct residence *home)
{
	const struct tracks *tracks = &part->tracks;
	struct pid_space *space;

	home->members = calloc(tracks->count + 1, sizeof(*home->members));
	if (!home->members || choose_space(census, part, &home->space))
		return -1;
	space = &census->spaces[home->space];
	for (uint32_t i = 1; i < tracks->count; i++) {
		const struct track *track = &tracks->all[i];
		uint32_t number;

		if (i + AHEAD < tracks->count)
			id_map_prefetch(track[AHEAD].kind == TRACK_THREAD ?
						&space->threads :
						&space->processes,
					track[AHEAD].id);
		if (!is_member(track))
			continue;
		if (track->kind == TRACK_PROCESS)
			number = join_process(census, space, tracks, i);
		else
			number = join_thread(census, space, track->id,
					     home->members[track->parent]);
		if (!number)
			return -1;
		home->members[i] = number;
		offer_name(&census->members[number], part, track);
		if (part->origin.rank != RANK_NONE)
			census->members[number].rank = part->origin.rank;
	}
	return 0;
}

/* A process that has no name is called after its main thread. */
static void name_processes(struct census *census)
{
	for (size_t i = 1; i < census->member_count; i++) {
		const struct member *thread = &census->members[i];
		struct member *process = &census->members[thread->process];

		if (process->id == thread->id && !process->name)
			process->name = thread->name;
	}
}

static void label_spaces(struct census *census)
{
	struct pid_space *end = census->spaces + census->space_count;

	for (struct pid_space *space = census->spaces; space < end; space++) {
		space->label = space->name ?: space->first->host_name;
		for (const struct pid_space *other = census->spaces;
		     other < space && space->label; other++)
			if (other->label && !strcmp(other->label, space->label))
				space->label = NULL;
	}
}

int census_take(struct census *census, const struct store *store)
{
	*census = (struct census){ .last_made_up = PID_LIMIT };
	census->parts = calloc(store->part_count + 1, sizeof(*census->parts));
	if (!census->parts ||
	    ARRAY_APPEND(census->members, census->member_count,
			 (struct member){}))
		return report_no_memory(store->report);
	census->part_count = store->part_count;
	for (enum turn turn = 0; turn < TURN_COUNT; turn++)
		for (size_t i = 0; i < store->part_count; i++)
			if (turn_of(&store->parts[i]) == turn &&
			    join_part(census, &store->parts[i],
				      &census->parts[i]))
				return report_no_memory(store->report);
	name_processes(census);
	label_spaces(census);
	return 0;
}

int32_t census_make_up_id(struct census *census)
{
	while (id_map_get(&census->large_ids, ++census->last_made_up))
		;
	return census->last_made_up;
}

void census_free(struct census *census)
{
	for (size_t i = 0; i < census->space_count; i++) {
		id_map_free(&census->spaces[i].processes);
		id_map_free(&census->spaces[i].threads);
	}
	for (size_t i = 0; i < census->part_count; i++)
		free(census->parts[i].members);
	id_map_free(&census->large_ids);
	free(census->spaces);
	free(census->members);
	free(census->parts);
}
