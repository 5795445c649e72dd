// SPDX-License-Identifier: MIT
/* Tell from a running process's mappings whether it has the shim and the page. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"
#include "handle.h"
#include "message.h"

#define USE_GO_PACKAGE "read the clock with rawclock's Go package"
#define RESTART "restart the process once 'rawclock check' passes where it runs"

struct mapping {
	unsigned long inode;
	bool is_shared_read_only, is_code;
	const char *path;
};

struct process {
	pid_t pid;
	bool has_memory, has_shim, has_live_page;
	struct finding trouble; /* with a page that it has; else .fix is NULL */
};

/* A line has the addresses, permissions, offset, device, inode and path. */
static bool parse_mapping(char *line, struct mapping *mapping)
{
	char permissions[5];
	int at = 0;

	line[strcspn(line, "\n")] = '\0';
	if (sscanf(line, "%*s %4s %*s %*s %n", permissions, &at) != 1 || !at)
		return false;
	mapping->is_shared_read_only = !strcmp(permissions, "r--s");
	mapping->is_code = !strcmp(permissions, "r-xp");
	mapping->inode = strtoul(line + at, &line, 10);
	mapping->path = line + strspn(line, " ");
	return true;
}

/*
 * An O_PATH descriptor of the mapped file under @root, or -1. The process may
 * have put anything at that path, and merely to open a device can do harm.
 */
static int find_file(const char *root, const struct mapping *mapping)
{
	char path[2 * PATH_MAX];
	struct stat file, device;
	int fd;

	snprintf(path, sizeof(path), "%s%s", root, mapping->path);
	fd = open(path, O_PATH | O_CLOEXEC);
	if (fd < 0)
		return -1;
	if (!fstat(fd, &file) && file.st_ino == mapping->inode) {
		if (S_ISREG(file.st_mode))
			return fd;
		if (S_ISCHR(file.st_mode) &&
		    !stat(RAWCLOCK_DEV_PATH, &device) &&
		    file.st_rdev == device.st_rdev)
			return fd;
	}
	close(fd);
	return -1;
}

static void judge_page(struct process *process, int fd, const char *name)
{
	struct rawclock_info info = { 0 };
	struct rawclock *clock;
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	/* The process has judged the page's owner, and may be another user's. */
	clock = rawclock_open_with(path, RAWCLOCK_ATTACH_ANY_OWNER);
	if (clock) {
		rawclock_info(clock, &info);
		info.path = name;
		if (!page_is_not_host(clock, &process->trouble) &&
		    !publisher_has_stopped(&info, &process->trouble))
			process->has_live_page = true;
	} else if (errno == ETIME || errno == ENOLINK || errno == ESTALE) {
		struct rawclock_diagnosis why = rawclock_diagnose(name, errno);

		found(&process->trouble, why.fix, "%s: %s", name, why.cause);
	}
	rawclock_close(clock);
}

/* Any file that is mapped as the page is may be one. Its content decides. */
static void examine_file(struct process *process, const struct mapping *mapping)
{
	char root[32];
	int fd;

	snprintf(root, sizeof(root), "/proc/%d/root", process->pid);
	fd = find_file(root, mapping);
	/* For a process in a chroot, the kernel gives paths from our root. */
	if (fd < 0)
		fd = find_file("", mapping);
	if (fd >= 0) {
		judge_page(process, fd, mapping->path);
		close(fd);
	} else if (!strncmp(basename(mapping->path), "page", 4)) {
		found(&process->trouble, RESTART,
		      "its page has been removed, replaced or unmounted: %s",
		      mapping->path);
	}
}

static int read_mappings(struct process *process)
{
	char path[32], *line = NULL;
	struct mapping mapping;
	size_t size = 0;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/maps", process->pid);
	file = fopen(path, "re");
	if (!file)
		return errno;
	while (getline(&line, &size, file) > 0 &&
	       parse_mapping(line, &mapping)) {
		process->has_memory = true;
		/* gVisor maps the files of its sandbox, but does not run them. */
		if (mapping.is_code && strstr(mapping.path, "/" SHIM_NAME))
			process->has_shim = true;
		if (mapping.is_shared_read_only && !process->has_live_page)
			examine_file(process, &mapping);
	}
	free(line);
	fclose(file);
	return 0;
}

static enum program_kind kind_of(const struct process *process,
				 char loader[PATH_MAX])
{
	char program[32];

	snprintf(program, sizeof(program), "/proc/%d/exe", process->pid);
	return program_inspect(program, loader);
}

static bool explain_no_shim(const struct process *process, struct finding *why)
{
	char loader[PATH_MAX];
	enum program_kind kind = kind_of(process, loader);

	if (process->has_live_page)
		return found(
			why, "if it also calls clock_gettime(), " USE_RUN,
			"no shim is loaded, but it has the page, as a user of librawclock does");
	if (kind == PROGRAM_STATIC)
		return found(
			why,
			"link the program with librawclock; for a process under gVisor, run this check inside the sandbox",
			"no shim: it is statically linked");
	if (kind == PROGRAM_GO)
		return found(why, USE_GO_PACKAGE,
			     "no shim is loaded, and Go would not call it");
	if (kind == PROGRAM_FOREIGN)
		return found(why, "use a build for this architecture",
			     "no shim: it is built for another architecture");
	if (kind == PROGRAM_DYNAMIC && strstr(loader, "musl"))
		return found(
			why, "name the shim in LD_PRELOAD, or " USE_RUN,
			"no shim is loaded, and musl ignores " PRELOAD_LIST);
	return found(
		why,
		"give its container the device rawclock.io/clock=auto, or " USE_RUN,
		"no shim is loaded");
}

static bool find_fault(struct process *process, struct finding *why)
{
	int error = read_mappings(process);
	char loader[PATH_MAX];

	if (error == ENOENT)
		return found(
			why,
			"give its number as ps shows it here, with /proc mounted",
			"there is no such process");
	if (error)
		return found(why, "run this as the process's user, or as root",
			     "cannot read its mappings: %s", strerror(error));
	if (!process->has_memory)
		return found(why, "name a running program",
			     "it has ended, or is a thread of the kernel");
	if (!process->has_shim)
		return explain_no_shim(process, why);
	if (process->has_live_page)
		return kind_of(process, loader) == PROGRAM_GO &&
		       found(why, USE_GO_PACKAGE,
			     "it has the shim and the page, but its Go code does not call the shim");
	if (!process->trouble.fix)
		return found(
			why, RESTART,
			"the shim is loaded, but it found no usable page when the process started");
	*why = process->trouble;
	return true;
}

bool process_has_clock(pid_t pid, struct finding *why)
{
	struct process process = { .pid = pid };

	return !find_fault(&process, why);
}
