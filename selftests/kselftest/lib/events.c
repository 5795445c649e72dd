// SPDX-License-Identifier: GPL-2.0-only
/* Watch one change of the clocks in every way that a program can. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "check.h"
#include "events.h"

static int poll_file(const struct watch *watch, int timeout_ms)
{
	struct pollfd pollfd = { .fd = watch->fd, .events = POLLIN };

	return poll(&pollfd, 1, timeout_ms) < 0 ? -errno : pollfd.revents;
}

static void *sleep_in_poll(void *arg)
{
	struct watch *watch = arg;

	watch->poller.tid = gettid();
	watch->poller.result = poll_file(watch, -1);
	return NULL;
}

static void *sleep_in_wait(void *arg)
{
	struct watch *watch = arg;

	watch->waiter.tid = gettid();
	watch->waiter.result =
		rawclock_wait(watch->clock, watch->before.events, -1);
	return NULL;
}

static bool put_to_sleep(struct watch *watch, struct sleeper *sleeper,
			 void *(*fn)(void *))
{
	uint64_t deadline = 0;

	if (pthread_create(&sleeper->thread, NULL, fn, watch))
		return fail("cannot start a thread");
	while (!thread_is_asleep(sleeper->tid))
		if (!keep_waiting(&deadline))
			return fail("a waiter does not sleep");
	return true;
}

static void interrupt(int signo)
{
}

bool watch_start(struct watch *watch, const struct rawclock *clock)
{
	struct rawclock_info info;

	*watch = (struct watch){ .clock = clock };
	signal(SIGUSR1, interrupt);
	/* The slope from an earlier change settles over the next updates. */
	if (!wait_for_ticks(clock, 3) || rawclock_info(clock, &info) ||
	    rawclock_snapshot_fresh(clock, &watch->before, &watch->line))
		return fail("cannot get a snapshot");
	watch->fd = open(info.path, O_RDONLY);
	return put_to_sleep(watch, &watch->poller, sleep_in_poll) &&
	       put_to_sleep(watch, &watch->waiter, sleep_in_wait);
}

static bool ends_with(struct sleeper *sleeper, const char *name, int expected)
{
	uint64_t deadline = 0;

	while (pthread_tryjoin_np(sleeper->thread, NULL)) {
		if (expected == -EINTR)
			pthread_kill(sleeper->thread, SIGUSR1);
		if (!keep_waiting(&deadline))
			return fail("%s is not woken", name);
	}
	if (sleeper->result != expected)
		return fail("%s gives %d, not %d", name, sleeper->result,
			    expected);
	return true;
}

static bool sleepers_saw(struct watch *watch, bool event)
{
	return ends_with(&watch->poller, "poll", event ? POLLIN : -EINTR) &&
	       ends_with(&watch->waiter, "rawclock_wait", event ? 0 : -EINTR);
}

static bool moved(const char *what, bool did, bool should)
{
	return did == should ||
	       fail("%s has %smoved", what, did ? "wrongly " : "not ");
}

static bool counts_show(const struct watch *watch, enum change change)
{
	const struct rawclock_snapshot *a = &watch->before, *b = &watch->after;
	uint64_t start = a->ns[RAWCLOCK_RAW], end = b->ns[RAWCLOCK_RAW];

	if (change >= CHANGE_SLOPE &&
	    !in_order("event_raw", start, b->event_raw, end))
		return false;
	if (change >= CHANGE_STEP &&
	    !in_order("step_raw", start, b->step_raw, b->event_raw))
		return false;
	return moved("the event count", a->events != b->events,
		     change >= CHANGE_SLOPE) &&
	       moved("the step count", a->steps != b->steps,
		     change >= CHANGE_STEP) &&
	       moved("the generation", a->generation != b->generation,
		     change == CHANGE_GENERATION) &&
	       moved("the line",
		     !rawclock_line_is_current(watch->clock, &watch->line),
		     change == CHANGE_GENERATION);
}

/* The file stays readable until it is read, and no longer. */
static bool reading_rearms_poll(const struct watch *watch, bool event)
{
	struct rawclock_page copy;

	if (poll_file(watch, 0) != (event ? POLLIN : 0))
		return fail("poll does not agree with the event count");
	if (read(watch->fd, &copy, sizeof(copy)) != sizeof(copy))
		return fail("read: %m");
	return !poll_file(watch, 0) || fail("poll is ready after a read");
}

bool watch_saw(struct watch *watch, enum change change)
{
	bool event = change != CHANGE_NOTHING;
	bool seen =
		wait_for_ticks(watch->clock, 3) && sleepers_saw(watch, event) &&
		!rawclock_snapshot_fresh(watch->clock, &watch->after, NULL) &&
		counts_show(watch, change) && reading_rearms_poll(watch, event);

	close(watch->fd);
	return seen;
}
