// SPDX-License-Identifier: MIT
/*
 * The ftrace clock. We write a marker into an instance of our own, so that no
 * other trace sees it, and read the marker's time back.
 *
 * The instance keeps its default size. Before Linux 6.7, resizing any instance
 * also leaves the main trace buffer at its minimum size for its next user.
 */
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/macros.h"
#include "probe.h"

#define PREFIX "rawclock-clock-"

/* Another recorder may take our instance for a stale one, until it is open. */
#define CREATE_TRIES 3

static int open_in(const struct ftrace_probe *probe, const char *name,
		   int flags)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", probe->instance, name);
	return open(path, flags | O_CLOEXEC);
}

static bool set(const struct ftrace_probe *probe, const char *name,
		const char *value)
{
	int fd = open_in(probe, name, O_WRONLY);
	bool done = fd >= 0 && write(fd, value, strlen(value)) > 0;

	if (fd >= 0)
		close(fd);
	return done;
}

/*
 * An instance inherits the options of the main trace. With these, each line
 * starts with a pid, a CPU and the time in nanoseconds.
 */
static bool configure(const struct ftrace_probe *probe)
{
	return set(probe, "trace_clock", "local") &&
	       set(probe, "options/bin", "0") &&
	       set(probe, "options/hex", "0") &&
	       set(probe, "options/raw", "1") &&
	       set(probe, "options/context-info", "1") &&
	       set(probe, "options/markers", "1");
}

/* A killed process leaves its instance. The kernel keeps those that are open. */
static void remove_stale(const char *instances)
{
	DIR *dir = opendir(instances);
	const struct dirent *entry;

	if (!dir)
		return;
	while ((entry = readdir(dir)))
		if (!strncmp(entry->d_name, PREFIX, strlen(PREFIX)))
			unlinkat(dirfd(dir), entry->d_name, AT_REMOVEDIR);
	closedir(dir);
}

static void create_in(struct ftrace_probe *probe, const char *instances)
{
	snprintf(probe->instance, sizeof(probe->instance), "%s/%sXXXXXX",
		 instances, PREFIX);
	if (!mkdtemp(probe->instance)) {
		*probe = (struct ftrace_probe){ 0 };
		return;
	}
	probe->marker = open_in(probe, "trace_marker", O_WRONLY);
	probe->pipe = open_in(probe, "trace_pipe", O_RDONLY | O_NONBLOCK);
	if (probe->marker < 0 || probe->pipe < 0 || !configure(probe))
		ftrace_probe_close(probe);
}

void ftrace_probe_open(struct ftrace_probe *probe)
{
	static const char *const places[] = {
		"/sys/kernel/tracing/instances",
		"/sys/kernel/debug/tracing/instances",
	};

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		if (access(places[i], W_OK))
			continue;
		remove_stale(places[i]);
		for (int n = 0; n < CREATE_TRIES && !*probe->instance; n++)
			create_in(probe, places[i]);
		return;
	}
}

void ftrace_probe_close(struct ftrace_probe *probe)
{
	if (!*probe->instance)
		return;
	close(probe->marker);
	close(probe->pipe);
	rmdir(probe->instance);
	*probe = (struct ftrace_probe){ 0 };
}

bool ftrace_probe_read(const struct ftrace_probe *probe,
		       const struct counter *counter, struct bracket *bracket)
{
	char text[256];
	ssize_t length;
	bool written;

	if (!*probe->instance || !counter_read(counter, &bracket->before))
		return false;
	written = write(probe->marker, "\n", 1) == 1 &&
		  counter_read(counter, &bracket->after);
	length = read(probe->pipe, text, sizeof(text) - 1);
	if (!written || length <= 0)
		return false;
	text[length] = '\0';
	/* A second line would mean that the first is not our marker. */
	return strchr(text, '\n') == text + length - 1 &&
	       sscanf(text, "%*d %*d %" SCNu64, &bracket->ns) == 1;
}
