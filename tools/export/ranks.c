// SPDX-License-Identifier: MIT
/* Find the processes of each rank, and the process that has written a log's line. */
#include <stdlib.h>

#include "census.h"

/* The process of @part that has the most events, or 0. Its workers have fewer. */
static int find_busiest(struct residence *at, const struct part *part)
{
	const struct track *all = part->tracks.all;
	size_t *counts = calloc(part->tracks.count + 1, sizeof(*counts));
	uint32_t processes = 0, best = 0;

	if (!counts)
		return -1;
	for (uint32_t i = 1; i < part->tracks.count; i++)
		processes += all[i].kind == TRACK_PROCESS;
	for (size_t i = 0; i < part->count && processes > 1; i++)
		counts[part->records[i].track]++;
	for (uint32_t i = part->tracks.count; i-- > 1;) {
		counts[all[i].parent] += all[i].parent ? counts[i] : 0;
		if (!all[i].parent && at->members[i] &&
		    counts[i] >= counts[best])
			best = i;
	}
	at->home = at->members[best];
	free(counts);
	return 0;
}

/* An input with no process of its own moves in with its rank, or makes one up. */
static int find_home(struct census *census, const struct part *part, int turn)
{
	struct residence *at = &census->parts[part->number];
	int64_t rank = part->origin.rank;
	uint32_t known = id_map_get(&census->homes, rank);

	if (rank == RANK_NONE || !part->count || at->home)
		return 0;
	if (!turn && find_busiest(at, part))
		return -1;
	/* One that names its host is the better place for a made-up process. */
	if (turn > !part->origin.host[0]) {
		at->home = known ?: census_make_up_process(census, at->space);
		if (!at->home)
			return -1;
	}
	if (!at->home)
		return 0;
	at->space = census->members[at->home].space;
	census->members[at->home].rank = rank;
	census->members[at->home].is_home = true;
	return id_map_put(&census->homes, rank, known ?: at->home);
}

/* The process that @space has for a pid or a tid, or a thread of no known one, or 0. */
static uint32_t find_task(const struct census *census, uint32_t space,
			  int64_t id)
{
	uint32_t thread = id_map_get(&census->spaces[space].threads, id);
	uint32_t process = id_map_get(&census->spaces[space].processes, id);

	if (process)
		return process;
	return census->members[thread].process ?: thread;
}

/* The id of the task that @event creates, if it is a fork of ftrace or perf; or 0. */
static int64_t child_of(const struct event *event)
{
	bool is_perf = is_text(event->name, "PERF_RECORD_FORK");
	const char *key = is_perf ? "(" : "child_pid=", *p;
	struct slice text;
	int64_t id = 0;

	if (!event->arg_count || event->args->value.type != VALUE_TEXT ||
	    !(is_perf || is_text(event->name, "sched_process_fork") ||
	      is_text(event->name, "sched:sched_process_fork")))
		return 0;
	text = event->args->value.text;
	p = memmem(text.start, slice_length(text), key, strlen(key));
	p = p ? p + strlen(key) : text.end;
	return decimal_parse(p, skip_digits(p, text.end), 0, &id) ? 0 : id;
}

/* What a rank has forked is part of that rank. */
static int follow_forks(struct census *census, struct part *part)
{
	const struct residence *at = &census->parts[part->number];
	struct member *members = census->members, *child;
	struct event event;

	for (size_t i = 0; i < part->count; i++) {
		uint32_t thread = at->members[part->records[i].track];
		int64_t rank = members[members[thread].process ?: thread].rank;

		if (part->records[i].kind != EVENT_INSTANT || !thread ||
		    rank == RANK_NONE)
			continue;
		if (part_get(part, &part->records[i], &event))
			return -1;
		child = &members[find_task(census, at->space, child_of(&event))];
		if (child != members && child->rank == RANK_NONE)
			child->rank = rank;
	}
	return part_rest(part);
}

int census_find_ranks(struct census *census, struct store *store)
{
	struct part *end = store->parts + store->part_count;

	for (int turn = 0; turn < 3; turn++)
		for (const struct part *part = store->parts; part < end; part++)
			if (find_home(census, part, turn))
				return report_no_memory(store->report);
	for (struct part *part = store->parts; part < end; part++) {
		part->spool.report = store->report;
		if (census->homes.count && part->origin.kernel_pids &&
		    follow_forks(census, part))
			return -1;
	}
	return 0;
}

/* The alignment knows the host of each input that it shows. */
static bool is_host_of(const struct alignment *job,
		       const struct pid_space *space, const struct part *log)
{
	const struct align_input *own = &job->inputs[log->number];
	const struct align_input *other = &job->inputs[space->first->number];

	if (own->is_shown && other->is_shown)
		return own->host == other->host;
	return job->host_count <= 1 ||
	       (!space->name && space->first->log == log->log);
}

uint32_t census_find_author(const struct census *census,
			    const struct store *store, const struct part *log,
			    const struct author *author)
{
	uint32_t home = census->parts[log->number].home, found = 0;

	if (author->rank >= 0)
		home = id_map_get(&census->homes, author->rank) ?: home;
	if (home) {
		found = find_task(census, census->members[home].space,
				  author->pid);
		return found ?: home;
	}
	for (size_t i = 0; i < census->space_count && author->pid; i++) {
		uint32_t task = find_task(census, i, author->pid);

		if (!task || !is_host_of(store->job, &census->spaces[i], log))
			continue;
		/* Two containers have that pid. */
		if (found)
			return 0;
		found = task;
	}
	return found;
}
