// SPDX-License-Identifier: MIT
/* Write a clock log from a live page: what its journal holds, and a snapshot. */
#include <errno.h>
#include <string.h>

#include "log-state.h"
#include "snapshot.h"
#include "sys.h"

#define PERIOD_MS 1000
#define NAME_TRIES 4

/* The snapshot that a call ends with, and the state of the page then. */
struct goal {
	struct rawclock_moment moment;
	struct rawclock_info info;
};

static int find_goal(const struct rawclock *clock, struct goal *goal)
{
	/*
	 * The clocksource's name is read after the snapshot. If a generation
	 * began in between, the name may be the wrong one, so try again.
	 */
	for (int i = 0; i < NAME_TRIES; i++) {
		int err = rawclock_moment_observed(clock, &goal->moment);

		if (!err)
			err = rawclock_info(clock, &goal->info);
		if (err)
			return err;
		if (rawclock_line_is_current(clock, &goal->moment.line))
			break;
		goal->info.clocksource[0] = '\0';
	}
	return 0;
}

static int encode_goal(struct rawclock_log *log, const struct goal *goal,
		       void *buf)
{
	return rawclock_log_encode(log, &goal->info, &goal->moment.line,
				   &goal->moment.snapshot, buf);
}

/*
 * Encode the next entry of the journal that lies between the log's last snapshot
 * and @goal. Returns its length, or 0 if there is none. If the journal has
 * overflowed, the event counts in the log show that events are missing.
 */
static int encode_missed(struct rawclock_log *log, const struct rawclock *clock,
			 const struct goal *goal, void *buf)
{
	const struct log_state *state = (const struct log_state *)log;
	struct rawclock_snapshot after = state->last;
	struct goal entry = { .info = goal->info };
	int length = 0;

	while (state->records && !length &&
	       rawclock_journal_next(clock, &after, &goal->moment.snapshot,
				     &entry.moment)) {
		after = entry.moment.snapshot;
		/* The journal does not keep the names of past clocksources. */
		entry.info = goal->info;
		if (after.generation != goal->moment.snapshot.generation)
			entry.info.clocksource[0] = '\0';
		length = encode_goal(log, &entry, buf);
	}
	return length;
}

int rawclock_log_sample(struct rawclock_log *log, const struct rawclock *clock,
			void *buf)
{
	uint8_t record[RAWCLOCK_LOG_SAMPLE_MAX];
	struct goal goal;
	int used = 0, length = find_goal(clock, &goal);

	if (length)
		return length;
	/* Take the journal's entries for as long as @goal fits after them. */
	for (;;) {
		struct rawclock_log with_entry = *log, with_goal;

		length = encode_missed(&with_entry, clock, &goal, record);
		if (length <= 0 || used + length > RAWCLOCK_LOG_SAMPLE_MAX)
			break;
		memcpy(buf + used, record, length);
		with_goal = with_entry;
		if (used + length + encode_goal(&with_goal, &goal, record) >
		    RAWCLOCK_LOG_SAMPLE_MAX)
			break;
		*log = with_entry;
		used += length;
	}
	length = encode_goal(log, &goal, buf + used);
	return length < 0 ? length : used + length;
}

static int write_all(int fd, const uint8_t *at, long left)
{
	while (left) {
		long done = sys_call(SYS_write, fd, (long)at, left, 0, 0);

		if (done == -EINTR)
			continue;
		if (done <= 0)
			return done ? (int)done : -EIO;
		at += done;
		left -= done;
	}
	return 0;
}

int rawclock_log_write(struct rawclock_log *log, const struct rawclock *clock,
		       int fd)
{
	struct log_state *state = (struct log_state *)log;
	uint8_t buf[RAWCLOCK_LOG_SAMPLE_MAX];
	struct goal goal;
	bool last = false;
	int length;

	/* A record after half of one would turn a cut-off tail into damage. */
	if (state->error)
		return state->error;
	length = find_goal(clock, &goal);
	while (length >= 0 && !last && !state->error) {
		length = encode_missed(log, clock, &goal, buf);
		last = !length;
		if (last)
			length = encode_goal(log, &goal, buf);
		if (length > 0)
			state->error = write_all(fd, buf, length);
	}
	return length < 0 ? length : state->error;
}

int rawclock_log_write_note(struct rawclock_log *log, int fd, uint8_t type,
			    const void *payload, size_t size)
{
	struct log_state *state = (struct log_state *)log;
	uint8_t record[RAWCLOCK_LOG_SAMPLE_MAX];
	int length = rawclock_log_encode_note(type, payload, size, record);

	if (!state->error)
		state->error = write_all(fd, record, length);
	return state->error;
}

int rawclock_log_wait(const struct rawclock_log *log,
		      const struct rawclock *clock)
{
	const struct log_state *state = (const struct log_state *)log;
	int err = rawclock_wait(clock, state->last.events, PERIOD_MS);

	return err == -ETIMEDOUT ? 0 : err;
}
