// SPDX-License-Identifier: MIT
/*
 * Which pod serves the page, and whether this one is ready.
 *
 * In an update, Kubernetes ends the old pod only once the new one is ready, and the
 * new one is ready only once it publishes. So the old pod must make way, and must
 * come back if the new one fails. Each pod holds a ticket, which is a lock on one
 * byte of a file of the node, and the pod with the latest ticket serves. All state
 * is in locks, because they end with their pod however it ends.
 */
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "handle.h"
#include "node.h"

/* Its first byte is locked by the pod that serves, and the others are tickets. */
#define QUEUE_PATH NODE_FOLDER "/queue"
#define SERVING_BYTE 0

/* Each pod has a /dev/shm of its own. This file is locked while the pod is ready. */
#define READY_PATH "/dev/shm/rawclock-ready"

#define TICK_US 100000
#define PROBE_WAIT_TICKS 30

/**
 * struct turn - this pod's place
 * @queue: the node's file of tickets
 * @ready: the pod's own file
 * @ticket: our byte in @queue
 * @server: our `rawclock serve`, or 0
 * @standing_by: we have said that we wait
 */
struct turn {
	int queue;
	int ready;
	off_t ticket;
	pid_t server;
	bool standing_by;
};

static bool set_lock(int fd, off_t byte, bool held)
{
	struct flock lock = { .l_type = held ? F_WRLCK : F_UNLCK,
			      .l_start = byte,
			      .l_len = 1 };

	return !fcntl(fd, F_OFD_SETLK, &lock);
}

/* Whether another holds one of the @length bytes from @start on; 0 means all. */
static bool is_locked(int fd, off_t start, off_t length)
{
	struct flock lock = { .l_type = F_RDLCK,
			      .l_start = start,
			      .l_len = length };

	return !fcntl(fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;
}

static bool is_file_locked(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	bool locked = is_locked(fd, 0, 0);

	close(fd);
	return locked;
}

static int open_private(const char *path)
{
	return open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
}

int node_idle(void)
{
	if (!set_lock(open_private(READY_PATH), 0, true))
		return node_fail("lock", READY_PATH);
	cli_warn("the module publishes " RAWCLOCK_FS_PATH);
	for (;;)
		pause();
}

static void stand_by(struct turn *turn)
{
	if (turn->server) {
		kill(turn->server, SIGKILL);
		waitpid(turn->server, NULL, 0);
		turn->server = 0;
	}
	set_lock(turn->queue, SERVING_BYTE, false);
	if (!turn->standing_by)
		cli_warn("standing by while another serves " RAWCLOCK_FS_PATH);
	turn->standing_by = true;
}

/* Returns 1 if the pod is ready, 0 if it is not, and -1 if it has failed. */
static int take_turn(struct turn *turn)
{
	char *const words[] = { "rawclock", "serve", NULL };
	bool is_served = is_file_locked(RAWCLOCK_FS_PATH);

	if (turn->server && waitpid(turn->server, NULL, WNOHANG))
		return -cli_fail("'rawclock serve' has ended");
	if (is_locked(turn->queue, turn->ticket + 1, 0) ||
	    !set_lock(turn->queue, SERVING_BYTE, true)) {
		stand_by(turn);
		return 0;
	}
	if (turn->server)
		return is_served;
	/* No pod serves, so the node itself does. That leaves us nothing to prove. */
	if (is_served) {
		stand_by(turn);
		return 1;
	}
	turn->standing_by = false;
	errno = posix_spawn(&turn->server, IMAGE_FILES "/bin/rawclock", NULL,
			    NULL, words, environ);
	return errno ? -node_fail("run", IMAGE_FILES "/bin/rawclock") : 0;
}

int node_serve(void)
{
	struct turn turn = { .queue = open_private(QUEUE_PATH),
			     .ticket = (off_t)sys_clock_ns(CLOCK_MONOTONIC) };
	int ready;

	if (turn.queue < 0 || !set_lock(turn.queue, turn.ticket, true))
		return node_fail("lock", QUEUE_PATH);
	turn.ready = open_private(READY_PATH);
	if (turn.ready < 0)
		return node_fail("create", READY_PATH);
	while ((ready = take_turn(&turn)) >= 0) {
		set_lock(turn.ready, 0, ready);
		usleep(TICK_US);
	}
	return EXIT_FAILURE;
}

/* On this kernel a served page gives the time even with no publisher, so see a poll. */
static bool is_published(const struct rawclock *clock)
{
	const struct rawclock_page_snapshot *snapshot = &clock->page->snapshot;
	uint32_t seq = RAWCLOCK_LOAD(snapshot->seq);

	for (int i = 0;
	     rawclock_is_served(clock) && RAWCLOCK_LOAD(snapshot->seq) == seq;
	     i++) {
		if (i == PROBE_WAIT_TICKS)
			return false;
		usleep(TICK_US);
	}
	return true;
}

int node_check_ready(void)
{
	struct rawclock *clock;
	bool published;

	if (!is_file_locked(READY_PATH))
		return cli_fail("this pod does not publish the page");
	clock = cli_open(0);
	if (!clock)
		return EXIT_FAILURE;
	published = is_published(clock);
	rawclock_close(clock);
	return published ? EXIT_SUCCESS :
			   cli_fail("the page's publisher does not poll");
}
