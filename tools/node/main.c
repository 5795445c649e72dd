// SPDX-License-Identifier: MIT
/*
 * The program of the DaemonSet's image, which has no shell. It runs in two
 * containers, so that only the short first one needs privilege.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "node.h"

#define NODE_FILES NODE_FOLDER "/opt"
#define NODE_DRAFT NODE_FOLDER "/draft"

/* The same label as run-rawclock.mount gives. */
#define CONTEXT "context=system_u:object_r:container_file_t:s0"
#define TMPFS_OPTIONS "mode=755,size=64m"

static const char help[] =
	"Usage: rawclock-node mount|publish|ready\n"
	"Give a Kubernetes node the page, the command and the shim. The node's\n" PAGE_FOLDER
	" and " NODE_FOLDER " must be mounted at those paths.\n"
	"\n"
	"  mount     mount a tmpfs for the files, and the module's page if it is loaded\n"
	"  publish   copy the files to " NODE_FILES ", and serve the page\n"
	"            unless the module publishes it\n"
	"  ready     succeed only if this pod's `publish` does that now\n";

static bool exists(const char *path)
{
	return !access(path, F_OK);
}

/* A kernel without SELinux, or without that label, refuses the first form. */
static int mount_labelled(const char *type, const char *path,
			  unsigned long flags, const char *labelled,
			  const char *plain)
{
	flags |= MS_NOSUID | MS_NODEV;
	if (!mount(type, path, type, flags, labelled) ||
	    (errno == EINVAL && !mount(type, path, type, flags, plain)))
		return EXIT_SUCCESS;
	return cli_fail("cannot mount %s on %s: %s", type, path,
			strerror(errno));
}

static int mount_folders(void)
{
	/* /run itself may forbid execution, and so may a node's disks. */
	if (!exists(NODE_FILES) &&
	    mount_labelled("tmpfs", NODE_FOLDER, 0, TMPFS_OPTIONS "," CONTEXT,
			   TMPFS_OPTIONS))
		return EXIT_FAILURE;
	/* Pods may be reading a served page, so keep to it until the reboot. */
	if (exists(RAWCLOCK_FS_PATH) || !exists("/sys/module/rawclock"))
		return EXIT_SUCCESS;
	return mount_labelled("rawclockfs", PAGE_FOLDER, MS_RDONLY | MS_NOEXEC,
			      CONTEXT, NULL);
}

static bool copy_content(int from, int to)
{
	ssize_t sent;

	do {
		sent = sendfile(to, from, NULL, INT_MAX);
	} while (sent > 0);
	return !sent;
}

/* By a rename, since running programs have the old file mapped. */
static int copy_file(const char *name, const char *folder)
{
	char source[PATH_MAX], target[PATH_MAX];
	char draft[] = NODE_FOLDER "/XXXXXX";
	int from, to, status = EXIT_SUCCESS;
	struct stat file;

	snprintf(source, sizeof(source), IMAGE_FILES "/%s", name);
	snprintf(target, sizeof(target), "%s/%s", folder, name);
	from = open(source, O_RDONLY | O_CLOEXEC);
	if (from < 0)
		return node_fail("read", source);
	to = mkostemp(draft, O_CLOEXEC);
	if (to < 0) {
		close(from);
		return node_fail("write in", NODE_FOLDER);
	}
	/* Close it first: a program that is open for writing cannot be run. */
	if (fstat(from, &file) || fchmod(to, file.st_mode) ||
	    !copy_content(from, to) || close(to) || rename(draft, target)) {
		status = node_fail("write", target);
		unlink(draft);
	}
	close(from);
	return status;
}

/* Pods wait for NODE_FILES, so it appears only when it is whole. */
static int copy_files(void)
{
	bool first = !exists(NODE_FILES);
	const char *folder = first ? NODE_DRAFT : NODE_FILES;

	/* If these fail, so does the copying, which says why. */
	if (first) {
		mkdir(NODE_DRAFT, 0755);
		mkdir(NODE_DRAFT "/bin", 0755);
		mkdir(NODE_DRAFT "/lib", 0755);
	}
	if (copy_file("bin/rawclock", folder) ||
	    copy_file("lib/librawclock-preload.so", folder) ||
	    copy_file("ld.so.preload", folder))
		return EXIT_FAILURE;
	if (first && rename(NODE_DRAFT, NODE_FILES))
		return node_fail("create", NODE_FILES);
	return EXIT_SUCCESS;
}

/* A container's first process ignores the signals that it does not catch. */
static void on_signal(int signal)
{
	_exit(EXIT_SUCCESS);
}

static int publish(void)
{
	struct statfs folder;

	umask(022);
	signal(SIGINT, on_signal);
	signal(SIGTERM, on_signal);
	if (statfs(PAGE_FOLDER, &folder))
		return node_fail("find", PAGE_FOLDER);
	if (copy_files())
		return EXIT_FAILURE;
	return folder.f_type == RAWCLOCK_FS_MAGIC ? node_idle() : node_serve();
}

int main(int argc, char **argv)
{
	cli_verb = "node";
	if (argc == 2 && !strcmp(argv[1], "mount"))
		return mount_folders();
	if (argc == 2 && !strcmp(argv[1], "publish"))
		return publish();
	if (argc == 2 && !strcmp(argv[1], "ready"))
		return node_check_ready();
	fputs(help, stderr);
	return EXIT_USAGE;
}
