// SPDX-License-Identifier: MIT
/* Sampling the live clock into a clock log. */
#include <errno.h>

#include "log-state.h"
#include "sys.h"

#define PERIOD_MS 1000
#define NAME_TRIES 4

int rawclock_log_sample(struct rawclock_log *log, const struct rawclock *clock,
			void *buf)
{
	struct rawclock_snapshot snapshot;
	struct rawclock_line line;
	struct rawclock_info info;

	/*
	 * The clocksource's name is read after the snapshot. If a generation
	 * began in between, the name may be the wrong one, so try again.
	 */
	for (int i = 0; i < NAME_TRIES; i++) {
		int err = rawclock_snapshot_fresh(clock, &snapshot, &line);

		if (!err)
			err = rawclock_info(clock, &info);
		if (err)
			return err;
		if (rawclock_line_is_current(clock, &line))
			break;
		info.clocksource[0] = '\0';
	}
	return rawclock_log_encode(log, &info, &line, &snapshot, buf);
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
	int length;

	/* A record after half of one would turn a cut tail into damage. */
	if (state->error)
		return state->error;
	length = rawclock_log_sample(log, clock, buf);
	if (length < 0)
		return length;
	state->error = write_all(fd, buf, length);
	return state->error;
}

int rawclock_log_wait(const struct rawclock_log *log,
		      const struct rawclock *clock)
{
	const struct log_state *state = (const struct log_state *)log;
	int err = rawclock_wait(clock, state->last.events, PERIOD_MS);

	return err == -ETIMEDOUT ? 0 : err;
}
