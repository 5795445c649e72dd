// SPDX-License-Identifier: GPL-2.0-only
/*
 * slow-unshare MODE: make a time namespace as unshare(1) does, one offset at a time,
 * but pause after each step so that a recorder sees them all. MODE is one of:
 *
 * entered: a child then enters the namespace.
 * unused:  no process ever enters it.
 * hidden:  a child enters it, and only a privileged process may read the links in
 *          /proc/PID/ns of either, as with a command that runs under sudo.
 */
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAUSE_US 200000

/* The recorder looks at least once a second. */
#define CHILD_SECONDS 2

static void set_offset(int fd, const char *line)
{
	if (write(fd, line, strlen(line)) < 0)
		err(1, "%s", line);
	usleep(PAUSE_US);
}

int main(int argc, char **argv)
{
	int fd = open("/proc/self/timens_offsets", O_WRONLY);
	pid_t child;

	if (argc != 2)
		errx(2, "usage: slow-unshare entered|unused|hidden");
	if (fd < 0 || unshare(CLONE_NEWUSER | CLONE_NEWTIME))
		err(1, "no time namespace");
	if (!strcmp(argv[1], "hidden") && prctl(PR_SET_DUMPABLE, 0))
		err(1, "prctl");
	set_offset(fd, "boottime -2 0");
	set_offset(fd, "monotonic 5 0");
	if (!strcmp(argv[1], "unused"))
		return 0;
	child = fork();
	if (!child)
		return (int)sleep(CHILD_SECONDS);
	if (child < 0 || waitpid(child, NULL, 0) < 0)
		err(1, "no child");
	return 0;
}
