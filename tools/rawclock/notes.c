// SPDX-License-Identifier: MIT
/* Write the origin, time service and exchange notes of a clock log. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

#include "common/domain.h"
#include "log-state.h"
#include "notes.h"

/* Snapshots come each second or sooner, so this makes a note every other one. */
#define SERVICE_PERIOD_NS (NSEC_PER_SEC * 19 / 10)

#define SURVEY_PERIOD_NS (NSEC_PER_SEC * 9 / 10)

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
	return log_label_item(item, tag, note_put_shift(item + 2, shift));
}

/* The host can get its name after we have started. */
static uint8_t *put_new_host(struct notes *notes, uint8_t *item)
{
	struct utsname names;

	if (uname(&names) || !strcmp(names.nodename, notes->names.nodename))
		return item;
	notes->names = names;
	return log_label_item(item, LOG_ORIGIN_HOST,
			      note_put_name(item + 2, names.nodename));
}

static long zone_at(time_t second)
{
	struct tm local;

	return localtime_r(&second, &local) ? local.tm_gmtoff : 0;
}

/* The second after @low, and at most @high, at which the zone of @low ends. */
static time_t find_zone_change(time_t low, time_t high)
{
	while (high - low > 1) {
		time_t middle = low + (high - low) / 2;

		if (zone_at(middle) == zone_at(low))
			low = middle;
		else
			high = middle;
	}
	return high;
}

static uint8_t *put_new_zone(struct notes *notes, uint8_t *item)
{
	uint64_t from = rawclock_log_last(notes->log)->ns[RAWCLOCK_REALTIME];
	time_t before = notes->zone_seen, now = (time_t)(from / NSEC_PER_SEC);
	uint8_t *at;

	/* This reads /etc/localtime again if that has been replaced. */
	tzset();
	notes->zone_seen = now;
	if (notes->begun && zone_at(now) == notes->zone)
		return item;
	/* Daylight saving has an exact moment, unlike a change of the setting. */
	if (notes->begun && before < now && zone_at(before) == notes->zone)
		from = find_zone_change(before, now) * NSEC_PER_SEC;
	notes->zone = zone_at(now);
	at = log_put_varint(item + 2, from);
	return log_label_item(item, LOG_ORIGIN_ZONE,
			      log_put_varint(at, log_zigzag(notes->zone)));
}

static uint8_t *put_new_epoch(struct notes *notes, uint8_t *item)
{
	uint64_t epoch = notes->exchanger ? exchanger_epoch(notes->exchanger) :
					    0;

	if (epoch == notes->epoch)
		return item;
	notes->epoch = epoch;
	return log_label_item(item, LOG_ORIGIN_SERVING,
			      log_put_varint(item + 2, epoch));
}

/* Write the items that are new, which at first is all of them. */
static int note_origin(struct notes *notes)
{
	uint8_t payload[LOG_NOTE_MAX], *at = put_new_host(notes, payload);

	if (!notes->begun) {
		if (host_boot_id(at + 2))
			at = log_label_item(at, LOG_ORIGIN_BOOT_ID,
					    at + 2 + LOG_BOOT_ID_SIZE);
		at = put_shift(at, LOG_ORIGIN_RECORDER, host_timens_offsets(0));
		if (notes->reference)
			at = log_label_item(at, LOG_ORIGIN_REFERENCE,
					    note_put_name(at + 2,
							  notes->reference));
		notes->since = rawclock_log_last(notes->log)->ns[RAWCLOCK_RAW];
	}
	at = put_new_zone(notes, at);
	at = put_new_epoch(notes, at);
	notes->begun = true;
	return at > payload ? write_note(notes, LOG_NOTE_ORIGIN, payload, at) :
			      0;
}

/* Append the children of @pid's main thread to the @count processes at @all. */
static size_t add_children(pid_t pid, pid_t *all, size_t count)
{
	char name[32], word[16];
	FILE *file;

	snprintf(name, sizeof(name), "task/%d/children", pid);
	file = proc_fopen(pid, name);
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
		if (timens_is_shifted(*shift))
			return true;
		count = add_children(all[i], all, count);
	}
	return false;
}

/*
 * Make a round of the survey, and note the command's namespace for readers that
 * know only that item. It comes second, or it would stand for all time. Offsets
 * that were seen while they were being set get a second note.
 */
static int note_processes(struct notes *notes, pid_t command)
{
	uint8_t payload[LOG_NOTE_MAX];
	struct timens_offsets shift;
	bool shifted = command && find_shift(command, &shift);

	survey_round(&notes->survey);
	if (!shifted || timens_is_same(shift, notes->shift))
		return rawclock_log_write_error(notes->log);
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

static uint8_t flags_of(const struct service_answer *answer)
{
	return (answer->bounded ? LOG_SERVICE_BOUNDED : 0) |
	       (answer->vetted ? LOG_SERVICE_VETTED : 0);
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
	uint8_t payload[LOG_NOTE_MAX] = { answer->source, flags_of(answer) };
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
	bool is_news = first_note || answer.bounded ||
		       flags_of(&answer) != notes->flags;
	struct rawclock_line line;

	/* A note belongs to the generation of the snapshot before it. */
	if (!first.raw || !last.raw || rawclock_line_get(notes->clock, &line) ||
	    line.generation != rawclock_log_last(notes->log)->generation)
		return 0;
	notes->flags = flags_of(&answer);
	notes->generation = line.generation;
	notes->due = first.raw + SERVICE_PERIOD_NS;
	return is_news ? write_answer(notes, &answer, &first, &last) : 0;
}

static int write_exchange(struct notes *notes, const struct exchange *exchange)
{
	uint8_t payload[LOG_NOTE_MAX];
	uint8_t *at = log_put_varint(payload, exchange->sent);

	at = log_put_varint(at, exchange->length);
	at = log_put_varint(at, exchange->received);
	at = log_put_varint(at, log_zigzag(exchange->held));
	at = log_put_varint(at, exchange->epoch);
	return write_note(notes, LOG_NOTE_EXCHANGE, payload, at);
}

/* What was sent before a log's first snapshot is left for the log before it. */
static int note_exchanges(struct notes *notes, bool flush)
{
	const struct rawclock_snapshot *now = rawclock_log_last(notes->log);
	uint64_t raw = now->ns[RAWCLOCK_RAW];
	struct exchange exchange;
	int err = 0;

	while (!err && notes->exchanger && raw > notes->since &&
	       exchanger_take(notes->exchanger, raw, flush, &exchange))
		if (exchange.generation == now->generation &&
		    (uint64_t)exchange.sent >= notes->since)
			err = write_exchange(notes, &exchange);
	return err;
}

int notes_take(struct notes *notes, pid_t command, bool at_end)
{
	const struct rawclock_snapshot *now = rawclock_log_last(notes->log);
	uint64_t raw = now->ns[RAWCLOCK_RAW];
	int err = note_origin(notes);

	if (!err)
		err = note_exchanges(notes, false);
	if (!err && (at_end || raw >= notes->due ||
		     now->generation != notes->generation))
		err = note_service(notes, !notes->due);
	if (!err && (command || !notes->survey.rounds ||
		     raw >= notes->survey.begun + SURVEY_PERIOD_NS))
		err = note_processes(notes, command);
	return err;
}

int notes_finish(struct notes *notes)
{
	int err = notes->begun ? note_exchanges(notes, true) : 0;

	if (!err && notes->begun)
		err = note_processes(notes, 0);
	survey_free(&notes->survey);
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
		if (note_processes(notes, command) || has_ended(command) ||
		    rawclock_wait(notes->clock, events, ms) != -ETIMEDOUT)
			break;
}
