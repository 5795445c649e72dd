// SPDX-License-Identifier: MIT
/* Write the origin notes and the time service notes of a clock log. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>

#include "common/domain.h"
#include "log-state.h"
#include "notes.h"

/* Snapshots come each second or sooner, so this makes a note every other one. */
#define SERVICE_PERIOD_NS (NSEC_PER_SEC * 19 / 10)

#define PAIR_TRIES 4

/* The search for a shifted namespace looks at no more processes than this. */
#define MAX_PROCESSES 32

/* The waits of notes_watch_start() double up to this, and so last a second. */
#define LAST_WATCH_MS 512

static int write_note(struct notes *notes, uint8_t type, const uint8_t *payload,
		      const uint8_t *end)
{
	return rawclock_log_write_note(notes->log, notes->fd, type, payload,
				       end - payload);
}

static uint8_t *put_shift(uint8_t *item, uint8_t tag,
			  struct timens_offsets shift)
{
	uint8_t *at = log_put_varint(item + 2, log_zigzag(shift.monotonic));

	at = log_put_varint(at, log_zigzag(shift.boottime));
	return log_label_item(item, tag, at);
}

static int note_origin(struct notes *notes)
{
	uint8_t payload[LOG_NOTE_MAX], *at = payload;
	struct utsname names;

	if (!uname(&names)) {
		size_t length = strlen(names.nodename);
		uint8_t *name = log_put_varint(at + 2, length);

		at = log_label_item(at, LOG_ORIGIN_HOST,
				    mempcpy(name, names.nodename, length));
	}
	if (host_boot_id(at + 2))
		at = log_label_item(at, LOG_ORIGIN_BOOT_ID,
				    at + 2 + LOG_BOOT_ID_SIZE);
	at = put_shift(at, LOG_ORIGIN_RECORDER, host_timens_offsets(0));
	return write_note(notes, LOG_NOTE_ORIGIN, payload, at);
}

/* Append the children of @pid's main thread to the @count processes at @all. */
static size_t add_children(pid_t pid, pid_t *all, size_t count)
{
	char path[64], word[16];
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/task/%d/children", pid, pid);
	file = fopen(path, "re");
	if (!file)
		return count;
	while (count < MAX_PROCESSES && fscanf(file, "%15s", word) == 1)
		all[count++] = (pid_t)strtol(word, NULL, 10);
	fclose(file);
	return count;
}

/* The offsets of the first shifted namespace among @command and its descendants. */
static bool find_shift(pid_t command, struct timens_offsets *shift)
{
	pid_t all[MAX_PROCESSES] = { command };

	for (size_t i = 0, count = 1; i < count; i++) {
		*shift = host_timens_offsets(all[i]);
		if (shift->monotonic || shift->boottime)
			return true;
		count = add_children(all[i], all, count);
	}
	return false;
}

/* Offsets that were seen while they were being set get a second note. */
static int note_shift(struct notes *notes, pid_t command)
{
	uint8_t payload[LOG_NOTE_MAX];
	struct timens_offsets shift;

	if (!find_shift(command, &shift) ||
	    !memcmp(&shift, &notes->shift, sizeof(shift)))
		return 0;
	notes->shift = shift;
	return write_note(notes, LOG_NOTE_ORIGIN, payload,
			  put_shift(payload, LOG_ORIGIN_COMMAND, shift));
}

/* Realtime, and the raw time at that moment to within @error. */
struct pair {
	int64_t raw, realtime, error;
};

/* A served page's realtime may be a poll behind, so this asks the kernel. */
static struct pair read_pair(const struct rawclock *clock)
{
	struct pair best = { .error = INT64_MAX };

	for (int i = 0; i < PAIR_TRIES; i++) {
		uint64_t before, after;
		struct timespec now;
		int64_t half;

		if (rawclock_gettime(clock, RAWCLOCK_RAW, &before) ||
		    clock_gettime(CLOCK_REALTIME, &now) ||
		    rawclock_gettime(clock, RAWCLOCK_RAW, &after))
			return (struct pair){ 0 };
		half = (int64_t)(after - before) / 2;
		if (llabs(half) < best.error)
			best = (struct pair){
				.raw = (int64_t)before + half,
				.realtime =
					now.tv_sec * NSEC_PER_SEC + now.tv_nsec,
				.error = llabs(half) + 1,
			};
	}
	return best;
}

static int write_answer(struct notes *notes,
			const struct service_answer *answer,
			const struct pair *first, const struct pair *last)
{
	/*
	 * The answer is true of some moment between the two pairs, so it is in
	 * doubt by as much as realtime has moved against raw meanwhile.
	 */
	int64_t moved =
		(last->realtime - last->raw) - (first->realtime - first->raw);
	uint64_t error =
		answer->error + llabs(moved) + first->error + 2 * last->error;
	uint8_t payload[LOG_NOTE_MAX] = { answer->source, answer->bounded };
	uint8_t *at = log_put_varint(payload + 2, last->raw);

	at = log_put_varint(at, last->realtime);
	at = log_put_varint(at, log_zigzag(answer->offset));
	at = log_put_varint(at, answer->bounded ? error : 0);
	return write_note(notes, LOG_NOTE_SERVICE, payload, at);
}

static int note_service(struct notes *notes, bool first_note)
{
	struct pair first = read_pair(notes->clock);
	struct service_answer answer = time_service_ask(&notes->service);
	struct pair last = read_pair(notes->clock);
	bool is_news = first_note || answer.bounded || notes->bounded;
	struct rawclock_line line;

	/* A note belongs to the generation of the snapshot before it. */
	if (!first.raw || !last.raw || rawclock_line_get(notes->clock, &line) ||
	    line.generation != rawclock_log_last(notes->log)->generation)
		return 0;
	notes->bounded = answer.bounded;
	notes->generation = line.generation;
	notes->due = first.raw + SERVICE_PERIOD_NS;
	return is_news ? write_answer(notes, &answer, &first, &last) : 0;
}

int notes_take(struct notes *notes, pid_t command, bool at_end)
{
	const struct rawclock_snapshot *now = rawclock_log_last(notes->log);
	int err = notes->begun ? 0 : note_origin(notes);

	notes->begun = true;
	if (!err && command)
		err = note_shift(notes, command);
	if (!err && (at_end || now->ns[RAWCLOCK_RAW] >= notes->due ||
		     now->generation != notes->generation))
		err = note_service(notes, !notes->due);
	return err;
}

static bool has_ended(pid_t command)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, command, &info, WEXITED | WNOHANG | WNOWAIT) ||
	       info.si_pid;
}

void notes_watch_start(struct notes *notes, pid_t command)
{
	uint64_t events = rawclock_log_last(notes->log)->events;

	/* The log keeps the error of a write, and the next snapshot returns it. */
	for (int ms = 1; ms <= LAST_WATCH_MS; ms *= 2)
		if (note_shift(notes, command) || has_ended(command) ||
		    rawclock_wait(notes->clock, events, ms) != -ETIMEDOUT)
			break;
}
