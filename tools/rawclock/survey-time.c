// SPDX-License-Identifier: MIT
/*
 * Follow the shifted time namespaces and their processes. Anyone may read the
 * offsets of any process, but not which namespace it is in. So a namespace is
 * known by its offsets.
 */
#include "common/array.h"
#include "log-state.h"
#include "survey.h"

#define MAX_SPACES 256

/* So many pids fit into one item. */
#define PIDS_PER_NOTE 40

/* A round checks the members of a namespace in turn, until so many are alive. */
#define LIVING_PER_ROUND 2

/**
 * struct time_space - a namespace that has not ended
 * @shift: its offsets
 * @first: a raw time before it had a process
 * @noted: the @first that the log has, or 0 if the log lacks the namespace
 * @members: its processes, some of which may have ended
 * @count: how many there are
 * @turn: the index of the one to check next
 * @news: pids that are still to be noted
 * @news_count: how many there are
 */
struct time_space {
	struct timens_offsets shift;
	uint64_t first, noted;
	pid_t *members;
	size_t count, turn;
	pid_t news[PIDS_PER_NOTE];
	size_t news_count;
};

/* @last is 0 unless it has ended. The end of one that was noted always has room. */
static void note_space(struct proc_survey *survey, struct time_space *space,
		       uint64_t last)
{
	size_t count = survey_has_room(survey, SHARE_PIDS) ? space->news_count :
							     0;
	bool is_news = count || last || space->noted != space->first;
	uint8_t item[LOG_NOTE_MAX], *at;

	space->news_count = 0;
	if (!is_news ||
	    !(survey_has_room(survey, SHARE_SPANS) || (last && space->noted)))
		return;
	at = log_put_varint(note_put_shift(item + 2, space->shift),
			    space->first);
	at = log_put_varint(log_put_varint(at, last), count);
	for (size_t i = 0; i < count; i++)
		at = log_put_varint(at, space->news[i]);
	survey_note(survey, LOG_ORIGIN_NAMESPACE, item, at);
	space->noted = space->first;
}

/* The number that @pid has in its own pid namespace. */
static pid_t inner_pid(pid_t pid)
{
	FILE *file = proc_fopen(pid, "status");
	char line[512];

	if (!file)
		return pid;
	while (fgets(line, sizeof(line), file))
		if (!strncmp(line, "NSpid:\t", strlen("NSpid:\t")))
			pid = (pid_t)strtol(strrchr(line, '\t'), NULL, 10);
	fclose(file);
	return pid;
}

static uint32_t hash_of(struct timens_offsets shift)
{
	return hash_word(hash_word(0, shift.monotonic), shift.boottime) | 1;
}

static struct time_space *space_of(struct proc_survey *survey,
				   struct timens_offsets shift)
{
	struct time_space new = { .shift = shift, .first = UINT64_MAX };

	for (size_t i = 0; i < survey->space_count; i++)
		if (timens_is_same(survey->spaces[i].shift, shift))
			return &survey->spaces[i];
	if (survey->space_count == MAX_SPACES ||
	    ARRAY_APPEND(survey->spaces, survey->space_count, new))
		return NULL;
	return &survey->spaces[survey->space_count - 1];
}

void spaces_look(struct proc_survey *survey, pid_t pid, uint64_t since)
{
	struct timens_offsets shift = host_timens_offsets(pid);
	struct time_space *space;
	pid_t inner;

	if (!timens_is_shifted(shift) ||
	    id_map_get(&survey->members, pid) == hash_of(shift))
		return;
	space = space_of(survey, shift);
	if (!space)
		return;
	if (since < space->first)
		space->first = since;
	if (ARRAY_APPEND(space->members, space->count, pid))
		return;
	id_map_put(&survey->members, pid, hash_of(shift));
	if (space->news_count + 2 > PIDS_PER_NOTE)
		note_space(survey, space, 0);
	space->news[space->news_count++] = pid;
	inner = inner_pid(pid);
	if (inner != pid)
		space->news[space->news_count++] = inner;
}

static void drop_ended_members(struct proc_survey *survey,
			       struct time_space *space)
{
	for (size_t living = 0;
	     living < LIVING_PER_ROUND && living < space->count;) {
		pid_t *member = &space->members[space->turn %= space->count];

		if (timens_is_same(host_timens_offsets(*member),
				   space->shift)) {
			living++;
			space->turn++;
			continue;
		}
		if (id_map_get(&survey->members, *member) ==
		    hash_of(space->shift))
			id_map_put(&survey->members, *member, 0);
		*member = space->members[--space->count];
	}
}

void spaces_settle(struct proc_survey *survey)
{
	for (size_t i = survey->space_count; i--;) {
		struct time_space *space = &survey->spaces[i];
		uint64_t now;

		drop_ended_members(survey, space);
		if (space->count ||
		    rawclock_gettime(survey->clock, RAWCLOCK_RAW, &now)) {
			note_space(survey, space, 0);
			continue;
		}
		note_space(survey, space, now);
		free(space->members);
		*space = survey->spaces[--survey->space_count];
	}
}

void spaces_free(struct proc_survey *survey)
{
	for (size_t i = 0; i < survey->space_count; i++)
		free(survey->spaces[i].members);
	free(survey->spaces);
	id_map_free(&survey->members);
}
