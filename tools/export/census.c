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

/* A program may give a path, a longer name or a version, as in "python3.11". */
static bool is_same_name(const char *a, const char *b)
{
	size_t length;

	a = *a == '/' ? strrchr(a, '/') + 1 : a;
	b = *b == '/' ? strrchr(b, '/') + 1 : b;
	length = strlen(a) < strlen(b) ? strlen(a) : strlen(b);
	return !strncmp(a, b, length);
}

/*
 * Some tools name a process by its role, such as "MainProcess" or "Renderer". That
 * says nothing against the name of a command, which starts with no capital.
 */
static bool names_differ(const char *a, const char *b)
{
	return a && b && is_upper(*a) == is_upper(*b) && !is_same_name(a, b);
}

/* A process may rename itself, and PyTorch writes "thread 7 (pt_main_thread)". */
static bool mentions(const char *thread, const char *name)
{
	const char *inner = thread ? strchr(thread, '(') : NULL;

	return thread && name && is_same_name(inner ? inner + 1 : thread, name);
}

/* Most have the number of a CPU, as "ksoftirqd/0" has. */
static bool is_kernel_thread(const char *comm)
{
	static const char *const starts[] = {
		"kworker/",	  "kthreadd", "rcu_",	   "kswapd",
		"kcompactd",	  "kauditd",  "kdevtmpfs", "khugepaged",
		"khungtaskd",	  "ksmd",     "jbd2/",	   "oom_reaper",
		"pool_workqueue", "scsi_eh_", "watchdogd",
	};
	const char *slash = strchr(comm, '/');

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (starts_with(slice_of(comm), starts[i]))
			return true;
	return slash && is_digit(slash[1]);
}

/* Whether the kernel has the pid of a program's @process under the same name. */
static bool is_confirmed(const struct census *census,
			 const struct pid_space *space,
			 const struct track *process)
{
	const struct member *main = find(census, &space->threads, process->id);

	return main && main->comm && process->name &&
	       is_same_name(process->name, main->comm);
}

/*
 * Whether the names of a program's @process and its @main thread, which may be NULL,
 * show that it is not the one that @space has for its pid.
 */
static bool is_another(const struct census *census,
		       const struct pid_space *space,
		       const struct track *process, const struct track *main)
{
	const struct member *known =
		find(census, &space->processes, process->id);
	const struct member *task = find(census, &space->threads, process->id);
	const char *comm = task ? task->comm : NULL;

	if (is_confirmed(census, space, process) ||
	    (main && mentions(main->name, comm)))
		return false;
	if (comm && (process->id == 1 || is_kernel_thread(comm)))
		return true;
	if (comm && task->was_renamed)
		return false;
	if (names_differ(process->name, comm))
		return true;
	return known && names_differ(process->name, known->name) &&
	       !(main && mentions(main->name, known->name)) &&
	       !(task && mentions(task->name, process->name));
}

static bool process_conflicts(const struct census *census,
			      const struct pid_space *space,
			      const struct part *part, const uint32_t *mains,
			      uint32_t number)
{
	const struct track *track = &part->tracks.all[number];
	const struct member *known = find(census, &space->processes, track->id);

	if (known && known->rank != RANK_NONE &&
	    part->origin.rank != RANK_NONE && known->rank != part->origin.rank)
		return true;
	return is_another(census, space, track,
			  mains[number] ? &part->tracks.all[mains[number]] :
					  NULL);
}

/* How many threads @part has in common with @space, or CONFLICT. */
static long affinity(const struct census *census, const struct pid_space *space,
		     const struct part *part, const uint32_t *mains)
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
		    process_conflicts(census, space, part, mains, i))
			return CONFLICT;
		known = find(census, &space->threads, track->id);
		if (track->kind != TRACK_THREAD || !known)
			continue;
		shared++;
		known_pid = census->members[known->process].id;
		if (pid == PID_WRITER)
			pid = writer = writer ?: known_pid;
		if (pid > 0 && known_pid && pid != known_pid &&
		    !is_confirmed(census, space,
				  &part->tracks.all[track->parent]))
			return CONFLICT;
	}
	return shared;
}

static int choose_space(struct census *census, const struct part *part,
			uint32_t *chosen)
{
	struct pid_space *space, fresh = { .first = part };
	const struct track *tracks = part->tracks.all;
	uint32_t *mains = calloc(part->tracks.count + 1, sizeof(*mains));
	long best = CONFLICT;

	if (!mains)
		return -1;
	/* For each process, this is the track of the thread that has its pid. */
	for (uint32_t i = 1; i < part->tracks.count && census->space_count; i++)
		if (tracks[i].kind == TRACK_THREAD &&
		    tracks[i].id == tracks[tracks[i].parent].id)
			mains[tracks[i].parent] = i;
	for (size_t i = 0; i < census->space_count; i++) {
		long shared = affinity(census, &census->spaces[i], part, mains);

		if (shared > best) {
			best = shared;
			*chosen = i;
		}
	}
	free(mains);
	if (best == CONFLICT) {
		*chosen = census->space_count;
		if (ARRAY_APPEND(census->spaces, census->space_count, fresh))
			return -1;
	}
	space = &census->spaces[*chosen];
	space->name = space->name ?: host_of(part);
	if (!space->release && part->origin.release[0])
		space->release = part->origin.release;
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
			    const struct part *part, int32_t tid,
			    uint32_t process)
{
	uint32_t number = id_map_get(&space->threads, tid);
	uint32_t known = census->members[number].process;

	/* The program has invented this tid, which is a real one of another. */
	if (known && process && known != process && !part->origin.kernel_pids &&
	    census->members[number].comm) {
		tid = census_make_up_id(census);
		number = 0;
	}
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
	if (!track->name)
		return;
	if (part->origin.kernel_pids) {
		member->was_renamed |= track->was_renamed ||
				       (member->comm &&
					strcmp(member->comm, track->name) != 0);
		member->comm = member->comm ?: track->name;
		member->name = member->name ?: track->name;
		return;
	}
	/* An input that does not know its pid knows little of its name. */
	if (!member->name ||
	    (member->name == member->comm && !is_writer(track)))
		member->name = track->name;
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
			number = join_thread(census, space, part, track->id,
					     home->members[track->parent]);
		if (!number)
			return -1;
		home->members[i] = number;
		census->members[number].space = home->space;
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

uint32_t census_make_up_process(struct census *census, uint32_t space)
{
	uint32_t number = add_member(census, &census->spaces[space].processes,
				     census_make_up_id(census));

	census->members[number].space = space;
	return number;
}

void census_free(struct census *census)
{
	for (size_t i = 0; i < census->space_count; i++) {
		id_map_free(&census->spaces[i].processes);
		id_map_free(&census->spaces[i].threads);
	}
	for (size_t i = 0; i < census->part_count; i++)
		free(census->parts[i].members);
	id_map_free(&census->homes);
	id_map_free(&census->large_ids);
	free(census->spaces);
	free(census->members);
	free(census->parts);
}
