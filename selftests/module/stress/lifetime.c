// SPDX-License-Identifier: GPL-2.0-only
/* Files that outlive their openers: killed in mid-call, or sent over a socket. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <unistd.h>

#include "stress.h"

enum {
	READING,
	FAULTING,
	POLLING,
	OPENING,
	MOUNTING,
	OCCUPATIONS
};

static bool work_once(int occupation, const char *door, int fd)
{
	static char buffer[RAWCLOCK_X86_FILE_SIZE];
	struct pollfd pollfd = { .fd = fd, .events = POLLIN };

	switch (occupation) {
	case READING:
		return pread(fd, buffer, sizeof(buffer), 0) > 0;
	case FAULTING:
		return visit_file(fd) == VISIT_DONE;
	case POLLING:
		return pread(fd, buffer, sizeof(buffer), 0) > 0 &&
		       poll(&pollfd, 1, -1) == 1;
	case OPENING:
		return visit_path(door) == VISIT_DONE;
	default:
		return visit_mount("/tmp") == VISIT_DONE;
	}
}

/* Nearly all of a victim's time goes to the kernel, so a signal finds it there. */
static void be_victim(int occupation, const char *door, atomic_long *started)
{
	int fd = open(door, O_RDONLY);

	/* A mount that it leaves behind ends with its namespace. */
	if (occupation == MOUNTING && unshare(CLONE_NEWNS))
		_exit(EXIT_FAILURE);
	++*started;
	while (work_once(occupation, door, fd))
		;
	_exit(!fail("a victim fails: %m"));
}

static bool kill_one(long number, const char *door, atomic_long *started)
{
	pid_t pid = fork();
	int status;

	if (pid < 0)
		return fail("fork: %m");
	if (!pid)
		be_victim((int)(number % OCCUPATIONS), door, started);
	if (wait_for_count(started, number + 1))
		usleep(random() % 5000);
	/* Some die as a wakeup comes, and some while they are stopped. */
	if (number % 2 && !step_wall_clock(0))
		return false;
	if (number % 3 == 0)
		kill(pid, SIGSTOP);
	kill(pid, SIGKILL);
	status = wait_for_child(pid);
	return status == 128 + SIGKILL ||
	       fail("victim %ld ends with %d", number, status);
}

bool stress_killed(const char *door, long victims)
{
	atomic_long *started = shared_alloc(sizeof(*started));
	long users = module_users();

	for (long i = 0; i < victims; i++)
		if (!kill_one(i, door, started))
			return false;
	return wait_for_users(users) && visit_path(door) == VISIT_DONE;
}

/* Send @fd, or if that is negative receive one. The descriptor, or -1. */
static int transfer(int socket, int fd)
{
	union {
		struct cmsghdr header;
		char space[CMSG_SPACE(sizeof(fd))];
	} control = { .header = { CMSG_LEN(sizeof(fd)), SOL_SOCKET,
				  SCM_RIGHTS } };
	struct msghdr message = { .msg_control = &control,
				  .msg_controllen = sizeof(control) };

	memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
	if ((fd < 0 ? recvmsg(socket, &message, MSG_DONTWAIT) :
		      sendmsg(socket, &message, MSG_DONTWAIT)) < 0)
		return -1;
	memcpy(&fd, CMSG_DATA(&control.header), sizeof(fd));
	return fd;
}

/* The opener exits, and its mount goes with it: only the message is left. */
static bool send_from_child(int socket, const char *door)
{
	pid_t pid = fork();

	if (!pid) {
		int fd = mount_rawclockfs() ? open(door, O_RDONLY) : -1;

		_exit(fd < 0 || transfer(socket, fd) < 0);
	}
	if (wait_for_child(pid))
		return fail("cannot send %s", door);
	return module_unload("rawclock") == -EAGAIN ||
	       fail("a descriptor in flight does not pin the module");
}

static bool receive_as_nobody(int socket)
{
	pid_t pid = fork();

	if (!pid) {
		int fd = become_nobody() ? transfer(socket, -1) : -1;

		_exit(visit_file(fd) != VISIT_DONE ||
		      mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE, fd, 0) !=
			      MAP_FAILED);
	}
	return !wait_for_child(pid) || fail("a received descriptor misbehaves");
}

enum {
	RECEIVED,
	DROPPED,
	COLLECTED,
	FATES
};

static bool pass_one(const char *door, int fate)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_DGRAM, 0, ends))
		return fail("socketpair: %m");
	if (!send_from_child(ends[0], door) ||
	    (fate == RECEIVED && !receive_as_nobody(ends[1])))
		return false;
	/* A socket in its own queue is freed by the garbage collector alone. */
	if (fate == COLLECTED && transfer(ends[0], ends[1]) < 0)
		return fail("cannot send a socket to itself: %m");
	close(ends[1]);
	close(ends[0]);
	return wait_for_users(0);
}

bool stress_passed(long descriptors)
{
	if (!module_reload(""))
		return false;
	for (long i = 0; i < descriptors; i++)
		if (!pass_one(doors[i % DOORS], (int)(i % FATES)))
			return fail("with descriptor %ld", i);
	return true;
}
