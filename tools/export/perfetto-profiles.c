// SPDX-License-Identifier: MIT
/* Choose the profile that each process keeps, and make up processes for the rest. */
#include <stdlib.h>

#include "perfetto-profiles.h"

/* A process keeps the first profile of CPU time, or else the first of any kind. */
enum turn {
	TURN_CPU_TIME,
	TURN_REST,
	TURN_COUNT
};

/**
 * struct choice - the state of the choice
 * @profiles: the result
 * @shown: describes the made-up processes
 * @turns: for each profile, its turn plus 1
 * @kept: for each process, the profile that it keeps, or 0
 */
struct choice {
	struct profiles *profiles;
	struct shown *shown;
	struct id_map turns;
	uint64_t *kept;
};

/**
 * struct sampled - whose a sample is
 * @profile: a hash that stands for its profile, and is not 0
 * @thread: the number of its thread's member, which is 0 for the idle task
 * @process: that of its process, or of the thread if the process is unknown
 */
struct sampled {
	uint64_t profile;
	uint32_t thread;
	uint32_t process;
};

static struct sampled sampled_by(const struct census *census, uint16_t part,
				 const struct record *sample)
{
	uint32_t thread = census->parts[part].members[sample->track];

	return (struct sampled){ hash_word(sample->id, part) | 1, thread,
				 census->members[thread].process ?: thread };
}

static bool counts_cpu_time(struct slice name)
{
	return is_text(name, "cpu") ||
	       memmem(name.start, slice_length(name), "cycles", 6) ||
	       memmem(name.start, slice_length(name), "-clock", 6);
}

static int make_up_thread(struct choice *p, struct part *part,
			  const struct record *record, struct sampled of)
{
	uint64_t process = hash_word(of.profile, of.process);
	int32_t pid = (int32_t)id_map_get(&p->profiles->pids, process);
	struct event sample;

	if (!pid) {
		if (part_get(part, record, &sample))
			return -1;
		pid = shown_add_process(p->shown, part->number, of.process,
					sample.name);
	}
	if (id_map_put(&p->profiles->pids, process, pid) ||
	    id_map_put(&p->profiles->tids, hash_word(of.profile, of.thread),
		       shown_add_thread(p->shown, of.thread, pid)))
		return report_no_memory(part->spool.report);
	return export_drain(p->shown->run);
}

static int take_sample(struct choice *p, struct part *part,
		       const struct record *record, enum turn turn)
{
	const struct census *census = &p->shown->run->census;
	struct sampled of = sampled_by(census, part->number, record);
	/* The idle task is no member, but each pid space has one. */
	uint64_t *kept =
		&p->kept[of.process ?:
				      census->member_count +
					 census->parts[part->number].space];
	struct event sample;

	if (*kept == of.profile)
		return 0;
	if (!id_map_get(&p->turns, of.profile)) {
		if (part_get(part, record, &sample))
			return -1;
		if (id_map_put(&p->turns, of.profile,
			       1 + (counts_cpu_time(sample.name) ?
					    TURN_CPU_TIME :
					    TURN_REST)))
			return report_no_memory(part->spool.report);
	}
	if (id_map_get(&p->turns, of.profile) != turn + 1)
		return 0;
	*kept = *kept ?: of.profile;
	if (*kept == of.profile ||
	    id_map_get(&p->profiles->tids, hash_word(of.profile, of.thread)))
		return 0;
	return make_up_thread(p, part, record, of);
}

static int take_part(struct choice *p, struct part *part, enum turn turn)
{
	int status = 0;

	if (!part->has_samples)
		return 0;
	p->shown->packets->sequence = (struct sequence){
		part->number + 1,
		p->shown->run->census.parts[part->number].space
	};
	part->spool.report = p->shown->run->store->report;
	for (size_t i = 0; i < part->count && !status; i++)
		if (part->records[i].kind == EVENT_SAMPLE)
			status = take_sample(p, part, &part->records[i], turn);
	return status ?: part_rest(part);
}

int profiles_separate(struct profiles *profiles, struct shown *shown)
{
	const struct census *census = &shown->run->census;
	struct store *store = shown->run->store;
	struct choice p = { profiles, shown,
			    .kept = calloc(census->member_count +
						   census->space_count,
					   sizeof(*p.kept)) };
	int status = 0;

	if (!p.kept)
		return report_no_memory(store->report);
	for (enum turn turn = 0; turn < TURN_COUNT; turn++)
		for (size_t i = 0; i < store->part_count && !status; i++)
			status = take_part(&p, &store->parts[i], turn);
	id_map_free(&p.turns);
	free(p.kept);
	return status;
}

struct task_ids profiles_place(const struct profiles *profiles,
			       const struct census *census, uint16_t part,
			       const struct record *sample)
{
	struct sampled of = sampled_by(census, part, sample);
	uint32_t tid =
		id_map_get(&profiles->tids, hash_word(of.profile, of.thread));

	if (!tid)
		return (struct task_ids){ census->members[of.process].id,
					  census->members[of.thread].id };
	return (struct task_ids){ (int32_t)id_map_get(&profiles->pids,
						      hash_word(of.profile,
								of.process)),
				  (int32_t)tid };
}

void profiles_free(struct profiles *profiles)
{
	id_map_free(&profiles->pids);
	id_map_free(&profiles->tids);
}
